// Package render encodes one JSON value in each output format.
package render

import (
	"fmt"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/tabular"
	"github.com/incurgo/incur-go/internal/render/textview"
	"github.com/incurgo/incur-go/internal/render/toon"
	"github.com/incurgo/incur-go/internal/render/yamlenc"
	"github.com/incurgo/incur-go/internal/term"
)

// The formats, as --format spells them.
const (
	JSON     = "json"
	JSONL    = "jsonl"
	TOON     = "toon"
	YAML     = "yaml"
	Markdown = "md"
	CSV      = "csv"
	Text     = "text"
)

// Formats lists every format.
func Formats() []string { return []string{JSON, JSONL, TOON, YAML, Markdown, CSV, Text} }

// Encoder writes values in one format.
type Encoder struct {
	Format string
	// Schema, if known, gives a table its columns before it has rows.
	Schema jsonx.Value
	// Text is how text is drawn. Its NoHeader applies to CSV too.
	Text textview.Options

	stream interface {
		Append(dst []byte, item jsonx.Value) []byte
	}
	items int
}

// Append adds v to dst as a whole document that ends in a newline.
func (e *Encoder) Append(dst []byte, v jsonx.Value) ([]byte, error) {
	switch e.Format {
	case JSON:
		return append(append(dst, v...), '\n'), nil
	case JSONL:
		if v.Kind() != jsonx.Array {
			return append(append(dst, v...), '\n'), nil
		}
		for item := range v.Items() {
			dst = append(append(dst, item...), '\n')
		}
		return dst, nil
	case TOON:
		return append(toon.Append(dst, v), '\n'), nil
	case YAML:
		return yamlenc.Append(dst, v)
	case Markdown:
		return tabular.Markdown(dst, v, e.Schema), nil
	case CSV:
		return tabular.CSV(dst, v, e.Schema, !e.Text.NoHeader), nil
	case Text:
		return textview.Append(dst, v, e.Text), nil
	}
	return dst, fmt.Errorf("unknown format %q", e.Format)
}

// AppendItem adds the next item of a stream to dst: a line, a table's row,
// or a document of its own.
func (e *Encoder) AppendItem(dst []byte, item jsonx.Value) ([]byte, error) {
	if e.items++; e.items == 1 {
		switch e.Format {
		case Markdown:
			e.stream = tabular.NewMarkdownStream(e.Schema)
		case CSV:
			e.stream = tabular.NewCSVStream(e.Schema, !e.Text.NoHeader)
		case Text:
			e.stream = &textview.Stream{Options: e.Text}
		}
	}
	switch {
	case e.stream != nil:
		return e.stream.Append(dst, item), nil
	case e.Format == YAML:
		dst = append(dst, "---\n"...)
	case e.Format == TOON && e.items > 1:
		dst = append(dst, '\n')
	}
	return e.Append(dst, item)
}

// ForTerminal spells out, in a document of that format, what a terminal would
// act on. JSON stays the same value. Text is safe as it is, and has styles.
func ForTerminal(format string, document []byte) []byte {
	switch format {
	case Text:
		return document
	case JSON, JSONL:
		var safe []byte
		for _, r := range string(document) {
			if term.IsControl(r) && r != '\n' {
				safe = fmt.Appendf(safe, `\u%04x`, r)
			} else {
				safe = utf8.AppendRune(safe, r)
			}
		}
		return safe
	}
	return []byte(term.Safe(string(document)))
}
