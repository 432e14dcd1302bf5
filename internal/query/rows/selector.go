package rows

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// Selector applies a query to the rows of one result or stream. Where there is
// no schema, only the rows can show that the query is wrong, so ask [Selector.Faults] at the end.
type Selector struct {
	*Query
	tests []test
	// keyClasses holds the class of each sort key in the first row that has it.
	keyClasses []class
	sortFault  error
	sortNotice string
}

// Selector begins to choose among rows of the schema row, which may be empty.
func (q *Query) Selector(row jsonx.Value) *Selector {
	s := &Selector{Query: q, keyClasses: slices.Repeat([]class{absent}, len(q.Sort))}
	for i := range q.Where {
		s.tests = append(s.tests, q.Where[i].newTest(row))
	}
	return s
}

// Matches reports whether row meets every condition.
func (s *Selector) Matches(row jsonx.Value) bool {
	list := s.listForOneItem(row)
	if list == nil {
		return s.holdAll(row)
	}
	for item := range list.In(row).Items() {
		if s.holdAll(list.Replace(row, "["+item+"]")) {
			return true
		}
	}
	return false
}

// listForOneItem returns the list in row to which [Query.OneItem] applies, or nil.
func (s *Selector) listForOneItem(row jsonx.Value) keypath.Path {
	if !s.OneItem || row.Kind() != jsonx.Object {
		return nil
	}
	for _, c := range s.Where {
		list := c.Path.ListOnWay(row)
		isSibling := func(other Condition) bool {
			return other.Path.HasPrefix(list) && !slices.Equal(other.Path, c.Path)
		}
		if list != nil && slices.ContainsFunc(s.Where, isSibling) {
			return list
		}
	}
	return nil
}

func (s *Selector) holdAll(row jsonx.Value) bool {
	isMatch := true
	for i := range s.tests {
		// A test that is in doubt sees every row, so that the order of the conditions does not decide a refusal.
		if t := &s.tests[i]; isMatch || !t.isSound {
			isMatch = t.holds(row) && isMatch
		}
	}
	return isMatch
}

// Faults returns what the rows have shown to be wrong with a condition, and with the order.
func (s *Selector) Faults() (where, order error) {
	for i := range s.tests {
		where = cmp.Or(where, s.tests[i].err())
	}
	return where, s.sortFault
}

// Notice tells of values that could not be compared with a condition's, or with each other.
func (s *Selector) Notice() string {
	var sentences []string
	for _, t := range s.tests {
		sentences = append(sentences, t.notices()...)
	}
	return strings.TrimSpace(strings.Join(append(sentences, s.sortNotice), " "))
}

// Select returns the indexes of the rows that the query keeps, in its order, and how many matched.
func (s *Selector) Select(all []jsonx.Value) (kept []int, matched int) {
	kept = make([]int, 0, len(all))
	for i, row := range all {
		if s.Matches(row) {
			kept = append(kept, i)
		}
	}
	return s.Arrange(all, kept), len(kept)
}

// Arrange sorts and limits indexes of all, which are in ascending order. Rows that tie keep that order.
func (s *Selector) Arrange(all []jsonx.Value, indexes []int) []int {
	if len(s.Sort) > 0 && (!s.HasLimit || s.Limit != 0) {
		indexes = s.sort(all, indexes)
	}
	switch {
	case !s.HasLimit:
		return indexes
	case s.Limit < 0:
		return indexes[max(0, len(indexes)+s.Limit):]
	}
	return indexes[:min(s.Limit, len(indexes))]
}

func (s *Selector) sort(all []jsonx.Value, indexes []int) []int {
	// The first key decides most comparisons, so it is kept in the entry, where it is quickest to read.
	type entry struct {
		first operand
		at    int
	}
	later := s.Sort[1:]
	entries, laterKeys := make([]entry, len(indexes)), make([]operand, 0, len(later)*len(indexes))
	for at, i := range indexes {
		entries[at] = entry{s.keyOf(all[i], 0), at}
		for n := range later {
			laterKeys = append(laterKeys, s.keyOf(all[i], n+1))
		}
	}
	sort.Slice(entries, func(i, j int) bool {
		a, b := &entries[i], &entries[j]
		order := s.Sort[0].compare(&a.first, &b.first)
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

// keyOf reads the nth key of a row, and notes what is wrong or odd about it.
func (s *Selector) keyOf(row jsonx.Value, n int) operand {
	path := s.Sort[n].Path
	v := path.In(row)
	holdsObject := strings.HasPrefix(strings.TrimLeft(string(v), "["), "{")
	if holdsObject && s.sortFault == nil {
		s.sortFault = notComparable(path, v)
	}
	key := operandOf(v)
	switch first := s.keyClasses[n]; {
	case first == absent:
		s.keyClasses[n] = key.class
	case key.class != first && key.class != absent && s.sortNotice == "":
		s.sortNotice = fmt.Sprintf("The values of %s are of several kinds, each sorted apart: one is %s, and one is %s.", path, first, key.class)
	}
	return key
}
