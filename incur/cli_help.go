package incur

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/describe/manual"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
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
		text, isForAgents := []byte(d.text()), line.flags.llms || line.flags.llmsFull
		if isForAgents || !out.page(text) {
			err = writeStdout(c.callState, text)
		}
		if err == nil {
			return response{}
		}
	}
	if problems := line.output.Check(view.Command{ReadOnly: true}); err == nil && len(problems) > 0 {
		err = c.app.refusal(line.request(), problems, "")
	}
	var meta output.Meta
	if line.flags.searches && err == nil { // a caller cannot tell from a few matches that others are missing
		for _, why := range c.tree.leftOut {
			meta.Warnings = append(meta.Warnings, why.Error())
		}
	}
	return out.present(responseBuilder{callState: c.callState, request: req}.build(d.data, err, meta))
}

func (c *cli) description(line *parsedLine) (description, error) {
	n, f := line.route.node, line.flags
	switch {
	case line.asksForFlags:
		page := c.app.flagsPage()
		return description{page, true, func() string { return manual.Help(page, line.output.screen) }}, nil
	case f.help || !f.version && !f.llms && !f.llmsFull && !f.schema && !f.searches:
		page, err := c.tree.helpPage(n)
		return description{page, true, func() string { return manual.Help(page, line.output.screen) }}, err
	case len(line.problems) > 0:
		return description{}, c.app.refusal(line.request(), line.problems, "")
	case f.version:
		version := versionInfo{c.app.name, c.app.Version()}
		return description{version, true, func() string { return version.Version + "\n" }}, nil
	case f.searches:
		return c.answerSearch(line)
	case f.schema:
		schemas, err := c.schemas(n)
		return description{data: schemas}, err
	}
	if isProse := !line.namesFormat || line.output.isProse(); isProse && line.output.AsksForLess() {
		return description{}, c.app.refusal(line.request(), []input.Problem{{
			Message: "the list of commands is text, of which no part can be chosen",
			Hint:    "Name a group before --llms, find a command with --search WORDS, or add --json.",
		}}, "")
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

func (a *App) commandSchema(command *node) (commandSchema, error) {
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

func (t *treeReader) helpPage(n *node) (manual.Page, error) {
	a, about := t.app, t.about(n)
	page := manual.Page{Name: cmp.Or(n.fullName(), a.name), Summary: about.Summary, Description: about.Description, Aliases: about.Aliases, Deprecated: n.inherited().Deprecated}
	subject, authors := n, argv.Scope(n.globalFields())
	if own, found := n.command(); found {
		var err error
		if page, err = a.commandPage(own, false); err != nil {
			return page, err
		}
		s, _ := own.spec()
		subject, authors = own, s.fields
	} else {
		globals, _ := n.globalModels() // parse has reported their faults
		page.SetInput("", &input.Model{}, globals)
	}
	for _, child := range t.menu(n) {
		about := t.about(child)
		page.Commands = append(page.Commands, manual.Entry{
			Name: child.name, Aliases: about.Aliases, Summary: about.Summary, Builtin: child.parent.builtin,
			Section: about.Section, Deprecated: about.Deprecated != "",
		})
	}
	for _, name := range t.plugins(n) {
		page.Commands = append(page.Commands, manual.Entry{Name: name, Section: "Plugins"})
	}
	if len(page.Commands) > 0 {
		page.GroupUsage = a.commandLine(n) + " <command> [flags]"
	}
	page.Usage = cmp.Or(page.Usage, page.GroupUsage)
	if !n.isCommand() {
		page.Examples = append(page.Examples, a.examplesOf(n, n.examples)...)
	}
	if n == a.root {
		page.Docs = a.opts.Docs
	}
	if t.isLarge(n) {
		page.SearchUsage = a.searchLine(n)
	}
	a.addBuiltins(&page, subject, authors)
	return page, nil
}

// addBuiltins explains, at the top, the built-in flags that most callers need, and
// anywhere those that have lost their name to the author's. Of the others
// it names those that are worth knowing for n.
func (a *App) addBuiltins(page *manual.Page, n *node, authors argv.Scope) {
	const (
		explained = " help version json format config profile llms "
		leftOut   = " help config noConfig noHeader fullOutput filterOutput tokenCount tokenLimit tokenOffset inputJson fromFile parallel keepGoing within llmsFull search quiet "
	)
	atTop := len(n.path()) == 0
	for _, f := range a.usefulFlags(n, authors) {
		isServer := slices.ContainsFunc(a.stdioServers, func(s stdioServer) bool { return s.flag == f })
		switch key := " " + f.Key + " "; {
		case atTop && (isServer || strings.Contains(explained, key)), f.Name == f.Fallback:
			page.Builtins = append(page.Builtins, a.builtinParam(f, authors))
		case isExtensionFlag(f) && !atTop:
		case !strings.Contains(leftOut, key) && (atTop || f != a.flags().schema):
			page.BuiltinNames = append(page.BuiltinNames, f.Label())
		}
	}
	page.FlagsTopic = a.commandLine(a.root, "--help", a.flagsTopic())
	if a.root.hasSubcommands() && a.root.declaredAs("help") == nil {
		page.FlagsTopic = a.commandLine(a.root, "help", a.flagsTopic())
	}
}

// flagsTopic is the word that asks for the help on built-in flags, unless a command has it.
func (a *App) flagsTopic() string {
	if a.root.declaredAs("flags") != nil {
		return "built-in-flags"
	}
	return "flags"
}

// flagsPage explains every built-in flag.
func (a *App) flagsPage() manual.Page {
	page := manual.Page{Name: a.flagsTopic(), Summary: "The flags that every command of " + a.name + " understands, where they apply"}
	subject, authors := a.root, argv.Scope(a.root.globalFields())
	if own, found := a.root.command(); found && !a.root.hasSubcommands() {
		s, _ := own.spec() // with a fault it has no fields
		subject, authors = own, s.fields
	}
	f := a.flags()
	for _, flag := range a.usefulFlags(subject, authors) {
		titled := *flag
		switch {
		case isExtensionFlag(flag): // Its tag names its group.
		case slices.Contains([]*input.Field{f.json, f.format, f.noHeader, f.fullOutput, f.quiet}, flag):
			titled.Group = "Output"
		case slices.ContainsFunc(f.run.all(), func(run *input.Field) bool { return run.Key == flag.Key }):
			titled.Group = "Many rows, and waiting"
		case flag.Key == f.fromFile.Key:
			titled.Group = "Input"
		case flag.Yields || slices.Contains(a.outputFlags(), flag):
			titled.Group = "Asking for less"
		case slices.Contains([]*input.Field{f.inputJSON, f.config, f.noConfig, f.profile, f.yes, f.dryRun}, flag):
			titled.Group = "Input"
		default:
			titled.Group = "About the tool"
		}
		page.Flags = append(page.Flags, a.builtinParam(&titled, authors))
	}
	return page
}

func (a *App) builtinParam(f *input.Field, authors argv.Scope) manual.Param {
	param := manual.NewParam(&input.Model{}, f)
	if f.Key == a.flags().config.Key && len(a.opts.Config.Paths) > 0 {
		param.Help = "Read this config file, not the first of " + strings.Join(a.opts.Config.Paths, ", ") + "."
	}
	if f.Key == a.flags().profile.Key {
		variables := a.profileVariables(authors)
		param.Env = variables[len(variables)-1:] // the regular spelling
	}
	if isExtensionFlag(f) {
		param.Env = f.Env[:1]
		if readsVariable(authors, f.Env[0]) {
			param.Env = f.Env[1:]
		}
	}
	param.Short = slices.DeleteFunc(param.Short, func(short string) bool { return authors.Owner(short) != nil })
	return param
}
