package incur

import (
	"cmp"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/process/detect"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/output"
)

// Options configures an [App]. Every field may be left out.
type Options struct {
	// Summary is one line, and Description any further text, for help and agents.
	Summary, Description string
	// Version is what --version prints. It defaults to the build info's.
	Version string
	// Docs is the address of the tool's documentation, for its help.
	Docs string
	// Policy says who is shown results, unless a group or command says otherwise.
	Policy output.Policy
	// PipeFormat is an agent's format when it asks for none. It defaults to JSON.
	PipeFormat output.Format
	// Config gives the app a config file, with --config and --no-config.
	Config *Config
	// Completions gives a single-command app the completions command, which
	// an app with subcommands always has.
	Completions bool
	// Plugins has a line such as "tool foo", where foo is no command, run the
	// program tool-foo from PATH. No server offers them.
	Plugins bool
	// Pager shows a result or help that is taller than the terminal in $APP_PAGER,
	// $PAGER or less. It never starts for an agent, in CI or for a stream.
	Pager bool
}

// App is a tool: a tree of commands, and what they share.
type App struct {
	name string
	opts Options
	// calledAs is the words that start the tool.
	calledAs []string
	root     *node
	// extensions is the root of the commands that extensions add.
	extensions     *node
	stdioServers   []stdioServer
	servers        []*node // the groups of extensions that serve
	transforms     []transformFlag
	extensionFlags []func() *input.Model
	checks         []func() error
	observers      []func(Outcome)
	guest          *Guest
	profiles       profileSource
	exits          exitList
	attached       map[any]any // by seam.Slot

	// Each of these is made on first use, to keep start-up short.
	machine  func() *detect.Machine
	flags    func() *builtinFlags
	standard func() standardCommands
}

// New returns an app with no commands. name is the name of its binary.
func New(name string, opts Options) *App {
	if name == "" {
		panic("incur: an app needs a name")
	}
	root := GroupOptions{Summary: opts.Summary, Description: opts.Description, Policy: opts.Policy, PipeFormat: opts.PipeFormat}
	a := &App{
		name: name, opts: opts, calledAs: []string{name},
		root:       newGroup(nil, "", root),
		extensions: newBuiltinRoot(),
		machine:    sync.OnceValue(detect.Host),
		flags:      sync.OnceValue(newBuiltinFlags),
		attached:   map[any]any{},
	}
	a.standard = sync.OnceValue(a.newStandardCommands)
	return a
}

// Name returns the name given to [New].
func (a *App) Name() string { return a.name }

// CalledAs has help and suggestions begin each command line with these words in
// place of the app's name, as in "kubectl", "tree" for a plugin.
func (a *App) CalledAs(program string, words ...string) {
	a.calledAs = append([]string{program}, words...)
}

// Summary returns the app's one-line summary.
func (a *App) Summary() string { return a.opts.Summary }

// Version returns what --version prints: [Options.Version], else the main
// module's version, else "dev".
func (a *App) Version() string {
	if a.opts.Version != "" {
		return a.opts.Version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "dev")
	}
	return "dev"
}

// Definition is something that can be added to an app or group: a [Command],
// a [Dynamic], a [Lazy], [Globals], [Completers], an [Example] or [Shortcuts].
type Definition interface {
	traits() traits
}

// eraser is a definition, other than a Command, that holds more than its traits. erase returns that part.
// A type switch would miss a pointer to a definition, and a struct that embeds one.
type eraser interface{ erase() any }

// Add adds commands and global flags. It panics on a repeated or malformed
// name and on a command with no handler. It reads no struct tags: [App.Check]
// reports faults in those, as does any call of the command.
func (a *App) Add(defs ...Definition) { mustDefine(a.root.add(defs)) }

// Group adds a group of commands. If a [Lazy] has the same name, or supplies a group of that name
// there, the two are one group, and the settings and middleware of this one hold for all its commands.
func (a *App) Group(name string, opts GroupOptions) *Group { return (&Group{a.root}).Group(name, opts) }

// Use wraps all of the author's commands, whenever they were added, in
// middleware. The first added is the outermost.
func (a *App) Use(mw ...Middleware) { (&Group{a.root}).Use(mw...) }

// Observe calls fn when any call has ended, even one that was refused before
// the middleware. Help and the like are not calls. fn may run concurrently.
func (a *App) Observe(fn func(Outcome)) { a.observers = append(a.observers, fn) }

// GroupOptions configures a [Group]. Its settings hold for every command
// inside, unless a nearer one says otherwise.
type GroupOptions struct {
	Summary, Description string
	Aliases              []string
	// Section and Deprecated are as in a [Command].
	Section, Deprecated string
	// Hidden leaves the group out of help, completion and every transport.
	Hidden bool
	// LocalOnly keeps the group to the command line.
	LocalOnly  bool
	Policy     output.Policy
	PipeFormat output.Format
	// Annotations are read with [Key.Of].
	Annotations []Annotation
}

// Group is a named set of commands and further groups.
type Group struct{ node *node }

// Add is [App.Add] for the group.
func (g *Group) Add(defs ...Definition) { mustDefine(g.node.add(defs)) }

// Group adds a group inside this one.
func (g *Group) Group(name string, opts GroupOptions) *Group {
	child, err := g.node.addGroup(name, opts)
	mustDefine(err)
	return &Group{child}
}

// Use wraps the group's commands in middleware, inside that of the app and outer groups.
func (g *Group) Use(mw ...Middleware) {
	if slices.ContainsFunc(mw, isNil) {
		panic("incur: Use was given a nil middleware")
	}
	g.node.middleware = append(g.node.middleware, mw...)
}

func isNil(mw Middleware) bool { return mw == nil }

func mustDefine(err error) {
	if err != nil {
		panic("incur: " + err.Error())
	}
}

func (a *App) helpHint(n *node) string {
	return "See " + shellword.InProse(a.commandLine(n, "--help")) + "."
}

// commandLine writes a call of n for a shell.
func (a *App) commandLine(n *node, args ...string) string {
	return shellword.Join(a.argv(append(n.path(), args...)))
}

// argv returns words after those that start the tool.
func (a *App) argv(words []string) []string { return slices.Concat(a.calledAs, words) }
