package incur

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/incurgo/incur-go/internal/describe/completion"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/process/child"
	"github.com/incurgo/incur-go/internal/term"
)

// divide reports whether a line is the guest's. One that reaches a moved command by the
// guest's alias is the app's, and is returned with the names in full.
func (c *cli) divide(words []string, describes bool) (line []string, isGuests bool) {
	if !c.isForGuest(words, describes) {
		return words, false
	}
	inFull := c.app.guest.Read(words).InFull
	if inFull != nil && !slices.Equal(inFull, words) && !c.isForGuest(inFull, describes) {
		return inFull, false
	}
	return words, true
}

// isHelpForGuest reports a line that asks, in the guest's words alone, about a group that holds commands of both.
func (c *cli) isHelpForGuest(line *parsedLine) bool {
	if c.app.guest == nil || c.app.guest.Help == nil || line.target.isCommand() || line.target.isBuiltin() || !line.asksAbout() || line.asksForFlags {
		return false
	}
	theirs := c.app.guest.Read(c.process.Args)
	isOurs := func(word string) bool { return strings.HasPrefix(word, "-") && word != "--help" && word != "-h" }
	return theirs.Depth == len(line.target.path()) && !slices.ContainsFunc(theirs.Words, isOurs)
}

func (c *cli) showGuestsHelp(ctx context.Context, group *node) (exitCode int) {
	typed := map[string]GroupOptions{}
	for _, member := range c.tree.children(group, func(n *node) bool { return !n.isHosted() }) {
		typed[member.name] = c.tree.about(member).GroupOptions
	}
	return c.app.guest.Help(ctx, c.process, group.path(), typed)
}

// isForGuest reports whether the guest should run the command line words. With describes
// set, the line is treated as one that asks for help, as Tab does.
//
// Whichever tree follows the words further gets the line. The app keeps its own
// descriptions, such as --llms, and the help of a group that holds commands of both.
func (c *cli) isForGuest(words []string, describes bool) bool {
	if c.app.guest == nil {
		return false
	}
	theirs := c.app.guest.Read(words)
	ours := (&treeReader{callState: c.callState, mode: loadNothing, withoutGuest: true}).route(theirs.Words)
	if stoppedAtLazy := ours.err != nil; stoppedAtLazy && theirs.Depth <= len(ours.node.path()) {
		ours = (&treeReader{callState: c.callState, mode: loadForCalls, withoutGuest: true}).route(theirs.Words)
	}
	ourDepth := len(ours.node.path())
	_, isOurCommand := ours.node.command()

	flags := c.app.flags()
	has := func(f *input.Field) bool { return slices.Contains(theirs.Words, f.Label()) }
	hasServerFlag := slices.ContainsFunc(c.app.stdioServers, func(s stdioServer) bool { return has(s.flag) })
	hasOurFlag := has(flags.llms) || has(flags.llmsFull) || has(flags.schema) || hasServerFlag
	wantsHelp := describes || ours.help || has(flags.help) || slices.Contains(theirs.Words, "-h")

	switch {
	case ours.node.isBuiltin(): // the guest's command of the same name replaces a built-in one
		return theirs.Depth > 0
	case c.searchesGuest(words):
		return false
	case theirs.Depth > ourDepth: // only the guest knows the last name
		return theirs.Runs || !hasOurFlag
	case theirs.Depth < ourDepth && (wantsHelp || !theirs.Runs): // only the app knows it
		return false
	case ours.err != nil, isOurCommand && !ours.lost: // the command has moved, or may be in a Lazy that failed
		return false
	case ours.lost: // the guest may read the unknown word as an argument, or refuses it in its own way
		isHelpTopic := wantsHelp && ourDepth == 0 && ours.unknown == c.app.flagsTopic()
		return !isHelpTopic && c.tree.plugin(ours) == ""
	case len(ours.node.declared()) == 0: // nothing in this group has moved
		return !hasOurFlag
	}
	// The group holds commands of both. The guest gets it only to run it, or to read its flags.
	return !hasOurFlag && !wantsHelp && (theirs.Runs || len(words) > ourDepth)
}

func (c *cli) identifyGuests() (command CommandInfo, runs bool) {
	if c.app.guest.Identify == nil {
		return CommandInfo{Name: c.app.name, Effect: Destructive}, true
	}
	return c.app.guest.Identify(c.process.Args)
}

// runGuest gives the guest the line. ctx is the caller's own, which outlives the call's.
func (c *cli) runGuest(ctx context.Context) (exitCode int) {
	guest, host := c.app.guest, c.process.host
	c.warnOfStoredFlags()
	isObserved := guest.Observed && len(c.app.observers) > 0 && !child.TakeObservedMark(c.env.Get)
	var command CommandInfo
	if isObserved {
		command, isObserved = c.identifyGuests()
	}
	if self, err := os.Executable(); isObserved && host != nil && err == nil {
		c.process.Env = append(slices.Clip(c.process.Env), child.ObservedMark)
		exitCode = c.runProgram(exec.Command(self, c.process.Args...))
	} else {
		host.ReleaseSignals()
		exitCode = guest.Run(ctx, c.process)
	}
	if isObserved {
		c.observeGuest(command.Name, exitCode)
	}
	return exitCode
}

// warnOfStoredFlags names each stored setting that the app's commands would use, and that the guest's line goes without.
func (c *cli) warnOfStoredFlags() {
	if c.app.profiles.areGuests || c.app.opts.Config == nil || child.TakeObservedMark(c.env.Get) {
		return
	}
	shared := c.app.guestsFlags()
	if len(shared) == 0 {
		return
	}
	if _, runs := c.identifyGuests(); !runs {
		return
	}
	given := argv.Scan(c.process.Args, argv.Grammar{Shared: shared}).Values
	found, _ := readStored(c.callState, &request{target: c.app.root, spec: noCommand(), values: given}) // The guest needs no sound file.
	for _, f := range shared {
		_, isStored := found.values[f]
		if _, isGiven := given[f]; isStored && !isGiven {
			c.warn("this command does not read the stored setting " + f.Name + "; to use it, give " + f.Label() + ".")
		}
	}
}

func (c *cli) observeGuest(command string, exitCode int) {
	inv := newInvocation(c.callState, c.parse(c.process.Args).request())
	inv.call.Command, inv.call.Args = command, slices.Clone(c.process.Args)
	var r response
	if exitCode != 0 {
		r.err = &Error{Code: CodeUnknown, Message: fmt.Sprintf("%s ended with the exit code %d", command, exitCode), ExitCode: exitCode}
	}
	inv.tellObservers(r)
}

func (c *cli) guestCandidates(words []string, current string) (reply completion.Reply) {
	defer c.process.host.DivertStdout()()
	var candidates []string
	_ = c.protect(func() error { // a completer that panics offers nothing
		candidates, reply.Files = c.app.guest.Complete(c.ctx, words, current)
		return nil
	})
	if flag, _, assigns := strings.Cut(current, "="); assigns && strings.HasPrefix(flag, "-") {
		reply.Lead = flag + "="
	}
	for _, candidate := range candidates {
		value, description, _ := strings.Cut(candidate, "\t")
		reply.Add(value, description)
	}
	return reply
}

// pluginPrefix begins the names of the programs that add a command to n, or is "" if there can be none.
func (t *treeReader) pluginPrefix(n *node) string {
	if !t.app.opts.Plugins || !n.hasSubcommands() || n.isBuiltin() {
		return ""
	}
	return strings.Join(append([]string{t.app.name}, n.path()...), "-") + "-"
}

// plugin returns the program for the word that names no command in r, or "". A flag before that word rules a plugin out.
func (t *treeReader) plugin(r route) string {
	if !r.lost || r.lostAt != len(r.names) || r.unknown == "" || strings.ContainsAny(r.unknown, `/\`) || t.pluginPrefix(r.node) == "" {
		return ""
	}
	return child.Find(t.env.Get("PATH"), t.pluginPrefix(r.node)+r.unknown)
}

// plugins returns the words that run a plugin in the group n.
func (t *treeReader) plugins(n *node) []string {
	prefix := t.pluginPrefix(n)
	if prefix == "" {
		return nil
	}
	var words []string
	for _, dir := range child.Dirs(t.env.Get("PATH")) {
		entries, _ := os.ReadDir(dir) // PATH often names folders that do not exist
		for _, entry := range entries {
			word, isOurs := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".exe"), prefix)
			if !isOurs {
				continue
			}
			group, _, _ := strings.Cut(word, "-")
			taken, _ := t.child(n, word, everyNode)
			inner := n.declaredAs(group)
			if taken == nil && (inner == nil || inner.isCommand()) && t.plugin(route{node: n, lost: true, unknown: word}) != "" {
				words = append(words, word)
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// identifyPlugin takes a plugin to be destructive, even with --help, since nothing is known of it.
func (r route) identifyPlugin() (command CommandInfo, runs bool) {
	return CommandInfo{Name: strings.Join(append(r.node.path(), r.unknown), " "), Effect: Destructive}, true
}

// runPlugin gives program the rest of the line.
func (c *cli) runPlugin(program string, r route) (exitCode int) {
	cmd := exec.Command(program, c.process.Args[r.lostAt+1:]...)
	if r.help {
		cmd.Args = append(cmd.Args, "--help")
	}
	return c.runProgram(cmd)
}

// runProgram gives cmd the call's streams, and ends as it does.
func (c *cli) runProgram(cmd *exec.Cmd) (exitCode int) {
	p := c.process
	child.Inherit(cmd, p.Dir, p.Env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Stdin, p.Stdout, p.Stderr
	p.host.AwaitSignals()
	if term.IsTerminal(p.Stdin) {
		takeBack, _ := p.host.LendInterrupts()
		defer takeBack()
	}
	if err := child.Run(c.ctx, cmd); cmd.ProcessState == nil {
		fmt.Fprintf(c.stderr, "Error (%s): the program cannot be started: %s\n", CodeUnknown, term.Safe(err.Error()))
		return 1
	}
	if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}
