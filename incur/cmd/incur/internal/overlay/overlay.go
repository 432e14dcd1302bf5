// Package overlay applies OpenAPI Overlay files, of version 1.0 or 1.1, to a document.
// The document keeps the order of its keys and the digits of its numbers.
//
// It is stricter than the specification where a correction would be lost without a word:
// a target must match, and an update must not stand where a reference hides it.
package overlay

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/theory/jsonpath"

	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// Overlay is one file's actions.
type Overlay struct {
	// File is its name, Raw its content as it was saved, and JSON what that says.
	File    string
	Raw     []byte
	JSON    jsonx.Value
	actions []action
}

// Error is a fault of an overlay, and its fix.
type Error struct {
	File string
	// Action counts from 1. It is 0 for a fault of the file as a whole.
	Action        int
	Problem, Hint string
}

func (e *Error) Error() string {
	if e.Action == 0 {
		return e.File + ": " + e.Problem
	}
	return fmt.Sprintf("%s, action %d: %s", e.File, e.Action, e.Problem)
}

func fault(hint, format string, a ...any) *Error {
	return &Error{Problem: fmt.Sprintf(format, a...), Hint: hint}
}

func (e *Error) in(file string, action int) *Error {
	e.File, e.Action = file, action
	return e
}

var knownVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^1\.[01](\.\d+)?$`) })

// Parse reads the content of a JSON or YAML file. Its error is an [*Error].
func Parse(file string, raw []byte) (Overlay, error) {
	given, err := config.Parse(file, raw, nil)
	if err != nil {
		return Overlay{}, fault("An overlay is a JSON or YAML file.", "%v", err).in(file, 0)
	}
	if err := checkHead(given.JSON); err != nil {
		return Overlay{}, err.in(file, 0)
	}
	o := Overlay{File: file, Raw: raw, JSON: given.JSON}
	for item := range given.JSON.Get("actions").Items() {
		a, err := parseAction(item)
		if err != nil {
			return Overlay{}, err.in(file, len(o.actions)+1)
		}
		o.actions = append(o.actions, a)
	}
	return o, nil
}

func checkHead(root jsonx.Value) *Error {
	version, actions := root.Get("overlay"), root.Get("actions")
	if version == "" {
		return fault("An overlay has 'overlay: 1.0.0' and a list of 'actions'.", "it is no overlay, since it has no key 'overlay'")
	}
	if !knownVersion().MatchString(version.Text()) {
		return fault("Write it for 'overlay: 1.0.0' or 1.1.0.", "the version %s is not supported", excerpt.Of(version.Text()))
	}
	if err := checkKeys(root, "overlay", "info", "extends", "actions"); err != nil {
		return err
	}
	if actions.Kind() != jsonx.Array || actions.IsEmpty() {
		return fault("Give each a 'target', and an 'update' or 'remove: true'.", "'actions' must be a list of at least one action")
	}
	return nil
}

// checkKeys lets extensions pass, as the specification does.
func checkKeys(object jsonx.Value, known ...string) *Error {
	for key := range object.Members() {
		if !slices.Contains(known, key) && !strings.HasPrefix(key, "x-") {
			hint := cmp.Or(suggest.Hint(key, known), "The keys here are "+strings.Join(known, ", ")+". Check its indentation.")
			return fault(hint, "the key %q is unknown", excerpt.Of(key))
		}
	}
	return nil
}

func parseAction(item jsonx.Value) (a action, err *Error) {
	if err := checkKeys(item, "target", "description", "update", "copy", "remove"); err != nil {
		return a, err
	}
	if a.target, err = parseQuery(item, "target"); err != nil {
		return a, err
	}
	remove, update := item.Get("remove"), item.Get("update")
	switch {
	case remove != "" && remove.Kind() != jsonx.Bool:
		err = fault("Write 'remove: true', and name what goes in the target.", "'remove' must be true or false, not %s", excerpt.Of(string(remove)))
	case remove == "true":
		a.removes = true
	case item.Get("copy") != "" && update != "":
		err = fault("Make two actions of it.", "it has both 'update' and 'copy'")
	case item.Get("copy") != "":
		a.source, err = parseQuery(item, "copy")
	case update != "":
		a.update = nodeOf(update)
	}
	return a, err
}

func parseQuery(item jsonx.Value, key string) (*query, *Error) {
	const hint = "Write JSONPath as RFC 9535 has it, with brackets around a name that has a slash or a hyphen or begins with a digit: $.paths['/pets'].get.responses['200']"
	text := item.Get(key)
	if text.Kind() != jsonx.String {
		return nil, fault(hint, "it needs a %s that is a string", key)
	}
	name := "the " + key + " " + excerpt.Of(strings.TrimSpace(text.Text()))
	path, err := jsonpath.Parse(strings.TrimSpace(text.Text())) // a block of YAML ends in a line break
	if err != nil {
		return nil, fault(hint, "%s cannot be read: %s", name, strings.TrimPrefix(err.Error(), "jsonpath: "))
	}
	return &query{path, name}, nil
}

// Apply returns document after every action of overlays, in order. The warnings name
// actions that may have missed a part in another file. Its error is an [*Error].
func Apply(document jsonx.Value, overlays []Overlay) (result jsonx.Value, warnings []string, err error) {
	root := nodeOf(document)
	for _, o := range overlays {
		for i, a := range o.actions {
			changed, err := a.apply(root)
			if err != nil {
				return "", nil, err.in(o.File, i+1)
			}
			if ref := a.target.fileOnTheWay(root); ref != "" {
				missed := fault("", "%s does not reach what is behind the $ref to %s, or in any other file", a.target.name, ref)
				warnings = append(warnings, missed.in(o.File, i+1).Error())
			}
			root = changed
		}
	}
	return root.value(), warnings, nil
}
