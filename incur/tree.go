package incur

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
)

// members is what has been added to a group. Other files read it through the methods here.
type members struct {
	own    *node
	named  []*node
	byName map[string]*node // aliases too
	// unnamed holds each Lazy with no name, whose members follow the named ones.
	unnamed   []*node
	shortcuts []Shortcuts
	// guest holds what a Guest has in this group, once that has been asked.
	guest atomic.Pointer[node]
}

// add puts defs into the group n. It reads no struct tags.
func (n *node) add(defs []Definition) error {
	for _, def := range defs {
		var err error
		switch t := def.traits(); t.kind {
		case globalsDefinition:
			n.globals = append(n.globals, newGlobalSet(t.globalsType))
		case lazyDefinition:
			err = n.addLazy(def, &t)
		case shortcutsDefinition:
			n.members.shortcuts = append(n.members.shortcuts, def.(eraser).erase().(Shortcuts))
		case completersDefinition:
			n.completers = append(n.completers, def.(eraser).erase().(Completers))
		case exampleDefinition:
			n.examples = append(n.examples, t.examples...)
		default:
			_, err = n.addCommand(def, &t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *node) addGroup(name string, opts GroupOptions) (*node, error) {
	child := newGroup(n, name, opts)
	return child, n.attach(child, opts.Aliases)
}

func (n *node) addLazy(def Definition, t *traits) error {
	child := newGroup(n, t.name, t.GroupOptions)
	child.kind, child.middleware, child.loader = lazyNode, t.middleware, def.(eraser).erase().(loader)
	switch {
	case !t.runs:
		return fmt.Errorf("the Lazy %q must set Load", child.fullName())
	case slices.ContainsFunc(t.middleware, isNil):
		return fmt.Errorf("the Lazy %q has a nil middleware", child.fullName())
	case t.name != "":
		return n.attach(child, t.Aliases)
	case len(t.Aliases) > 0:
		return fmt.Errorf("a Lazy in %q has no name, so it cannot have aliases", n.fullName())
	}
	n.members.unnamed = append(n.members.unnamed, child)
	return nil
}

func (n *node) addCommand(def Definition, t *traits) (*node, error) {
	child := &node{parent: n, name: t.name, def: def}
	switch {
	case t.runs == t.streams:
		return nil, fmt.Errorf("command %q must set either Run or Stream", child.fullName())
	case slices.ContainsFunc(t.middleware, isNil):
		return nil, fmt.Errorf("command %q has a nil middleware", child.fullName())
	case t.name != "":
		return child, n.attach(child, t.Aliases)
	case n.name == "" && n.parent != nil:
		return nil, errors.New("a Lazy with no name cannot hold a command with no name; name one of them")
	case n.members.own != nil:
		return nil, fmt.Errorf("%q has two commands with no name", n.fullName())
	case len(t.Aliases) > 0:
		return nil, fmt.Errorf("the command of %q has no name, so it cannot have aliases", n.fullName())
	}
	n.members.own = child
	return child, nil
}

func (n *node) attach(child *node, aliases []string) error {
	m := &n.members
	if m.byName == nil {
		m.byName = map[string]*node{}
	}
	for _, name := range append([]string{child.name}, aliases...) {
		if name == "" || name[0] == '-' || strings.ContainsFunc(name, isSeparator) {
			return fmt.Errorf("%q is not a valid name: use one word with no slash or leading dash, and Group to nest commands", name)
		}
		known := len(m.byName)
		m.byName[name] = child
		if len(m.byName) == known {
			return fmt.Errorf("the name %q is used twice", strings.Join(append(n.path(), name), " "))
		}
	}
	m.named = append(m.named, child)
	return nil
}

func isSeparator(r rune) bool { return r == '/' || unicode.IsSpace(r) || unicode.IsControl(r) }

// command returns the command that runs when n is named: itself, or its own.
func (n *node) command() (command *node, found bool) {
	if n.isCommand() {
		return n, true
	}
	return n.members.own, n.members.own != nil
}

// hasSubcommands reports whether a further word may name something in n.
func (n *node) hasSubcommands() bool {
	return !n.isCommand() && (len(n.members.named)+len(n.members.unnamed) > 0 || n.hasGuest)
}

// declared returns the groups, commands and Lazies that were added to n. It loads nothing.
func (n *node) declared() []*node {
	if n.isCommand() {
		return nil
	}
	return slices.Concat(n.members.named, n.members.unnamed)
}

// declaredAs returns the one of [node.declared] that word names, or nil.
func (n *node) declaredAs(word string) *node {
	if n.isCommand() {
		return nil
	}
	return n.members.byName[word]
}

// treeReader reads the tree for one call or listing, under that one's
// context. It tries each Lazy at most once. It is not safe for concurrent use.
type treeReader struct {
	*callState
	mode loadMode
	// onCommandLine has hints speak of flags.
	onCommandLine bool
	withoutGuest  bool
	failed        map[*node]error
	// leftOut holds why each part of a listing is missing.
	leftOut []error
}

type loadMode uint8

const (
	// loadForCalls keeps what it loads for every later call.
	loadForCalls loadMode = iota
	// loadForInspection is for Check and other readers that are given no process. What
	// it loads is not reused by calls, whose variables may differ.
	loadForInspection
	loadNothing
)

// loader gives the group that a Lazy stands for.
type loader interface {
	load(t *treeReader, lazy *node) (*node, error)
	// loaded returns the group if load has made it, else nil.
	loaded(mode loadMode) *node
}

// open is the one way to a node's children: it returns n, or for a Lazy the
// group that it loads.
func (t *treeReader) open(n *node) (*node, error) {
	if !n.isLazy() {
		return n, nil
	}
	if err := t.failed[n]; err != nil {
		return nil, err
	}
	loaded, err := n.loader.load(t, n)
	if err != nil {
		if t.failed == nil {
			t.failed = map[*node]error{}
		}
		t.failed[n] = err
	}
	return loaded, err
}

// guestIn returns a group of what the app's Guest has in the open group n, which may be nothing.
func (t *treeReader) guestIn(n *node) *node {
	if t.app.guest == nil || t.withoutGuest || n.kind != groupNode || n.isBuiltin() || n.isHosted() || n.name == "" && n.parent != nil {
		return &node{} // like a command, it has no members
	}
	if n.members.guest.Load() == nil {
		hosted := newGroup(n, "", GroupOptions{})
		hosted.hosted = true
		for _, def := range t.app.guest.Members(n.path()) {
			if err := hosted.add([]Definition{def}); err != nil {
				t.leaveOut(definitionError(err))
			}
		}
		n.members.guest.CompareAndSwap(nil, hosted)
	}
	return n.members.guest.Load()
}

// child returns what word names in the open group n, or nil. It looks among the author's
// commands, a Guest's, the built-in ones and the shortcuts, in that order. Only then does it
// load each Lazy with no name that want accepts. An error means that the word may be in one that failed.
func (t *treeReader) child(n *node, word string, want nodeFilter) (*node, error) {
	if found := n.declaredAs(word); found != nil {
		return found, nil
	}
	if found := t.guestIn(n).declaredAs(word); found != nil || !n.hasSubcommands() && n != t.app.root {
		return found, nil
	}
	for _, builtin := range t.app.builtinsIn(n) {
		if builtin.name == word {
			return builtin, nil
		}
	}
	for _, shortcut := range n.members.shortcuts {
		if path := shortcut(word); len(path) > 0 {
			return t.descendant(n, path, want)
		}
	}
	var failure error
	for i, lazy := range n.members.unnamed {
		if !want(lazy) {
			continue
		}
		loaded, err := t.open(lazy)
		if err == nil {
			var found *node
			found, err = t.child(loaded, word, want)
			if found != nil && t.anyHolds(n.members.unnamed[i+1:], word) {
				return nil, definitionError(fmt.Errorf("more than one Lazy supplies '%s'", t.app.commandLine(n, word)))
			}
			if found != nil {
				return found, nil
			}
		}
		failure = cmp.Or(failure, err)
	}
	return nil, failure
}

// descendant returns what path names below n, through groups that want accepts, or nil.
func (t *treeReader) descendant(n *node, path []string, want nodeFilter) (*node, error) {
	for _, word := range path {
		if !want(n) {
			return nil, nil
		}
		opened, err := t.open(n)
		if err != nil {
			return nil, err
		}
		if n = opened.declaredAs(word); n == nil {
			return nil, nil
		}
	}
	return n, nil
}

// anyHolds reports whether one of lazies has been loaded and has word. Which of
// two such commands ran would otherwise depend on which could be loaded.
func (t *treeReader) anyHolds(lazies []*node, word string) bool {
	return slices.ContainsFunc(lazies, func(lazy *node) bool {
		loaded := lazy.loader.loaded(t.mode)
		return loaded != nil && (loaded.declaredAs(word) != nil || t.anyHolds(loaded.members.unnamed, word))
	})
}

// children returns the author's commands and groups in the open group n that
// want accepts. A Lazy that fails is left out.
func (t *treeReader) children(n *node, want nodeFilter) []*node {
	var children []*node
	for _, member := range n.declared() {
		switch {
		case !want(member):
		case member.name != "":
			children = append(children, member)
		default:
			children = append(children, t.supplied(n, member, want)...)
		}
	}
	for _, member := range t.guestIn(n).declared() {
		if want(member) && n.declaredAs(member.name) == nil {
			children = append(children, member)
		}
	}
	return children
}

// supplied returns what a Lazy with no name adds to n, less the names that are taken there.
func (t *treeReader) supplied(n, lazy *node, want nodeFilter) []*node {
	loaded, err := t.open(lazy)
	if err != nil {
		t.leaveOut(err)
		return nil
	}
	return slices.DeleteFunc(t.children(loaded, want), func(child *node) bool {
		winner, err := t.child(n, child.name, want)
		if err != nil {
			t.leaveOut(err)
		} else if winner != nil && winner != child && winner.isBuiltin() {
			t.leaveOutFaulty(child, definitionError(errors.New("a Lazy cannot replace a built-in command; rename it")))
		}
		return winner != child
	})
}

// commands returns the commands at or below n that want accepts, with each of
// their groups, in the order of definition. A Lazy that fails is left out.
func (t *treeReader) commands(n *node, want nodeFilter) []*node {
	if n.isCommand() {
		return []*node{n}
	}
	n, err := t.open(n)
	if err != nil {
		t.leaveOut(err)
		return nil
	}
	var commands []*node
	if own, found := n.command(); found && want(own) {
		commands = append(commands, own)
	}
	for _, child := range t.children(n, want) {
		commands = append(commands, t.commands(child, want)...)
	}
	return commands
}

// leaves is [treeReader.commands] with each Lazy in place of its commands.
func (t *treeReader) leaves(n *node, want nodeFilter) []*node {
	if n.kind != groupNode {
		return []*node{n}
	}
	var leaves []*node
	for _, child := range append(n.declared(), n.members.own) {
		if child != nil && want(child) {
			leaves = append(leaves, t.leaves(child, want)...)
		}
	}
	return leaves
}

// menu returns what help and completion show in the open group n.
func (t *treeReader) menu(n *node) []*node {
	return append(t.children(n, visibleNode), t.builtinsIn(n)...)
}

// builtinsIn is [App.builtinsIn] less those whose names a Guest has.
func (t *treeReader) builtinsIn(n *node) []*node {
	return slices.DeleteFunc(t.app.builtinsIn(n), func(builtin *node) bool { return t.guestIn(n).declaredAs(builtin.name) != nil })
}

// leaveOut warns, once, that a listing lacks something.
func (t *treeReader) leaveOut(why error) {
	if !slices.ContainsFunc(t.leftOut, func(known error) bool { return known.Error() == why.Error() }) {
		t.leftOut = append(t.leftOut, why)
		t.warn(why.Error())
	}
}

// leaveOutFaulty is leaveOut for a command or group with a fault in its definition.
func (t *treeReader) leaveOutFaulty(n *node, fault error) {
	e := AsError(fault)
	e.Message = "'" + t.app.commandLine(n) + "' is left out: " + e.Message
	e.Details = map[string]any{"command": n.fullName()}
	t.leaveOut(e)
}
