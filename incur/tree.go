package incur

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/incurgo/incur-go/output"
)

// node is a command, which has a definition, or a group. An app may hold
// thousands and uses one, so a command's node is small.
type node struct {
	parent *node
	name   string // empty for a root and for a group's own command
	def    Definition
	*group
	signature atomic.Pointer[signature]
}

type group struct {
	opts       GroupOptions
	own        *node
	children   []*node
	byName     map[string]*node // aliases too
	middleware []Middleware
	globals    []*globalSet
	builtin    bool // set on the root of the built-in commands
}

func newGroup(parent *node, name string, opts GroupOptions) *node {
	return &node{parent: parent, name: name, group: &group{opts: opts}}
}

func newBuiltinRoot() *node {
	return &node{group: &group{opts: GroupOptions{LocalOnly: true}, builtin: true}}
}

func (n *node) add(defs []Definition) {
	for _, def := range defs {
		if t := def.traits(); t.globalsType != nil {
			n.globals = append(n.globals, newGlobalSet(t.globalsType))
		} else {
			n.addCommand(def, &t)
		}
	}
}

func (n *node) use(mw []Middleware) {
	if slices.ContainsFunc(mw, isNil) {
		panic("incur: Use was given a nil middleware")
	}
	n.middleware = append(n.middleware, mw...)
}

func isNil(mw Middleware) bool { return mw == nil }

func (n *node) addGroup(name string, opts GroupOptions) *Group {
	child := newGroup(n, name, opts)
	n.attach(child, opts.Aliases)
	return &Group{child}
}

func (n *node) addCommand(def Definition, t *traits) {
	child := &node{parent: n, name: t.name, def: def}
	switch {
	case t.runs == t.streams:
		panic(fmt.Sprintf("incur: command %q must set either Run or Stream", child.fullName()))
	case slices.ContainsFunc(t.middleware, isNil):
		panic(fmt.Sprintf("incur: command %q has a nil middleware", child.fullName()))
	case t.name != "":
		n.attach(child, t.Aliases)
	case n.own != nil:
		panic(fmt.Sprintf("incur: %q has two commands with no name", n.fullName()))
	case len(t.Aliases) > 0:
		panic(fmt.Sprintf("incur: the command of %q has no name, so it cannot have aliases", n.fullName()))
	default:
		n.own = child
	}
}

func (n *node) attach(child *node, aliases []string) {
	if n.byName == nil {
		n.byName = map[string]*node{}
	}
	n.claim(child.name, child)
	for _, alias := range aliases {
		n.claim(alias, child)
	}
	n.children = append(n.children, child)
}

func (n *node) claim(name string, child *node) {
	if name == "" || name[0] == '-' || strings.ContainsFunc(name, isSeparator) {
		panic(fmt.Sprintf("incur: %q is not a valid name: use one word with no slash or leading dash, and Group to nest commands", name))
	}
	known := len(n.byName)
	if n.byName[name] = child; len(n.byName) == known {
		panic(fmt.Sprintf("incur: the name %q is used twice", strings.Join(append(n.path(), name), " ")))
	}
}

func isSeparator(r rune) bool { return r == '/' || unicode.IsSpace(r) || unicode.IsControl(r) }

func (n *node) handler() handler { return n.def.erase().(handler) }

func (n *node) traits() traits {
	if n.def != nil {
		return n.def.traits()
	}
	return traits{GroupOptions: n.opts, name: n.name, middleware: n.middleware}
}

// command returns the command that runs when n is named: itself, its own, or nil.
func (n *node) command() *node {
	if n.def != nil {
		return n
	}
	return n.own
}

// lineage returns the nodes from the root down to n.
func (n *node) lineage() []*node {
	if n.parent == nil {
		return []*node{n}
	}
	return append(n.parent.lineage(), n)
}

func (n *node) isBuiltin() bool { return n.lineage()[0].builtin }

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
	t.middleware = slices.Concat(outer.middleware, t.middleware)
	if n.name == "" {
		t.Summary, t.Description = cmp.Or(t.Summary, outer.Summary), cmp.Or(t.Description, outer.Description)
		t.Aliases = outer.Aliases
	}
	return t
}

// commands returns every command at or below n, in the order of definition.
func (n *node) commands() []*node {
	var found []*node
	if own := n.command(); own != nil {
		found = append(found, own)
	}
	if n.group != nil {
		for _, child := range n.children {
			found = append(found, child.commands()...)
		}
	}
	return found
}
