package incur

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/query/shaping"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/output"
)

// parsedLine is all that can be told of a command line without reading a file or stdin.
type parsedLine struct {
	*argv.Line
	route route
	// target and spec are as in a request.
	target *node
	spec   *spec
	// err is set if the line leads to no sound command or group.
	err      error
	problems []input.Problem

	flags  cliFlags
	output outputOptions
	agent  bool
	// namesFormat is set if the line has --json or --format.
	namesFormat bool
	// asksForFlags is set for the help topic on built-in flags.
	asksForFlags bool
}

// cliFlags holds the values of the built-in flags that are not output options.
type cliFlags struct {
	help, version, schema, llms, llmsFull bool
	json, noConfig                        bool
	// searches is set if the answer is that of --search, whose words are search.
	searches          bool
	search            string
	format, inputJSON string
	// servers are the flags that ask for a server on stdio.
	servers []*input.Field
}

// parse routes and scans words, and decides who is calling. It does all of
// that for a line that it refuses too, so the refusal comes in the right form.
func (c *cli) parse(words []string) *parsedLine {
	r := c.tree.route(words)
	if joined := c.joinSearchWords(words, r); joined != nil {
		words, r = joined, c.tree.route(joined)
	}
	line := c.scan(words, r)
	if len(line.flags.servers) > 0 {
		line = c.redirectToServer(words, line)
	}
	if r := line.route; line.flags.help && r.node == c.app.root {
		topic := cmp.Or(r.unknown, line.WordAfter(c.app.flags().help))
		line.asksForFlags = topic == c.app.flagsTopic()
		if line.asksForFlags {
			line.err = nil
		}
	}
	c.detectCaller(line)
	return line
}

// scan matches words against the flags of the place that they lead to.
func (c *cli) scan(words []string, r route) *parsedLine {
	line := &parsedLine{route: r, target: r.node, spec: noCommand()}
	switch command, found := r.node.command(); {
	case r.err != nil:
		line.err = r.err
	case r.lost:
		line.err = c.notFound(words, r)
	case found:
		line.target = command
		line.spec, line.err = c.specToCall(command)
	default:
		if _, faults := r.node.globalModels(); faults != nil {
			line.err = definitionError(faults)
		}
	}
	line.Line = argv.Scan(words, argv.Grammar{Names: r.names, Own: line.spec.args.Fields, Shared: c.app.sharedFlags(r.node), Instead: c.equivalentFlags(line)})
	c.readBuiltinFlags(line)
	return line
}

func (c *cli) readBuiltinFlags(line *parsedLine) {
	f, read := c.app.flags(), input.Reader{Values: line.Values}
	line.flags = cliFlags{
		help: read.Bool(f.help) || line.route.help, version: read.Bool(f.version),
		json: read.Bool(f.json), format: read.String(f.format),
	}
	line.output = outputOptions{full: read.Bool(f.fullOutput), Options: shaping.Options{
		Filter:       shaping.ParseFilter(read.String(f.filterOutput)),
		CountsTokens: read.Bool(f.tokenCount), TokenLimit: read.Int(f.tokenLimit), TokenOffset: read.Int(f.tokenOffset),
		Paged: line.has(f.tokenLimit) || line.has(f.tokenOffset),
	}}
	line.output.wrapped, line.output.noHeader, line.output.quiet = line.output.full, read.Bool(f.noHeader), read.Bool(f.quiet)
	line.output.readView(c.app, line.Values, false)
	line.flags.inputJSON, line.flags.schema = read.String(f.inputJSON), read.Bool(f.schema)
	line.flags.llms, line.flags.llmsFull, line.flags.noConfig = read.Bool(f.llms), read.Bool(f.llmsFull), read.Bool(f.noConfig)
	line.flags.search, line.flags.searches = read.String(f.search), line.has(f.search) && !line.flags.help && !line.flags.version
	if v := &line.output.View; line.flags.searches && !v.HasLimit {
		v.Limit, v.HasLimit = searchHits, true
	}
	for _, server := range append(slices.Clip(c.app.stdioServers), stdioServer{flag: f.missingMCP}) {
		if read.Bool(server.flag) {
			line.flags.servers = append(line.flags.servers, server.flag)
		}
	}
	line.problems = slices.Concat(line.Problems, read.Problems)
}

// has reports whether the line has the flag, whatever its value.
func (l *parsedLine) has(flag *input.Field) bool {
	_, given := l.Values[flag]
	return given
}

// redirectToServer reads a line that is only a server's flag as a call of that server's command.
func (c *cli) redirectToServer(words []string, line *parsedLine) *parsedLine {
	flag, r := line.flags.servers[0], line.route
	serves := slices.IndexFunc(c.app.stdioServers, func(server stdioServer) bool { return server.flag == flag })
	if serves >= 0 && len(r.names) > 0 && !line.flags.help && len(line.flags.servers) == 1 {
		// What looked like a command's name may be the value of one of the server's own flags.
		if own := c.scan(words, route{node: c.app.stdioServers[serves].command}); len(own.problems) == 0 {
			return own
		}
	}
	if line.flags.help || r.node != c.app.root || r.lost || r.err != nil || len(line.flags.servers) > 1 {
		line.problems = append(line.problems, input.Problem{
			Path: flag.Key, Message: flag.Label() + " takes no command", Expected: c.app.commandLine(c.app.root, flag.Label()), Received: flag.Label(),
		})
		return line
	}
	if serves >= 0 {
		r.node = c.app.stdioServers[serves].command
		return c.scan(words, r)
	}
	line.err = &Error{
		Code: CodeValidation, Message: c.app.name + " has no MCP server",
		Hint: "Its author can add one with mcp.Install. See '" + c.app.name + " --llms' for its commands.",
	}
	return line
}

// detectCaller decides whether an agent is calling, and the format.
func (c *cli) detectCaller(line *parsedLine) {
	line.namesFormat = line.flags.json || line.has(c.app.flags().format)
	piped := !term.IsTerminal(c.process.Stdout)
	if setting := c.env.Get("INCUR_AGENT"); setting != "" {
		if forced, ok := input.ParseBool(setting); ok {
			piped = forced
		} else {
			line.problems = append(line.problems, badVariable("INCUR_AGENT", "0|1", setting))
		}
	}
	line.agent = piped || line.namesFormat

	format := output.Text
	switch {
	case line.flags.json:
		format = output.JSON
	case line.namesFormat:
		format = output.Format(line.flags.format)
	case piped:
		format = line.target.inherited().PipeFormat
	}
	if !slices.Contains(render.Formats(), string(format)) {
		format = output.JSON // the refusal of an unknown format is written in JSON
	}
	line.output.format = format
	if format == output.Text || line.flags.help || !line.target.isCommand() {
		line.output.screen = term.Inspect(c.process.Stdout, c.env.Get)
		line.output.advice = c.adviceOnFields(line.spec)
	}
}

// adviceOnFields says how to see what a table leaves out, in the flags that s has not taken.
func (c *cli) adviceOnFields(s *spec) string {
	fields, whole := c.app.flags().view.fields, "--format yaml"
	if argv.Scope(s.fields).Owner("--format") != nil {
		whole = "--json"
	}
	if argv.Scope(s.fields).Owner(fields.Label()) != nil {
		return "Use --" + fields.Fallback + " or " + whole + "."
	}
	return "Use " + fields.Label() + " or " + whole + "."
}

// asksAbout reports whether the line asks about the tool instead of calling it.
func (l *parsedLine) asksAbout() bool {
	f := l.flags
	isBareGroup := !l.target.isCommand() && len(l.problems) == 0 && !l.namesFormat
	return l.err == nil && (f.help || f.version || f.schema || f.llms || f.llmsFull || f.searches || isBareGroup)
}

// equivalentFlags returns a function that translates another tool's habit, such as -o json, into our flag
// for it. It is the line's [argv.Grammar.Instead], and names only flags that apply to the command.
func (c *cli) equivalentFlags(line *parsedLine) func(flag, value string) ([]string, bool) {
	return func(flag, value string) (words []string, usesValue bool) {
		f := c.app.flags()
		_, notCount := strconv.ParseUint(value, 10, 31)
		var ours *input.Field
		switch flag {
		case "-o", "--output", "--output-format", "--out":
			if value == "json" {
				return []string{"--json"}, true
			}
			if slices.Contains(render.Formats(), value) {
				ours, usesValue = f.format, true
			}
		case "--force", "-f", "-y", "--assume-yes", "--no-confirm", "--auto-approve":
			ours = f.yes
		case "--tail", "--last", "--head", "-n":
			if notCount == nil {
				ours, usesValue = f.view.limit, true
			}
			if flag == "--tail" || flag == "--last" {
				value = "-" + value
			}
		case "--columns", "--select":
			ours, usesValue = f.view.fields, true
		case "-q", "--silent":
			ours = f.quiet
		case "-v", "-V":
			ours = f.version
		}
		for _, useful := range c.app.usefulFlags(line.target, line.spec.fields) {
			switch {
			case ours == nil || useful.Key != ours.Key:
			case usesValue:
				return []string{useful.Label(), excerpt.Of(value)}, true
			default:
				return []string{useful.Label()}, false
			}
		}
		return nil, false
	}
}

// adviceOnJSON returns a hint for a line that has --json '{…}', although that flag takes no value.
func (c *cli) adviceOnJSON(line *parsedLine) string {
	next := line.WordAfter(c.app.flags().json)
	if !strings.HasPrefix(next, "{") || len(next) > maxProblemText {
		return ""
	}
	return "--json chooses the output. For input, write --input-json " + shellword.Join([]string{next})
}

// notFound reports the word that names no command in r, with the whole line that was likely meant.
func (c *cli) notFound(words []string, r route) *Error {
	e := c.tree.notFound(r.node, r.unknown, everyNode)
	near := e.Details["suggestions"].([]string)
	var flags []string
	for i, word := range words[:r.lostAt] {
		if !slices.Contains(r.names, i) {
			flags = append(flags, word)
		}
	}
	var meant []string
	switch pasted := c.app.sharedFlags(r.node).PastedFlag(r.unknown); {
	case pasted != "":
		p := argv.PastedProblem(r.unknown, pasted)
		e.Hint = p.Message + ". Type " + pasted + " again."
		return e
	case r.unknown == "version" && r.node == c.app.root:
		meant = []string{"--version"}
	case len(near) == 0:
		return e
	case r.help:
		meant = append(strings.Fields(near[0]), "--help")
	default:
		meant = slices.Concat(flags, strings.Fields(near[0]), words[r.lostAt+1:])
	}
	line := shellword.Join(c.app.argv(meant))
	if len(line) > maxProblemText {
		line = c.app.commandLine(c.app.root) + " " + near[0]
	}
	e.Hint = "Did you mean " + shellword.InProse(line) + "?"
	return e
}
