package mcpconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/files/textedit"
)

func (d *tomlDocument) set(path []string, f field) ([]byte, error) {
	full := slices.Concat(path, []string{f.key})
	if fields, isTable := f.value.([]field); isTable {
		if err := d.checkNotInline(path); err != nil {
			return nil, err
		}
		return d.appendTable(full, fields...), nil
	}
	if old, ok := d.pair(full); ok {
		return textedit.Splice(d.text, old.value, old.end, quote(f.value)), nil
	}
	if table, ok := d.pair(path); ok {
		return d.prependInline(table, f), nil
	}
	// The new key follows the table's last own key, or else its header.
	for _, s := range slices.Backward(d.statements) {
		if s.within(path) && s.depth <= len(path) && !s.inline {
			at := textedit.LineEnd(d.text, s.end)
			line := textedit.IndentAt(d.text, s.start) + formatPair(full[s.depth:], f.value)
			return textedit.Splice(d.text, at, at, textedit.LineEnding(d.text)+line), nil
		}
	}
	// Only sub-tables declare it so far, and TOML lets the parent come later.
	if err := d.checkNotInline(path[:1]); err != nil {
		return nil, err
	}
	return d.appendTable(path, f), nil
}

// checkNotInline refuses a table of servers in braces, to which TOML forbids
// adding a table.
func (d *tomlDocument) checkNotInline(servers []string) error {
	if _, ok := d.pair(servers); !ok {
		return nil
	}
	return &Error{
		Line:    d.line(servers),
		Problem: formatKey(servers) + " is an inline table, which cannot be edited safely",
		Fix:     fmt.Sprintf("delete that key and give each server a [%s.NAME] table", formatKey(servers)),
	}
}

func (d *tomlDocument) prependInline(table statement, f field) []byte {
	at := textedit.Skip(d.text, table.value+1, textedit.Blanks)
	added := formatPair([]string{f.key}, f.value)
	if at < table.end-1 {
		added += ", "
	}
	return textedit.Splice(d.text, at, at, added)
}

// appendTable adds a table at the end, after a blank line. It is the exact
// inverse of remove, so a missing final line ending stays missing.
func (d *tomlDocument) appendTable(path []string, fields ...field) []byte {
	eol, end := textedit.LineEnding(d.text), len(d.text)
	table := "[" + formatKey(path) + "]"
	for _, f := range fields {
		table += eol + formatPair([]string{f.key}, f.value)
	}
	switch {
	case end == 0:
		table += eol
	case d.text[end-1] == '\n':
		table = eol + table + eol
	default:
		table = eol + eol + table
	}
	return textedit.Splice(d.text, end, end, table)
}

func (d *tomlDocument) remove(path []string) ([]byte, error) {
	if err := d.checkNotInline(path[:1]); err != nil {
		return nil, err
	}
	// Cuts go from the end to the start, so that offsets stay true.
	text, tableEnd := d.text, 0
	for _, s := range slices.Backward(d.statements) {
		if s.inline || !s.within(path) {
			continue
		}
		tableEnd = max(tableEnd, s.end)
		if !s.header && s.depth >= len(path) {
			continue // goes with its header, as do the comments in between
		}
		text, tableEnd = cutLines(text, s.start, tableEnd, s.header), 0
	}
	return text, nil
}

// cutLines removes the lines from start to end and, for a table, the blank
// line that sets it apart.
func cutLines(text []byte, start, end int, table bool) []byte {
	start, end = textedit.LineStart(text, start), textedit.LineEnd(text, end)
	unterminated := end == len(text)
	end = textedit.AfterEnding(text, end)
	if table {
		if above := textedit.BeforeEnding(text, start); start == 0 {
			end = textedit.AfterEnding(text, end)
		} else if above == textedit.LineStart(text, above) {
			start = above
		}
	}
	if unterminated {
		start = textedit.BeforeEnding(text, start)
	}
	return textedit.Splice(text, start, end, "")
}

func formatPair(key []string, value any) string {
	return formatKey(key) + " = " + quote(value)
}

func formatKey(path []string) string {
	const bare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	parts := slices.Clone(path)
	for i, part := range parts {
		if part == "" || strings.Trim(part, bare) != "" {
			parts[i] = quote(part)
		}
	}
	return strings.Join(parts, ".")
}
