package yamlenc

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/jsonx"
)

func appendScalar(dst []byte, v jsonx.Value) []byte {
	switch v.Kind() {
	case jsonx.Null:
		return append(dst, "null"...)
	case jsonx.Number:
		return appendNumber(dst, string(v))
	case jsonx.String:
		return appendString(dst, v.Text())
	}
	return append(dst, v...)
}

// appendNumber writes 1e3 as 1.0e+3, because YAML 1.1 takes an exponent
// without a point and a sign for text.
func appendNumber(dst []byte, n string) []byte {
	e := strings.IndexAny(n, "eE")
	if e < 0 {
		return append(dst, n...)
	}
	dst = append(dst, n[:e]...)
	if !strings.Contains(n, ".") {
		dst = append(dst, ".0"...)
	}
	dst = append(dst, 'e')
	if n[e+1] != '+' && n[e+1] != '-' {
		dst = append(dst, '+')
	}
	return append(dst, n[e+1:]...)
}

func appendString(dst []byte, s string) []byte {
	if isPlain(s) {
		return append(dst, s...)
	}
	dst = append(dst, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\r':
			dst = append(dst, `\r`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case needsEscape(r):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}

// needsEscape covers controls, YAML 1.1's extra line breaks, the byte order mark and non-characters.
func needsEscape(r rune) bool {
	return unicode.IsControl(r) || r == 0x2028 || r == 0x2029 || r == 0xfeff || r == 0xfffe || r == 0xffff
}

// isPlain reports whether every reader takes s, unquoted, for that same string.
func isPlain(s string) bool {
	if s == "" || strings.IndexByte("-+?:,[]{}#&*!|>'\"%@`~=< ", s[0]) >= 0 || isKeyword(s) || mayBeNumberOrDate(s) {
		return false
	}
	var previous rune
	for _, r := range s {
		if needsEscape(r) || previous == ':' && r == ' ' || previous == ' ' && r == '#' {
			return false
		}
		previous = r
	}
	return previous != ' ' && previous != ':' && !strings.HasPrefix(s, "...")
}

func isKeyword(s string) bool {
	if len(s) > len("false") {
		return false
	}
	switch strings.ToLower(s) {
	case "null", "true", "false", "yes", "no", "y", "n", "on", "off", ".inf", ".nan":
		return true
	}
	return false
}

// mayBeNumberOrDate errs towards yes, as readers differ on bases, separators and dates.
func mayBeNumberOrDate(s string) bool {
	if s[0] == 'e' || s[0] == 'E' { // some readers of YAML 1.1 need no digit before an exponent
		return len(s) > 1 && strings.TrimLeft(s[1:], "+-0123456789") == ""
	}
	if s[0] != '.' && (s[0] < '0' || s[0] > '9') {
		return false
	}
	if base := strings.TrimLeft(s[1:], "_"); s[0] == '0' && base != "" && strings.IndexByte("xXoObB", base[0]) >= 0 {
		return true
	}
	return strings.TrimLeft(s, "0123456789_,.:+-eEtTzZ ") == ""
}
