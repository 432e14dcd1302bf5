package incur

import (
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
)

// Prefix is one way in which the command lines of a command begin. A program that
// judges a line by its first words, as an agent's rules do, needs no more than this.
type Prefix struct {
	// Words follow the app's name. Each is a name or an alias.
	Words []string
	// OnlyReads is set for a read-only command that is fit to run unwatched. A hidden one is not, nor
	// is one that its author keeps from servers, such as a raw request, which can reach any operation.
	OnlyReads bool
	// Exact is set if one more word could lead to another command, so that only the words alone stand for this one.
	Exact bool
	// LocalFlags are the spellings of its flags that name a file, are local as an address is, or can set such a flag.
	// They are listed only with OnlyReads.
	LocalFlags []string
}

// Prefixes returns those of all that the command line can run, built-in, hidden and hosted commands included.
// Plugins and [Shortcuts] have none. It loads every [Lazy], and fails if anything is left out.
func (l *Listing) Prefixes() ([]Prefix, error) {
	t, a := &l.tree, l.tree.app
	all := t.prefixes(a.root, nil)
	if a.guest == nil { // A guest may read these flags in its own way.
		for _, f := range []*input.Field{a.flags().help, a.flags().llms} {
			if slices.Concat(argv.Scope(a.root.fields()), a.builtinFlags()).Owner(f.Label()) == f {
				all = append(all, Prefix{Words: []string{f.Label()}, OnlyReads: true, Exact: true})
			}
		}
	}
	return all, l.Err()
}

// prefixes returns those at and below n, to which words lead.
func (t *treeReader) prefixes(n *node, words []string) (all []Prefix) {
	n, err := t.open(n)
	if err != nil {
		t.leaveOut(err)
		return nil
	}
	if command, found := n.command(); found {
		p := Prefix{Words: words, OnlyReads: t.onlyReadsAt(command, words), Exact: n == t.app.root || !t.isLeaf(n) || t.guestGoesOn(words)}
		if p.OnlyReads {
			p.LocalFlags = t.app.localFlags(command)
		}
		all = append(all, p)
	}
	if n.isCommand() {
		return all
	}
	for _, child := range append(t.children(n, everyNode), t.builtinsIn(n)...) {
		for _, name := range append([]string{child.name}, child.traits().Aliases...) {
			all = append(all, t.prefixes(child, append(slices.Clip(words), name))...)
		}
	}
	return all
}

// onlyReadsAt reports whether words lead to command, since another may have taken an alias, and whether that may run unwatched.
func (t *treeReader) onlyReadsAt(command *node, words []string) bool {
	s, fault := command.spec()
	to := t.route(words)
	reached, _ := to.node.command()
	switch {
	case fault != nil || s.effect != ReadOnly || s.Hidden || reached != command || to.lost || to.help:
		return false
	case command.isBuiltin(): // A file that one of these is given may be a program to start.
		return !t.app.isServer(command) && !slices.ContainsFunc(s.args.Fields, func(f *input.Field) bool { return f.Path })
	}
	return !s.LocalOnly || command.isHosted()
}

// guestGoesOn reports whether the guest has commands below words, as it may after the command there has moved to the app.
func (t *treeReader) guestGoesOn(words []string) bool {
	return t.app.guest != nil && len(t.app.guest.Members(words)) > 0
}

func (a *App) localFlags(command *node) (spellings []string) {
	flags := a.flags()
	setsOthers := []*input.Field{flags.inputJSON, flags.fromFile, flags.profile}
	for _, f := range slices.Concat(command.fields(), a.sharedFlags(command)) {
		if !f.Path && !f.Local && !slices.Contains(setsOthers, f) {
			continue
		}
		spellings = append(spellings, f.Spellings()...)
		if f.Fallback != "" {
			spellings = append(spellings, "--"+f.Fallback)
		}
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}
