package pages

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// frame is what the pages have around their lists, such as a map of the users that the rows refer to.
type frame struct {
	bodies []jsonx.Value
	// signs holds each place at which a page has said something about the paging.
	signs []keypath.Path
}

func (f *frame) add(pg *page) {
	f.bodies = append(f.bodies, pg.Body)
	for _, fields := range pg.signs {
		for _, sign := range fields {
			if !slices.ContainsFunc(f.signs, func(known keypath.Path) bool { return slices.Equal(known, sign.path) }) {
				f.signs = append(f.signs, sign.path)
			}
		}
	}
}

// joined gives each object the members of all pages, with their latest values.
// What describes the paging comes from the last page alone, so that no old cursor is left.
func (f *frame) joined(lists piles) jsonx.Value { return f.joinedAt(nil, f.bodies, lists.main()) }

// joinedAt joins the values that the pages have at one place.
func (f *frame) joinedAt(at keypath.Path, values []jsonx.Value, rows piles) jsonx.Value {
	holdsSign := slices.ContainsFunc(f.signs, func(sign keypath.Path) bool { return sign.HasPrefix(at) })
	holdsRows := slices.ContainsFunc(rows, func(p *pile) bool { return p.path.HasPrefix(at) })
	if holdsSign && !holdsRows && len(at) > 0 {
		return at.In(f.bodies[len(f.bodies)-1])
	}
	latest := values[len(values)-1]
	var members jsonschema.Groups
	for key := range latest.Members() { // The latest page gives the order.
		members.Add(key)
	}
	for _, v := range values {
		for key, member := range v.Members() {
			members.Add(key, member)
		}
	}
	isObject := latest.Kind() == jsonx.Object || latest == "null" || latest == "[]"
	if len(members.Names) == 0 || !isObject || len(at) == maxDepth {
		return latest
	}
	var object jsonx.Builder
	for _, key := range members.Names {
		if member := f.joinedAt(at.Child(key), members.Values[key], rows); member != "" {
			object.Set(key, member)
		}
	}
	return object.Object()
}
