package mcpconfig

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A document is a parsed file. A path is a list of keys from its root. Edits
// return new text and leave the document as it is.
type document interface {
	// data returns the content as map[string]any, []any, string and other scalars.
	data() map[string]any
	// line returns the line that defines path.
	line(path []string) int
	// set stores f in the object at path, creating the objects that lead to it.
	set(path []string, f field) ([]byte, error)
	// remove deletes path, which must exist.
	remove(path []string) ([]byte, error)
}

// A field's value is a string, a []string or, for an object, a []field.
type field struct {
	key   string
	value any
}

// quote writes a string or a []string in the notation that JSON and TOML share.
func quote(value any) string {
	if s, ok := value.(string); ok {
		return strings.ReplaceAll(string(hujson.String(s)), "\x7f", `\u007f`)
	}
	var items []string
	for _, s := range value.([]string) {
		items = append(items, quote(s))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

const (
	blanks     = " \t"
	whitespace = " \t\r\n"
)

func isSpace(text []byte) bool {
	return len(bytes.Trim(text, whitespace)) == 0
}

// splice returns a copy of text with s in place of text[start:end].
func splice(text []byte, start, end int, s string) []byte {
	return slices.Concat(text[:start], []byte(s), text[end:])
}

// lineEnding returns the ending of the first line.
func lineEnding(text []byte) string {
	if i := bytes.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func lineStart(text []byte, at int) int {
	return bytes.LastIndexByte(text[:at], '\n') + 1
}

// lineEnd returns where the line that holds at ends, before its line ending.
func lineEnd(text []byte, at int) int {
	i := bytes.IndexByte(text[at:], '\n')
	if i < 0 {
		return len(text)
	}
	return beforeEnding(text, at+i+1)
}

// beforeEnding steps back over the line ending that stops at at, if there is one.
func beforeEnding(text []byte, at int) int {
	switch {
	case bytes.HasSuffix(text[:at], []byte("\r\n")):
		return at - 2
	case bytes.HasSuffix(text[:at], []byte("\n")):
		return at - 1
	}
	return at
}

// afterEnding steps over the line ending that starts at at, if there is one.
func afterEnding(text []byte, at int) int {
	switch {
	case bytes.HasPrefix(text[at:], []byte("\r\n")):
		return at + 2
	case bytes.HasPrefix(text[at:], []byte("\n")):
		return at + 1
	}
	return at
}

func skip(text []byte, at int, set string) int {
	return len(text) - len(bytes.TrimLeft(text[at:], set))
}

func skipBack(text []byte, at int, set string) int {
	return len(bytes.TrimRight(text[:at], set))
}

// indentAt returns the indentation of the line that holds at.
func indentAt(text []byte, at int) string {
	start := lineStart(text, at)
	return string(text[start:skip(text, start, blanks)])
}
