package incur

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/internal/text/suggest"
	"github.com/incurgo/incur-go/internal/transport/selection"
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

// mayLeadToCommand reports whether want accepts a command at or below n. It takes a Lazy
// to hold one, and loads only to learn whether one merges with a group that has no such command.
func (t *treeReader) mayLeadToCommand(n *node, want nodeFilter) bool {
	if !want(n) {
		return false
	}
	if own, found := n.command(); n.isLazy() || found && (own == n || want(own)) {
		return true
	}
	if slices.ContainsFunc(append(n.declared(), t.guestIn(n).declared()...), func(child *node) bool { return t.mayLeadToCommand(child, want) }) {
		return true
	}
	lazies, err := t.merged(n, want)
	return len(lazies) > 0 || err != nil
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
	if t.isLarge(n) {
		return "Find one with " + shellword.InProse(t.app.searchLine(n)) + ". " + t.app.helpHint(n)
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

// offered reports whether the process offers the command n, or may offer one in the group n.
func (c *callState) offered(n *node) bool {
	if n.isCommand() {
		return c.process.Offered == nil || c.process.Offered(c.info(n))
	}
	return !slices.ContainsFunc(c.process.selections, func(s selection.Selection) bool { return !s.MayHaveIn(n.fullName()) })
}

// servable narrows offered to what a transport may reach.
func (c *callState) servable(n *node) bool {
	return c.servableIfAllowed(n) && (!n.isCommand() || c.isAllowed(n))
}

func (c *callState) servableIfAllowed(n *node) bool {
	t := n.inherited()
	return !t.Hidden && !t.LocalOnly && (!n.isCommand() || !n.isRaw()) && c.offered(n)
}

// mentionable widens servable to the commands whose absence a caller may be told the reason for.
func (c *callState) mentionable(n *node) bool {
	return c.servableIfAllowed(n) || n.traits().needsFile && !n.inherited().Hidden && !n.parent.inherited().LocalOnly && c.offered(n)
}

// whyWithheld explains a command that is mentionable but not servable.
func (c *callState) whyWithheld(n *node) error {
	if err := c.refusalToServe(n); err != nil {
		return err
	}
	return &Error{
		Code: CodeCommandNotFound, Message: c.app.info(n).Name + " is not offered here, because it needs a local file",
		Hint:    "Run it in a shell, or ask your user to. " + c.app.helpHint(n),
		Details: map[string]any{"suggestions": []string{}, "commandLine": c.app.commandLine(n)},
	}
}

// servableCommand follows path through the commands that a transport may reach.
func (t *treeReader) servableCommand(path []string) (*node, error) {
	switch command, err := t.commandAt(path, t.mentionable); {
	case err != nil:
		return t.commandAt(path, t.servable) // That suggests only what the caller can run.
	case !t.servable(command):
		return command, t.whyWithheld(command)
	default:
		return command, nil
	}
}

// commandAt follows path to a command, through the nodes that want accepts.
func (t *treeReader) commandAt(path []string, want nodeFilter) (*node, error) {
	n, err := t.resolve(path, want)
	if err != nil {
		return nil, err
	}
	if command, found := n.command(); found && (command == n || want(command)) {
		return command, nil
	}
	return nil, t.needsCommand(n, want)
}

// route is where a command line's words lead.
type route struct {
	node  *node
	names []int // the indexes of the words that led there
	// unknown is the word that named nothing in the group node, if lost is set.
	unknown string
	lost    bool
	lostAt  int // the index of that word
	// err says why a Lazy on the way could not be loaded.
	err  error
	help bool // the line has the word "help" before a name
}

// route follows the command's name through words, stepping over flags. It
// reflects on nothing unless a flag comes before the name.
func (t *treeReader) route(words []string) route {
	r := route{node: t.app.root}
	for i := 0; i < len(words) && !r.node.isCommand() && words[i] != "--"; i++ {
		word := words[i]
		if argv.Scope(nil).IsFlag(word) {
			span := t.flagSpan(r.node, words[i:])
			if span == 0 {
				break
			}
			i += span - 1
			continue
		}
		child, err := t.child(r.node, word, everyNode)
		_, hasOwn := r.node.command()
		switch {
		case child != nil:
			r.node, r.err = t.enter(child)
		case hasOwn && err == nil && t.isLeaf(r.node):
			return r
		case word == "help" && !r.help:
			r.help = true
		default:
			r.unknown, r.lost, r.lostAt, r.err = word, err == nil, i, err
			return r
		}
		r.names = append(r.names, i)
		if r.err != nil {
			return r
		}
	}
	return r
}

// enter opens child. After a failure it returns the Lazy itself, whose settings then apply to the error.
func (t *treeReader) enter(child *node) (*node, error) {
	opened, err := t.open(child)
	return cmp.Or(opened, child), err
}

// flagSpan returns how many words the flag at words[0] takes in the group n. It
// is 0 for an unknown flag that no command's name can follow.
func (t *treeReader) flagSpan(n *node, words []string) int {
	if span := t.knownFlagSpan(n, words); span > 0 || !n.hasSubcommands() {
		return span
	}
	next := wordAt(words, 1)
	if next == "" && len(words) == 1 || strings.Contains(words[0], "=") || strings.HasPrefix(next, "-") {
		return 1
	}
	if child, _ := t.child(n, next, everyNode); child != nil {
		return 1
	}
	return 2 // the next word is most likely the unknown flag's value
}

// knownFlagSpan is 0 if no flag at or below the group n is spelled as words[0].
func (t *treeReader) knownFlagSpan(n *node, words []string) int {
	var own []*input.Field
	if command, found := n.command(); found {
		if s, err := command.spec(); err == nil {
			own = s.args.Fields
		}
	}
	span := slices.Concat(argv.Scope(own), t.app.sharedFlags(n)).Span(words)
	if next := wordAt(words, span); span > 0 && (next == "" || next[0] == '-' || n.declaredAs(next) != nil) {
		return span
	}
	// No name follows that way. A group further down may have a flag of this spelling that takes a value.
	return cmp.Or(innerFlagSpan(n, words), span)
}

// innerFlagSpan looks among the global flags of the groups below n.
func innerFlagSpan(n *node, words []string) int {
	for _, child := range n.declared() {
		if child.kind != groupNode {
			continue
		}
		if span := max(argv.Scope(child.globalFields()).Span(words), innerFlagSpan(child, words)); span > 0 {
			return span
		}
	}
	return 0
}

func wordAt(words []string, i int) string {
	if i < len(words) {
		return words[i]
	}
	return ""
}
