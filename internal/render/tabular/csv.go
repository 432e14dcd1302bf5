package tabular

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render/columns"
)

// maxRepeated is the most that a wrapper's other fields may add to every row, in bytes.
const maxRepeated = 1024

// CSV appends v as one table. schema describes v, or is empty; each field that
// it names gets a column, so that the header does not vary with the data.
//
// A list gives a row for each item, and so does an object that wraps one list
// of objects, with its other fields beside them. Anything else is one row.
func CSV(dst []byte, v, schema jsonx.Value, withHeader bool) []byte {
	rows := slices.Values([]jsonx.Value{v})
	var root *columns.Place
	if v.Kind() == jsonx.Array {
		rows = v.Items()
		root = survey(rows, schema.Get("items"))
	} else if key, ok := wrappedList(v, schema); ok {
		rows = unwrap(v, key)
		root = survey(rows, schema)
		root.Child(key).Declare(schema.Get("properties").Get(key).Get("items"))
	} else {
		root = survey(rows, schema)
	}
	if v.IsEmpty() && !root.HasChildren() && schema.Get("items") == "" {
		return append(dst, '\n')
	}
	return csvFormat(withHeader).table(slices.Grow(dst, len(v)), root, rows)
}

// wrappedList finds the key of v's only list of objects, or of a list that is all v holds.
func wrappedList(v, schema jsonx.Value) (key string, ok bool) {
	properties, alone := schema.Get("properties"), v.Len() == 1
	for name, member := range v.Members() {
		if member.Kind() == jsonx.Array && (alone || holdsObjects(member, properties.Get(name))) {
			if ok {
				return "", false
			}
			key, ok = name, true
		}
	}
	return key, ok
}

// unwrap yields wrapper once for each item of its list, with the item in the list's place.
// Other fields that are too big to repeat come with the first item only.
func unwrap(wrapper jsonx.Value, key string) iter.Seq[jsonx.Value] {
	list, others := wrapper.Get(key), 0
	var before, after []byte
	side := &before
	for name, member := range wrapper.Members() {
		if name == key {
			side = &after
			continue
		}
		*side = append(*side, jsonx.Quote(name)+":"+member+","...)
		others++
	}
	if list.IsEmpty() && others > 0 {
		list = "[null]" // a row for the other fields
	}
	label := jsonx.Quote(key) + ":"
	return func(yield func(jsonx.Value) bool) {
		head := "{" + jsonx.Value(before) + label
		tail := jsonx.Value(strings.TrimSuffix(","+string(after), ",")) + "}"
		for item := range list.Items() {
			if !yield(head + item + tail) {
				return
			}
			if len(before)+len(after) > maxRepeated {
				head, tail = "{"+label, "}"
			}
		}
	}
}

func csvFormat(withHeader bool) format {
	if !withHeader {
		return format{header: func(dst []byte, _ []jsonx.Value) []byte { return dst }, row: csvRow}
	}
	return format{header: csvRow, row: csvRow}
}

func csvRow(dst []byte, cells []jsonx.Value) []byte {
	start := len(dst)
	for i, cell := range cells {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = csvCell(dst, cell)
	}
	if len(dst) == start {
		dst = append(dst, `""`...) // readers skip a blank line
	}
	return append(dst, '\n')
}

func csvCell(dst []byte, cell jsonx.Value) []byte {
	text := cell.Text()
	if cell.Kind() == jsonx.String && isFormula(text) {
		text = "'" + text
	}
	// Some spreadsheets split at semicolons and tabs too.
	if !strings.ContainsAny(text, ",\"\r\n;\t") && strings.TrimSpace(text) == text {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	dst = append(dst, strings.ReplaceAll(text, `"`, `""`)...)
	return append(dst, '"')
}

// isFormula reports whether a spreadsheet might evaluate text. A negative number is safe.
func isFormula(text string) bool {
	if digits, ok := strings.CutPrefix(text, "-"); ok && strings.Trim(digits, "0123456789.") == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, isBlank))
	return strings.ContainsRune("=+-@＝＋－＠", first)
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
