package main

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"maps"
	"path"
	"strings"
	"text/template"

	"github.com/incurgo/incur-go/internal/text/names"
)

//go:embed starter
var starterFiles embed.FS

// starter is what the templates of a new tool are filled from.
type starter struct {
	Name string
	// API is nil for a tool whose commands are written by hand.
	API     *starterAPI
	Release starterRelease
}

// Summary says in one line what the tool does.
func (s starter) Summary() string {
	if s.API == nil {
		return "Greet people"
	}
	return s.API.Summary
}

// Prefix begins the names of the tool's variables.
func (s starter) Prefix() string { return names.Variable(s.Name) }

func (s starter) files() (map[string][]byte, error) {
	// GoReleaser's own templates have the usual delimiters.
	templates, err := template.New("").Delims("[[", "]]").ParseFS(starterFiles, "starter/*")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	names := []string{"main.go", "main_test.go", "release.go", "README.md", ".github/workflows/release.yml", ".goreleaser.yaml", ".gitignore"}
	if s.API == nil {
		names = append(names, "greet.go")
	} else {
		names = append(names, "api.go")
		maps.Copy(files, s.API.files)
	}
	for _, name := range names {
		var text bytes.Buffer
		err := templates.ExecuteTemplate(&text, strings.TrimPrefix(path.Base(name), ".")+".tmpl", s)
		if files[name] = text.Bytes(); err == nil && strings.HasSuffix(name, ".go") {
			files[name], err = format.Source(text.Bytes())
		}
		if err != nil {
			return nil, fmt.Errorf("writing %s: %w", name, err)
		}
	}
	return files, nil
}
