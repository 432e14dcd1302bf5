package incur

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/manual"
	"github.com/incurgo/incur-go/internal/schema"
)

// Index returns what --llms prints for the app, or for the group or command at
// path: Markdown with one signature and summary for each command.
func (a *App) Index(path ...string) (string, error) { return a.markdown(path, false) }

// Reference returns what --llms-full prints: [App.Index] with each command's
// arguments, variables, effect, output and examples.
func (a *App) Reference(path ...string) (string, error) { return a.markdown(path, true) }

// Topics returns the names of the app's visible top-level commands and groups,
// without the built-in ones. Each is a path for [App.Index] and [App.Reference].
func (a *App) Topics() []string {
	var names []string
	for _, child := range a.root.children {
		if !child.traits().Hidden {
			names = append(names, child.name)
		}
	}
	return names
}

func (a *App) markdown(path []string, full bool) (string, error) {
	r := a.route(path)
	if len(r.names) < len(path) {
		return "", a.notFoundHere(r.node, path[len(r.names)])
	}
	book, err := a.book(r.node, full, false)
	return book.Markdown(), err
}

// listed returns the commands at or below n, less those hidden below it.
func (n *node) listed() []*node {
	if n.group == nil {
		return []*node{n}
	}
	var commands []*node
	for _, child := range append([]*node{n.own}, n.children...) {
		if child != nil && !child.traits().Hidden {
			commands = append(commands, child.listed()...)
		}
	}
	return commands
}

func (a *App) book(n *node, full, withSchemas bool) (manual.Book, error) {
	t := n.traits()
	book := manual.Book{Version: "incur.v1", Title: a.commandLine(n), Summary: t.Summary, Full: full}
	if n.group != nil {
		book.Description = t.Description
	}
	for _, command := range n.listed() {
		page, err := a.commandPage(command, full)
		if err == nil && full && withSchemas {
			page.Schema, err = a.info(command).Schema()
		}
		if err != nil {
			return manual.Book{}, err
		}
		if !full {
			page = manual.Page{Name: page.Name, Usage: page.Usage, Summary: page.Summary, Effect: page.Effect, Streams: page.Streams}
		}
		book.Commands = append(book.Commands, page)
	}
	return book, nil
}

func (a *App) commandPage(n *node, withOutput bool) (manual.Page, error) {
	s, err := n.prepare()
	if err != nil {
		return manual.Page{}, definitionError(err)
	}
	page := manual.Page{
		Name: cmp.Or(n.fullName(), a.name), Summary: s.Summary, Description: s.Description, Aliases: s.Aliases,
		Effect: s.effect.String(), DryRun: s.dryRun, Streams: s.streams && !n.isRaw(),
	}
	page.SetInput(a.commandLine(n), s.args, s.globals)
	for _, example := range s.examples {
		page.Examples = append(page.Examples, manual.Example{Command: a.commandLine(n, example.Args...), Description: example.Summary})
	}
	switch {
	case !withOutput || s.result == reflect.TypeFor[None]():
	case n.isRaw():
		page.Output = "raw bytes"
	default:
		result, err := s.output()
		if err != nil {
			return manual.Page{}, definitionError(err)
		}
		page.Output, page.OutputFields = schema.Summary(result), manual.DescribedFields(result)
	}
	return page, nil
}

func (a *App) helpPage(n *node) (manual.Page, error) {
	t := n.traits()
	page := manual.Page{Name: cmp.Or(n.fullName(), a.name), Summary: t.Summary, Description: t.Description, Aliases: t.Aliases}
	subject, authors := n, argv.Scope(n.globalFields())
	if own := n.command(); own != nil {
		var err error
		if page, err = a.commandPage(own, false); err != nil {
			return page, err
		}
		s, _ := own.prepare()
		subject, authors = own, s.fields
	} else {
		globals, _ := n.globalModels() // parse has reported their faults
		page.SetInput("", &input.Model{}, globals)
	}
	for _, child := range a.visible(n) {
		t := child.traits()
		page.Commands = append(page.Commands, manual.Entry{
			Name: child.name, Aliases: t.Aliases, Summary: t.Summary, Builtin: child.parent != n,
		})
	}
	if len(page.Commands) > 0 {
		page.GroupUsage = a.commandLine(n) + " <command> [flags]"
	}
	page.Usage = cmp.Or(page.Usage, page.GroupUsage)
	for _, f := range a.usefulFlags(subject, authors) {
		param := manual.NewParam(a.builtins().cli, f)
		param.Short = slices.DeleteFunc(param.Short, func(short string) bool { return authors.Owner(short) != nil })
		page.Builtins = append(page.Builtins, param)
	}
	if len(n.path()) > 0 {
		page.TopHelp = a.commandLine(a.root, "--help")
	}
	return page, nil
}
