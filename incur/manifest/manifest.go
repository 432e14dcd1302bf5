// Package manifest gives a tool the commands "manifest" and "man".
//
// The manifest is one versioned JSON description of all that callers can rely
// on. "incur diff" and package incurtest compare two, to find a breaking change.
package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

// Install adds the commands to app. They describe all of its commands, whenever those are added.
func Install(app *incur.App) {
	app.Extend(incur.Extension{
		Name: "manifest", Summary: "Describe all that callers can rely on, as JSON",
		Commands: []incur.Definition{incur.Command[incur.None, json.RawMessage]{
			Effect: incur.ReadOnly, Text: showIndented,
			Examples: []incur.Example{{Summary: "Print it indented and without the envelope, for a file to commit", Args: []string{"--format", "text"}}},
			Run:      func(c *incur.Context[incur.None]) (json.RawMessage, error) { return describe(app, c.Call) },
		}},
	})
	app.Extend(incur.Extension{Name: "man", Summary: "Write the man pages", Commands: []incur.Definition{manCommand(app)}})
}

func describe(app *incur.App, c *incur.Call) (json.RawMessage, error) {
	p := c.Process()
	p.Stderr = nil // what a listing warns of is the error here
	return app.List(c.Context(), p).Manifest()
}

func showIndented(v *output.View, manifest json.RawMessage) {
	var text bytes.Buffer
	_ = json.Indent(&text, manifest, "", "  ") // it has been encoded as JSON
	v.Line("%s", escapeUnprintable(text.String()))
}

// escapeUnprintable keeps JSON valid and its values whole, where a view would spell such characters out in its own way.
func escapeUnprintable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || unicode.IsPrint(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
