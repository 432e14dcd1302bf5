package incur

import (
	"reflect"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/render"
)

// controlFlags are the built-in flags that every transport has.
type controlFlags struct{ Yes, DryRun bool }

// cliFlags are the built-in flags of the command line.
type cliFlags struct {
	Help, Version, JSON     bool
	Format                  string
	FullOutput              bool
	FilterOutput            string
	TokenCount              bool
	TokenLimit, TokenOffset int
	InputJSON               string
	Schema, Llms, LlmsFull  bool
	Config                  string
	NoConfig, MCP           bool
}

type builtinModels struct{ control, cli *input.Model }

func newBuiltinModels() *builtinModels {
	return &builtinModels{
		control: input.Plain(reflect.TypeFor[controlFlags](), []input.Field{
			{Name: "yes", Help: "Confirm a destructive command."},
			{Name: "dry-run", Help: "Show what a command would do, and change nothing."},
		}),
		cli: input.Plain(reflect.TypeFor[cliFlags](), []input.Field{
			{Name: "help", Shorts: []rune{'h'}, Help: "Show help."},
			{Name: "version", Help: "Show the version."},
			{Name: "json", Help: "Print the result as a JSON envelope."},
			{Name: "format", Enum: render.Formats(), Help: "Print the result in this format."},
			{Name: "full-output", Help: "Print the whole envelope, with the command and its duration."},
			{Name: "filter-output", Placeholder: "paths", Help: "Keep only these paths, as in a,b.c,items[0,3].name."},
			{Name: "token-count", Help: "Print the result's size in tokens instead."},
			{Name: "token-limit", Placeholder: "n", Limits: input.Limits{{Keyword: "minimum", Value: "1"}}, Help: "Print as many rows as fit in n tokens."},
			{Name: "token-offset", Placeholder: "row", Limits: input.Limits{{Keyword: "minimum", Value: "0"}}, Help: "Start at this row: the last page's nextOffset."},
			{Name: "input-json", Placeholder: "json", Help: "Take the arguments from a JSON object, @file, or - for stdin."},
			{Name: "schema", Help: "Show the JSON Schemas of input and output."},
			{Name: "llms", Help: "List the commands for an agent."},
			{Name: "llms-full", Help: "Show the full reference for an agent."},
			{Name: "config", Placeholder: "file", Path: true, Help: "Read this config file."},
			{Name: "no-config", Help: "Read no config file."},
			{Name: "mcp", Help: "Serve the commands as MCP tools on stdin and stdout."},
		}),
	}
}

// builtinFlags returns the built-in flags that the app understands. --mcp is
// always among them, so that it can say when there is no server.
func (a *App) builtinFlags() argv.Scope {
	return slices.DeleteFunc(slices.Concat(a.builtins().cli.Fields, a.builtins().control.Fields), func(f *input.Field) bool {
		return a.opts.Config == nil && (f.Name == "config" || f.Name == "no-config")
	})
}

// usefulFlags returns the built-in flags worth showing for n: those that no
// flag of the author's replaces, and that have an effect there.
func (a *App) usefulFlags(n *node, authors argv.Scope) []*input.Field {
	var t traits
	isCommand := n.def != nil && (n.name != "" || len(n.parent.children) == 0)
	if isCommand {
		t = n.traits()
	}
	atTop := len(n.path()) == 0
	return slices.DeleteFunc(a.builtinFlags(), func(f *input.Field) bool {
		useful := true
		switch f.Name {
		case "yes":
			useful = !isCommand || t.effect == Destructive
		case "dry-run":
			useful = !isCommand || t.dryRun
		case "token-count", "token-limit", "token-offset":
			useful = !isCommand || t.effect == ReadOnly && !t.streams && !n.isRaw()
		case "json", "format", "full-output", "filter-output":
			useful = !isCommand || !n.isRaw()
		case "version":
			useful = atTop
		case "llms", "llms-full":
			useful = atTop || !isCommand
		case "mcp":
			useful = atTop && a.mcpServer() != nil
		}
		return !useful || authors.Owner("--"+f.Name) != nil
	})
}

// mcpServer returns the command that --mcp runs, or nil.
func (a *App) mcpServer() *node {
	if group := a.installed.byName["mcp"]; group != nil {
		return group.byName["serve"]
	}
	return nil
}

// builtinValue returns what the call, or the line that started its server, gave a built-in flag.
func (inv *invocation) builtinValue(flag string) input.Raw {
	return inv.values[inv.app.builtins().cli.Named(flag)]
}
