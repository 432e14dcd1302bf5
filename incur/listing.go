package incur

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
)

// Listing is one look at an app's commands, as they are offered to one
// [Process]. It loads each [Lazy] that it goes into. What cannot be loaded or
// described is left out, with a warning on the process's stderr.
//
// A Listing is for one goroutine and one task: it does not try again what has failed.
type Listing struct{ tree treeReader }

// List returns a listing for p. ctx and p's variables are given to each [Lazy] that it loads.
func (a *App) List(ctx context.Context, p Process) *Listing {
	return &Listing{treeReader{callState: a.newCallState(ctx, p.forServedCall()), mode: loadForCalls}}
}

// listForInspection returns a listing for the real process, for the methods that are given no other.
func (a *App) listForInspection() *Listing {
	p := CurrentProcess()
	l := a.List(context.Background(), Process{Env: p.Env, Dir: p.Dir})
	l.tree.mode = loadForInspection
	l.tree.operatorsAllowance = func() (allowance, error) { return nil, nil } // A definition is checked whole.
	return l
}

// Err returns why anything has been left out so far, or nil. It joins one [*Error] for each.
func (l *Listing) Err() error { return errors.Join(l.tree.leftOut...) }

// Commands returns, in the order of definition, the commands that a transport
// may offer: all but the hidden, local-only and built-in ones, and those that are not allowed.
func (l *Listing) Commands() []CommandInfo { return l.commands(l.tree.servable) }

// Declared is [Listing.Commands] without those of any [Lazy], so it loads nothing.
func (l *Listing) Declared() []CommandInfo {
	return l.commands(nodeFilter(l.tree.servable).declared())
}

// withheld serves seam.Core.Withheld.
func (l *Listing) withheld() []CommandInfo {
	return l.commands(func(n *node) bool { return l.tree.mentionable(n) && (!n.isCommand() || !l.tree.servable(n)) })
}

func (l *Listing) commands(want nodeFilter) []CommandInfo {
	var infos []CommandInfo
	for _, n := range l.tree.commands(l.tree.app.root, want) {
		infos = append(infos, l.tree.info(n))
	}
	return infos
}

// Find returns the one of [Listing.Commands] that path names, by aliases too.
// It loads only what lies on the way. Its error is the one that [App.Invoke] would give.
func (l *Listing) Find(path ...string) (CommandInfo, error) {
	n, err := l.tree.servableCommand(path)
	if err != nil {
		return CommandInfo{}, err
	}
	return l.tree.info(n), nil
}

// Topics returns the names of the visible commands and groups in the app, or in
// the group at path, without the built-in ones. It does not load the groups that it names.
func (l *Listing) Topics(path ...string) ([]string, error) {
	n, err := l.tree.resolve(path, l.tree.offered)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, child := range l.tree.choices(n, l.tree.offered) {
		if !slices.Contains(l.tree.app.builtinsIn(n), child) {
			names = append(names, child.name)
		}
	}
	return names, nil
}

// Index returns what --llms prints for the app, or for the group or command at
// path: Markdown with one signature and summary for each command.
func (l *Listing) Index(path ...string) (string, error) { return l.markdown(path, bookOptions{}) }

// Reference returns what --llms-full prints: [Listing.Index] with each command's
// arguments, variables, effect, output and examples.
func (l *Listing) Reference(path ...string) (string, error) {
	return l.markdown(path, bookOptions{full: true})
}

func (l *Listing) markdown(path []string, opts bookOptions) (string, error) {
	n, err := l.tree.resolve(path, l.tree.offered)
	if err != nil {
		return "", err
	}
	book, err := l.tree.book(n, nodeFilter(l.tree.offered).visible(), opts)
	if err != nil {
		return "", err
	}
	return book.Markdown(), nil
}

// Commands is [Listing.Commands] for the real process.
//
// Deprecated: Use [App.List] and [Listing.Commands], which take a context and report what cannot be loaded.
func (a *App) Commands() []CommandInfo { return a.listForInspection().Commands() }

// Find is [Listing.Find] for the real process.
//
// Deprecated: Use [App.List] and [Listing.Find].
func (a *App) Find(path ...string) (CommandInfo, bool) {
	info, err := a.listForInspection().Find(path...)
	return info, err == nil
}

// Topics is [Listing.Topics] for the real process. Each is a path for [App.Index] and [App.Reference].
//
// Deprecated: Use [App.List] and [Listing.Topics].
func (a *App) Topics() []string {
	names, _ := a.listForInspection().Topics() // only a path can fail
	return names
}

// Index is [Listing.Index] for the real process. If it has to leave something
// out, it returns the rest and an error.
//
// Deprecated: Use [App.List] and [Listing.Index].
func (a *App) Index(path ...string) (string, error) {
	l := a.listForInspection()
	text, err := l.Index(path...)
	return text, cmp.Or(err, l.Err())
}

// Reference is [Listing.Reference] for the real process, and fails as [App.Index] does.
//
// Deprecated: Use [App.List] and [Listing.Reference].
func (a *App) Reference(path ...string) (string, error) {
	l := a.listForInspection()
	text, err := l.Reference(path...)
	return text, cmp.Or(err, l.Err())
}

// OpenGlobals returns the global flags, as in "--region", that a caller of the
// listed commands can set. A server should name them when it starts. It loads
// no [Lazy], and so leaves out the flags that one adds.
func (l *Listing) OpenGlobals() []string {
	if l.tree.process.LockGlobals {
		return nil
	}
	var labels []string
	for _, n := range l.tree.leaves(l.tree.app.root, l.tree.servable) {
		for _, f := range n.globalFields() {
			if f.InJSON() && !f.Local && !slices.Contains(labels, f.Label()) {
				labels = append(labels, f.Label())
			}
		}
	}
	return labels
}

// variables serves seam.Core.Variables.
func (l *Listing) variables() []string {
	t, a := &l.tree, l.tree.app
	authors := a.root.globalFields()
	for _, n := range t.commands(a.root, t.servableIfAllowed) {
		authors = append(authors, n.fields()...)
	}
	all := []string{everyToolsAllow, a.allowVariable()}
	if a.profiles.exists() {
		all = append(all, a.profileVariables(authors)...)
	}
	for _, f := range authors {
		all = append(all, f.Env...)
	}
	for _, f := range a.extensionFields() {
		usual, fallback := f.Env[0], f.Env[1]
		all = append(all, usual)
		if readsVariable(authors, usual) || t.env.Get(fallback) != "" {
			all = append(all, fallback)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Manifest describes, as versioned JSON, all that the command line offers but for what is hidden. It
// loads every [Lazy], and fails if anything is left out. Package manifest prints it.
func (l *Listing) Manifest() (json.RawMessage, error) {
	t, a := &l.tree, l.tree.app
	m := surface.Draft{Manifest: surface.Manifest{Name: a.name, Version: a.Version(), Docs: a.opts.Docs, Commands: []surface.Command{}}}
	if a.opts.Config != nil {
		m.ConfigFiles = a.opts.Config.Paths
	}
	for _, f := range a.usefulFlags(a.root, a.root.globalFields()) {
		m.BuiltinFlags = append(m.BuiltinFlags, surface.BuiltinFlag(f))
	}
	t.addToManifest(&m, a.root, nil)
	if err := l.Err(); err != nil {
		return nil, err
	}
	return m.Encode()
}

// ConfigSchema returns the JSON Schema of the app's config file, for editors.
// An app with subcommands and a [Config] prints it with "config schema".
//
// It loads every [Lazy]. If it has to leave something out, it returns the rest and an error.
func (a *App) ConfigSchema() ([]byte, error) {
	l := a.listForInspection()
	text, err := l.tree.configSchema()
	return text, cmp.Or(err, l.Err())
}

// CommandInfo describes a command, without reflecting on it.
type CommandInfo struct {
	// Name is the command's [Call.Command].
	Name string
	// Path is its words, which are none for the app's own command.
	Path                 []string
	Summary, Description string
	// Deprecated is the advice of a deprecated command or its group, and otherwise empty.
	Deprecated string
	Effect     Effect
	// DryRun and Idempotent are as the command declares; a read-only one is idempotent.
	DryRun, Idempotent bool
	Streams            bool
	// Dynamic is set for a [Dynamic], whose results need not match its schema.
	Dynamic bool

	app  *App
	node *node
	// lockGlobals is that of the process for which the command was listed.
	lockGlobals bool
}

func (a *App) info(n *node) CommandInfo {
	t := n.inherited()
	return CommandInfo{
		Name: cmp.Or(n.fullName(), a.name), Path: n.path(), Summary: t.Summary, Description: t.Description, Deprecated: t.Deprecated,
		Effect: t.effect, DryRun: t.dryRun, Idempotent: t.idempotent || t.effect == ReadOnly, Streams: t.streams, Dynamic: t.dynamic,
		app: a, node: n,
	}
}

// info describes n as the call's process serves it.
func (c *callState) info(n *node) CommandInfo {
	info := c.app.info(n)
	info.lockGlobals = c.process.LockGlobals
	return info
}

// Schema holds a command's JSON Schemas, in draft 2020-12 and free of references.
// They have no "$schema" key, so they can be nested, and validators for draft 7 accept them.
type Schema struct {
	// Input describes [Request.Input], with the global flags, and with "yes" and
	// "dryRun" where they apply. It lacks what a server's caller cannot set.
	Input json.RawMessage `json:"input"`
	// Env describes the environment variables.
	Env json.RawMessage `json:"env"`
	// Output describes the envelope's data, or one item of a stream.
	Output json.RawMessage `json:"output"`
}

// Schema reflects on the command. It fails if the definition has a fault.
func (i CommandInfo) Schema() (Schema, error) { return i.schema(forServer) }

// audience is who a schema's input is for.
type audience uint8

const (
	forServer audience = iota
	forCommandLine
)

func (i CommandInfo) schema(reader audience) (Schema, error) {
	if i.node == nil {
		return Schema{}, &Error{Code: CodeCommandNotFound, Message: "there is no command to describe"}
	}
	s, err := i.node.spec()
	if err != nil {
		return Schema{}, definitionError(err)
	}
	result, err := s.output()
	if err != nil {
		return Schema{}, definitionError(err)
	}
	if s.raw {
		result = `{"description":"Raw bytes, written as they are."}`
	}
	arguments, variables := input.NewObject(), input.NewObject()
	variables.AdditionalProperties = nil
	for _, m := range append([]*input.Model{s.args}, s.globals...) {
		m.AddVariables(variables)
		switch {
		case reader == forCommandLine:
			m.AddInput(arguments)
		case m == s.args || !i.lockGlobals:
			m.WithoutLocal().AddInput(arguments)
		}
	}
	flags, noRules := i.app.flags(), new(input.Model)
	if i.Effect == Destructive {
		arguments.Properties.Set(flags.yes.Key, noRules.Schema(flags.yes))
	}
	if i.DryRun {
		arguments.Properties.Set(flags.dryRun.Key, noRules.Schema(flags.dryRun))
	}
	if reader == forServer && s.result != reflect.TypeFor[None]() && !hasViewKey(s.fields) {
		arguments.Properties.Set(view.Key, &jsonschema.Schema{Type: "object", Description: view.KeyHelp})
	}
	inputText, err := jsonx.Marshal(arguments)
	if err != nil {
		return Schema{}, err
	}
	envText, err := jsonx.Marshal(variables)
	return Schema{Input: json.RawMessage(inputText), Env: json.RawMessage(envText), Output: json.RawMessage(result)}, err
}

func (i CommandInfo) annotation(key any) (any, bool) {
	if i.node == nil {
		return nil, false
	}
	for _, n := range slices.Backward(i.node.scopes()) {
		for _, a := range slices.Backward(n.traits().Annotations) {
			if a.key == key {
				return a.value, true
			}
		}
	}
	return nil, false
}
