package incur

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/seam/hook"
	"github.com/incurgo/incur-go/internal/text/search"
	"github.com/incurgo/incur-go/output"
)

// leafSeam gives this module's optional packages what they need of the core and authors
// do not. They call it as seam.Core, whose interface has the contract of each method.
type leafSeam struct{}

func init() { hook.Core = leafSeam{} }

func (leafSeam) Attached(app *App) map[any]any { return app.attached }

func (leafSeam) AppOf(c *Call) (*App, bool) {
	if c.inv == nil { // a test may have made the Call itself
		return nil, false
	}
	return c.inv.app, true
}

func (leafSeam) IsRow(c *Call) bool { return c.inv.request.batch != nil }

func (leafSeam) Search(commands []CommandInfo, words string) []CommandInfo {
	var found []CommandInfo
	for _, match := range search.Rank(words, searchEntries(commands)) {
		found = append(found, commands[match.Index])
	}
	return found
}

func (leafSeam) Withheld(l *Listing) []CommandInfo {
	return l.commands(func(n *node) bool { return l.tree.mentionable(n) && (!n.isCommand() || !l.tree.servable(n)) })
}

func (leafSeam) Variables(l *Listing) []string {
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

func (leafSeam) StoredSettings(s Settings, profile Profile) ([]Setting, error) {
	c := s.call.inv.callState
	r := &request{target: c.app.root, spec: noCommand(), values: input.Values{}}
	var file configFile
	for _, place := range cmp.Or(c.app.opts.Config, &Config{}).places(c.env) {
		if _, err := os.Stat(place.path); err == nil && !place.inProject {
			r.values[c.app.flags().config] = input.Raw{Words: []string{place.path}}
			if file, err = readConfigFile(c, r); err != nil {
				return nil, err
			}
			break
		}
	}
	found, err := file.under(c, r, profile)
	all := slices.DeleteFunc(c.app.settingsAt(c.app.root, false), func(s Setting) bool { return s.Secret })
	for i := range all {
		all[i].take(found.values, c.env)
	}
	return all, err
}

func (leafSeam) Translate(l *Listing, next output.Suggestion) (Request, bool) {
	t, a := &l.tree, l.tree.app
	if len(next.Argv) < len(a.calledAs) {
		return Request{}, false
	}
	args := next.Argv[len(a.calledAs):]
	to := t.route(args)
	if to.err != nil || to.lost || to.help {
		return Request{}, false
	}
	command, err := t.servableCommand(to.node.path())
	if err != nil {
		return Request{}, false
	}
	s, err := command.spec()
	if err != nil {
		return Request{}, false
	}
	line := argv.Scan(args, argv.Grammar{Names: to.names, Own: s.args.Fields, Shared: a.sharedFlags(command)})
	values, flags := line.Values, a.flags()
	read := input.Reader{Values: values}
	r := Request{
		Path: command.path(), FilterOutput: read.String(flags.filterOutput),
		TokenLimit: read.Int(flags.tokenLimit), TokenOffset: read.Int(flags.tokenOffset),
	}
	object := jsonx.Value("{}")
	if text := read.String(flags.inputJSON); text != "" {
		object, err = jsonx.Parse([]byte(text))
	}
	if err != nil || object.Kind() != jsonx.Object || len(line.Problems)+len(read.Problems) > 0 || !areLiteral(values) {
		return Request{}, false
	}
	for _, f := range []*input.Field{flags.filterOutput, flags.tokenLimit, flags.tokenOffset, flags.inputJSON, flags.json, flags.format, flags.quiet} {
		delete(values, f) // It has been read, or says only how the result is written.
	}
	maps.DeleteFunc(values, t.process.wasLaunchedWith)

	object = takeInto(object, values, servedFields(a, s, t.process).all)
	asked := object.Get(view.Key)
	if asked.Kind() != jsonx.Object {
		asked = "{}"
	}
	if changed := takeInto(asked, values, a.viewKeys()); changed != asked {
		if hasViewKey(s.fields) {
			return Request{}, false
		}
		object = object.With(view.Key, changed)
	}
	r.Input = json.RawMessage(object)
	return r, len(values) == 0
}

// areLiteral reports whether each value is whole and valid as it stands, so that it needs no file.
func areLiteral(values input.Values) bool {
	for f, raw := range values {
		if raw.Parts != nil || len(input.Check(f, raw, input.Host{})) > 0 {
			return false
		}
	}
	return true
}

// takeInto moves the values of those fields that have a key into object.
func takeInto(object jsonx.Value, values input.Values, fields []*input.Field) jsonx.Value {
	for _, f := range fields {
		if raw, given := values[f]; given && f.InJSON() {
			object = object.With(f.Key, f.JSON(raw))
			delete(values, f)
		}
	}
	return object
}

// wasLaunchedWith reports whether the server's own command line gives f that value, so that no call need repeat it.
func (p Process) wasLaunchedWith(f *input.Field, raw input.Raw) bool {
	launched, given := p.launch[f]
	return given && slices.Equal(f.Words(launched, keepPath), f.Words(raw, keepPath))
}

func (leafSeam) Prefixes(l *Listing) ([]hook.Prefix, error) {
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
