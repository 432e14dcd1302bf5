package spec

import (
	"html"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/internal/text/prose"
)

// Plain returns a description without its HTML. Code in backticks stays as it
// is, and so does a word in angle brackets that is no tag, such as <owner>.
func Plain(text string) string {
	if !strings.ContainsAny(text, "<&") {
		return strings.TrimSpace(text)
	}
	var out strings.Builder
	for i, part := range strings.Split(text, "`") {
		if i > 0 {
			out.WriteByte('`')
		}
		if i%2 == 0 {
			part = withoutEntities(withoutTags(part))
		}
		out.WriteString(part)
	}
	plain := out.String()
	for strings.Contains(plain, "\n\n\n") {
		plain = strings.ReplaceAll(plain, "\n\n\n", "\n\n")
	}
	return strings.TrimSpace(plain)
}

func withoutTags(text string) string {
	const (
		blocks = " blockquote details div dl h1 h2 h3 h4 h5 h6 hr ol p pre table ul "
		lines  = " br dd dt summary tr "
		inline = " a abbr b em font i img kbd small span strong sub sup tbody thead tt u "
	)
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "<")
		tag, after, closed := strings.Cut(rest, ">")
		if !closed {
			return out.String() + text
		}
		out.WriteString(before)
		name, _, _ := strings.Cut(strings.ReplaceAll(strings.Trim(tag, "/"), "\n", " "), " ")
		switch name = " " + strings.ToLower(name) + " "; {
		case strings.Contains(blocks, name):
			out.WriteString("\n\n")
		case strings.Contains(lines, name):
			out.WriteString("\n")
		case tag == "li":
			out.WriteString("\n- ")
		case name == " code ":
			out.WriteString("`")
		case name == " td " || name == " th ":
			out.WriteString(" ")
		case strings.Contains(inline, name) || name == " li " || strings.HasPrefix(tag, "!--"):
		default:
			out.WriteString("<")
			after = rest
		}
		text = after
	}
}

// withoutEntities reads only those that end in a semicolon, so that "?a=1&copy=2" stays.
func withoutEntities(text string) string {
	const longest = 10
	parts := strings.Split(text, "&")
	for i, part := range parts[1:] {
		parts[i+1] = "&" + part
		if end := strings.IndexByte(part, ';'); end > 0 && end < longest && !strings.ContainsAny(part[:end], "= ") {
			parts[i+1] = html.UnescapeString("&"+part[:end+1]) + part[end+1:]
		}
	}
	return strings.Join(parts, "")
}

// summarize returns the first sentence of text, on one line and with no full stop.
func summarize(text string) string {
	sentence, _ := prose.FirstSentence(Plain(text), 120)
	return strings.TrimSuffix(sentence, ".")
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
