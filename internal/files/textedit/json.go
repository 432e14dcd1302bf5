package textedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// JSON is a document that may have comments and trailing commas. Edits return new text and leave it as it is.
type JSON struct {
	text []byte
	root hujson.Value
}

type member struct {
	key   string
	value jsonx.Value
}

// ParseJSON takes a text with nothing but comments for an object that is yet to be written. Its error is hujson's.
func ParseJSON(text []byte) (*JSON, error) {
	// The parser wants even a final line comment to end in a newline.
	root, err := hujson.Parse(Splice(text, len(text), len(text), "\n"))
	if err == nil {
		return &JSON{text, root}, nil
	}
	completed := withEmptyObject(text)
	if root, again := hujson.Parse(completed); again == nil && root.StartOffset >= len(text) {
		return &JSON{completed, root}, nil
	}
	return nil, err
}

// Text returns the document, which the offsets of its values refer to.
func (d *JSON) Text() []byte { return d.text }

// Set stores value at path, creating the objects that lead to it.
func (d *JSON) Set(path []string, value jsonx.Value) []byte {
	found, missing := d.Descend(path)
	if len(missing) == 0 {
		return Splice(d.text, found.StartOffset, found.EndOffset, oneLine(value))
	}
	for _, key := range slices.Backward(missing[1:]) {
		value = jsonx.Value("{}").With(key, value)
	}
	if _, isObject := found.Value.(*hujson.Object); !isObject { // as null stands for an empty section
		return Splice(d.text, found.StartOffset, found.EndOffset, oneLine(jsonx.Value("{}").With(missing[0], value)))
	}
	return d.appendMember(found, member{missing[0], value})
}

// appendMember adds f after the object's last member and comment, in the style
// of its neighbors. It is the exact inverse of Remove.
func (d *JSON) appendMember(object hujson.Value, f member) []byte {
	text, all := d.text, members(object)
	open, closing := object.StartOffset+1, object.EndOffset-1
	outer := IndentAt(text, object.StartOffset)
	eol, step := LineEnding(text), d.indentStep()
	newline := eol + d.memberIndent(object, outer+step)

	at := SkipBack(text, closing, Whitespace)
	var added string
	switch {
	case LineEnd(text, at) < closing: // the closing brace is on a later line
		added = newline + formatMember(f, newline, step)
		if at == open {
			added += eol // tells Remove that the braces were apart
		}
		at = LineEnd(text, at)
	case open == closing && !d.onOneLine():
		added = newline + formatMember(f, newline, step) + eol + outer
	case open == closing:
		added = formatMember(f, "", "")
	default:
		added = " " + formatMember(f, "", "")
	}

	if len(all) == 0 {
		return Splice(text, at, at, added)
	}
	last := all[len(all)-1].Value
	if _, trailing := commaAfter(text, last); trailing {
		return Splice(text, at, at, added+",")
	}
	return Splice(Splice(text, at, at, added), last.EndOffset, last.EndOffset, ",")
}

// formatMember writes f on one line if newline is empty. Otherwise newline is
// the line ending and the indentation that precede f.
func formatMember(f member, newline, step string) string {
	return string(jsonx.Quote(f.key)) + ": " + format(f.value, newline, step)
}

func oneLine(v jsonx.Value) string { return format(v, "", "") }

func format(v jsonx.Value, newline, step string) string {
	if v.IsScalar() || v.IsEmpty() {
		return string(v)
	}
	var parts []string
	for item := range v.Items() {
		parts = append(parts, oneLine(item))
	}
	if v.Kind() == jsonx.Array {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	inner, separator := newline+step, ","
	if newline == "" {
		separator = ", "
	}
	for key, child := range v.Members() {
		parts = append(parts, inner+formatMember(member{key, child}, inner, step))
	}
	return "{" + strings.Join(parts, separator) + newline + "}"
}

func (d *JSON) onOneLine() bool {
	return len(members(d.root)) > 0 && LineEnd(d.text, d.root.StartOffset) >= d.root.EndOffset
}

// indentStep returns the file's unit of indentation.
func (d *JSON) indentStep() string {
	outer := IndentAt(d.text, d.root.StartOffset)
	return strings.TrimPrefix(d.memberIndent(d.root, outer+"  "), outer)
}

// memberIndent returns the indentation of the last member that begins a line.
func (d *JSON) memberIndent(object hujson.Value, fallback string) string {
	for _, m := range slices.Backward(members(object)) {
		if bytes.ContainsRune(m.Name.BeforeExtra, '\n') {
			return IndentAt(d.text, m.Name.StartOffset)
		}
	}
	return fallback
}

// commaAfter returns the offset of the comma that follows a member's value.
func commaAfter(text []byte, v hujson.Value) (at int, ok bool) {
	at = v.EndOffset + len(v.AfterExtra)
	return at, text[at] == ','
}

// Remove deletes path, which must exist.
func (d *JSON) Remove(path []string) []byte {
	object, _ := d.Descend(path[:len(path)-1])
	all, i := members(object), memberIndex(object, path[len(path)-1])
	start, end := all[i].Name.StartOffset, all[i].Value.EndOffset

	// Cuts go from right to left, so that offsets stay true.
	text := d.text
	comma, hasComma := commaAfter(text, all[i].Value)
	if hasComma {
		text = Splice(text, comma, comma+1, "")
	}
	left, right := SkipBack(text, start, Blanks), Skip(text, end, Blanks)
	startsLine, endsLine := left == LineStart(text, start), right == LineEnd(text, end)
	switch {
	case startsLine && endsLine:
		start, end = BeforeEnding(text, left), right
	case startsLine, i == 0 && len(all) > 1 && !endsLine:
		end = right
	default:
		start = left
	}
	text = Splice(text, start, end, "")
	if !hasComma && i > 0 {
		comma, _ = commaAfter(d.text, all[i-1].Value)
		text = Splice(text, comma, comma+1, "")
	}
	if startsLine && endsLine {
		text = closeUp(text, object.StartOffset+1)
	}
	return text
}

// closeUp takes one line out of the object that opens before open, if only
// white space is left in it.
func closeUp(text []byte, open int) []byte {
	closing := Skip(text, open, Whitespace)
	if text[closing] != '}' {
		return text
	}
	if bytes.Count(text[open:closing], []byte{'\n'}) == 1 {
		return Splice(text, open, closing, "")
	}
	end := LineEnd(text, open)
	return Splice(text, end, AfterEnding(text, end), "")
}

// Descend follows path as far as it exists, and returns the keys that are left.
func (d *JSON) Descend(path []string) (v hujson.Value, rest []string) {
	v = d.root
	for depth, key := range path {
		i := memberIndex(v, key)
		if i < 0 {
			return v, path[depth:]
		}
		v = members(v)[i].Value
	}
	return v, nil
}

func members(v hujson.Value) []hujson.ObjectMember {
	if object, ok := v.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

func memberIndex(v hujson.Value, key string) int {
	return slices.IndexFunc(members(v), func(m hujson.ObjectMember) bool { return MemberName(m) == key })
}

// MemberName returns the key of m.
func MemberName(m hujson.ObjectMember) string {
	return m.Name.Value.(hujson.Literal).String()
}

func withEmptyObject(text []byte) []byte {
	eol := LineEnding(text)
	object := "{}" + eol
	if LineStart(text, len(text)) < len(text) {
		object = eol + object
	}
	return Splice(text, len(text), len(text), object)
}
