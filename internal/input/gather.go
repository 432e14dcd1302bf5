package input

import (
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// count adds up a counter's uses; a word that is no number is returned to be refused.
func count(words []string) string {
	total := 0
	for _, word := range words {
		n, err := strconv.Atoi(word)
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
		if word == "" && !raw.Whole {
			continue
		}
		if f.isWholeJSON(word) {
			v, ok := b.parseJSON(word, f, at)
			if !ok {
				return nil, false
			}
			items = append(items, children(v)...)
			continue
		}
		parts := []string{word}
		if elem := f.Type.Elem; !raw.Whole && (elem.IsScalar() || elem.IsUnion() && !elem.mayBeJSON(word)) {
			parts = split(word, f.Sep)
		}
		for _, part := range parts {
			next := item{word: part}
			if f.Type.Kind == Map {
				var found bool
				if next.key, next.word, found = strings.Cut(part, "="); !found {
					b.refuse(at, f, item{word: part}, "must be KEY=VALUE", "KEY=VALUE")
					return nil, false
				}
			}
			items = append(items, next)
		}
	}
	return items, true
}

// isWholeJSON reports whether word is the JSON of the list or map itself.
func (f *Field) isWholeJSON(word string) bool {
	word = strings.TrimSpace(word)
	if f.Type.Kind == Map {
		return strings.HasPrefix(word, "{")
	}
	return !f.Type.Elem.IsScalar() && strings.HasPrefix(word, "[")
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
