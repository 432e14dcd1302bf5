package incur

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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
	unnamed []*node
	// partner is the Lazy that was added beside this group under the same name.
	partner   *node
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
	if other := m.byName[child.name]; other != nil && other.name == child.name {
		switch {
		case child.isLazy() && other.kind == groupNode && other.members.partner == nil:
			return n.pair(other, child)
		case other.isLazy() && child.kind == groupNode:
			return n.pair(child, other)
		}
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

// pair has group stand in n for itself and for lazy, which has its name. One of the two is in n already.
func (n *node) pair(group, lazy *node) error {
	isEither := func(member *node) bool { return member == group || member == lazy }
	n.members.named = slices.DeleteFunc(n.members.named, isEither)
	maps.DeleteFunc(n.members.byName, func(_ string, member *node) bool { return isEither(member) })
	group.members.partner = lazy
	for _, alias := range lazy.opts.Aliases {
		if !slices.Contains(group.opts.Aliases, alias) {
			group.opts.Aliases = append(slices.Clip(group.opts.Aliases), alias)
		}
	}
	return n.attach(group, group.opts.Aliases)
}

func isSeparator(r rune) bool { return r == '/' || unicode.IsSpace(r) || unicode.IsControl(r) }

// command returns the command that runs when n is named: itself, or its own.
func (n *node) command() (command *node, found bool) {
	if n.isCommand() {
		return n, true
	}
	return n.members.own, n.members.own != nil
}

// hasSubcommands reports whether a further word may name something in n. It loads nothing, and so
// is false for a group that holds only its own command, even if a Lazy further up adds to it.
func (n *node) hasSubcommands() bool {
	if n.isCommand() {
		return false
	}
	m := &n.members
	return len(m.named)+len(m.unnamed) > 0 || m.partner != nil || n.hasGuest || m.own == nil && n.mayMerge()
}

// writtenGroup returns the group that New or Group has made at the path of n, or nil.
func (n *node) writtenGroup() *node {
	if n.parent == nil {
		return n
	}
	outer := n.parent.writtenGroup()
	if outer == nil || n.name == "" {
		return outer
	}
	if group := outer.declaredAs(n.name); group != nil && group.kind == groupNode && group.name == n.name {
		return group
	}
	return nil
}

// mergedInto returns the hand-written group that has the name and the place of n, or nil.
// Its settings hold for n by whichever way a call comes, a shortcut included.
func (n *node) mergedInto() *node {
	if group := n.writtenGroup(); n.name != "" && group != n {
		return group
	}
	return nil
}

// mayMerge reports whether n is a hand-written group for which a Lazy may have a group of the same name.
func (n *node) mayMerge() bool {
	switch {
	case n.parent == nil || n.writtenGroup() != n:
		return false
	case n.members.partner != nil:
		return true
	case len(n.parent.members.unnamed) == 0 && !n.parent.mayMerge():
		return false
	case n.members.own == nil || len(n.declared()) > 0:
		return true
	}
	// If the group is only a command that takes arguments, the next word is one of those.
	s, _ := n.members.own.spec() // a call reports its faults
	return len(s.args.Positionals()) == 0
}

// partner returns the Lazy that was added beside the group n under its name, or nil.
func (n *node) partner() *node {
	if n.isCommand() {
		return nil
	}
	return n.members.partner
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
// load each Lazy that want accepts: those with no name, then those that merge with n.
// An error means that the word may be in one that failed.
func (t *treeReader) child(n *node, word string, want nodeFilter) (*node, error) {
	if found := n.declaredAs(word); found != nil {
		return found, nil
	}
	if found := t.guestIn(n).declaredAs(word); found != nil {
		return found, nil
	}
	if !n.hasSubcommands() && !n.mayMerge() && n != t.app.root {
		return nil, nil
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
	if found, err := t.childOfAny(n.members.unnamed, word, want); found != nil || err != nil {
		return found, err
	}
	return t.mergedChild(n, word, want)
}

// mergedChild returns what word names in the groups that merge with n, or nil.
func (t *treeReader) mergedChild(n *node, word string, want nodeFilter) (*node, error) {
	lazies, failure := t.merged(n, want)
	if found, err := t.childOfAny(lazies, word, want); found != nil || err != nil {
		return found, err
	}
	return nil, failure
}

// childOfAny returns what word names in one of lazies, which all stand for the same group.
func (t *treeReader) childOfAny(lazies []*node, word string, want nodeFilter) (*node, error) {
	var failure error
	for i, lazy := range lazies {
		if !want(lazy) {
			continue
		}
		loaded, err := t.open(lazy)
		if err == nil {
			var found *node
			found, err = t.child(loaded, word, want)
			if found != nil && t.anyHolds(lazies[i+1:], word) {
				return nil, definitionError(fmt.Errorf("more than one Lazy supplies '%s'", t.app.commandLine(lazy, word)))
			}
			if found != nil {
				return found, nil
			}
		}
		failure = cmp.Or(failure, err)
	}
	return nil, failure
}

// merged returns each Lazy that want accepts and whose members join those of the hand-written
// group n. It loads only the Lazies around them. An error means that there may be more.
func (t *treeReader) merged(n *node, want nodeFilter) ([]*node, error) {
	if !n.mayMerge() {
		return nil, nil
	}
	namesakes, err := t.namesakes(n, n.name, want)
	return slices.DeleteFunc(namesakes, func(other *node) bool { return !other.isLazy() || other.name != n.name || !want(other) }), err
}

// namesakes returns what word, a name of the hand-written n, would lead to without n.
func (t *treeReader) namesakes(n *node, word string, want nodeFilter) ([]*node, error) {
	if partner := n.partner(); partner != nil && word == n.name {
		return []*node{partner}, nil
	}
	outer, outerErr := t.merged(n.parent, want)
	found, err := t.declaredInAny(slices.Concat(n.parent.members.unnamed, outer), word, want)
	return found, cmp.Or(outerErr, err)
}

// declaredInAny returns what each of lazies has under word. It tries no shortcut.
func (t *treeReader) declaredInAny(lazies []*node, word string, want nodeFilter) (found []*node, failure error) {
	for _, lazy := range lazies {
		if !want(lazy) {
			continue
		}
		switch loaded, err := t.open(lazy); {
		case err != nil:
			failure = cmp.Or(failure, err)
		case loaded.declaredAs(word) != nil:
			found = append(found, loaded.declaredAs(word))
		default:
			inner, err := t.declaredInAny(loaded.members.unnamed, word, want)
			found, failure = append(found, inner...), cmp.Or(failure, err)
		}
	}
	return found, failure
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
		if n = opened.declaredAs(word); n != nil {
			continue
		}
		if n, err = t.mergedChild(opened, word, want); n == nil {
			return nil, err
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
	lazies, err := t.merged(n, want)
	if err != nil {
		t.leaveOut(err)
	}
	for _, lazy := range lazies {
		children = append(children, t.supplied(n, lazy, want)...)
	}
	for _, member := range t.guestIn(n).declared() {
		if want(member) && n.declaredAs(member.name) == nil {
			children = append(children, member)
		}
	}
	return children
}

// isLeaf reports whether no further word names anything in the open group n.
func (t *treeReader) isLeaf(n *node) bool {
	return !n.hasSubcommands() && (!n.mayMerge() || len(t.children(n, everyNode)) == 0)
}

// about returns what n says of itself. A group that says nothing takes the words of one that merges with it.
func (t *treeReader) about(n *node) traits {
	about := n.traits()
	lazies, _ := t.merged(n, visibleNode) // listing the members reports a failure
	for _, lazy := range lazies {
		about.Summary, about.Description = cmp.Or(about.Summary, lazy.opts.Summary), cmp.Or(about.Description, lazy.opts.Description)
	}
	return about
}

// supplied returns what a Lazy that has no name, or merges with n, adds to n, less the names that are taken there.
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
// A group stands for those that may be merged into it.
func (t *treeReader) leaves(n *node, want nodeFilter) []*node {
	if n.kind != groupNode {
		return []*node{n}
	}
	var leaves []*node
	if n.mayMerge() {
		leaves = append(leaves, n)
	}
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

// builtinsIn is [App.builtinsIn] less the hidden ones, and those whose names a Guest has.
func (t *treeReader) builtinsIn(n *node) []*node {
	return slices.DeleteFunc(t.app.builtinsIn(n), func(builtin *node) bool {
		return !visibleNode(builtin) || t.guestIn(n).declaredAs(builtin.name) != nil
	})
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
