package incur

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/describe/manual"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/query/view"
)

const bookVersion = "incur.v1"

type bookOptions struct {
	full bool
	// withSchemas adds JSON Schemas to a full book.
	withSchemas bool
}

// book describes the commands at or below n that want accepts. It leaves out one
// that has a fault, unless n is that command.
func (t *treeReader) book(n *node, want nodeFilter, opts bookOptions) (manual.Book, error) {
	own := t.about(n)
	book := manual.Book{Version: bookVersion, Title: t.app.commandLine(n), Summary: own.Summary, Full: opts.full}
	if !n.isCommand() {
		book.Description = own.Description
	}
	for _, command := range t.commands(n, want) {
		page, err := t.app.bookPage(command, opts)
		switch {
		case err == nil:
			book.Commands = append(book.Commands, page)
		case command == n || command.parent == n && !n.hasSubcommands():
			return manual.Book{}, err
		default:
			t.leaveOutFaulty(command, err)
		}
	}
	if len(book.Commands) >= manyCommands {
		book.SearchUsage = t.app.searchLine(n)
	}
	return book, nil
}

func (a *App) bookPage(command *node, opts bookOptions) (manual.Page, error) {
	page, err := a.commandPage(command, opts.full)
	switch {
	case err != nil:
	case !opts.full:
		page = manual.Page{Name: page.Name, Usage: page.Usage, Summary: page.Summary, Effect: page.Effect, Streams: page.Streams, Deprecated: page.Deprecated, Hosted: page.Hosted}
	case opts.withSchemas:
		page.Schema, err = a.info(command).schema(forCommandLine)
	}
	return page, err
}

func (a *App) commandPage(n *node, withOutput bool) (manual.Page, error) {
	s, err := n.spec()
	if err != nil {
		return manual.Page{}, definitionError(err)
	}
	page := manual.Page{
		Name: cmp.Or(n.fullName(), a.name), Summary: s.Summary, Description: s.Description, Aliases: s.Aliases,
		Effect: s.effect.String(), DryRun: s.dryRun, Streams: s.streams && !s.raw,
	}
	page.Deprecated, page.Hosted, page.Supplied = s.Deprecated, n.isHosted(), s.dynamic
	page.SetInput(a.commandLine(n), s.args, s.globals)
	for _, annotation := range s.Annotations {
		if usage, isUsage := annotation.value.(manual.Usage); isUsage {
			page.Usage = strings.TrimSpace(a.commandLine(n) + " " + string(usage))
		}
	}
	page.Examples = a.examplesOf(n, s.examples)
	switch {
	case !withOutput || page.Hosted || s.result == reflect.TypeFor[None]():
	case s.raw:
		page.Output = "raw bytes"
	default:
		result, err := s.output()
		if err != nil {
			return manual.Page{}, definitionError(err)
		}
		if s.dynamic { // a mounted schema can be of any size
			page.Output = jsonschema.ShortSummary(result)
		} else {
			page.Output, page.OutputFields = jsonschema.Summary(result), manual.DescribedFields(result)
		}
	}
	return page, nil
}

func (a *App) examplesOf(n *node, examples []Example) []manual.Example {
	var lines []manual.Example
	for _, example := range examples {
		lines = append(lines, manual.Example{Command: a.commandLine(n, example.Args...), Description: example.Summary})
	}
	return lines
}

// addToManifest adds n and all below it. published holds the global flags that the groups above have listed.
func (t *treeReader) addToManifest(m *surface.Draft, n *node, published []*input.Model) {
	if n.isCommand() {
		if command, err := t.app.manifestCommand(m, n, published); err != nil {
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
	if n == t.app.root || !t.isLeaf(n) {
		about := t.about(n)
		about.Deprecated = n.inherited().Deprecated
		group := surface.Group{Entry: t.app.manifestEntry(n, about, n.examples)}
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

func (a *App) manifestEntry(n *node, t traits, examples []Example) surface.Entry {
	return surface.Entry{
		Name: n.fullName(), Aliases: t.Aliases, Summary: t.Summary, Description: t.Description, Deprecated: t.Deprecated, Builtin: n.isBuiltin(),
		Examples: a.examplesOf(n, examples),
	}
}

func (a *App) manifestCommand(m *surface.Draft, n *node, published []*input.Model) (surface.Command, error) {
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
	if dynamic, ok := s.handler.runner.(*dynamicRunner); ok {
		c.AddSource(dynamic.source(&m.Linker))
	}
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
	c.Columns = view.BriefPaths(s.declaredColumns)
	return c, nil
}
