package incur

import (
	"encoding/json"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/describe/manual"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/output"
)

// description is an answer about the tool.
type description struct {
	data any
	// isProse is set if text is the answer for a caller who names no structured format.
	isProse bool
	text    func() string
}

// describe answers --help, --version, --llms and --schema. The answer is not
// the command's result, so the command's policy and text do not apply.
func (c *cli) describe(line *parsedLine) response {
	req := line.request()
	req.spec = noCommand()
	out := c.newPresenter(line, req.spec)

	d, err := c.description(line)
	if err == nil && d.isProse && (!line.namesFormat || line.output.isProse()) {
		err = writeStdout(c.console, []byte(d.text()))
		if err == nil {
			return response{}
		}
	}
	shapes := viewProblems(line.output.view.Check(view.Command{ReadOnly: true}))
	if problems := slices.Concat(line.output.viewProblems, shapes, line.output.filter.check("")); err == nil && len(problems) > 0 {
		err = c.app.refusal(line.request(), problems, "")
	}
	return out.present(responseBuilder{console: c.console, request: req}.build(d.data, err, output.Meta{}))
}

func (c *cli) description(line *parsedLine) (description, error) {
	n, f := line.route.node, line.flags
	switch {
	case line.asksForFlags:
		page := c.app.flagsPage()
		return description{page, true, func() string { return manual.Help(page, line.output.screen) }}, nil
	case f.help || !f.version && !f.llms && !f.llmsFull && !f.schema:
		page, err := c.tree.helpPage(n)
		return description{page, true, func() string { return manual.Help(page, line.output.screen) }}, err
	case len(line.problems) > 0:
		return description{}, c.app.refusal(line.request(), line.problems, "")
	case f.version:
		version := versionInfo{c.app.name, c.app.version()}
		return description{version, true, func() string { return version.Version + "\n" }}, nil
	case f.schema:
		schemas, err := c.schemas(n)
		return description{data: schemas}, err
	}
	book, err := c.tree.book(n, visibleNode, bookOptions{full: f.llmsFull, withSchemas: line.namesFormat})
	return description{book, true, book.Markdown}, err
}

type versionInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// commandSchema is the result of --schema.
type commandSchema struct {
	Command string `json:"command"`
	Effect  Effect `json:"effect"`
	DryRun  bool   `json:"dryRun"`
	Streams bool   `json:"streams"`
	Schema
}

// schemas describes the command n, or lists those of the group n.
func (c *cli) schemas(n *node) (any, error) {
	if command, found := n.command(); found {
		return c.app.commandSchema(command)
	}
	all := []commandSchema{}
	for _, command := range c.tree.commands(n, visibleNode) {
		if s, err := c.app.commandSchema(command); err != nil {
			c.tree.leaveOutFaulty(command, err)
		} else {
			all = append(all, s)
		}
	}
	return map[string]any{"commands": all}, nil
}

func (a *tool) commandSchema(command *node) (commandSchema, error) {
	info := a.info(command)
	s, err := info.schema(forCommandLine)
	if err != nil {
		return commandSchema{}, err
	}
	s = Schema{Input: withDialect(s.Input), Env: withDialect(s.Env), Output: withDialect(s.Output)}
	return commandSchema{info.Name, info.Effect, info.DryRun, info.Streams, s}, nil
}

func withDialect(schema json.RawMessage) json.RawMessage {
	opening := `{"$schema":"` + jsonschema.Version + `"`
	if string(schema) != "{}" {
		opening += ","
	}
	return append(json.RawMessage(opening), schema[1:]...)
}
