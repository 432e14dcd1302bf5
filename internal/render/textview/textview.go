// Package textview lays out a JSON value for a person: aligned fields, nested
// sections and tables, wrapped to the terminal and never cut.
package textview

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term"
)

const (
	indentStep = 2
	// minRoom is the least that text is wrapped to, however deep it stands.
	minRoom = 10
)

var presenters = sync.OnceValue(func() *json.Marshalers {
	return json.JoinMarshalers(
		json.MarshalToFunc(func(enc *jsontext.Encoder, v humanizer) error {
			if embedsHumanizer(reflect.TypeOf(v).Elem()) {
				return errors.ErrUnsupported // the method speaks for one field, and would hide the others
			}
			return enc.WriteToken(jsontext.String(v.Humanize()))
		}),
		json.MarshalToFunc(func(enc *jsontext.Encoder, t time.Time) error {
			return enc.WriteToken(jsontext.String(t.Format("2006-01-02 15:04:05 MST")))
		}),
	)
})

type humanizer interface{ Humanize() string }

func embedsHumanizer(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() < 2 {
		return false
	}
	for field := range t.Fields() {
		if field.Anonymous && field.Type.Implements(reflect.TypeFor[humanizer]()) {
			return true
		}
	}
	return false
}

// Marshal returns v's JSON with times and Humanize types as a person reads them.
func Marshal(v any) (jsonx.Value, error) { return jsonx.MarshalWith(v, presenters()) }

// Append adds the text of v to dst. An empty object has no text.
func Append(dst []byte, v jsonx.Value, info term.Info) []byte {
	if v == "{}" {
		return dst
	}
	p := page{out: dst, info: info}
	if v.Kind() == jsonx.String { // a whole document; the terminal wraps it best
		p.line(0, strings.TrimSuffix(term.Safe(v.Text()), "\n"))
	} else {
		p.value(v, 0)
	}
	return p.out
}

type page struct {
	out  []byte
	info term.Info
}

func (p *page) line(indent int, text string) {
	if text != "" {
		p.out = append(append(p.out, term.Spaces(indent)...), text...)
	}
	p.out = append(p.out, '\n')
}

// room returns the columns left after indent, or 0 for no limit.
func (p *page) room(indent int) int {
	if p.info.Width == 0 {
		return 0
	}
	return max(p.info.Width-indent, minRoom)
}

// hanging writes lead, then a wrapped value whose further lines stand under its first.
func (p *page) hanging(indent int, lead string, value cell) {
	hang := indent + term.Width(lead)
	for i, text := range term.Wrap(value.text, p.room(hang)) {
		if text = p.info.Paint(value.tone, text); i == 0 {
			p.line(indent, lead+text)
		} else {
			p.line(hang, text)
		}
	}
}

func (p *page) value(v jsonx.Value, indent int) {
	switch {
	case v.IsScalar() || v.IsEmpty():
		value, _ := inline(v)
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
		value, ok := inline(member)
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
		p.hanging(indent, term.Spaces(widest-term.Width(f.label))+p.info.Paint(term.Accent, f.label)+" ", f.cell)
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
		value, ok := inline(item)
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

// cell is a value as safe, unstyled text.
type cell struct {
	text string
	tone term.Tone
}

// inline returns the text of a value that needs no section of its own.
func inline(v jsonx.Value) (cell, bool) {
	switch {
	case v == "[]":
		return cell{"(none)", term.Muted}, true
	case v == "{}":
		return cell{"(empty)", term.Muted}, true
	case v == "null" || v == `""`:
		return cell{string(v), term.Muted}, true
	case v.IsScalar():
		return cell{text: term.Safe(v.Text())}, true
	case v.Kind() == jsonx.Object:
		return cell{}, false
	}
	var items []string
	for item := range v.Items() {
		value, _ := inline(item)
		if !item.IsScalar() || strings.ContainsAny(value.text, ",\n") {
			return cell{}, false
		}
		items = append(items, value.text)
	}
	return cell{text: strings.Join(items, ", ")}, true
}
