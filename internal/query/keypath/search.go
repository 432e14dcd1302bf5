package keypath

import (
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// maxKeysSeen bounds the keys that a search remembers for each path.
const maxKeysSeen = 1000

// Search looks for paths in rows, in order to tell a caller about those that match nothing.
type Search []progress

// progress is how far one path has got in any row.
type progress struct {
	path  Path
	depth int
	// keys is nil unless some value at that depth lacked the next step. It then holds the keys of such values.
	keys map[string]bool
}

// NewSearch returns a search that has seen no rows.
func NewSearch(paths []Path) Search {
	search := make(Search, len(paths))
	for i, path := range paths {
		search[i].path = path
	}
	return search
}

// Add looks in rows for the paths that have not been found yet.
func (s Search) Add(rows ...jsonx.Value) {
	for i := range s {
		for _, row := range rows {
			if s[i].follow(row, 0) {
				break
			}
		}
	}
}

// follow takes the path from depth on into v, and reports whether it has ever got to its end.
func (p *progress) follow(v jsonx.Value, depth int) (isFound bool) {
	if depth > p.depth {
		p.depth, p.keys = depth, nil
	}
	if p.depth == len(p.path) {
		return true
	}
	step := p.path[depth]
	if v.Kind() == jsonx.Array {
		// A slice is not applied: a key that only other items have is no typo.
		if step.slice != nil {
			depth++
		}
		for item := range v.Items() {
			if p.follow(item, depth) {
				return true
			}
		}
		return false
	}
	if member := v.Get(step.Key); member != "" && step.slice == nil {
		return p.follow(member, depth+1)
	}
	if depth == p.depth && v != "null" {
		if p.keys == nil {
			p.keys = map[string]bool{}
		}
		for key := range v.Members() {
			if len(p.keys) < maxKeysSeen && !p.keys[key] {
				p.keys[strings.Clone(key)] = true // The key would keep its whole row in memory.
			}
		}
	}
	return false
}

// Notice names each path that no row has and that the rows' schema does not list,
// with the nearest key. Each sentence begins with lead. It is "" if there is none.
func (s Search) Notice(lead string, row jsonx.Value) string {
	var sentences []string
	for _, p := range s {
		if sentence := p.notice(lead, row); sentence != "" && !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	return excerpt.UpTo(maxListed, strings.Join(sentences, " "))
}

func (p *progress) notice(lead string, row jsonx.Value) string {
	for i := p.depth; i < len(p.path); i++ {
		parent, step := p.path[:i], p.path[i]
		keys := keysOf(parent.objectAt(row).Get("properties"))
		// A null or an empty list shows nothing about keys, so there the schema alone decides.
		_, err := p.path[:i+1].Check(row)
		isLacking := p.keys != nil || err != nil
		if !isLacking || slices.Contains(keys, step.Key) {
			continue
		}
		if i == p.depth {
			keys = append(keys, slices.Sorted(maps.Keys(p.keys))...)
		}
		return lead + " " + excerpt.Of(p.path.String()) + didYouMean(parent, step.Key, keys) + "."
	}
	return ""
}
