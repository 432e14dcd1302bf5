package incur

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
)

// route is where a command line's words lead.
type route struct {
	node  *node
	names []int // the indexes of the words that led there
	// unknown is the word that named nothing in the group node, if lost is set.
	unknown string
	lost    bool
	help    bool // the line began with the word "help"
}

// route follows the command's name through words, stepping over flags. It
// reflects on nothing unless a flag comes before the name.
func (a *App) route(words []string) route {
	r := route{node: a.root}
	for i := 0; i < len(words) && r.node.group != nil && words[i] != "--"; i++ {
		word := words[i]
		if argv.Scope(nil).IsFlag(word) {
			span := a.flagSpan(r.node, words[i:])
			if span == 0 && len(r.node.children) == 0 {
				break
			}
			if span == 0 && a.child(r.node, at(words, i+1)) == nil && !strings.Contains(word, "=") && !strings.HasPrefix(at(words, i+1), "-") {
				span = 2 // most likely the unknown flag's value
			}
			i += max(span-1, 0)
			continue
		}
		child := a.child(r.node, word)
		switch {
		case child != nil:
			r.node = child
		case r.node.own != nil && len(r.node.children) == 0:
			return r
		case word == "help" && !r.help:
			r.help = true
		default:
			r.unknown, r.lost = word, true
			return r
		}
		r.names = append(r.names, i)
	}
	return r
}

func at(words []string, i int) string {
	if i < len(words) {
		return words[i]
	}
	return ""
}

// flagSpan returns how many words the flag at words[0] takes before the name
// is complete, or 0 if nothing at or below the group n has it.
func (a *App) flagSpan(n *node, words []string) int {
	var own []*input.Field
	if n.own != nil {
		if s, err := n.own.prepare(); err == nil {
			own = s.args.Fields
		}
	}
	span := slices.Concat(argv.Scope(own), a.sharedFlags(n)).Span(words)
	if next := at(words, span); span > 0 && (next == "" || next[0] == '-' || n.byName[next] != nil) {
		return span
	}
	// The line leads nowhere that way, so the name may be one that a group has taken.
	return cmp.Or(innerFlagSpan(n, words), span)
}

// innerFlagSpan looks among the global flags of the groups below n.
func innerFlagSpan(n *node, words []string) int {
	for _, child := range n.children {
		if child.group == nil {
			continue
		}
		if span := max(argv.Scope(child.globalFields()).Span(words), innerFlagSpan(child, words)); span > 0 {
			return span
		}
	}
	return 0
}

// sharedFlags returns the flags that may stand anywhere on a line that leads to n.
// A built-in command takes the app's global flags, to pass them on.
func (a *App) sharedFlags(n *node) argv.Scope {
	if n.isBuiltin() {
		n = a.root
	}
	return slices.Concat(argv.Scope(n.globalFields()), a.builtinFlags())
}

// child returns what word names in the group n: the author's, else a built-in.
func (a *App) child(n *node, word string) *node {
	if child := n.byName[word]; child != nil || n != a.root {
		return child
	}
	for _, builtin := range a.builtinCommands() {
		if builtin.name == word {
			return builtin
		}
	}
	return nil
}

// builtinCommands returns those that no command of the author's replaces.
func (a *App) builtinCommands() []*node {
	standard := newBuiltinRoot()
	if a.hasCompletions() {
		standard.add([]Definition{a.completionsCommand()})
	}
	if a.opts.Config != nil && len(a.root.children) > 0 {
		standard.addGroup("config", GroupOptions{Summary: "Describe the config file"}).Add(a.configSchemaCommand())
	}
	return slices.DeleteFunc(slices.Concat(standard.children, a.installed.children), func(n *node) bool {
		return a.root.byName[n.name] != nil
	})
}

// visible returns the children of n that help and completion show.
func (a *App) visible(n *node) []*node {
	if n.group == nil {
		return nil
	}
	children := slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return child.traits().Hidden })
	if n == a.root {
		children = append(children, a.builtinCommands()...)
	}
	return children
}
