package tabular

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// appendInline appends text so that Markdown shows it as it is, on one line.
// It escapes only what could be markup, as people and models read the source too.
func appendInline(dst []byte, text string) []byte {
	for i, r := range text {
		switch {
		case isAlphanumeric(text, i):
			dst = append(dst, byte(r))
		case r == '\n':
			dst = append(dst, "<br>"...)
		case r == '\r' && strings.HasPrefix(text[i:], "\r\n"):
		case r == '\t':
			dst = append(dst, `\t`...)
		case unicode.IsControl(r):
			dst = fmt.Appendf(dst, `\x%02x`, r)
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		case r == '<':
			dst = append(dst, "&lt;"...) // not every renderer honours \<
		case isMarkup(text, i):
			dst = append(dst, '\\', byte(r))
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

func isMarkup(text string, i int) bool {
	switch text[i] {
	case '\\', '|', '`', '*', '~':
		return true
	case '_':
		return !isAlphanumeric(text, i-1) || !isAlphanumeric(text, i+1)
	case '&':
		return startsEntity(text, i)
	case ']': // the end of a link's text or label
		return strings.HasPrefix(text[i:], "](") || strings.HasPrefix(text[i:], "]:")
	}
	return false
}

func startsEntity(text string, i int) bool {
	end := i + 1
	for isAlphanumeric(text, end) {
		end++
	}
	return strings.HasPrefix(text[i:], "&#") || strings.HasPrefix(text[end:], ";")
}

func isAlphanumeric(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// appendBlock is appendInline at the start of a line, where text could also
// open a heading, a quotation, a list or a code block.
func appendBlock(dst []byte, v jsonx.Value) []byte {
	text := v.Text()
	if v.Kind() != jsonx.String || text == "" {
		return appendInline(dst, text)
	}
	rest := strings.TrimLeft(text, "0123456789")
	switch {
	case text[0] == ' ':
		return appendInline(append(dst, "&#32;"...), text[1:])
	case strings.IndexByte("#>+-[", text[0]) >= 0:
		dst = append(dst, '\\')
	case rest != text && (rest == "." || rest == ")" || strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")):
		dst = append(append(dst, text[:len(text)-len(rest)]...), '\\')
		text = rest
	}
	return appendInline(dst, text)
}
