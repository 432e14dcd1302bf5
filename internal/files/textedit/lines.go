// Package textedit changes one value in JSON or YAML text, and leaves its comments, order and layout as they are.
package textedit

import (
	"bytes"
	"slices"
)

// The space within a line, and all of it.
const (
	Blanks     = " \t"
	Whitespace = " \t\r\n"
)

// IsSpace reports whether text holds nothing else.
func IsSpace(text []byte) bool {
	return len(bytes.Trim(text, Whitespace)) == 0
}

// Splice returns a copy of text with s in place of text[start:end].
func Splice(text []byte, start, end int, s string) []byte {
	return slices.Concat(text[:start], []byte(s), text[end:])
}

// LineEnding returns the ending of the first line.
func LineEnding(text []byte) string {
	if i := bytes.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// LineStart returns where the line that holds at begins.
func LineStart(text []byte, at int) int {
	return bytes.LastIndexByte(text[:at], '\n') + 1
}

// LineEnd returns where the line that holds at ends, before its line ending.
func LineEnd(text []byte, at int) int {
	i := bytes.IndexByte(text[at:], '\n')
	if i < 0 {
		return len(text)
	}
	return BeforeEnding(text, at+i+1)
}

// BeforeEnding steps back over the line ending that stops at at, if there is one.
func BeforeEnding(text []byte, at int) int {
	switch {
	case bytes.HasSuffix(text[:at], []byte("\r\n")):
		return at - 2
	case bytes.HasSuffix(text[:at], []byte("\n")):
		return at - 1
	}
	return at
}

// AfterEnding steps over the line ending that starts at at, if there is one.
func AfterEnding(text []byte, at int) int {
	switch {
	case bytes.HasPrefix(text[at:], []byte("\r\n")):
		return at + 2
	case bytes.HasPrefix(text[at:], []byte("\n")):
		return at + 1
	}
	return at
}

// Skip steps forward over the bytes of set.
func Skip(text []byte, at int, set string) int {
	return len(text) - len(bytes.TrimLeft(text[at:], set))
}

// SkipBack steps back over the bytes of set.
func SkipBack(text []byte, at int, set string) int {
	return len(bytes.TrimRight(text[:at], set))
}

// IndentAt returns the indentation of the line that holds at.
func IndentAt(text []byte, at int) string {
	start := LineStart(text, at)
	return string(text[start:Skip(text, start, Blanks)])
}
