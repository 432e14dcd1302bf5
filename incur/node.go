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

// scopes returns the nodes whose settings hold at n, the nearest last: its
// lineage, with each hand-written group after the loaded one that merges with it.
func (n *node) scopes() []*node {
	var scopes []*node
	for _, step := range n.lineage() {
		scopes = append(scopes, step)
		if group := step.mergedInto(); group != nil {
			scopes = append(scopes, group)
		}
	}
	return scopes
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
	if group := n.mergedInto(); group != nil {
		// Hand-written groups go outside every Lazy, so that no middleware of a mount can answer before their guards.
		outer.middleware = slices.Insert(slices.Clone(outer.middleware), len(group.parent.inherited().middleware), group.middleware...)
		outer.GroupOptions = group.opts.inside(outer.GroupOptions)
	}
	t.GroupOptions = t.inside(outer.GroupOptions)
	t.middleware = slices.Concat(outer.middleware, t.middleware)
	if n.name == "" {
		t.Summary, t.Description = cmp.Or(t.Summary, outer.Summary), cmp.Or(t.Description, outer.Description)
		t.Aliases = outer.Aliases
	}
	return t
}

// inside returns o with the settings that it takes from the group around it.
func (o GroupOptions) inside(outer GroupOptions) GroupOptions {
	o.Hidden, o.LocalOnly = o.Hidden || outer.Hidden, o.LocalOnly || outer.LocalOnly
	o.Policy, o.PipeFormat = cmp.Or(o.Policy, outer.Policy), cmp.Or(o.PipeFormat, outer.PipeFormat)
	o.Deprecated = cmp.Or(o.Deprecated, outer.Deprecated)
	return o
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
