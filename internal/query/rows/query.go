// Package rows chooses and orders the rows of a result, and ranks their fields.
package rows

import (
	"cmp"
	"sort"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// Query chooses and orders rows. The zero value takes them all.
type Query struct {
	Where []Condition
	Sort  []SortKey
	// Limit, if HasLimit, keeps the first rows, or if it is negative the last.
	Limit    int
	HasLimit bool
}

// SortKey is one step of an order.
type SortKey struct {
	Path       keypath.Path
	Descending bool
}

// compare puts a row that lacks the key last, in either direction.
func (k *SortKey) compare(a, b *operand) int {
	if k.Descending && a.class != absent && b.class != absent {
		return b.compare(a)
	}
	return a.compare(b)
}

// ParseSort reads keys such as -size,name.
func ParseSort(list string) ([]SortKey, error) {
	paths, isNegative, err := keypath.ParseSigned(list)
	if err != nil {
		return nil, err
	}
	keys := make([]SortKey, len(paths))
	for i, path := range paths {
		keys[i] = SortKey{path, isNegative[i]}
	}
	return keys, nil
}

// IsSet reports whether q asks for anything.
func (q *Query) IsSet() bool { return len(q.Where)+len(q.Sort) > 0 || q.HasLimit }

// Paths returns the paths that q reads.
func (q *Query) Paths() []keypath.Path {
	var paths []keypath.Path
	for _, c := range q.Where {
		paths = append(paths, c.Path)
	}
	for _, key := range q.Sort {
		paths = append(paths, key.Path)
	}
	return paths
}

// Matches reports whether row meets every condition.
func (q *Query) Matches(row jsonx.Value) bool {
	for i := range q.Where {
		if !q.Where[i].holds(row) {
			return false
		}
	}
	return true
}

// Select returns the indexes of the rows that q keeps, in its order, and how many matched.
func (q *Query) Select(all []jsonx.Value) (kept []int, matched int) {
	kept = make([]int, 0, len(all))
	for i, row := range all {
		if q.Matches(row) {
			kept = append(kept, i)
		}
	}
	return q.Arrange(all, kept), len(kept)
}

// Arrange sorts and limits indexes of all, which are in ascending order. Rows that tie keep that order.
func (q *Query) Arrange(all []jsonx.Value, indexes []int) []int {
	if len(q.Sort) > 0 && (!q.HasLimit || q.Limit != 0) {
		indexes = q.sort(all, indexes)
	}
	switch {
	case !q.HasLimit:
		return indexes
	case q.Limit < 0:
		return indexes[max(0, len(indexes)+q.Limit):]
	}
	return indexes[:min(q.Limit, len(indexes))]
}

func (q *Query) sort(all []jsonx.Value, indexes []int) []int {
	// The first key decides most comparisons, so it is kept in the entry, where it is quickest to read.
	type entry struct {
		first operand
		at    int
	}
	later := q.Sort[1:]
	entries, laterKeys := make([]entry, len(indexes)), make([]operand, 0, len(later)*len(indexes))
	for at, i := range indexes {
		entries[at] = entry{operandOf(q.Sort[0].Path.In(all[i])), at}
		for _, key := range later {
			laterKeys = append(laterKeys, operandOf(key.Path.In(all[i])))
		}
	}
	sort.Slice(entries, func(i, j int) bool {
		a, b := &entries[i], &entries[j]
		order := q.Sort[0].compare(&a.first, &b.first)
		for n := 0; order == 0 && n < len(later); n++ {
			order = later[n].compare(&laterKeys[a.at*len(later)+n], &laterKeys[b.at*len(later)+n])
		}
		return cmp.Or(order, a.at-b.at) < 0
	})
	sorted := make([]int, len(indexes))
	for n, e := range entries {
		sorted[n] = indexes[e.at]
	}
	return sorted
}
