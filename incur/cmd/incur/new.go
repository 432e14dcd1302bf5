package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/output"
)

type newArgs struct {
	Name       string   `arg:"" help:"The tool's name, which is also its directory. A path ends in the name."`
	OpenAPI    string   `name:"openapi" json:"openapi" placeholder:"file" help:"Make its commands from this OpenAPI document, a file or a URL."`
	ClientID   string   `placeholder:"id" help:"Log in as this OAuth client, by the document's oauth2 or openIdConnect scheme."`
	Overlay    []string `type:"path" sep:"none" placeholder:"file" help:"An OpenAPI Overlay that corrects the document. Several apply in order."`
	LoginCheck string   `placeholder:"operation" help:"Try each login with this operation before it is stored, as in 'GET /user'."`
	Repository string   `placeholder:"url" help:"Its repository on GitHub or Gitea, where its releases go."`
	PublicKey  string   `placeholder:"key" help:"Have it update itself to releases that this key has signed. 'incur release keygen' makes one."`
	Replace    string   `type:"path" help:"Use the checkout of incur-go in this directory."`
	Module     string   `placeholder:"path" help:"Its module path, by default that of a --repository called NAME, or else example.com/NAME."`
}

func (a newArgs) Validate() error {
	if a.PublicKey != "" && a.Repository == "" {
		return errors.New("--public-key needs the place of the releases, in --repository")
	}
	if len(a.Overlay) > 0 && a.OpenAPI == "" {
		return errors.New("--overlay needs the document that it corrects, in --openapi")
	}
	if a.ClientID != "" && a.OpenAPI == "" {
		return errors.New("--client-id needs the document that describes the login, in --openapi")
	}
	if a.LoginCheck != "" && a.OpenAPI == "" {
		return errors.New("--login-check needs the document that has the operation, in --openapi")
	}
	return nil
}

type project struct {
	Dir      string   `json:"dir"`
	Files    []string `json:"files"`
	Excluded []string `json:"excluded,omitempty" help:"The commands that faults in the document rule out."`
	Warnings []string `json:"warnings,omitempty"`
	DryRun   bool     `json:"dryRun,omitempty"`
}

func newCommand() incur.Definition {
	return incur.Command[newArgs, project]{
		Name: "new", Summary: "Write a new tool, with tests and all that a release needs",
		Description: "It runs go to fetch the tool's modules and to write its first manifest. It overwrites nothing.",
		Examples:    []incur.Example{{Args: []string{"hello"}}, {Args: []string{"pets", "--openapi", "openapi.yaml"}}},
		DryRun:      true, LocalOnly: true, Run: create, Text: showProject,
	}
}

var toolName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_-]*$`) })

func create(c *incur.Context[newArgs]) (project, error) {
	dir := filepath.Clean(c.Env.Path(c.Args.Name))
	s := starter{Name: filepath.Base(dir)}
	if c.Args.Name == "" || !toolName().MatchString(s.Name) {
		return project{}, badInput("Begin it with a letter, and use only letters, digits, - and _.", "%q cannot name a tool", c.Args.Name)
	}
	var err error
	if s.Release, err = readRelease(c.Args.Repository, c.Args.PublicKey); err != nil {
		return project{}, err
	}
	if c.Args.OpenAPI != "" {
		if s.API, err = readAPI(c, dir); err != nil {
			return project{}, err
		}
	}
	files, err := s.files()
	if err != nil {
		return project{}, err
	}
	result := project{Dir: dir, Files: slices.Concat(slices.Collect(maps.Keys(files)), madeByGo), DryRun: c.DryRun}
	slices.Sort(result.Files)
	if s.API != nil {
		result.Excluded, result.Warnings = s.API.Broken, s.API.warnings
	}
	module := goModule{path: cmp.Or(c.Args.Module, s.modulePath()), checkout: c.Args.Replace}
	if program := module.program(); program != s.Name {
		result.Warnings = append(result.Warnings, fmt.Sprintf("'go install' will name the program %s, after its module; 'go build -o %s' does not", program, s.Name))
	}
	if err := cmp.Or(checkFree(dir, result.Files), module.check()); err != nil || c.DryRun {
		return result, err
	}
	if err := module.complete(c.Call, files); err != nil {
		return project{}, err
	}
	return result, writeNew(dir, files)
}

func badInput(hint, format string, a ...any) error {
	return &incur.Error{Code: incur.CodeValidation, Message: fmt.Sprintf(format, a...), Hint: hint}
}

func checkFree(dir string, names []string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return &incur.Error{Code: "FILE_EXISTS", Message: dir + " is a file, so nothing was written", Hint: "Choose another name."}
	}
	taken := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err != nil
	})
	if len(taken) == 0 {
		return nil
	}
	return &incur.Error{
		Code: "FILE_EXISTS", Message: fmt.Sprintf("%s already has %s, so nothing was written", dir, strings.Join(taken, ", ")),
		Hint: "Choose another name, or move those files away.",
	}
}

// writeNew creates all of files or, after a failure, removes those that it has created.
func writeNew(dir string, files map[string][]byte) error {
	for name := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			return err
		}
	}
	var created []string
	for name, content := range files {
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err == nil {
			created = append(created, file.Name())
			_, err = file.Write(content)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			for _, path := range created {
				_ = os.Remove(path) // the first failure is the one to report
			}
			return err
		}
	}
	return nil
}

func showProject(v *output.View, p project) {
	verb := "Wrote"
	if p.DryRun {
		verb = "Would write"
	}
	v.Line("%s %s:\n  %s", verb, output.Accent.Paint(p.Dir), strings.Join(p.Files, "\n  "))
	if len(p.Excluded) > 0 {
		v.Line("\n%s %s", output.Warn.Paint("Left out, for faults in the document:"), strings.Join(p.Excluded, ", "))
	}
	showWarnings(v, p.Warnings)
	if !p.DryRun {
		v.Line("\nTry it:\n  %s\n  go run . --help", shellword.Join([]string{"cd", p.Dir}))
	}
}
