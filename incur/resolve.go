package incur

import (
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// resolve follows path through the nodes that want accepts, and opens the last.
func (t *treeReader) resolve(path []string, want nodeFilter) (*node, error) {
	n := t.app.root
	for _, word := range path {
		child, err := t.child(n, word, want)
		if err != nil {
			return nil, err
		}
		if child == nil || !t.mayLeadToCommand(child, want) {
			return nil, t.notFound(n, word, want)
		}
		if n, err = t.open(child); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// mayLeadToCommand reports whether want accepts a command at or below n. It
// loads nothing, and takes a Lazy to hold one.
func (t *treeReader) mayLeadToCommand(n *node, want nodeFilter) bool {
	if !want(n) {
		return false
	}
	if own, found := n.command(); n.isLazy() || found && (own == n || want(own)) {
		return true
	}
	return slices.ContainsFunc(append(n.declared(), t.guestIn(n).declared()...), func(child *node) bool { return t.mayLeadToCommand(child, want) })
}

// choices returns the visible children of n that may lead to a command that want accepts.
func (t *treeReader) choices(n *node, want nodeFilter) []*node {
	all := append(t.children(n, want.visible()), t.builtinsIn(n)...)
	return slices.DeleteFunc(all, func(child *node) bool { return !t.mayLeadToCommand(child, want) })
}

// notFound reports that word names nothing in n, and suggests only what want accepts.
func (t *treeReader) notFound(n *node, word string, want nodeFilter) *Error {
	choices := t.choices(n, want)
	var names []string
	meaning := map[string]string{}
	for _, child := range choices {
		for _, name := range append([]string{child.name}, child.traits().Aliases...) {
			names, meaning[name] = append(names, name), child.fullName()
		}
	}
	suggestions := []string{}
	for _, name := range suggest.Nearest(word, names) {
		if !slices.Contains(suggestions, meaning[name]) {
			suggestions = append(suggestions, meaning[name])
		}
	}
	if len(suggestions) == 0 && word != "" {
		suggestions = append(suggestions, t.namedFurtherDown(word, choices, want)...)
	}
	e := &Error{
		Code:    CodeCommandNotFound,
		Message: fmt.Sprintf("%s has no command %q", t.app.commandLine(n), excerpt.Of(word)),
		Hint:    t.whereToLook(n),
		Details: map[string]any{"suggestions": suggestions},
	}
	if len(suggestions) > 0 {
		e.Hint = fmt.Sprintf("Did you mean %q?", suggestions[0])
	}
	return e
}

// whereToLook is the hint for a name that is near none in the group n.
func (t *treeReader) whereToLook(n *node) string {
	if !t.onCommandLine {
		return "See the server's list of commands."
	}
	return t.app.helpHint(n)
}

// namedFurtherDown finds the commands that a caller who left out a group may have meant.
func (t *treeReader) namedFurtherDown(word string, groups []*node, want nodeFilter) []string {
	var names []string
	for _, group := range groups {
		if group.isLazy() {
			continue
		}
		for _, command := range t.commands(group, want.visible().declared()) {
			if command.name == word {
				names = append(names, command.fullName())
			}
		}
	}
	return names
}

// needsCommand reports that the group n was named with none of its children.
func (t *treeReader) needsCommand(n *node, want nodeFilter) *Error {
	names := []string{}
	for _, child := range t.choices(n, want) {
		names = append(names, child.fullName())
	}
	return &Error{
		Code: CodeCommandNotFound, Message: t.app.commandLine(n) + " needs the name of a command",
		Hint: t.whereToLook(n), Details: map[string]any{"suggestions": names},
	}
}

func (a *tool) helpHint(n *node) string {
	return "See " + shellword.InProse(a.commandLine(n, "--help")) + "."
}

// commandLine writes a call of n for a shell.
func (a *tool) commandLine(n *node, args ...string) string {
	return shellword.Join(a.argv(append(n.path(), args...)))
}

// argv returns words after those that start the tool.
func (a *tool) argv(words []string) []string { return slices.Concat(a.calledAs, words) }
