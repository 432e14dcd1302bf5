package incur

import (
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/text/search"
)

// manyCommands is the number of commands from which help and --llms lead to --search.
const manyCommands = 30

// Search returns those of commands that match words, the best first, as --search ranks them. It reads
// their names, texts, flags and choices. A server that has other names for them may set each Name to its own.
func Search(commands []CommandInfo, words string) []CommandInfo {
	var found []CommandInfo
	for _, match := range search.Rank(words, searchEntries(commands)) {
		found = append(found, commands[match.Index])
	}
	return found
}

func searchEntries(commands []CommandInfo) []search.Entry {
	entries := make([]search.Entry, len(commands))
	for i, c := range commands {
		e := &entries[i]
		*e = search.Entry{Name: c.Name, Summary: c.Summary, Description: c.Description, ReadOnly: c.Effect == ReadOnly, Deprecated: c.Deprecated != ""}
		if c.node == nil {
			continue
		}
		if own := c.node.fullName(); own != c.Name {
			e.Aliases = append(e.Aliases, own)
		}
		for _, step := range c.node.scopes() {
			e.Aliases = append(e.Aliases, step.traits().Aliases...)
		}
		s, _ := c.node.spec() // with a fault it has no fields
		for _, f := range s.args.Fields {
			if !f.Hidden {
				e.Flags, e.Choices, e.Help = append(e.Flags, f.Name), append(e.Choices, f.Enum...), append(e.Help, f.Help)
			}
		}
	}
	return entries
}

// isLarge reports whether the open group n has too many commands to read through, or may have. It loads nothing.
func (t *treeReader) isLarge(n *node) bool {
	if !n.hasSubcommands() {
		return false
	}
	leaves := t.leaves(n, visibleNode)
	mayBeMany := func(m *node) bool { return m.isAuthorsLazy() || m.mayMerge() }
	return len(leaves) >= manyCommands || mayBeMany(n) || slices.ContainsFunc(leaves, mayBeMany)
}

// isAuthorsLazy reports whether n is a Lazy that was added outside any other, or the group that it has loaded.
// Such a one often stands for a whole service.
func (n *node) isAuthorsLazy() bool {
	if n.isCommand() || n.parent == nil || n.parent.writtenGroup() != n.parent {
		return false
	}
	return n.writtenGroup() != n
}

// searchLine returns how to search the group n, with the flag's other name if the author has taken its first.
func (a *App) searchLine(n *node) string {
	flag := a.flags().search
	if n.hasFlag(flag) || a.guest != nil && a.guest.Read(n.path()).Runs {
		return a.commandLine(n, "--"+flag.Fallback, "WORDS")
	}
	return a.commandLine(n, flag.Label(), "WORDS")
}

// hasFlag reports whether the author has given n, or its own command, a flag that is spelled as builtin.
func (n *node) hasFlag(builtin *input.Field) bool {
	fields := argv.Scope(n.globalFields())
	if own, found := n.command(); found {
		s, _ := own.spec() // with a fault it has no fields
		fields = append(fields, s.fields...)
	}
	return fields.Owner(builtin.Label()) != nil
}
