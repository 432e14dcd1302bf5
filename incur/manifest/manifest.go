// Package manifest gives a tool the commands "manifest" and "man".
//
// The manifest is one versioned JSON description of all that callers can rely
// on. "incur diff" and package incurtest compare two, to find a breaking change.
package manifest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// Install adds the commands to app. They describe all of its commands, whenever those are added.
func Install(app *incur.App) {
	app.Extend(incur.Extension{
		Name: "manifest", Summary: "Describe all that callers can rely on, as JSON",
		Commands: []incur.Definition{incur.Command[manifestArgs, json.RawMessage]{
			Effect: incur.ReadOnly, Text: show,
			Examples: []incur.Example{{Summary: "Print it without the envelope, for a file to commit", Args: []string{"--compact", "--format", "text"}}},
			Run: func(c *incur.Context[manifestArgs]) (json.RawMessage, error) {
				manifest, err := describe(app, c.Call)
				if err == nil && c.Args.Compact {
					manifest = json.RawMessage(surface.Compact(jsonx.Value(manifest), sha256.New()))
				}
				return manifest, err
			},
		}},
	})
	app.Extend(incur.Extension{Name: "man", Summary: "Write the man pages", Commands: []incur.Definition{manCommand(app)}})
}

type manifestArgs struct {
	Compact bool `help:"Write each long value that repeats only once, in format 2."`
}

func describe(app *incur.App, c *incur.Call) (json.RawMessage, error) {
	p := c.Process()
	p.Stderr = nil // what a listing warns of is the error here
	return app.List(c.Context(), p).Manifest()
}

func show(v *output.View, manifest json.RawMessage) {
	var text bytes.Buffer
	if root := jsonx.Value(manifest); root.Get("shared") != "" {
		// A line for each command and each shared value keeps both the file and its diffs small.
		writeInLines(&text, root, 2, "\n")
	} else {
		_ = json.Indent(&text, manifest, "", "  ") // it has been encoded as JSON
	}
	v.Line("%s", escapeUnprintable(text.String()))
}

// writeInLines indents only the first levels of v. newline includes v's own indentation.
func writeInLines(text *bytes.Buffer, v jsonx.Value, levels int, newline string) {
	if levels == 0 || v.IsScalar() || v.IsEmpty() {
		text.WriteString(string(v))
		return
	}
	before := string(v[:1])
	write := func(label string, child jsonx.Value) {
		text.WriteString(before + newline + "  " + label)
		writeInLines(text, child, levels-1, newline+"  ")
		before = ","
	}
	for item := range v.Items() {
		write("", item)
	}
	for key, member := range v.Members() {
		write(string(jsonx.Quote(key))+": ", member)
	}
	text.WriteString(newline + string(v[len(v)-1:]))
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
