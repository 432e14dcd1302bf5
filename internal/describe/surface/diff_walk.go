package surface

import (
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxWork bounds the bytes of schemas that one diff reads, for the few whose forms multiply at every level.
const maxWork = 512 << 20

// schemaDiffer compares the schemas of two manifests. It reads each pair of them once,
// however many commands, fields and forms lead to it.
type schemaDiffer struct {
	before, after jsonschema.Library
	known         map[pair]*contrast
	work          int
}

// pair is the old and the new schema of one value.
type pair struct {
	before, after jsonx.Value
	isInput       bool
}

// contrast is how the schemas of a pair differ at their top, and which pairs inside them are left to compare.
type contrast struct {
	pair
	notes []note
	inner []step
	// isRead is set once it has its notes and steps, and isQuiet once nothing in or below it is known to differ.
	isRead, isQuiet bool
	hasRefs         bool
}

// note is a finding whose words have [here] for the value that path leads to.
type note struct {
	finding
	path string
	// isNested marks a note that does not hold for a flag itself.
	isNested bool
}

const here = "\x00"

// step leads to a pair by a path such as ".name" or "[]", which is empty for another form of the same value.
type step struct {
	path string
	to   *contrast
}

func (d *schemaDiffer) input(name string, before, after jsonx.Value) findings {
	return d.walk(name, pair{before, after, true})
}

func (d *schemaDiffer) output(before, after jsonx.Value) findings {
	return d.walk("the output", pair{before, after, false})
}

// walk goes breadth first, and so reports what references lead to once, by the shortest path.
func (d *schemaDiffer) walk(root string, p pair) (found findings) {
	queue := []step{{to: d.contrastOf(p)}}
	seen := map[step]bool{}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		if !at.to.isRead && d.work > maxWork {
			return append(found, finding{true, "the schemas of " + root + " are too intricate to compare, so it may have changed"})
		}
		d.read(at.to)
		for _, n := range at.to.notes {
			if path := at.path + n.path; path != "" || !n.isNested {
				found = append(found, finding{n.breaks, strings.Replace(n.what, here, place(root, path, p.isInput), 1)})
			}
		}
		for _, next := range at.to.inner {
			visit := step{to: next.to}
			if !next.to.hasRefs && !next.to.isQuiet {
				visit.path = at.path + next.path
			}
			if !next.to.isQuiet && !seen[visit] {
				seen[visit] = true
				queue = append(queue, step{at.path + next.path, next.to})
			}
		}
	}
	markQuiet(queue)
	return jsonschema.Distinct(found)
}

// markQuiet spares later walks all that one has visited, if none of it has a note.
func markQuiet(visited []step) {
	for _, at := range visited {
		if len(at.to.notes) > 0 {
			return
		}
	}
	for _, at := range visited {
		at.to.isQuiet = true
	}
}

func (d *schemaDiffer) contrastOf(p pair) *contrast {
	c := d.known[p]
	if c == nil {
		c = &contrast{pair: p, hasRefs: jsonschema.HasRefs(p.before) || jsonschema.HasRefs(p.after)}
		c.isQuiet = p.before == p.after && !c.hasRefs
		c.isRead = c.isQuiet
		d.known[p] = c
	}
	return c
}

// place names the value at path, which is written as in ".servers[].name".
func place(root, path string, isInput bool) string {
	switch path = strings.TrimPrefix(path, "."); {
	case path == "":
		return root
	case path == "[]":
		return "an item of " + root
	case isInput:
		return "the field " + path + " of " + root
	}
	return "the output field " + path
}
