package httpapi

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/selection"
)

const (
	mcpPath     = "/mcp"
	openAPIPath = "/openapi.json"
)

// offered returns the commands that opts selects, and the faults in that choice.
func offered(app *incur.App, opts Options) ([]incur.CommandInfo, error) {
	all := app.Commands()
	var faults []error
	for _, name := range slices.Concat(opts.Include, opts.Exclude) {
		if !slices.ContainsFunc(all, func(c incur.CommandInfo) bool { return selection.Covers(name, c.Name) }) {
			faults = append(faults, fmt.Errorf("httpapi: Include or Exclude has %q, which is no command or group that can be served", name))
		}
	}
	commands := slices.DeleteFunc(all, func(c incur.CommandInfo) bool {
		return !selection.Chooses(opts.Include, opts.Exclude, c.Name)
	})
	for _, c := range commands {
		path := pathOf(c.Path)
		reserved := path == openAPIPath || path == mcpPath && opts.MCP != nil
		if reserved || slices.Contains(c.Path, ".") || slices.Contains(c.Path, "..") {
			faults = append(faults, fmt.Errorf("httpapi: the command %q cannot have the path %s; rename it, or name it in Exclude", c.Name, path))
		}
	}
	return commands, errors.Join(faults...)
}

// pathOf returns the escaped path of the command with these words.
func pathOf(words []string) string {
	escaped := make([]string, len(words))
	for i, word := range words {
		escaped[i] = url.PathEscape(word)
	}
	return "/" + strings.Join(escaped, "/")
}

// wordsOf undoes pathOf. An escaped slash stays inside its word.
func wordsOf(u *url.URL) []string {
	path := strings.TrimPrefix(u.EscapedPath(), "/")
	if path == "" {
		return nil
	}
	words := strings.Split(path, "/")
	for i, word := range words {
		words[i], _ = url.PathUnescape(word) // EscapedPath is always valid
	}
	return words
}

func methodsOf(c incur.CommandInfo) []string {
	switch {
	case c.Effect != incur.ReadOnly:
		return []string{http.MethodPost}
	case c.Streams: // HEAD would run an endless one for nobody
		return []string{http.MethodGet, http.MethodPost}
	}
	return []string{http.MethodGet, http.MethodHead, http.MethodPost}
}
