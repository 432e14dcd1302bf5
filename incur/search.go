package incur

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/describe/manual"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/text/search"
	"github.com/incurgo/incur-go/internal/text/suggest"
	"github.com/incurgo/incur-go/internal/transport/selection"
)

// manyCommands is the number of commands from which help and --llms lead to --search.
const manyCommands = 30

// bestMatches serves seam.Core.Search.
func bestMatches(commands []CommandInfo, words string) []CommandInfo {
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

const (
	// searchHits is how many commands --search lists, unless --limit says otherwise.
	searchHits = 5
	// guesses is how many are suggested for an unknown name.
	guesses = 3
)

// joinSearchWords makes one word of those that follow --search, so that they need no quotes.
// It returns nil if the flag is not there, or is the author's on the route r that the words have taken.
func (c *cli) joinSearchWords(words []string, r route) []string {
	flag := c.app.flags().search
	at := slices.IndexFunc(words, func(word string) bool {
		return word == "--"+flag.Fallback || word == flag.Label() && !r.node.hasFlag(flag) || word == "--"
	})
	if at < 0 || words[at] == "--" {
		return nil
	}
	end := at + 1
	for end < len(words) && !strings.HasPrefix(words[end], "-") {
		end++
	}
	if before := c.tree.route(words[:at]); end <= at+2 || before.lost || !before.node.hasSubcommands() {
		return nil
	}
	return slices.Concat(words[:at+1], []string{strings.Join(words[at+1:end], " ")}, words[end:])
}

// answerSearch lists the commands that match the line's --search.
func (c *cli) answerSearch(line *parsedLine) (description, error) {
	n, isProse := line.route.node, !line.namesFormat || line.output.isProse()
	if problems := c.checkSearch(line, isProse); len(problems) > 0 {
		return description{}, c.app.refusal(line.request(), problems, "")
	}
	commands := c.tree.searchable(n, everyNode)
	matches := search.Rank(line.flags.search, searchEntries(commands))
	if err := c.tree.failedMount(); err != nil && (len(matches) == 0 || !matches[0].IsWhole) {
		return description{}, err // what is asked for is most likely there
	}
	// Every match is described, since a view may choose among them.
	book := manual.Book{Version: bookVersion, Title: c.app.commandLine(n), Commands: []manual.Page{}, Full: line.flags.llmsFull}
	for _, match := range matches {
		command := commands[match.Index].node
		if page, err := c.app.bookPage(command, bookOptions{full: book.Full, withSchemas: !isProse}); err != nil {
			c.tree.leaveOutFaulty(command, err)
		} else {
			book.Commands = append(book.Commands, page)
		}
	}
	return description{book, true, func() string { return book.Best(line.output.View.Limit) }}, nil
}

func (c *cli) checkSearch(line *parsedLine, isProse bool) []input.Problem {
	beyondLimit := line.output.Options
	beyondLimit.View.HasLimit = beyondLimit.View.Limit < 1
	switch {
	case strings.TrimSpace(line.flags.search) == "":
		return withRefused(nil, c.app.flags().search, "cannot be empty")
	case line.flags.schema:
		return withRefused(nil, c.app.flags().schema, "cannot be used with a search")
	case isProse && beyondLimit.AsksForLess():
		return []input.Problem{{Message: "the matches are text, of which only the first few can be chosen", Hint: "Add --json."}}
	}
	return nil
}

// searchable describes the visible commands of the open group n that want accepts, with the built-in ones.
func (t *treeReader) searchable(n *node, want nodeFilter) []CommandInfo {
	commands := t.commands(n, want.visible())
	for _, builtin := range t.builtinsIn(n) {
		commands = append(commands, t.commands(builtin, visibleNode)...)
	}
	infos := make([]CommandInfo, len(commands))
	for i, command := range commands {
		infos[i] = t.info(command)
	}
	return infos
}

// failedMount returns why one of the author's Lazies could not be loaded, or nil.
func (t *treeReader) failedMount() error {
	var failures []error
	for lazy, err := range t.failed {
		if lazy.isAuthorsLazy() {
			failures = append(failures, err)
		}
	}
	if len(failures) == 0 {
		return nil
	}
	return slices.MinFunc(failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
}

// suggestByMeaning adds to the refusal of a name that is no plain typo the commands that seem to do what it says. They take
// the place of a name that only looks alike. They may do something else or need other flags, so the hint gives no line to run.
func (c *cli) suggestByMeaning(line *parsedLine) {
	r := line.route
	e, isRefused := line.err.(*Error) //nolint:errorlint // it is changed in place
	if !r.lost || !isRefused || !search.HasTerms(r.unknown) {
		return
	}
	whereToLook := c.tree.whereToLook(r.node)
	spelled, _ := e.Details["suggestions"].([]string)
	if e.Hint != whereToLook && !c.tree.onlyLooksAlike(r, spelled) {
		return
	}
	var names, described []string
	for _, command := range c.tree.nearInMeaning(r.node, r.unknown, wordAt(c.process.Args, r.lostAt+1)) {
		if slices.ContainsFunc(spelled, func(name string) bool { return selection.Covers(name, command.Name) }) {
			return // Spelling and meaning agree.
		}
		names = append(names, command.Name)
		described = append(described, strings.TrimSuffix("'"+command.Name+"' ("+command.Summary+")", " ()"))
	}
	if len(names) > 0 {
		e.Hint, e.Details["suggestions"] = "Nearest in meaning: "+strings.Join(described, ", ")+". "+whereToLook, names
	}
}

// onlyLooksAlike reports whether the commands in spelled were suggested for r's unknown word, though it is no typo of a name.
func (t *treeReader) onlyLooksAlike(r route, spelled []string) bool {
	isTypo := func(name string) bool { return suggest.IsTypo(r.unknown, name) }
	return len(spelled) > 0 && !slices.ContainsFunc(t.choices(r.node, everyNode), func(child *node) bool {
		return isTypo(child.name) || slices.ContainsFunc(child.traits().Aliases, isTypo)
	})
}

// nearInMeaning returns the commands of n that match all of word, and if possible of next, which
// may be the rest of a name. It loads a Lazy only if that is cheap.
func (t *treeReader) nearInMeaning(n *node, word, next string) []CommandInfo {
	commands := t.searchable(n, func(m *node) bool {
		return !m.isLazy() || m.loader.loaded(t.mode) != nil || m.isCheapToLoad()
	})
	entries, attempts := searchEntries(commands), []string{word}
	if next != "" && next[0] != '-' {
		attempts = []string{word + " " + next, word}
	}
	for _, words := range attempts {
		var near []CommandInfo
		for _, match := range search.Rank(words+" "+n.fullName(), entries) {
			if match.IsWhole && len(near) < guesses {
				near = append(near, commands[match.Index])
			}
		}
		if len(near) > 0 {
			return near
		}
	}
	return nil
}

// isCheapToLoad reports whether the Lazy n lies inside a mount that says so.
func (n *node) isCheapToLoad() bool {
	saysSo := func(a Annotation) bool { return a.value == search.CheapToLoad{} }
	return slices.ContainsFunc(n.parent.lineage(), func(outer *node) bool { return slices.ContainsFunc(outer.opts.Annotations, saysSo) })
}

// searchesGuest reports whether words have a --search that is the app's, in an app with a [Guest]. It
// is the guest's after a hosted command's name, and before the name of one that has such a flag.
func (c *cli) searchesGuest(words []string) bool {
	flag := c.app.flags().search
	at := slices.IndexFunc(words, func(word string) bool { return word == flag.Label() || word == "--"+flag.Fallback })
	if at < 0 || slices.Contains(words[:at], "--") {
		return false
	}
	if words[at] != flag.Label() {
		return true
	}
	end := min(at+2, len(words))
	flagLast := c.app.guest.Read(slices.Concat(words[:at], words[end:], words[at:end]))
	return !c.app.guest.Read(words[:at]).Runs && slices.Contains(flagLast.Words, flag.Label())
}
