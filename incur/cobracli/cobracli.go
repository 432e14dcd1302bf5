// Package cobracli hosts a cobra command tree in an app, so that a tool can move
// over one command at a time.
//
// A command line that names none of the app's own commands goes to cobra
// untouched. The commands that the author offers also become MCP tools and HTTP routes.
package cobracli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam"
)

// Options configures the hosted tree. Every field may be left out. A command
// is named in full, without the tool's name, as in "repo tags".
type Options struct {
	// Offer names the commands that servers may run, each with its effect. Each call is a child process.
	Offer map[string]incur.Effect
	// Effects declares the effects of commands that are not offered. A list of
	// what is allowed takes any other command to be destructive.
	Effects map[string]incur.Effect
	// Observe tells the app's observers of each hosted command that runs, with its words as
	// Args. The command then runs in a child process, so that os.Exit in it loses no record.
	Observe bool
	// JSON names the offered commands that print JSON, each with the flags, if any,
	// that make it do so, as in "--output=json". What they print becomes the call's data.
	JSON map[string][]string
	// Withhold names flags, without dashes, that no caller of a server may set.
	// The root's persistent flags are always withheld.
	Withhold []string
	// Share names persistent flags of the root that the app's own commands accept
	// too. Their variables are set before such a command runs, and offered commands get them.
	Share []string
	// Profiles reads the old tool's stored settings for the app's own commands, so that both act on one
	// account. name is the value of ProfileFlag, a flag in Share such as "context", or "" if that is not given.
	// The variables of the flags in Share are set by then.
	Profiles    func(env incur.Env, name string) (incur.Profile, error)
	ProfileFlag string
	// Execute stands in for the old main, and returns the exit code. By default an error is 1.
	Execute func(root *cobra.Command) int
	// Program is the command line that starts this tool. It defaults to the running program.
	Program []string
}

// Install hosts the tree that newRoot makes. Under [incur.App.Main] newRoot is called at most once.
func Install(app *incur.App, newRoot func() *cobra.Command, opts Options) {
	h := &host{app: app, opts: opts, newRoot: newRoot, root: sync.OnceValue(newRoot), shared: map[string]sharedFlag{}}
	guest := &incur.Guest{
		Members: h.members, Read: h.read, Run: h.run, Help: h.help, Complete: h.complete, Identify: h.identify,
		Observed: opts.Observe, ProfileFlag: opts.ProfileFlag,
	}
	if opts.Profiles != nil {
		guest.Profiles = h.profile
	}
	if len(opts.Share) > 0 {
		guest.Flags = h.sharedSchema
		app.Use(h.setShared)
		seam.ShareFlags.Set(app, h.share)
	}
	app.Extend(incur.Extension{Name: "cobra", Guest: guest, Check: h.check})
}

type host struct {
	app     *incur.App
	opts    Options
	newRoot func() *cobra.Command
	// mu guards root, which cobra changes even as it is read.
	mu   sync.Mutex
	root func() *cobra.Command
	// shared holds each shared flag that has been set. mu guards it too.
	shared map[string]sharedFlag
	// hasRun is set once root holds the state of a run.
	hasRun atomic.Bool
}

// rootToRun returns a tree that has not run.
func (h *host) rootToRun() *cobra.Command {
	if h.hasRun.Swap(true) {
		return h.newRoot()
	}
	return h.root()
}

func (h *host) run(ctx context.Context, p incur.Process) int {
	if h.answerCobrasScript(ctx, p) {
		return 0
	}
	return h.execute(ctx, p, h.rootToRun())
}

func (h *host) execute(ctx context.Context, p incur.Process, root *cobra.Command) int {
	root.SetArgs(append([]string{}, p.Args...)) // nil would mean the real process's
	// Setting the real streams would move usage, which cobra writes to stderr unless it has an Out.
	if p.Stdout != io.Writer(os.Stdout) {
		root.SetIn(p.Stdin)
		root.SetOut(p.Stdout)
		root.SetErr(p.Stderr)
	}
	if root.Context() == nil {
		root.SetContext(ctx)
	}
	if h.opts.Execute != nil {
		return h.opts.Execute(root)
	}
	if root.Execute() != nil {
		return 1
	}
	return 0
}

func (h *host) check() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	var faults []error
	fault := func(format string, a ...any) { faults = append(faults, fmt.Errorf("cobracli.Options."+format, a...)) }
	unmatched := slices.Clone(h.opts.Withhold)
	for _, name := range slices.Sorted(maps.Keys(h.opts.Offer)) {
		cmd := h.at(strings.Fields(name))
		if cmd == nil || !cmd.Runnable() || !cmd.HasParent() || nameOf(cmd) != name {
			fault("Offer has %q, which is not the full name of a command", name)
			continue
		}
		unmatched = slices.DeleteFunc(unmatched, func(flag string) bool { return flagOf(cmd, "--"+flag) != nil })
	}
	for _, name := range slices.Sorted(maps.Keys(h.opts.Effects)) {
		if cmd := h.at(strings.Fields(name)); cmd == nil || !cmd.Runnable() || nameOf(cmd) != name {
			fault("Effects has %q, which is not the full name of a command", name)
		}
	}
	for _, flag := range unmatched {
		fault("Withhold has %q, which is no flag of an offered command", flag)
	}
	for _, name := range slices.Sorted(maps.Keys(h.opts.JSON)) {
		if _, offered := h.opts.Offer[name]; !offered {
			fault("JSON has %q, which Offer lacks", name)
		}
	}
	for _, flag := range h.opts.Share {
		if h.root().PersistentFlags().Lookup(flag) == nil {
			fault("Share has %q, which is no persistent flag of the root", flag)
		}
	}
	return errors.Join(faults...)
}
