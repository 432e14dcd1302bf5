package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/text/names"
)

// starterAPI is what a new tool needs to know of its OpenAPI document.
type starterAPI struct {
	// files are the index, the overlays and, where it can be copied, the document.
	files map[string][]byte
	// Source and Overlays are places, as words of a go:generate line in the tool's directory.
	Source   string
	Overlays []string
	Secrets  []starterSecret
	Summary  string
	// Check is nil unless the author has named an operation for it.
	Check *loginCheck
	// SignOn is nil unless the author has named a client.
	SignOn *signOn
	// Broken names the commands that cannot be made.
	Broken []string
	// IsLarge is set if a list of all its tools would crowd a model's context.
	IsLarge  bool
	warnings []string
}

// starterSecret is a credential, with Name as openapi.Options.Credentials has it.
type starterSecret struct{ Name, Field, Help string }

func readAPI(c *incur.Context[newArgs], dir string) (*starterAPI, error) {
	document := c.Args.OpenAPI
	overlays, err := readOverlays(c.Context(), c.Args.Overlay)
	if err != nil {
		return nil, err
	}
	source := documentAt(c.Env, document)
	source.Naming = openapi.ByResource
	if source.Client, err = httpclient.For(c.Call); err != nil {
		return nil, err
	}
	first, warnings, err := overlays.compile(c.Context(), source, nil)
	if err != nil {
		return nil, err
	}
	api := &starterAPI{files: map[string][]byte{indexFile: first.Index}, Source: generateWord(source, dir), warnings: warnings}
	if text, ok := standsAlone(c.Context(), source, overlays, first.Index); ok && !isInside(dir, source.File) {
		api.Source = "openapi.yaml"
		if json.Valid(text) {
			api.Source = "openapi.json"
		}
		api.files[api.Source] = text
	}
	api.addOverlays(overlays, dir)
	if sum := overlays.sum(source); sum != nil {
		api.files[indexFile+sumSuffix] = sum
	}
	m, err := api.mountOnTrial(c.Context())
	if api.Broken = commandsNamedIn(err); len(api.Broken) > 0 {
		m, err = api.mountOnTrial(c.Context())
	}
	if err == nil && !slices.ContainsFunc(m.Commands, func(c surface.Command) bool { return !c.Builtin }) {
		err = errors.New(document + " has no operation that can be a command")
	}
	if err != nil {
		return nil, &incur.Error{Code: codeBadDocument, Cause: err}
	}
	api.Secrets, api.IsLarge = secretsOf(m), len(m.Commands) > manyCommands
	api.Summary = summaryOf(first, filepath.Base(dir))
	if c.Args.ClientID != "" {
		if api.SignOn, err = readSignOn(c.Context(), source, overlays, m, c.Args.ClientID); err != nil {
			return nil, err
		}
		api.warnings = append(api.warnings, api.SignOn.warnings...)
	}
	if c.Args.LoginCheck != "" {
		api.Check, err = api.findLoginCheck(c.Context(), c.Args.LoginCheck)
	}
	return api, err
}

// summaryOf returns a new tool's summary, which is the document's own if it has one.
func summaryOf(document openapi.Compiled, toolName string) string {
	subject, endsInAPI := strings.CutSuffix(strings.TrimPrefix(cmp.Or(document.Title, toolName), "The "), " API")
	switch {
	case document.Summary != "":
		return document.Summary
	case endsInAPI || !strings.Contains(subject, " ") && subject != "API":
		return "Work with the " + subject + " API"
	}
	return document.Title // It may not fit into a sentence.
}

// standsAlone returns the content of a document that needs no neighbouring file to give index.
func standsAlone(ctx context.Context, source openapi.Options, overlays overlays, index []byte) (text []byte, ok bool) {
	text, _ = readIfThere(source.File) // no text gives no index
	alone, _, err := overlays.compile(ctx, openapi.Options{Document: text, Naming: source.Naming}, nil)
	return text, err == nil && bytes.Equal(alone.Index, index)
}

// addOverlays copies in each overlay that is not in the tool's directory already.
func (a *starterAPI) addOverlays(overlays overlays, dir string) {
	for _, o := range overlays {
		file := o.File
		if !isInside(dir, file) {
			name := filepath.Base(file)
			for n := 2; a.hasFile(overlayDir + name); n++ {
				name = strconv.Itoa(n) + "-" + filepath.Base(file)
			}
			a.files[overlayDir+name], file = o.Raw, filepath.Join(dir, overlayDir, name)
		}
		a.Overlays = append(a.Overlays, generateWord(openapi.Options{File: file}, dir))
	}
}

// hasFile ignores case, as some file systems do.
func (a *starterAPI) hasFile(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(a.files)), func(other string) bool { return strings.EqualFold(name, other) })
}

func isInside(dir, file string) bool {
	relative, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(relative)
}

const (
	indexFile    = "api.index"
	overlayDir   = "overlays/"
	trialPrefix  = "TRIAL"
	manyCommands = 40
)

// mountOnTrial describes the commands that include names, or else all.
func (a *starterAPI) mountOnTrial(ctx context.Context, include ...string) (surface.Manifest, error) {
	app := incur.New("trial", incur.Options{})
	app.Add(openapi.Mount("api", openapi.Options{Document: a.files[indexFile], EnvPrefix: trialPrefix, Include: include, Exclude: a.Broken}))
	text, err := app.List(ctx, incur.Process{}).Manifest()
	if err != nil {
		return surface.Manifest{}, err
	}
	return surface.Read(bytes.NewReader(text))
}

// commandsNamedIn returns what a listing has left out of the mount.
func commandsNamedIn(err error) []string {
	var names []string
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			details := incur.AsError(one).Details
			name, _ := cmp.Or(details["command"], details["group"]).(string)
			if name, inMount := strings.CutPrefix(name, "api "); inMount {
				names = append(names, name)
			}
		}
	}
	return names
}

func secretsOf(m surface.Manifest) []starterSecret {
	helps := map[string]string{}
	for _, c := range m.Commands {
		for _, secret := range c.Secrets {
			helps[strings.TrimPrefix(secret.Name, "$"+trialPrefix+"_")] = secret.Help
		}
	}
	// The user's name is asked for before the password, and the token before any key.
	variables := slices.Sorted(maps.Keys(helps))
	var secrets []starterSecret
	for _, name := range slices.Backward(variables) {
		field := ""
		for _, word := range names.Split(name) {
			if unicode.IsDigit(rune(word[0])) { // or KEY_A_1 and KEY_A1 would be one field
				field += "_"
			}
			field += word[:1] + strings.ToLower(word[1:])
		}
		secrets = append(secrets, starterSecret{name, field, strings.ReplaceAll(helps[name], "`", "'")})
	}
	return secrets
}

func generateWord(source openapi.Options, dir string) string {
	place := cmp.Or(source.URL, source.File)
	if relative, err := filepath.Rel(dir, source.File); source.File != "" && err == nil {
		place = filepath.ToSlash(relative)
	}
	if address, err := url.Parse(source.URL); source.URL != "" && err == nil {
		address.User = nil // a password has no place in source code
		place = address.String()
	}
	if quoted := strconv.Quote(place); quoted != `"`+place+`"` || strings.Contains(place, " ") {
		place = quoted
	}
	return strings.ReplaceAll(place, "$", "${DOLLAR}")
}
