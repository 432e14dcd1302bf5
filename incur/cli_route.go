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
		case hasOwn && !r.node.hasSubcommands():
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
