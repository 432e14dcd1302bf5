package incur

import (
	"encoding/json"
	"slices"

	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Manifest describes, as versioned JSON, all that the command line offers but for what is hidden. It
// loads every [Lazy], and fails if anything is left out. Package manifest prints it.
func (l *Listing) Manifest() (json.RawMessage, error) {
	t, a := &l.tree, l.tree.app
	m := surface.Manifest{Format: surface.Format, Name: a.name, Version: a.version(), Docs: a.opts.Docs, Commands: []surface.Command{}}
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
	text, err := jsonx.Marshal(m)
	return json.RawMessage(text), err
}

// addToManifest adds n and all below it. published holds the global flags that the groups above have listed.
func (t *treeReader) addToManifest(m *surface.Manifest, n *node, published []*input.Model) {
	if n.isCommand() {
		if command, err := t.app.manifestCommand(n, published); err != nil {
			t.leaveOutFaulty(n, err)
		} else {
			m.Commands = append(m.Commands, command)
		}
		return
	}
	n, err := t.open(n)
	if err != nil {
		t.leaveOut(err)
		return
	}
	globals, _ := n.globalModels() // each command reports their faults
	own, hasOwn := n.command()
	if n == t.app.root || n.hasSubcommands() {
		group := surface.Group{Entry: t.app.manifestEntry(n, n.inherited(), n.examples)}
		addUnpublished(&group.Input, globals, published)
		m.Groups, published = append(m.Groups, group), globals
	}
	if hasOwn && visibleNode(own) {
		t.addToManifest(m, own, published)
	}
	for _, child := range t.menu(n) {
		t.addToManifest(m, child, published)
	}
}

func addUnpublished(in *surface.Input, models, published []*input.Model) {
	for _, model := range models {
		if !slices.Contains(published, model) {
			in.Add(model)
		}
	}
}

func (a *tool) manifestEntry(n *node, t traits, examples []Example) surface.Entry {
	return surface.Entry{
		Name: n.fullName(), Aliases: t.Aliases, Summary: t.Summary, Description: t.Description, Deprecated: t.Deprecated, Builtin: n.isBuiltin(),
		Examples: a.examplesOf(n, examples),
	}
}

func (a *tool) manifestCommand(n *node, published []*input.Model) (surface.Command, error) {
	page, err := a.commandPage(n, false)
	if err != nil {
		return surface.Command{}, err
	}
	s, _ := n.spec() // commandPage has reported its faults
	c := surface.Command{
		Entry: a.manifestEntry(n, s.traits, s.examples), Usage: page.Usage, Effect: page.Effect, DryRun: s.dryRun,
		Idempotent: a.info(n).Idempotent, LocalOnly: s.LocalOnly || s.raw, Hosted: page.Hosted, Streams: page.Streams, Raw: s.raw,
	}
	c.Add(s.args)
	addUnpublished(&c.Input, s.globals, published)
	for _, builtin := range a.usefulFlags(n, nil) {
		if argv.Scope(s.fields).Owner(builtin.Label()) != nil && !page.Hosted {
			c.Overrides = append(c.Overrides, builtin.Label())
		}
	}
	if s.raw || page.Hosted {
		return c, nil
	}
	result, err := s.output()
	if err != nil {
		return c, definitionError(err)
	}
	c.PipeFormat, c.Output = string(s.PipeFormat), json.RawMessage(result)
	for _, column := range s.declaredColumns {
		c.Columns = append(c.Columns, column.Path)
	}
	return c, nil
}
