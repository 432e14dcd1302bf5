package incur

import (
	"slices"

	"github.com/incurgo/incur-go/internal/compat"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/render"
)

// builtinFlags are the flags that the framework reads itself.
type builtinFlags struct {
	yes, dryRun *input.Field

	help, version, schema, llms, llmsFull  *input.Field
	json, format, fullOutput, filterOutput *input.Field
	tokenCount, tokenLimit, tokenOffset    *input.Field
	inputJSON, config, noConfig            *input.Field
	noHeader, quiet, profile               *input.Field
	view                                   viewFlags
	// absentServer is refused with advice, unless an extension has a flag of its name.
	absentServer *input.Field
}

func newBuiltinFlags() *builtinFlags {
	number := func(name, placeholder, least, help string) *input.Field {
		return input.NewFlag(input.Int, input.Field{Name: name, Placeholder: placeholder, Help: help, Limits: input.Limits{{Keyword: "minimum", Value: least}}})
	}
	text := func(f input.Field) *input.Field { return input.NewFlag(input.String, f) }
	return &builtinFlags{
		yes:          input.NewFlag(input.Bool, input.Field{Name: "yes", Exact: true, Help: "Confirm a destructive command."}),
		dryRun:       newSwitch("dry-run", "Show what a command would do, and change nothing."),
		help:         input.NewFlag(input.Bool, input.Field{Name: "help", Shorts: []rune{'h'}, Help: "Show help."}),
		version:      newSwitch("version", "Show the version."),
		schema:       newSwitch("schema", "Show the JSON Schemas of input and output."),
		llms:         newSwitch("llms", "List the commands for an agent."),
		llmsFull:     newSwitch("llms-full", "Show the full reference for an agent."),
		json:         newSwitch("json", "Print the result as a JSON envelope."),
		format:       text(input.Field{Name: "format", Enum: render.Formats(), Help: "Print the result in this format."}),
		fullOutput:   newSwitch("full-output", "Print the whole envelope, with the command and its duration."),
		filterOutput: text(input.Field{Name: "filter-output", Placeholder: "paths", Help: "Keep only these paths, as in a,b.c,items[0,3].name."}),
		tokenCount:   newSwitch("token-count", "Print the result's size in tokens instead."),
		tokenLimit:   number("token-limit", "n", "1", "Print as many rows as fit in n tokens."),
		tokenOffset:  number("token-offset", "row", "0", "Start at this row: the last page's nextOffset."),
		inputJSON:    text(input.Field{Name: "input-json", Placeholder: "json", Help: "Take the arguments from a JSON object, @file, or - for stdin."}),
		config:       text(input.Field{Name: "config", Placeholder: "file", Path: true, Help: "Read this config file."}),
		noConfig:     newSwitch("no-config", "Read no config file."),
		profile:      text(input.Field{Name: "profile", Placeholder: "name", Yields: true, Help: "Use this profile's settings and login."}),
		noHeader:     input.NewFlag(input.Bool, input.Field{Name: "no-header", Yields: true, Help: "Print a table in text or CSV without its header."}),
		quiet:        input.NewFlag(input.Bool, input.Field{Name: "quiet", Yields: true, Help: "Show no messages, progress or next commands; only the result and errors."}),
		view:         newViewFlags(),
		absentServer: newSwitch(compat.ServerFlag, ""),
	}
}

func newSwitch(name, help string) *input.Field {
	return input.NewFlag(input.Bool, input.Field{Name: name, Help: help})
}

// control returns the flags that every transport has.
func (f *builtinFlags) control() []*input.Field { return []*input.Field{f.yes, f.dryRun} }

// outputFlags returns the flags that shape a result.
func (a *tool) outputFlags() []*input.Field {
	f := a.flags()
	return slices.Concat([]*input.Field{f.json, f.format}, a.viewFields(), []*input.Field{f.noHeader, f.fullOutput, f.filterOutput, f.tokenCount, f.tokenLimit, f.tokenOffset})
}

// builtinFlags returns the built-in flags that the app understands, in the order of its help.
func (a *tool) builtinFlags() argv.Scope {
	f := a.flags()
	scope := slices.Concat(argv.Scope{f.help, f.version}, a.outputFlags(), argv.Scope{f.quiet, f.inputJSON, f.schema, f.llms, f.llmsFull})
	if a.opts.Config != nil {
		scope = append(scope, f.config, f.noConfig)
	}
	if a.profiles.open != nil {
		scope = append(scope, f.profile)
	}
	for _, server := range a.stdioServers {
		scope = append(scope, server.flag)
	}
	return append(scope, f.absentServer, f.yes, f.dryRun)
}

// sharedFlags returns the flags that may stand anywhere on a line that leads to n.
// A built-in command takes the app's global flags, to pass them on.
func (a *tool) sharedFlags(n *node) argv.Scope {
	if n.isBuiltin() {
		n = a.root
	}
	return slices.Concat(argv.Scope(n.globalFields()), a.builtinFlags())
}

// usefulFlags returns the built-in flags worth showing for n: those that no
// flag of the author's replaces, and that have an effect there.
func (a *tool) usefulFlags(n *node, authors argv.Scope) []*input.Field {
	flags, t := a.flags(), n.traits()
	isLeaf := n.isCommand() && (n.name != "" || !n.parent.hasSubcommands())
	atTop := len(n.path()) == 0
	isUseful := func(f *input.Field) bool {
		switch f {
		case flags.help, flags.quiet, flags.inputJSON, flags.schema, flags.config, flags.noConfig, flags.profile:
			return true
		case flags.yes:
			return !isLeaf || t.effect == Destructive
		case flags.dryRun:
			return !isLeaf || t.dryRun
		case flags.tokenCount, flags.tokenLimit, flags.tokenOffset:
			return !isLeaf || t.effect == ReadOnly && !t.streams && !n.isRaw()
		case flags.view.where, flags.view.sort, flags.view.limit:
			return !isLeaf || t.effect == ReadOnly && !n.isRaw()
		case flags.llms, flags.llmsFull:
			return atTop || !isLeaf
		case flags.absentServer:
			return false
		}
		if slices.Contains(a.outputFlags(), f) {
			return !isLeaf || !n.isRaw()
		}
		return atTop // --version, and the flags of extensions
	}
	var useful []*input.Field
	for _, f := range a.builtinFlags() {
		switch {
		case !isUseful(f):
		case authors.Owner(f.Label()) == nil:
			useful = append(useful, f)
		case f.Fallback != "":
			renamed := *f
			renamed.Name = f.Fallback
			useful = append(useful, &renamed)
		}
	}
	return useful
}
