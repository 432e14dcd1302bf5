package incur

import (
	"context"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/tap"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
)

// Run runs one command line in p, and returns its exit code. Unlike
// [App.Main] it leaves signals and the real process's streams alone.
func (a *App) Run(ctx context.Context, p Process) (exitCode int) {
	ctx, testTap := tap.Take(ctx)
	c := &cli{invocation: a.newInvocation(ctx, p, "cli"), tap: testTap}
	defer c.cancel(nil)
	if len(p.Args) > 0 && p.Args[0] == completeWord && a.hasCompletions() {
		return c.complete(p.Args[1:])
	}
	err := c.parse(p.Args)
	var result answer
	if err == nil && c.asksAbout() {
		result = c.describe()
	} else {
		result = c.present(c.answer(err))
		c.finish(result)
	}
	if c.tap != nil {
		c.tap.End(tap.End{Result: result.result, Suggestions: result.meta.CTA.Commands, Err: result.err, Agent: c.agent, Streams: c.isStream()})
	}
	return exitCodeOf(result)
}

// answer runs the command, unless parsing has refused it.
func (c *cli) answer(refusal error) answer {
	c.process.awaitSignals()
	if refusal == nil {
		refusal = c.prepareToRun()
	}
	if refusal != nil {
		return c.conclude(nil, refusal)
	}
	defer c.watchPipe()()
	return c.perform()
}

func exitCodeOf(a answer) int {
	if a.err == nil {
		return 0
	}
	return a.err.ExitCode
}

// cli is the argv front end of one call.
type cli struct {
	*invocation
	route route
	line  *argv.Line
	flags cliFlags
	// explicit is set when the caller named a format.
	explicit bool
	stream   streamWriter
	tap      tap.Tap // nil outside tests
}

// parse routes and scans words, and decides who is calling. It does all of
// that for a line that it refuses too, so the refusal comes in the right form.
func (c *cli) parse(words []string) error {
	c.route = c.app.route(words)
	err := c.scan(words)
	if c.flags.MCP && !c.flags.Help && c.route.node == c.app.root && !c.route.lost {
		if server := c.app.mcpServer(); server != nil {
			c.route.node = server
			err = c.scan(words)
		} else {
			err = &Error{Code: CodeValidation, Message: c.app.name + " has no MCP server", Hint: "Its author can add one with mcp.Install. See '" + c.app.name + " --llms' for its commands."}
		}
	} else if c.flags.MCP {
		c.problems = append(c.problems, input.Problem{Path: "mcp", Message: "--mcp takes no command", Expected: c.app.name + " --mcp", Received: "--mcp"})
	}
	c.detectCaller()
	return err
}

func (c *cli) scan(words []string) (err error) {
	grammar := argv.Grammar{Names: c.route.names, Shared: c.app.sharedFlags(c.route.node)}
	switch command := c.route.node.command(); {
	case c.route.lost:
		err = c.app.notFoundHere(c.route.node, c.route.unknown)
	case command != nil:
		if err = c.setCommand(command); err == nil {
			grammar.Own = c.spec.args.Fields
		}
	default:
		if _, faults := c.route.node.globalModels(); faults != nil {
			err = definitionError(faults)
		}
	}
	c.line = argv.Scan(words, grammar)
	c.values, c.repeat = c.line.Values, c.line.With
	flags, problems := c.app.builtins().cli.Bind(c.values, input.Host{})
	c.flags, c.problems = flags.Interface().(cliFlags), slices.Concat(c.line.Problems, problems)
	c.flags.Help = c.flags.Help || c.route.help
	c.view = view{
		full: c.flags.FullOutput, wrapped: c.flags.FullOutput, filterText: c.flags.FilterOutput, count: c.flags.TokenCount,
		paged: c.given("token-limit") || c.given("token-offset"), limit: c.flags.TokenLimit, offset: c.flags.TokenOffset,
	}
	return err
}

// given reports whether the line has the built-in flag, whatever its value.
func (c *cli) given(flag string) bool {
	_, ok := c.values[c.app.builtins().cli.Named(flag)]
	return ok
}

// detectCaller sets Agent and the format.
func (c *cli) detectCaller() {
	c.explicit = c.flags.JSON || c.given("format")
	agent := !term.IsTerminal(c.process.Stdout)
	if setting := c.call.Env.Get("INCUR_AGENT"); setting != "" {
		if forced, ok := input.ParseBool(setting); ok {
			agent = forced
		} else {
			c.problems = append(c.problems, badVariable("INCUR_AGENT", "0|1", setting))
		}
	}
	c.setAgent(agent || c.explicit)

	switch format := output.Format(c.flags.Format); {
	case c.flags.JSON:
		c.view.format = output.JSON
	case c.explicit:
		c.view.format = format
	case !agent:
		c.view.format = output.Text
	case c.node != nil:
		c.view.format = c.node.inherited().PipeFormat
	default:
		c.view.format = c.route.node.inherited().PipeFormat
	}
	if !slices.Contains(render.Formats(), string(c.view.format)) {
		c.view.format = output.JSON // to say that it is wrong
	}
	if c.view.format == output.Text || c.flags.Help || c.node == nil {
		c.view.screen = term.Inspect(c.process.Stdout, c.call.Env.Get)
	}
}

// asksAbout reports whether the line asks about the tool instead of calling it.
func (c *cli) asksAbout() bool {
	f := c.flags
	return f.Help || f.Version || f.Schema || f.Llms || f.LlmsFull || c.node == nil && len(c.problems) == 0 && !c.explicit
}

// prepareToRun completes the request with what needs I/O.
func (c *cli) prepareToRun() error {
	switch {
	case c.node == nil && len(c.problems) > 0:
		return c.refusal("")
	case c.node == nil: // help would pass for a result
		return c.app.needsCommand(c.route.node, c.app.visible(c.route.node))
	}
	c.checkCombinations()
	if err := c.offerInputJSON(); err != nil {
		return err
	}
	if c.node.isBuiltin() {
		c.checkGlobals()
	}
	c.deliver = c.writeItem
	if c.ownsStdout() {
		return c.process.guard(c.node == c.app.mcpServer())
	}
	return nil
}

func (c *cli) checkCombinations() {
	refuse := func(flag, why string) {
		c.problems = append(c.problems, input.Problem{Path: input.Camel(flag), Message: "--" + flag + " " + why, Expected: "no --" + flag, Received: "--" + flag})
	}
	if c.given("config") && c.flags.NoConfig {
		refuse("no-config", "cannot be used with --config")
	}
	for _, flag := range []string{"config", "filter-output", "input-json"} {
		if raw := c.builtinValue(flag); c.given(flag) && raw.LastWord() == "" && !raw.Broken {
			refuse(flag, "cannot be empty")
		}
	}
	if c.node.isRaw() {
		for _, flag := range []string{"json", "format", "full-output", "filter-output", "token-count", "token-limit", "token-offset"} {
			if c.given(flag) {
				refuse(flag, "does not apply: this command writes raw bytes")
			}
		}
	}
}

// checkGlobals refuses a bad global flag when a server starts, rather than in each of its calls.
func (c *cli) checkGlobals() {
	models, _ := c.app.root.globalModels()
	for _, m := range models {
		_, problems := m.Bind(c.values, input.Host{SkipValidate: true})
		c.problems = append(c.problems, slices.DeleteFunc(problems, func(p input.Problem) bool { return p.Missing != nil })...)
	}
}
