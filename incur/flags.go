package incur

import (
	"reflect"
	"slices"

	"github.com/incurgo/incur-go/internal/argv"
	"github.com/incurgo/incur-go/internal/input"
)

// controlFlags are the built-in flags that every transport has.
type controlFlags struct {
	Yes    bool `help:"Confirm a destructive command."`
	DryRun bool `help:"Show what a command would do, and change nothing."`
}

// cliFlags are the built-in flags of the command line.
type cliFlags struct {
	Help         bool   `short:"h" help:"Show help."`
	Version      bool   `help:"Show the version."`
	JSON         bool   `help:"Print the result as a JSON envelope."`
	Format       string `enum:"json,jsonl,toon,yaml,md,csv,text" help:"Print the result in this format."`
	FullOutput   bool   `help:"Print the whole envelope, with the command and its duration."`
	FilterOutput string `placeholder:"paths" help:"Keep only these paths, as in a,b.c,items[0,3].name."`
	TokenCount   bool   `help:"Print the result's size in tokens instead."`
	TokenLimit   int    `placeholder:"n" jsonschema:"minimum=1" help:"Print as many rows as fit in n tokens."`
	TokenOffset  int    `placeholder:"row" jsonschema:"minimum=0" help:"Start at this row: the last page's nextOffset."`
	InputJSON    string `placeholder:"json" help:"Take the arguments from a JSON object, @file, or - for stdin."`
	Schema       bool   `help:"Show the JSON Schemas of input and output."`
	Llms         bool   `help:"List the commands for an agent."`
	LlmsFull     bool   `help:"Show the full reference for an agent."`
	Config       string `placeholder:"file" help:"Read this config file."`
	NoConfig     bool   `help:"Read no config file."`
	MCP          bool   `help:"Serve the commands as MCP tools on stdin and stdout."`
}

type builtinModels struct{ control, cli *input.Model }

func newBuiltinModels() *builtinModels {
	return &builtinModels{input.Switches(reflect.TypeFor[controlFlags]()), input.Switches(reflect.TypeFor[cliFlags]())}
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
	isCommand := n.handler != nil && (n.name != "" || len(n.parent.children) == 0)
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
