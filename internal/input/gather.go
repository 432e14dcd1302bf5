package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// count adds up a counter's uses; a word that is no number is returned to be refused.
func count(words []string) string {
	total := 0
	for _, word := range words {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		switch {
		case err != nil:
			return word
		case word == Increment:
			total++
		default:
			total = n
		}
	}
	return strconv.Itoa(total)
}

// gather turns the words of a list or map into its items.
func (b *binder) gather(f *Field, raw Raw, at place) ([]item, bool) {
	items := make([]item, 0, len(raw.Words))
	for _, word := range raw.Words {
		switch {
		case word == "" && !raw.Whole:
		case f.isWholeJSON(word, raw):
			v, ok := b.parseJSON(word, f, f.Type, at)
			if !ok {
				return nil, false
			}
			items = append(items, children(v)...)
		case f.Type.Kind == Map:
			entries, ok := b.entries(f, f.parts(word, raw), at)
			if !ok {
				return nil, false
			}
			items = append(items, entries...)
		default:
			for _, part := range f.parts(word, raw) {
				items = append(items, item{word: part})
			}
		}
	}
	if f.Type.holdsLists() {
		items = joinLists(items)
	}
	return items, true
}

// holdsLists reports a map such as http.Header, whose keys may repeat.
func (t *Type) holdsLists() bool {
	return t.Kind == Map && t.Elem.Kind == List && t.Elem.Elem.IsScalar()
}

// isWholeJSON reports whether word is the JSON of the list or map itself.
func (f *Field) isWholeJSON(word string, raw Raw) bool {
	switch word = strings.TrimSpace(word); {
	case f.Type.Kind == Map:
		return strings.HasPrefix(word, "{")
	case !strings.HasPrefix(word, "["):
		return false
	case !f.Type.Elem.IsScalar():
		return true
	}
	_, isList := f.Type.unquoted(word)
	return isList && (!f.Type.isText() || !raw.Whole && f.Sep != 0)
}

// parts cuts word at the field's separators. One at the end adds nothing.
func (f *Field) parts(word string, raw Raw) []string {
	elem := f.Type.Elem
	_, value, _ := strings.Cut(word, "=")
	isPlain := elem.IsScalar() || elem.takesWord(word) && !elem.mayBeJSON(word) || f.Type.holdsLists() && !strings.HasPrefix(value, "[")
	if raw.Whole || !isPlain || f.Sep == 0 {
		return []string{word}
	}
	if parts, ok := splitQuoted(word, string(f.Sep)); ok {
		return parts
	}
	parts := split(word, f.Sep)
	if last := len(parts) - 1; last > 0 && (parts[last] == "" || !elem.isText() && strings.TrimSpace(parts[last]) == "") {
		return parts[:last]
	}
	return parts
}

// splitQuoted reads a line of CSV, as pflag would. It fails unless word has a separator and a quoted part.
func splitQuoted(word, sep string) (parts []string, ok bool) {
	if !strings.Contains(word, sep) || !strings.Contains(word, `"`) {
		return nil, false
	}
	for word != "" {
		part, rest, _ := strings.Cut(word, sep)
		if quoted, isQuoted := strings.CutPrefix(word, `"`); isQuoted {
			end := strings.IndexByte(strings.ReplaceAll(quoted, `""`, "  "), '"')
			if end < 0 {
				return nil, false
			}
			var isSeparated bool
			if rest, isSeparated = strings.CutPrefix(quoted[end+1:], sep); !isSeparated && rest != "" {
				return nil, false
			}
			part = strings.ReplaceAll(quoted[:end], `""`, `"`)
		} else if strings.ContainsAny(part, `"\`) {
			return nil, false
		}
		parts, word = append(parts, part), rest
	}
	return parts, true
}

// entries reads the KEY=VALUE parts of one word.
func (b *binder) entries(f *Field, parts []string, at place) ([]item, bool) {
	sep, isText := string(f.Sep), f.Type.Elem.isText()
	escaping := fmt.Sprintf(`%q separates the entries. Put no space after it, or write \%s for one inside a value.`, sep, sep)
	var items []item
	for i, part := range parts {
		key, value, found := strings.Cut(part, "=")
		switch trimmed := strings.TrimSpace(key); {
		case !found:
			b.refuse(at, f, item{word: part}, "must be KEY=VALUE", "KEY=VALUE")
			if i > 0 {
				b.hint(escaping)
			}
			return nil, false
		case i > 0 && !isText:
			key = trimmed
		case i > 0 && !strings.HasPrefix(key, trimmed):
			b.refuse(at, f, item{word: key}, fmt.Sprintf("must have a key right after %q", sep), "KEY=VALUE")
			b.hint(escaping)
			return nil, false
		}
		if f.Sep != 0 && f.Sep != ',' && at.source != FromDefault && holdsFurtherEntry(value) {
			b.warn(fmt.Sprintf("%s has one entry for %.50q, with a comma in its value. Entries are separated by %q.", at.label(), key, sep))
		}
		items = append(items, f.entry(key, value))
	}
	return items, true
}

// holdsFurtherEntry reports a value such as "1,b=2".
func holdsFurtherEntry(value string) bool {
	return slices.ContainsFunc(strings.Split(value, ",")[1:], func(part string) bool {
		key, _, found := strings.Cut(part, "=")
		return found && key != "" && !strings.ContainsAny(key, ` "{[`)
	})
}

func (f *Field) entry(key, value string) item {
	if f.Type.holdsLists() {
		return item{key: key, json: f.read(f.Type.Elem, Given{JSON: jsonx.Quote(value)})}
	}
	return item{key: key, word: value}
}

// joinLists makes one entry of those that have one key.
func joinLists(entries []item) []item {
	var joined []item
	lists := map[string]*jsonx.Builder{}
	for _, entry := range entries {
		if entry.json.Kind() != jsonx.Array { // it is null, or will be refused
			joined = append(joined, entry)
			continue
		}
		if lists[entry.key] == nil {
			lists[entry.key], joined = &jsonx.Builder{}, append(joined, item{key: entry.key})
		}
		for value := range entry.json.Items() {
			lists[entry.key].Add(value)
		}
	}
	for i, entry := range joined {
		if entry.json == "" {
			joined[i].json = lists[entry.key].Array()
		}
	}
	return joined
}

func children(v jsonx.Value) []item {
	items := make([]item, 0, v.Len())
	for element := range v.Items() {
		items = append(items, item{json: element})
	}
	for key, member := range v.Members() {
		items = append(items, item{key: key, json: member})
	}
	return items
}
