package mcpconfig

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

func (d *jsonDocument) set(path []string, f field) ([]byte, error) {
	object, missing := d.descend(path)
	for _, key := range slices.Backward(missing) {
		f = field{key, []field{f}}
	}
	if i := memberIndex(object, f.key); i >= 0 {
		old := members(object)[i].Value
		return splice(d.text, old.StartOffset, old.EndOffset, quote(f.value)), nil
	}
	return d.appendMember(object, f), nil
}

// appendMember adds f after the object's last member and comment, in the style
// of its neighbors. It is the exact inverse of remove.
func (d *jsonDocument) appendMember(object hujson.Value, f field) []byte {
	text, all := d.text, members(object)
	open, closing := object.StartOffset+1, object.EndOffset-1
	outer := indentAt(text, object.StartOffset)
	eol, step := lineEnding(text), d.indentStep()
	newline := eol + d.memberIndent(object, outer+step)

	at := skipBack(text, closing, whitespace)
	var added string
	switch {
	case lineEnd(text, at) < closing: // the closing brace is on a later line
		added = newline + formatMember(f, newline, step)
		if at == open {
			added += eol // tells remove that the braces were apart
		}
		at = lineEnd(text, at)
	case open == closing && !d.onOneLine():
		added = newline + formatMember(f, newline, step) + eol + outer
	case open == closing:
		added = formatMember(f, "", "")
	default:
		added = " " + formatMember(f, "", "")
	}

	if len(all) == 0 {
		return splice(text, at, at, added)
	}
	last := all[len(all)-1].Value
	if _, trailing := commaAfter(text, last); trailing {
		return splice(text, at, at, added+",")
	}
	return splice(splice(text, at, at, added), last.EndOffset, last.EndOffset, ",")
}

// formatMember writes f on one line if newline is empty. Otherwise newline is
// the line ending and the indentation that precede f.
func formatMember(f field, newline, step string) string {
	fields, isObject := f.value.([]field)
	if !isObject {
		return quote(f.key) + ": " + quote(f.value)
	}
	inner, separator := newline+step, ","
	if newline == "" {
		separator = ", "
	}
	parts := make([]string, len(fields))
	for i, child := range fields {
		parts[i] = inner + formatMember(child, inner, step)
	}
	return quote(f.key) + ": {" + strings.Join(parts, separator) + newline + "}"
}

func (d *jsonDocument) onOneLine() bool {
	return len(members(d.root)) > 0 && lineEnd(d.text, d.root.StartOffset) >= d.root.EndOffset
}

// indentStep returns the file's unit of indentation.
func (d *jsonDocument) indentStep() string {
	outer := indentAt(d.text, d.root.StartOffset)
	return strings.TrimPrefix(d.memberIndent(d.root, outer+"  "), outer)
}

// memberIndent returns the indentation of the last member that begins a line.
func (d *jsonDocument) memberIndent(object hujson.Value, fallback string) string {
	for _, m := range slices.Backward(members(object)) {
		if bytes.ContainsRune(m.Name.BeforeExtra, '\n') {
			return indentAt(d.text, m.Name.StartOffset)
		}
	}
	return fallback
}

// commaAfter returns the offset of the comma that follows a member's value.
func commaAfter(text []byte, v hujson.Value) (at int, ok bool) {
	at = v.EndOffset + len(v.AfterExtra)
	return at, text[at] == ','
}

func (d *jsonDocument) remove(path []string) ([]byte, error) {
	object, _ := d.descend(path[:len(path)-1])
	all, i := members(object), memberIndex(object, path[len(path)-1])
	start, end := all[i].Name.StartOffset, all[i].Value.EndOffset

	// Cuts go from right to left, so that offsets stay true.
	text := d.text
	comma, hasComma := commaAfter(text, all[i].Value)
	if hasComma {
		text = splice(text, comma, comma+1, "")
	}
	left, right := skipBack(text, start, blanks), skip(text, end, blanks)
	startsLine, endsLine := left == lineStart(text, start), right == lineEnd(text, end)
	switch {
	case startsLine && endsLine:
		start, end = beforeEnding(text, left), right
	case startsLine, i == 0 && len(all) > 1 && !endsLine:
		end = right
	default:
		start = left
	}
	text = splice(text, start, end, "")
	if !hasComma && i > 0 {
		comma, _ = commaAfter(d.text, all[i-1].Value)
		text = splice(text, comma, comma+1, "")
	}
	if startsLine && endsLine {
		text = closeUp(text, object.StartOffset+1)
	}
	return text, nil
}

// closeUp takes one line out of the object that opens before open, if only
// white space is left in it.
func closeUp(text []byte, open int) []byte {
	closing := skip(text, open, whitespace)
	if text[closing] != '}' {
		return text
	}
	if bytes.Count(text[open:closing], []byte{'\n'}) == 1 {
		return splice(text, open, closing, "")
	}
	end := lineEnd(text, open)
	return splice(text, end, afterEnding(text, end), "")
}
