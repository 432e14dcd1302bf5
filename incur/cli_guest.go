package incur

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/incurgo/incur-go/internal/describe/completion"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/term"
)

// isForGuest reports whether words are the guest's to run. A group that holds
// commands of both is described by the app, for help and wherever describes is set.
func (c *cli) isForGuest(words []string, describes bool) bool {
	if c.app.guest == nil {
		return false
	}
	line := c.app.guest.Read(words)
	r := (&treeReader{callState: c.callState, mode: loadNothing, withoutGuest: true}).route(line.Words)
	if r.err != nil && line.Depth <= len(r.node.path()) {
		r = (&treeReader{callState: c.callState, mode: loadForCalls, withoutGuest: true}).route(line.Words)
	}
	n, depth := r.node, len(r.node.path())
	hasFlag := func(flags ...*input.Field) bool {
		return slices.ContainsFunc(flags, func(f *input.Field) bool { return slices.Contains(line.Words, f.Label()) })
	}
	f := c.app.flags()
	asksUs := hasFlag(f.llms, f.llmsFull, f.schema) || slices.ContainsFunc(c.app.stdioServers, func(s stdioServer) bool { return hasFlag(s.flag) })
	asksForHelp := describes || r.help || hasFlag(f.help) || slices.Contains(line.Words, "-h")
	switch _, isCommand := n.command(); {
	case n.isBuiltin():
		return line.Depth > 0
	case line.Depth > depth:
		return line.Runs || !asksUs
	case line.Depth < depth && (asksForHelp || !line.Runs) || r.err != nil || isCommand && !r.lost:
		return false
	case r.lost:
		isTopic := asksForHelp && depth == 0 && r.unknown == c.app.flagsTopic()
		return !isTopic && c.tree.plugin(r) == ""
	case len(n.declared()) == 0:
		return !asksUs
	}
	return !asksUs && !asksForHelp && (line.Runs || len(words) > depth)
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

// pluginDirs leaves out relative ones, so that a checkout cannot supply a plugin.
func (t *treeReader) pluginDirs() []string {
	return slices.DeleteFunc(filepath.SplitList(t.env.Get("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
}

// plugin returns the program for the word at which r is lost, or "". No flag of ours may come before that word.
func (t *treeReader) plugin(r route) string {
	if !r.lost || r.lostAt != len(r.names) || r.unknown == "" || strings.ContainsAny(r.unknown, `/\`) || t.pluginPrefix(r.node) == "" {
		return ""
	}
	for _, dir := range t.pluginDirs() {
		if program, err := exec.LookPath(filepath.Join(dir, t.pluginPrefix(r.node)+r.unknown)); err == nil {
			return program
		}
	}
	return ""
}

// plugins returns the words that run a plugin in the group n.
func (t *treeReader) plugins(n *node) []string {
	prefix := t.pluginPrefix(n)
	if prefix == "" {
		return nil
	}
	var words []string
	for _, dir := range t.pluginDirs() {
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

// runPlugin gives program the rest of the line and the call's streams, and ends as it does.
func (c *cli) runPlugin(program string, r route) (exitCode int) {
	p := c.process
	cmd := exec.Command(program, p.Args[r.lostAt+1:]...)
	if r.help {
		cmd.Args = append(cmd.Args, "--help")
	}
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Dir, append([]string{}, p.Env...), p.Stdin, p.Stdout, p.Stderr
	p.host.AwaitSignals()
	if term.IsTerminal(p.Stdin) {
		takeBack, _ := p.host.LendInterrupts()
		defer takeBack()
	}
	if err := runUntilCancelled(c.ctx, cmd); cmd.ProcessState == nil {
		fmt.Fprintf(c.stderr, "Error (%s): the plugin cannot be started: %s\n", CodeUnknown, term.Safe(err.Error()))
		return 1
	}
	if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}
