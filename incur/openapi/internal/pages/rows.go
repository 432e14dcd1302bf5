package pages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// rank is how likely a list is to hold the rows.
type rank int

const (
	aside rank = iota // It accompanies the rows, as JSON:API's "included" does.
	possible
	likely
	certain
)

func (p *Plan) rankOf(list field) rank {
	stated, isStated := p.stated[rowsRole]
	switch {
	case len(list.path) == 0, isStated && slices.Equal(stated.path, list.path):
		return certain
	case isStated:
		return aside
	case isOneOf(" data items results value values records entries content ", list.name),
		isOneOf(" "+list.name+" ", p.op.Path[strings.LastIndexByte(p.op.Path, '/')+1:]):
		return likely
	case isOneOf(" included includes errors warnings links sort facets ", list.name):
		return aside
	case slices.ContainsFunc(list.path[:len(list.path)-1], func(s keypath.Step) bool { return isHolder(s) || isOneOf(" includes facets ", s.Key) }):
		return aside
	}
	return possible
}

// pile holds what one list of the answers has had on all pages.
type pile struct {
	path keypath.Path
	rank rank
	// parts holds a list for each page that added something.
	parts []jsonx.Value
	count int
	// latest is the list on the latest page that had one, as it came.
	latest jsonx.Value
	// seen holds the rows with an id in the first indexed parts. It is filled late, as most calls get one page.
	seen    map[jsonx.Value]bool
	indexed int
}

// add leaves out a row with an id that an earlier page had, as after an insertion.
// Rows with no id may be equal by right.
func (p *pile) add(list jsonx.Value) (added int) {
	p.latest = list
	if len(p.parts) > 0 {
		list = p.unseen(list)
	}
	if added = list.Len(); added > 0 {
		p.parts, p.count = append(p.parts, list), p.count+added
	}
	return added
}

func (p *pile) unseen(list jsonx.Value) jsonx.Value {
	for ; p.indexed < len(p.parts); p.indexed++ {
		for row := range p.parts[p.indexed].Items() {
			if idOf(row) != "" {
				p.seen[row] = true
			}
		}
	}
	var fresh jsonx.Builder
	for row := range list.Items() {
		if !p.seen[row] {
			fresh.Add(row)
		}
	}
	return fresh.Array()
}

// hasHad reports whether list is the first or the latest one again, or holds only rows that came before.
func (p *pile) hasHad(list jsonx.Value) bool {
	if list == p.latest || p.count > 0 && list == p.parts[0] || p.unseen(list).IsEmpty() {
		return true
	}
	ids := idsOf(list) // A row's other fields may have changed between two requests.
	isDistinct := len(slices.Compact(slices.Clone(ids))) == len(ids)
	return ids[0] != "" && isDistinct && slices.Equal(ids, idsOf(p.latest))
}

// hasChangedRow reports an id that two pages have, with different rows. If one page has an id twice, ids tell no rows apart.
func (p *pile) hasChangedRow() (found bool) {
	if len(p.parts) < 2 {
		return false
	}
	partOf := map[jsonx.Value]int{}
	for i, part := range p.parts {
		for _, id := range idsOf(part) {
			earlier, isSeen := partOf[id]
			if isSeen && earlier == i {
				return false
			}
			partOf[id], found = i, found || isSeen && id != ""
		}
	}
	return found
}

func (p *pile) joined(isBackwards bool) jsonx.Value {
	parts := make([]string, len(p.parts))
	for i, part := range p.parts {
		parts[i] = string(part[1 : len(part)-1])
	}
	if isBackwards {
		slices.Reverse(parts)
	}
	return jsonx.Value("[" + strings.Join(parts, ",") + "]")
}

func idOf(row jsonx.Value) jsonx.Value {
	for key, member := range row.Members() {
		switch key {
		case "id", "Id", "ID", "_id", "uuid", "uid", "sid", "sha":
			if member.IsScalar() && member != "null" {
				return member
			}
		case "metadata":
			if uid := member.Get("uid"); uid != "" {
				return uid
			}
		}
	}
	return ""
}

func idsOf(list jsonx.Value) (ids []jsonx.Value) {
	for row := range list.Items() {
		ids = append(ids, idOf(row))
	}
	return ids
}

// piles holds every list of the answers, in the order in which they first came.
type piles []*pile

func (ps piles) find(path keypath.Path) *pile {
	for _, p := range ps {
		if slices.Equal(p.path, path) {
			return p
		}
	}
	return nil
}

// main returns the lists that may be the rows: one, unless nothing tells several apart.
func (ps piles) main() (best piles) {
	for _, p := range ps {
		order := 1
		if len(best) > 0 {
			order = cmp.Or(cmp.Compare(p.rank, best[0].rank), cmp.Compare(len(best[0].path), len(p.path)))
		}
		switch {
		case p.rank == aside || order < 0:
		case order > 0:
			best = piles{p}
		default:
			best = append(best, p)
		}
	}
	return best
}

// rowsIn returns the shortest of these lists that pg has rows in, or the empty Value.
// An offset that moves by its length skips no row of any.
func (ps piles) rowsIn(pg *page) (rows jsonx.Value) {
	for _, list := range pg.lists {
		if ps.find(list.path) != nil && !list.value.IsEmpty() && (rows == "" || list.value.Len() < rows.Len()) {
			rows = list.value
		}
	}
	return rows
}

// areRepeatedBy reports whether pg has rows, and only such as came before.
func (ps piles) areRepeatedBy(pg *page) bool {
	for _, list := range pg.lists {
		p := ps.find(list.path)
		if !list.value.IsEmpty() && (p == nil || p.rank != aside && !p.hasHad(list.value)) {
			return false
		}
	}
	return ps.main().rowsIn(pg) != ""
}

// add takes the lists of pg, and returns how many rows were new. A list beside
// the rows that is the same on each page, such as their columns, is kept once.
func (ps *piles) add(plan *Plan, pg *page) (added int) {
	for _, list := range pg.lists {
		if ps.find(list.path) == nil {
			*ps = append(*ps, &pile{path: list.path, rank: plan.rankOf(list), seen: map[jsonx.Value]bool{}})
		}
	}
	main := ps.main()
	for _, list := range pg.lists {
		p := ps.find(list.path)
		if list.value == p.latest && (len(main) != 1 || main[0] != p) {
			continue
		}
		if n := p.add(list.value); p.rank != aside {
			added += n
		}
	}
	return added
}
