package paging

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// located is a list and the positions of the members that lead to it.
type located struct {
	list jsonx.Value
	path []int
}

// mainList finds the longest list in v, which lies at path. The first of equals wins.
func mainList(v jsonx.Value, path []int) located {
	if v.Kind() == jsonx.Array {
		return located{v, slices.Clone(path)}
	}
	var best located
	i := 0
	for _, member := range v.Members() {
		if len(member) > len(best.list) && !member.IsScalar() {
			if found := mainList(member, append(path, i)); len(found.list) > len(best.list) {
				best = found
			}
		}
		i++
	}
	return best
}

// around returns the JSON text on either side of the value at path.
func around(v jsonx.Value, path []int) (before, after jsonx.Value) {
	if len(path) == 0 {
		return "", ""
	}
	head, tail := []byte("{"), []byte(nil)
	i := 0
	for key, member := range v.Members() {
		name := jsonx.Quote(key) + ":"
		switch {
		case i < path[0]:
			head = append(head, name+member+","...)
		case i > path[0]:
			tail = append(tail, ","+name+member...)
		default:
			before, after = around(member, path[1:])
			head, tail = append(head, name+before...), append(tail, after...)
		}
		i++
	}
	return jsonx.Value(head), jsonx.Value(tail) + "}"
}
