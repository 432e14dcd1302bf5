package httpapi

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/transport/selection"
)

const (
	mcpPath     = "/mcp"
	openAPIPath = "/openapi.json"
)

// checkRoutes finds the faults in opts' choice among commands. A name that matches
// none of them passes if mayExist says so.
func checkRoutes(opts Options, commands []incur.CommandInfo, mayExist func(name string) bool) error {
	var faults []error
	for _, name := range slices.Concat(opts.Include, opts.Exclude) {
		if !slices.ContainsFunc(commands, func(c incur.CommandInfo) bool { return selection.Covers(name, c.Name) }) && !mayExist(name) {
			faults = append(faults, fmt.Errorf("httpapi: Include or Exclude has %q, which is no command or group that can be served", name))
		}
	}
	for _, c := range opts.chosen(commands) {
		if !opts.canRoute(c.Path) {
			faults = append(faults, fmt.Errorf("httpapi: the command %q cannot have the path %s; rename it, or name it in Exclude", c.Name, pathOf(c.Path)))
		}
	}
	return errors.Join(faults...)
}

func (o Options) chosen(commands []incur.CommandInfo) []incur.CommandInfo {
	selected := selection.Selection{Include: o.Include, Exclude: o.Exclude}
	return slices.DeleteFunc(slices.Clone(commands), func(c incur.CommandInfo) bool { return !selected.Has(c.Name) })
}

// canRoute reports whether a command with these words can have their path.
func (o Options) canRoute(words []string) bool {
	path := pathOf(words)
	reserved := path == openAPIPath || path == mcpPath && o.MCP != nil
	return !reserved && !slices.Contains(words, ".") && !slices.Contains(words, "..")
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
