package incur

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// Listing is one look at an app's commands, as they are offered to one
// [Process]. It loads each [Lazy] that it goes into. What cannot be loaded or
// described is left out, with a warning on the process's stderr.
//
// A Listing is for one goroutine and one task: it does not try again what has failed.
type Listing struct{ tree treeReader }

// List returns a listing for p. ctx and p's variables are given to each [Lazy] that it loads.
func (a *App) List(ctx context.Context, p Process) *Listing { return a.list(ctx, p) }

func (a *tool) list(ctx context.Context, p Process) *Listing {
	return &Listing{treeReader{console: a.newListingConsole(ctx, p.forServedCall()), mode: loadForGood}}
}

// listOnTrial serves the methods that are given no process.
func (a *tool) listOnTrial() *Listing {
	p := CurrentProcess()
	l := a.list(context.Background(), Process{Env: p.Env, Dir: p.Dir})
	l.tree.mode = loadOnTrial
	return l
}

// Err returns why anything has been left out so far, or nil. It joins one [*Error] for each.
func (l *Listing) Err() error { return errors.Join(l.tree.leftOut...) }

// Commands returns, in the order of definition, the commands that a transport
// may offer: all but the hidden, local-only and built-in ones.
func (l *Listing) Commands() []CommandInfo { return l.commands(l.tree.servable) }

// Declared is [Listing.Commands] without those of any [Lazy], so it loads nothing.
func (l *Listing) Declared() []CommandInfo {
	return l.commands(nodeFilter(l.tree.servable).declared())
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

// Commands is [Listing.Commands] for the real process. Prefer [App.List] where
// there is a context or a process, or a [Lazy] whose failure matters.
func (a *App) Commands() []CommandInfo { return a.listOnTrial().Commands() }

// Find is [Listing.Find] for the real process.
func (a *App) Find(path ...string) (CommandInfo, bool) {
	info, err := a.listOnTrial().Find(path...)
	return info, err == nil
}

// Topics is [Listing.Topics] for the real process. Each is a path for [App.Index] and [App.Reference].
func (a *App) Topics() []string {
	names, _ := a.listOnTrial().Topics() // only a path can fail
	return names
}

// Index is [Listing.Index] for the real process. If it has to leave something
// out, it returns the rest and an error.
func (a *App) Index(path ...string) (string, error) {
	l := a.listOnTrial()
	text, err := l.Index(path...)
	return text, cmp.Or(err, l.Err())
}

// Reference is [Listing.Reference] for the real process, and fails as [App.Index] does.
func (a *App) Reference(path ...string) (string, error) {
	l := a.listOnTrial()
	text, err := l.Reference(path...)
	return text, cmp.Or(err, l.Err())
}
