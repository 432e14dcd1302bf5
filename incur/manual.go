package incur

import (
	"cmp"
	"reflect"

	"github.com/incurgo/incur-go/internal/describe/manual"
	"github.com/incurgo/incur-go/internal/jsonschema"
)

type bookOptions struct {
	full bool
	// withSchemas adds JSON Schemas to a full book.
	withSchemas bool
}

// book describes the commands at or below n that want accepts. It leaves out one
// that has a fault, unless n is that command.
func (t *treeReader) book(n *node, want nodeFilter, opts bookOptions) (manual.Book, error) {
	own := n.traits()
	book := manual.Book{Version: "incur.v1", Title: t.app.commandLine(n), Summary: own.Summary, Full: opts.full}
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
	return book, nil
}

func (a *tool) bookPage(command *node, opts bookOptions) (manual.Page, error) {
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

func (a *tool) commandPage(n *node, withOutput bool) (manual.Page, error) {
	s, err := n.spec()
	if err != nil {
		return manual.Page{}, definitionError(err)
	}
	page := manual.Page{
		Name: cmp.Or(n.fullName(), a.name), Summary: s.Summary, Description: s.Description, Aliases: s.Aliases,
		Effect: s.effect.String(), DryRun: s.dryRun, Streams: s.streams && !s.raw,
	}
	page.Deprecated, page.Hosted = s.Deprecated, n.isHosted()
	page.SetInput(a.commandLine(n), s.args, s.globals)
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
		if s.dynamic { // whose schema can be of any size
			page.Output = jsonschema.ShortSummary(result)
		} else {
			page.Output, page.OutputFields = jsonschema.Summary(result), manual.DescribedFields(result)
		}
	}
	return page, nil
}

func (a *tool) examplesOf(n *node, examples []Example) []manual.Example {
	var lines []manual.Example
	for _, example := range examples {
		lines = append(lines, manual.Example{Command: a.commandLine(n, example.Args...), Description: example.Summary})
	}
	return lines
}
