package incur

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/seam/hook"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/suggest"
	"github.com/incurgo/incur-go/internal/transport/selection"
)

// everyToolsAllow is the variable that limits all tools at once.
const everyToolsAllow = "INCUR_ALLOW"

func (a *App) allowVariable() string { return names.Variable(a.name + "_ALLOW") }

// Allow returns p with its calls limited to list, as a server's --allow does. An entry is
// "read-only", "writes", or the full name of a command or group. Like APP_ALLOW and a
// profile's list it can only narrow. An empty list sets no limit.
func (p Process) Allow(list ...string) Process {
	if len(list) > 0 {
		p.allowLists = append(slices.Clip(p.allowLists), allowList{source: "--allow", entries: slices.Clone(list)})
	}
	return p
}

// allowList is one source's list of what may run.
type allowList struct {
	source  string
	entries []string
}

// allows reports whether the list has the command's effect, or names it or a group around it.
func (l allowList) allows(command string, effect Effect) bool {
	return slices.ContainsFunc(l.entries, func(entry string) bool {
		switch entry {
		case ReadOnly.String():
			return effect == ReadOnly
		case Writes.String():
			return effect != Destructive
		}
		return selection.Covers(entry, command)
	})
}

// allowance holds the lists of a call. A command must be on all of them.
type allowance []allowList

// refusal returns FORBIDDEN, or nil for a command that may run.
func (a allowance) refusal(command string, effect Effect) error {
	for _, l := range a {
		if !l.allows(command, effect) {
			return &Error{
				Code:    CodeForbidden,
				Message: fmt.Sprintf("%s is not allowed, so nothing was run: %s allows only %s", command, l.source, input.OneOf(l.entries, "nothing")),
				Hint:    "Your user has set this limit, and only they should change it. Tell them what you need.",
				Details: map[string]any{"source": l.source, "allow": l.entries},
			}
		}
	}
	return nil
}

// refusalOf is refusal for a command of the app. A built-in command that is no read could lift the
// limit, so a list must name it. A server needs no entry, because each of its calls is checked.
func (a allowance) refusalOf(c *callState, n *node) error {
	if len(a) == 0 {
		return nil
	}
	effect := n.traits().effect
	switch {
	case !n.isBuiltin():
	case effect == ReadOnly || c.app.isServer(n):
		return nil
	default:
		effect = Destructive
	}
	return a.refusal(cmp.Or(n.fullName(), c.app.name), effect)
}

// readAllowance gathers the lists that apply to r, and checks their entries.
func (c *callState) readAllowance(r *request) (allowance, error) {
	if r.batch != nil {
		return r.batch.allowed, nil
	}
	if r.outer != nil && r.outer.inv.allowed != nil {
		return r.outer.inv.allowed, nil
	}
	lists := slices.Clone(c.process.allowLists)
	variable := c.app.allowVariable()
	if text := c.env.Get(variable); text != "" && variable != everyToolsAllow && !c.isAuthorsVariable(r, variable) {
		lists = append(lists, allowList{variable, []string{text}})
	}
	var profile Profile
	var err error
	if c.app.profiles.hasFlag() { // A guest's settings hold no list, and its commands must run to mend them.
		profile, err = c.openProfile(r.target, r.values)
	}
	if err != nil && !r.target.isBuiltin() { // A built-in command may be about to make or mend the profile.
		return nil, err
	}
	if profile.Allow != nil {
		lists = append(lists, profile.allowList())
	}
	for i := range lists {
		if lists[i], err = c.checked(lists[i]); err != nil {
			return nil, err
		}
	}
	if text := c.env.Get(everyToolsAllow); text != "" { // It may name the commands of other tools.
		lists = append(lists, allowList{everyToolsAllow, splitEntries(text)})
	}
	return lists, nil
}

// isAuthorsVariable reports whether the tool had a flag that reads variable, before we gave that a meaning.
func (c *callState) isAuthorsVariable(r *request, variable string) bool {
	if readsVariable(r.target.fields(), variable) {
		return true
	}
	declared := treeReader{callState: c, mode: loadNothing, withoutGuest: true}
	return slices.ContainsFunc(declared.commands(c.app.root, nodeFilter(everyNode).declared()), func(n *node) bool { return readsVariable(n.fields(), variable) })
}

func (p Profile) allowList() allowList {
	return allowList{fmt.Sprintf("the profile %s in %s", p.Name, p.File), p.Allow}
}

// splitEntries reads entries that are separated by commas.
func splitEntries(texts ...string) (entries []string) {
	for entry := range strings.SplitSeq(strings.Join(texts, ","), ",") {
		if words := strings.Fields(entry); len(words) > 0 {
			entries = append(entries, strings.Join(words, " "))
		}
	}
	return entries
}

// checked returns l with each alias replaced by the full name, and refuses an entry that names nothing.
func (c *callState) checked(l allowList) (allowList, error) {
	tree := treeReader{callState: c, mode: loadForCalls, onCommandLine: true}
	l.entries = splitEntries(l.entries...)
	for i, entry := range l.entries {
		_, hasOwnCommand := c.app.root.command()
		if entry == ReadOnly.String() || entry == Writes.String() || entry == c.app.name && hasOwnCommand {
			continue
		}
		words := strings.Fields(entry)
		switch r := tree.route(words); {
		case r.err != nil: // The call that goes into that group reports why it cannot be loaded.
		case !r.lost && !r.help && len(r.names) == len(words):
			l.entries[i] = r.node.fullName()
		case tree.plugin(r) == "" || r.lostAt != len(words)-1:
			return l, unknownEntry(l, entry, tree.notFound(r.node, r.unknown, everyNode))
		}
	}
	return l, nil
}

func unknownEntry(l allowList, entry string, notFound *Error) error {
	near, _ := notFound.Details["suggestions"].([]string)
	return &Error{
		Code:    CodeConfig,
		Message: fmt.Sprintf("%s has %q, which is no command or group, so nothing was run", l.source, excerpt.Of(entry)),
		Hint: strings.TrimSpace(suggest.Hint(entry, append([]string{ReadOnly.String(), Writes.String()}, near...)) +
			" List read-only, writes, or full names of commands and groups, with commas between them."),
	}
}

// CheckAllowed returns the fault of a list that limits the listing, such as an entry that names
// nothing. Such a list allows nothing, so a server should not start with it.
func (l *Listing) CheckAllowed() error {
	_, err := l.tree.operatorsAllowance()
	return err
}

// isAllowed reports whether a server may offer the command n. A list that has a fault allows nothing.
func (c *callState) isAllowed(n *node) bool { return c.refusalToServe(n) == nil }

func (c *callState) refusalToServe(n *node) error {
	allowed, err := c.operatorsAllowance()
	if err != nil {
		return err
	}
	return allowed.refusalOf(c, n)
}

// checkAllowance refuses the call unless its command is allowed, or is only to show what it would do.
func (inv *invocation) checkAllowance() (err error) {
	r := inv.request
	if inv.allowed, err = inv.readAllowance(r); err != nil {
		return err
	}
	flags := input.Reader{Values: r.values}
	if r.spec.dryRun && flags.Bool(inv.app.flags().dryRun) {
		return nil
	}
	return inv.allowed.refusalOf(inv.callState, r.target)
}

// refusalOfOutsider judges a plugin or a hosted command. Their flags are their own, so none chooses the profile.
func (c *callState) refusalOfOutsider(identify func() (command CommandInfo, runs bool)) error {
	allowed, err := c.readAllowance(&request{target: c.app.root})
	if err == nil && len(allowed) == 0 {
		return nil
	}
	command, runs := identify()
	switch {
	case !runs:
		return nil
	case err != nil:
		return err
	}
	return allowed.refusal(command.Name, command.Effect)
}

// prefixes serves seam.Core.Prefixes.
func (l *Listing) prefixes() ([]hook.Prefix, error) {
	t, a := &l.tree, l.tree.app
	all := t.prefixes(a.root, nil)
	if a.guest == nil { // A guest may read these flags in its own way.
		for _, f := range []*input.Field{a.flags().help, a.flags().llms} {
			if slices.Concat(argv.Scope(a.root.fields()), a.builtinFlags()).Owner(f.Label()) == f {
				all = append(all, hook.Prefix{Words: []string{f.Label()}, OnlyReads: true, Exact: true})
			}
		}
	}
	return all, l.Err()
}

// prefixes returns those at and below n, to which words lead.
func (t *treeReader) prefixes(n *node, words []string) (all []hook.Prefix) {
	n, err := t.open(n)
	if err != nil {
		t.leaveOut(err)
		return nil
	}
	if command, found := n.command(); found {
		p := hook.Prefix{Words: words, OnlyReads: t.onlyReadsAt(command, words), Exact: n == t.app.root || !t.isLeaf(n) || t.guestGoesOn(words)}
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
