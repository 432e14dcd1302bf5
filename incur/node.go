package incur

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/incurgo/incur-go/output"
)

// node is a place in the command tree. An app may hold thousands of commands
// and uses one, so a command's node is small.
type node struct {
	kind   nodeKind
	parent *node
	// name is empty for a root, a group's own command and a Lazy with no name.
	name string

	def       Definition // of a command
	signature atomic.Pointer[signature]

	*group // of a group or a Lazy
}

type nodeKind uint8

const (
	commandNode nodeKind = iota
	groupNode
	// A lazyNode has no members. It stands for the groupNode that loading makes.
	lazyNode
)

type group struct {
	opts       GroupOptions
	middleware []Middleware
	globals    []*globalSet
	examples   []Example
	completers []Completers
	members    members
	loader     loader // of a Lazy
	builtin    bool   // set on a root of built-in commands
	hasGuest   bool   // set on the root of an app with a Guest
	hosted     bool   // set on what a Guest adds to a group
}

func newGroup(parent *node, name string, opts GroupOptions) *node {
	return &node{kind: groupNode, parent: parent, name: name, group: &group{opts: opts}}
}

func (n *node) isCommand() bool { return n.kind == commandNode }

func (n *node) isLazy() bool { return n.kind == lazyNode }

func (n *node) isBuiltin() bool { return n.lineage()[0].builtin }

// isHosted reports whether n is a [Guest]'s.
func (n *node) isHosted() bool {
	return n.parent != nil && (!n.isCommand() && n.hosted || n.parent.isHosted())
}

// lineage returns the nodes from the root down to n.
func (n *node) lineage() []*node {
	if n.parent == nil {
		return []*node{n}
	}
	return append(n.parent.lineage(), n)
}

func (n *node) path() []string {
	var path []string
	for _, step := range n.lineage() {
		if step.name != "" {
			path = append(path, step.name)
		}
	}
	return path
}

func (n *node) fullName() string { return strings.Join(n.path(), " ") }

// traits returns what n says of itself.
func (n *node) traits() traits {
	if n.isCommand() {
		return n.def.traits()
	}
	return traits{GroupOptions: n.opts, name: n.name, middleware: n.middleware}
}

// inherited returns n's traits with those of its groups applied.
func (n *node) inherited() traits {
	t := n.traits()
	if n.parent == nil {
		t.PipeFormat = cmp.Or(t.PipeFormat, output.JSON)
		return t
	}
	outer := n.parent.inherited()
	t.Hidden, t.LocalOnly = t.Hidden || outer.Hidden, t.LocalOnly || outer.LocalOnly
	t.Policy, t.PipeFormat = cmp.Or(t.Policy, outer.Policy), cmp.Or(t.PipeFormat, outer.PipeFormat)
	t.Deprecated = cmp.Or(t.Deprecated, outer.Deprecated)
	t.middleware = slices.Concat(outer.middleware, t.middleware)
	if n.name == "" {
		t.Summary, t.Description = cmp.Or(t.Summary, outer.Summary), cmp.Or(t.Description, outer.Description)
		t.Aliases = outer.Aliases
	}
	return t
}

// nodeFilter says which nodes a reading of the tree takes and goes into.
type nodeFilter func(*node) bool

func everyNode(*node) bool { return true }

// visible narrows f to the nodes that do not hide themselves.
func (f nodeFilter) visible() nodeFilter {
	return func(n *node) bool { return !n.traits().Hidden && f(n) }
}

// declared narrows f so that no Lazy is loaded.
func (f nodeFilter) declared() nodeFilter {
	return func(n *node) bool { return !n.isLazy() && f(n) }
}

func visibleNode(n *node) bool { return !n.traits().Hidden }
