package manifest

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/incurgo/incur-go/internal/term"
)

// lineBytes keeps a line of the source under the 80 bytes that mandoc allows.
const lineBytes = 76

// roff writes the man(7) language. No text that it is given can become a request or an escape.
type roff struct {
	strings.Builder
	// afterHeading is set where a paragraph has just begun, and another would be a fault.
	afterHeading bool
}

func (r *roff) macro(name string, args ...string) {
	r.WriteString("." + name)
	for _, arg := range args {
		arg = escape(strings.Join(strings.Fields(arg), " "))
		if name == "TH" { // mandoc reads no date with an escape in it
			arg = strings.ReplaceAll(arg, `\-`, "-")
		}
		r.WriteString(` "` + arg + `"`)
	}
	r.WriteByte('\n')
	r.afterHeading = name == "SH" || name == "SS"
}

func (r *roff) section(title string) { r.macro("SH", strings.ToUpper(title)) }

func (r *roff) subsection(title string) { r.macro("SS", title) }

// label titles a part of a subsection.
func (r *roff) label(title string) {
	if title != "Description" {
		r.paragraph()
		r.macro("I", title+":")
	}
}

func (r *roff) paragraph() {
	if !r.afterHeading {
		r.macro("PP")
	}
}

// text adds words to the paragraph.
func (r *roff) text(text string) {
	line := ""
	for _, word := range strings.Fields(text) {
		if word = escape(word); line != "" && len(line)+len(word) >= lineBytes {
			r.line(line)
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	if line != "" {
		r.line(line)
	}
}

func (r *roff) line(escaped string) {
	if escaped == "" || escaped[0] == '.' {
		r.WriteString(`\&`)
	}
	r.WriteString(escaped + "\n")
	r.afterHeading = false
}

// These are compiled on first use, to keep them out of every tool's start.
var (
	blankLines = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n\s*\n`) })
	// layout finds the lines that an author has indented or listed.
	layout = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^([ \t]|[-*] |\d+\. )`) })
)

func (r *roff) prose(text string) {
	for _, block := range blankLines().Split(text, -1) {
		switch {
		case strings.TrimSpace(block) == "":
		case layout().MatchString(block):
			r.verbatim(block)
		default:
			r.paragraph()
			r.text(block)
		}
	}
}

// verbatim sets lines off, and does not fill them.
func (r *roff) verbatim(text string) {
	r.paragraph()
	r.WriteString(".RS 4\n.nf\n")
	for line := range strings.Lines(text) {
		r.line(escape(strings.ReplaceAll(strings.TrimRightFunc(line, unicode.IsSpace), "\t", "    ")))
	}
	r.WriteString(".fi\n.RE\n")
}

func (r *roff) synopsis(usages []string) {
	for _, usage := range usages {
		r.paragraph()
		r.macro("B", usage)
	}
}

// item is an entry of a list.
func (r *roff) item(tag, text string) {
	r.macro("TP")
	r.macro("B", tag)
	if strings.TrimSpace(text) == "" {
		r.line("")
	}
	r.text(text)
}

// escape also keeps the characters of a command line from being typeset as others.
func escape(text string) string {
	var out strings.Builder
	for _, r := range term.Safe(text) {
		switch named := namedCharacters[r]; {
		case named != "":
			out.WriteString(named)
		case r > unicode.MaxASCII:
			fmt.Fprintf(&out, `\[u%04X]`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

var namedCharacters = map[rune]string{'\\': `\e`, '-': `\-`, '"': `\(dq`, '\'': `\(aq`, '`': `\(ga`, '^': `\(ha`, '~': `\(ti`}
