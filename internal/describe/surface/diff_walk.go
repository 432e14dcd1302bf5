package surface

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxWork bounds the bytes of schemas that one diff reads, for the few whose forms multiply at every level.
const maxWork = 512 << 20

// workOfForm is what each form counts beside its bytes, so that small ones cannot fill the memory.
const workOfForm = 256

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
	role          role
}

// role is what a value is to a command.
type role int

const (
	outputRole role = iota
	inputRole
	// requestRole is the input of a mounted operation, whose read-only fields are never required.
	requestRole
)

func (p pair) isInput() bool { return p.role != outputRole }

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

// trail is a path as a chain of its steps, since references can make one very long. The empty path is nil.
type trail struct {
	parent *trail
	last   string
}

func (t *trail) String() string {
	var steps []string
	for ; t != nil; t = t.parent {
		steps = append(steps, t.last)
	}
	slices.Reverse(steps)
	return strings.Join(steps, "")
}

// trails holds one pointer for each path.
type trails map[trail]*trail

func (all trails) extend(parent *trail, path string) *trail {
	if path == "" {
		return parent
	}
	key := trail{parent, path}
	if all[key] == nil {
		all[key] = &key
	}
	return all[key]
}

// visit is a pair, and the way by which a walk has come to it.
type visit struct {
	by *trail
	to *contrast
}

// compare goes breadth first, and so reports what references lead to once, by the shortest path.
func (d *schemaDiffer) compare(root string, p pair) (found findings) {
	queue := []visit{{to: d.contrastOf(p)}}
	seen, paths := map[visit]bool{}, trails{}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		if !at.to.isQuiet && d.work > maxWork {
			return append(found, finding{true, "the schemas of " + root + " are too intricate to compare, so it may have changed"})
		}
		d.read(at.to)
		for _, n := range at.to.notes {
			path := at.by.String() + n.path
			d.work += len(path)
			if path != "" || !n.isNested {
				found = append(found, finding{n.breaks, strings.Replace(n.what, here, place(root, path, p.isInput()), 1)})
			}
		}
		for _, inner := range at.to.inner {
			if inner.to.isQuiet {
				continue
			}
			next := visit{paths.extend(at.by, inner.path), inner.to}
			key := next
			if inner.to.hasRefs {
				key.by = nil
			}
			if !seen[key] {
				seen[key] = true
				queue = append(queue, next)
			}
		}
	}
	markQuiet(queue)
	return jsonschema.Distinct(found)
}

// markQuiet spares later walks all that one has visited, if none of it has a note.
func markQuiet(visited []visit) {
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
