package toon

import "github.com/incurgo/incur-go/internal/jsonx"

func (e *encoder) scalar(v jsonx.Value) {
	switch v.Kind() {
	case jsonx.Null:
		e.write("null")
	case jsonx.Number:
		e.write(canonicalNumber(string(v)))
	case jsonx.String:
		if s := v.Text(); needsQuotes(s, e.delimiter) {
			e.quoted(s)
		} else {
			e.write(s)
		}
	default:
		e.write(string(v))
	}
}

func (e *encoder) key(name string) {
	if isBareKey(name) {
		e.write(name)
	} else {
		e.quoted(name)
	}
}

func isBareKey(name string) bool {
	for i := range len(name) {
		switch c := name[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', c == '_':
		case i > 0 && (isDigit(c) || c == '.'):
		default:
			return false
		}
	}
	return name != ""
}

func needsQuotes(s string, delimiter byte) bool {
	switch s {
	case "", "true", "false", "null":
		return true
	}
	if s[0] == ' ' || s[0] == '-' || s[0] == '#' || s[len(s)-1] == ' ' {
		return true
	}
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == delimiter || structural[c] {
			return true
		}
	}
	return looksNumeric(s)
}

var structural = [256]bool{':': true, '"': true, '\\': true, '[': true, ']': true, '{': true, '}': true}

func (e *encoder) quoted(s string) {
	const hex = "0123456789abcdef"
	out := append(e.out, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c >= ' ':
			out = append(out, c)
		case c == '\n':
			out = append(out, `\n`...)
		case c == '\r':
			out = append(out, `\r`...)
		case c == '\t':
			out = append(out, `\t`...)
		default:
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	e.out = append(out, '"')
}
