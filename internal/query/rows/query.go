// Package rows chooses and orders the rows of a result, and ranks their fields.
package rows

import (
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// Query chooses and orders rows. The zero value takes them all.
type Query struct {
	// OneItem has conditions on several fields of a list inside a row hold for the same item.
	OneItem bool
	Where   []Condition
	Sort    []SortKey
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
