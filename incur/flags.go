package incur

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/render"
)

// builtinFlags are the flags that the framework reads itself.
type builtinFlags struct {
	yes, dryRun *input.Field

	search                                 *input.Field
	help, version, schema, llms, llmsFull  *input.Field
	json, format, fullOutput, filterOutput *input.Field
	tokenCount, tokenLimit, tokenOffset    *input.Field
	inputJSON, config, noConfig            *input.Field
	noHeader, quiet, profile, fromFile     *input.Field
	view                                   viewFlags
	run                                    runFlags
	// missingMCP is --mcp in an app with no MCP server, where it is refused with advice.
	missingMCP *input.Field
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
		search:       text(input.Field{Name: "search", Fallback: "search-commands", Placeholder: "words", Yields: true, Help: "Find the few commands that match best."}),
		llms:         newSwitch("llms", "List the commands for an agent."),
		llmsFull:     newSwitch("llms-full", "Show the full reference for an agent."),
		json:         newSwitch("json", "Print the result as a JSON envelope."),
		format:       text(input.Field{Name: "format", Enum: render.Formats(), Help: "Print the result in this format."}),
		fullOutput:   newSwitch("full-output", "Print the whole envelope, with the command and its duration."),
		filterOutput: text(input.Field{Name: "filter-output", Placeholder: "paths", Help: "Keep only these paths, as in a,b.c,items[0,3].name."}),
		tokenCount:   newSwitch("token-count", "Print the result's size in tokens instead."),
		tokenLimit:   number("token-limit", "n", "1", "Print as many rows as fit in n tokens."),
		tokenOffset:  number("token-offset", "row", "0", "Start at this row: the last page's nextOffset."),
		inputJSON:    text(input.Field{Name: "input-json", Placeholder: "json", Help: "Take the arguments from an object in JSON or YAML, @file, or - for stdin."}),
		fromFile: input.NewFlag(input.List, input.Field{
			Name: "from-file", Placeholder: "key=path", Yields: true, Fallback: "input-from-file",
			Help: "Give the flag, argument or part that key names the text of a file, or - for stdin.",
		}),
		config:     text(input.Field{Name: "config", Placeholder: "file", Path: true, Help: "Read this config file."}),
		noConfig:   newSwitch("no-config", "Read no config file."),
		profile:    text(input.Field{Name: "profile", Placeholder: "name", Yields: true, Help: "Use this profile's settings and login."}),
		noHeader:   input.NewFlag(input.Bool, input.Field{Name: "no-header", Yields: true, Help: "Print a table in text or CSV without its header."}),
		quiet:      input.NewFlag(input.Bool, input.Field{Name: "quiet", Yields: true, Help: "Show no messages, progress or next commands; only the result and errors."}),
		view:       newViewFlags(),
		run:        newRunFlags(),
		missingMCP: newSwitch(mcpName, ""),
	}
}

func newSwitch(name, help string) *input.Field {
	return input.NewFlag(input.Bool, input.Field{Name: name, Help: help})
}

// control returns --yes and --dry-run, which every transport has as keys.
func (f *builtinFlags) control() []*input.Field { return []*input.Field{f.yes, f.dryRun} }

// outputFlags returns the flags that shape a result.
func (a *App) outputFlags() []*input.Field {
	f := a.flags()
	return slices.Concat([]*input.Field{f.json, f.format}, a.viewFields(), []*input.Field{f.noHeader, f.fullOutput, f.filterOutput, f.tokenCount, f.tokenLimit, f.tokenOffset})
}

// builtinFlags returns the built-in flags that the app understands, in the order of its help.
func (a *App) builtinFlags() argv.Scope {
	f := a.flags()
	scope := slices.Concat(argv.Scope{f.help, f.version}, a.outputFlags(), argv.Scope{f.quiet, f.inputJSON, f.fromFile, f.schema, f.search, f.llms, f.llmsFull})
	if a.opts.Config != nil {
		scope = append(scope, f.config, f.noConfig)
	}
	if a.profiles.hasFlag() {
		scope = append(scope, f.profile)
	}
	for _, server := range a.stdioServers {
		scope = append(scope, server.flag)
	}
	return slices.Concat(scope, a.extensionFields(), f.run.all(), argv.Scope{f.missingMCP, f.yes, f.dryRun})
}

// sharedFlags returns the flags that may stand anywhere on a line that leads to n.
// A built-in command takes the app's global flags, to pass them on.
func (a *App) sharedFlags(n *node) argv.Scope {
	builtins := a.builtinFlags()
	if !n.hasSubcommands() { // after a command's name, --search would be taken to choose rows
		builtins = slices.DeleteFunc(builtins, func(f *input.Field) bool { return f == a.flags().search })
	}
	if n.isBuiltin() {
		n = a.root
	}
	return slices.Concat(argv.Scope(n.globalFields()), builtins)
}

// usefulFlags returns the built-in flags worth showing for n: those that no
// flag of the author's replaces, and that have an effect there.
func (a *App) usefulFlags(n *node, authors argv.Scope) []*input.Field {
	flags, t := a.flags(), n.traits()
	isLeaf := n.isCommand() && (n.name != "" || !n.parent.hasSubcommands())
	atTop := len(n.path()) == 0
	isUseful := func(f *input.Field) bool {
		switch f {
		case flags.help, flags.quiet, flags.inputJSON, flags.schema, flags.config, flags.noConfig, flags.profile:
			return true
		case flags.fromFile:
			return !isLeaf || slices.ContainsFunc(authors, func(f *input.Field) bool { return f.TakesText() || f.PartsForm() != "" })
		case flags.run.each, flags.run.parallel, flags.run.keepGoing:
			return !isLeaf || len(authors) > 0 && !t.streams && !n.isRaw() && !n.isBuiltin()
		case flags.run.until, flags.run.within:
			return !isLeaf || t.effect == ReadOnly && !n.isRaw()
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
		case flags.search:
			return !isLeaf && (n.isCommand() || n.hasSubcommands())
		case flags.missingMCP:
			return false
		}
		if slices.Contains(a.outputFlags(), f) {
			return !isLeaf || !n.isRaw()
		}
		return atTop || isExtensionFlag(f) // --version and the flags of servers are for the top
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

// jsonFields returns the fields that JSON input may set in a call of s.
func (a *App) jsonFields(s *spec) []*input.Field {
	return slices.Concat(s.fields, a.flags().control())
}

// flagList holds the flags that are passed on to another command line.
type flagList []*input.Field

// passedOn returns the global, config, profile and extension flags among fields that were given,
// by the caller or by the command line that started the server.
func (a *App) passedOn(values input.Values, fields []*input.Field) flagList {
	flags, builtins := a.flags(), a.builtinFlags()
	return slices.DeleteFunc(slices.Clone(fields), func(f *input.Field) bool {
		forOneCall := slices.Contains(builtins, f) && f != flags.config && f != flags.noConfig && f != flags.profile && !isExtensionFlag(f)
		return values[f].Source < input.FromLaunch || forOneCall
	})
}

// words spells out the flags with their values. resolve rewrites the paths.
func (l flagList) words(values input.Values, resolve func(string) string) []string {
	var words []string
	for _, f := range l {
		spelled := *f
		spelled.Name = cmp.Or(f.Fallback, f.Name) // The other line's command may have taken the usual name.
		words = append(words, spelled.Words(values[f], resolve)...)
	}
	return words
}

func keepPath(path string) string { return path }

// viewFlags are the built-in flags that ask for part of a result. They are also the keys of "_view".
type viewFlags struct{ fields, brief, where, sort, limit *input.Field }

func newViewFlags() viewFlags {
	return viewFlags{
		fields: newViewFlag(input.List, input.Field{Name: view.Fields, Placeholder: "path", Help: "Keep only these fields of each row, as in a,b.c."}),
		brief:  newViewFlag(input.Bool, input.Field{Name: view.Brief, Help: "Keep only a few telling fields."}),
		where:  newViewFlag(input.List, input.Field{Name: view.Where, Placeholder: "path=value", Help: "Keep the rows that match; also != < <= > >=, and ~ for contains."}),
		sort:   newViewFlag(input.List, input.Field{Name: view.Sort, Placeholder: "path", Help: "Order the rows, as in -size,name; - reverses."}),
		limit:  newViewFlag(input.Int, input.Field{Name: view.Limit, Placeholder: "n", Help: "Keep the first n rows, or the last if negative; 0 only counts."}),
	}
}

// newViewFlag makes a flag that yields its name to the author's, and is then reached as --view-NAME.
func newViewFlag(kind input.Kind, f input.Field) *input.Field {
	f.Yields, f.Fallback, f.TakesDash = true, "view-"+f.Name, true
	return input.NewFlag(kind, f)
}

// viewFields returns the view's flags, with those of the transforms.
func (a *App) viewFields() []*input.Field {
	f := a.flags().view
	fields := []*input.Field{f.fields, f.brief, f.where, f.sort, f.limit}
	for _, t := range a.transforms {
		fields = append(fields, t.flag)
	}
	return fields
}

// viewKeys returns the built-in flags that are keys of "_view".
func (a *App) viewKeys() []*input.Field { return append(a.viewFields(), a.flags().run.inView()...) }

// offerJSON adds a call's JSON input to values. Its "_view" and "_each" set our flags, unless fields has those keys.
func (a *App) offerJSON(values input.Values, fields []*input.Field, object input.Given) []input.Problem {
	if rows := object.Get(view.EachKey); rows.JSON != "" && !hasKey(fields, view.EachKey) {
		object = object.Without(view.EachKey)
		a.offerRows(values, rows)
	}
	asked := object.JSON.Get(view.Key)
	if asked == "" || hasViewKey(fields) {
		return values.OfferMembers(fields, object)
	}
	return append(values.OfferMembers(fields, object.Without(view.Key)), a.offerView(values, asked)...)
}

// offerQuery is offerJSON for a URL's query, whose "_view" and "_each" are JSON text.
func (a *App) offerQuery(values input.Values, fields []*input.Field, query map[string][]string) []input.Problem {
	if texts, given := query[view.EachKey]; given && !hasKey(fields, view.EachKey) {
		query = maps.Clone(query)
		delete(query, view.EachKey)
		a.offerRows(values, input.Given{JSON: jsonx.Quote(strings.Join(texts, " "))})
	}
	texts, given := query[view.Key]
	if !given || hasViewKey(fields) {
		return input.OfferText(values, fields, query)
	}
	rest := maps.Clone(query)
	delete(rest, view.Key)
	return append(input.OfferText(values, fields, rest), a.offerView(values, jsonx.Quote(strings.Join(texts, " ")))...)
}

func hasViewKey(fields []*input.Field) bool { return hasKey(fields, view.Key) }

func hasKey(fields []*input.Field, key string) bool {
	return slices.ContainsFunc(fields, func(f *input.Field) bool { return f.InJSON() && f.HasKey(key) })
}

// offerRows takes a list in JSON, or in a string. It never takes a file's name.
func (a *App) offerRows(values input.Values, rows input.Given) {
	if inner, err := jsonx.Parse([]byte(rows.JSON.Text())); err == nil && rows.JSON.Kind() == jsonx.String {
		rows = input.Given{JSON: inner}
	}
	if rows.JSON != "null" && rows.JSON != `""` {
		values.Offer(a.flags().run.each, input.Raw{Source: input.FromJSON, Given: rows})
	}
}

func (a *App) offerView(values input.Values, asked jsonx.Value) []input.Problem {
	if inner, err := jsonx.Parse([]byte(asked.Text())); err == nil {
		asked = inner
	}
	if asked.Kind() == jsonx.Null || asked == `""` {
		return nil
	}
	if asked.Kind() != jsonx.Object {
		return []input.Problem{{Path: view.Key, Message: view.Key + ` must be an object, such as {"limit":3}`, Expected: "object", Received: string(asked)}}
	}
	problems := values.OfferJSON(a.viewKeys(), asked)
	for i := range problems {
		problems[i].Path, problems[i].Message = view.Key+"."+problems[i].Path, problems[i].Message+" in "+view.Key
	}
	return problems
}
