// Package textview lays out a JSON value for a person: aligned fields, nested
// sections and tables, wrapped to the terminal, and cut only on request.
package textview

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
)

const (
	indentStep = 2
	// minRoom is the least that text is wrapped to, however deep it stands.
	minRoom = 10
)

// Options says how text is drawn.
type Options struct {
	term.Info
	Fit      Fit
	NoHeader bool
}

func (o Options) onTerminal() bool { return o.Width > 0 }

func (o Options) fits() bool { return o.onTerminal() && o.Fit.Advice != "" }

// Append adds the text of v to dst. An empty object has no text.
func Append(dst []byte, v jsonx.Value, opts Options) []byte {
	if v == "{}" {
		return dst
	}
	p := page{Options: opts, out: dst}
	switch kind, _ := unmark(v); {
	case kind == 0 && v.Kind() == jsonx.String: // a whole document; the terminal wraps it best
		p.line(0, strings.TrimSuffix(term.Safe(v.Text()), "\n"))
	case v == "[]": // A dash alone would not read as an answer.
		none, _ := inline(v, false)
		p.hanging(0, "", none)
	default:
		p.value(v, 0)
		if p.fits() && len(p.Fit.OnRequest) > 0 {
			if v.Kind() == jsonx.Object {
				p.line(0, "")
			}
			p.noteLeftOut(nil, false, 0)
		}
	}
	return p.out
}

type page struct {
	Options
	out []byte
}

func (p *page) line(indent int, text string) {
	if text != "" {
		p.out = append(append(p.out, term.Spaces(indent)...), text...)
	}
	p.out = append(p.out, '\n')
}

// room returns the columns left after indent, or 0 for no limit.
func (p *page) room(indent int) int {
	if p.Width == 0 {
		return 0
	}
	return max(p.Width-indent, minRoom)
}

// hanging writes lead, then a wrapped value whose further lines stand under its first.
func (p *page) hanging(indent int, lead string, value cell) {
	hang := indent + term.Width(lead)
	for i, text := range term.Wrap(value.text, p.room(hang)) {
		if text = p.Paint(value.tone, text); i == 0 {
			p.line(indent, lead+text)
		} else {
			p.line(hang, text)
		}
	}
}

func (p *page) value(v jsonx.Value, indent int) {
	switch {
	case v.IsScalar() || v.IsEmpty():
		value, _ := inline(v, p.onTerminal())
		p.hanging(indent, "", value)
	case v.Kind() == jsonx.Object:
		p.object(v, indent)
	case !p.table(v, indent):
		p.list(v, indent)
	}
}

type field struct {
	label string
	value jsonx.Value
	cell  cell
}

// object writes the one-line fields first, with their colons aligned, and
// then a section for each nested value.
func (p *page) object(v jsonx.Value, indent int) {
	var short, sections []field
	widest, room := 0, p.room(indent)
	for key, member := range v.Members() {
		value, ok := inline(member, p.onTerminal())
		f := field{term.SafeLine(key) + ":", member, value}
		width := term.Width(f.label)
		crowded := room > 0 && (width > room*2/3 || member.Kind() == jsonx.Array && term.Width(value.text) > 2*room)
		if !ok || crowded || width > widestPadded {
			sections = append(sections, f)
		} else {
			short, widest = append(short, f), max(widest, width)
		}
	}
	for _, f := range short {
		p.hanging(indent, term.Spaces(widest-term.Width(f.label))+p.Paint(term.Accent, f.label)+" ", f.cell)
	}
	for i, f := range sections {
		if i > 0 || len(short) > 0 {
			p.line(0, "")
		}
		p.hanging(indent, "", cell{text: f.label, tone: term.Strong})
		p.value(f.value, indent+indentStep)
	}
}

func (p *page) list(v jsonx.Value, indent int) {
	items := slices.Collect(v.Items())
	allScalar := !slices.ContainsFunc(items, func(item jsonx.Value) bool { return !item.IsScalar() })
	for i, item := range items {
		value, ok := inline(item, p.onTerminal())
		switch {
		case allScalar && indent == 0:
			p.hanging(0, "", value)
		case ok:
			p.hanging(indent, "- ", value)
		default:
			if i > 0 {
				p.line(0, "")
			}
			start := len(p.out)
			p.value(item, indent+indentStep)
			if marker := start + indent; marker < len(p.out) && p.out[marker] == ' ' {
				p.out[marker] = '-'
			}
		}
	}
}
