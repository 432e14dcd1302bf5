package tojson

import (
	"bytes"
	"fmt"

	"github.com/incurgo/incur-go/internal/files/textfile"
)

// JSONC blanks comments and trailing commas in place, so line numbers stay
// true. It builds no tree, and leaves every other fault to the JSON parser.
func JSONC(text []byte) ([]byte, error) {
	last := -1 // the last byte that is neither space nor comment
	commaFollowsValue := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\t' || c == '\n' || c == '\r':
			continue
		case bytes.HasPrefix(text[i:], []byte("//")):
			line, _, _ := bytes.Cut(text[i:], []byte("\n"))
			i += blank(line) - 1
			continue
		case bytes.HasPrefix(text[i:], []byte("/*")):
			inside, _, closed := bytes.Cut(text[i+len("/*"):], []byte("*/"))
			if !closed {
				return nil, fmt.Errorf("line %d: the comment is never closed; end it with */", textfile.Line(text, i))
			}
			i += blank(text[i:i+len(inside)+len("/**/")]) - 1
			continue
		case c == '"':
			i = endOfString(text, i)
		case c == ',':
			commaFollowsValue = last >= 0 && bytes.IndexByte([]byte("[{,:"), text[last]) < 0
		case (c == ']' || c == '}') && commaFollowsValue && text[last] == ',':
			text[last] = ' '
		}
		last = i
	}
	if last < 0 {
		return []byte("{}"), nil
	}
	return text, nil
}

// blank turns all but line ends into spaces, and returns the length.
func blank(text []byte) int {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
	return len(text)
}

// endOfString returns the index of the quote that closes the one at start, or else of the last byte.
func endOfString(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text) - 1
}
