package incur

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/incurgo/incur-go/internal/describe/completion"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/testkit/tap"
	"github.com/incurgo/incur-go/output"
)

// Run runs one command line in p, and returns its exit code. Unlike
// [App.Main] it leaves signals and the real process's streams alone.
func (a *App) Run(ctx context.Context, p Process) (exitCode int) {
	p.Env = a.withoutUnexpanded(p)
	ctx, testTap := tap.Take(ctx)
	state := a.startCall(ctx, p)
	defer state.close()
	c := &cli{callState: state, tree: &treeReader{callState: state, mode: loadForCalls, onCommandLine: true}, tap: testTap}
	if wordAt(p.Args, 0) == completeWord && a.hasCompletions() && (a.guest == nil || completion.IsRequest(p.Args[1:])) {
		return c.complete(p.Args[1:])
	}
	var refusal error
	var isGuests bool
	if c.process.Args, isGuests = c.divide(p.Args, false); isGuests {
		if refusal = c.refusalOfOutsider(c.identifyGuests); refusal == nil {
			return c.runGuest(ctx)
		}
	}

	line := c.parse(c.process.Args)
	if c.isHelpForGuest(line) && refusal == nil {
		return c.showGuestsHelp(ctx, line.target)
	}
	if program := c.tree.plugin(line.route); program != "" && !line.asksForFlags && refusal == nil {
		if refusal = c.refusalOfOutsider(line.route.identifyPlugin); refusal == nil {
			return c.runPlugin(program, line.route)
		}
	}
	if refusal != nil {
		line.err = refusal
	}
	c.suggestByMeaning(line)
	var r response
	var streamed bool
	if line.asksAbout() {
		r = c.describe(line)
	} else {
		r, streamed = c.call(line), line.spec.streams && !line.spec.raw
	}
	c.tap.End(tap.End{Result: r.result, Suggestions: r.meta.CTA.Commands, Err: r.err, Agent: line.agent, Streams: streamed})
	return r.exitCode()
}

// cli is the argv front end of one call.
type cli struct {
	*callState
	tree *treeReader
	tap  tap.Tap
}

// call runs the line's command, or refuses it, and writes the response.
func (c *cli) call(line *parsedLine) response {
	c.process.host.AwaitSignals()
	out := c.newPresenter(line, line.spec)
	req := c.newRequest(line, out)
	if req.refusal == nil && req.ownsStdout() {
		req.refusal = c.process.host.TakeStdout(&c.process.Stdout)
		if req.refusal == nil && c.app.ownsStdin(line.target) {
			req.refusal = c.process.host.TakeStdin(&c.process.Stdin)
		}
	}

	inv := newInvocation(c.callState, req)
	stopWatching := out.watchPipe()
	r := response{err: AsError(errGoexit())}
	inv.run(func(done response) {
		stopWatching()
		r = out.present(done)
		inv.tellObservers(r)
		c.stderr.Close() // after runtime.Goexit, Main exits before the deferred close
	})
	return r
}

// request returns the line as a request, without the values of --input-json.
func (l *parsedLine) request() *request {
	return &request{
		transport: "cli", agent: l.agent, target: l.target, spec: l.spec, refusal: l.err,
		values: maps.Clone(l.Values), problems: slices.Clone(l.problems), output: l.output,
		repeat: func(_ input.Values, changes ...argv.Replacement) []string { return l.With(changes...) },
	}
}

// newRequest completes the line's request. It may read a file or stdin.
func (c *cli) newRequest(line *parsedLine, out *presenter) *request {
	r := line.request()
	r.receiver.onItem, r.receiver.onDropped = out.writeItem, c.tap.Dropped
	if !line.namesFormat {
		r.receiver.onOutput = func(chosen outputOptions) { out.output = chosen }
	}
	switch {
	case r.refusal != nil:
	case !line.target.isCommand() && len(r.problems) > 0:
		r.refusal = c.app.refusal(r, r.problems, "")
	case !line.target.isCommand(): // printing help here would look like a result
		r.refusal = c.tree.needsCommand(line.target, everyNode)
	default:
		r.problems, r.advice = append(r.problems, c.checkCombinations(line)...), c.adviceOnJSON(line)
		r.refusal = c.addFiles(r, line)
		out.spec, out.output = r.answered().spec, r.answered().output
		if line.target.isBuiltin() {
			r.problems = append(r.problems, c.checkGlobals(r.values)...)
			r.refusal = cmp.Or(r.refusal, c.checkProfile(line))
		}
	}
	return r
}

// checkCombinations finds built-in flags that are empty, or that cannot stand where they do.
func (c *cli) checkCombinations(line *parsedLine) []input.Problem {
	var problems []input.Problem
	refuse := func(flag *input.Field, why string) { problems = withRefused(problems, flag, why) }
	f := c.app.flags()
	if line.has(f.config) && line.flags.noConfig {
		refuse(f.noConfig, "cannot be used with --config")
	}
	for _, flag := range []*input.Field{f.config, f.profile, f.filterOutput, f.inputJSON} {
		if raw, given := line.Values[flag]; given && raw.LastWord() == "" && !raw.Broken {
			refuse(flag, "cannot be empty")
		}
	}
	if format := line.output.format; line.output.noHeader && format != output.Text && format != output.CSV {
		refuse(f.noHeader, "needs --format text or --format csv")
	}
	for _, flag := range c.app.outputFlags() {
		if line.spec.raw && line.has(flag) {
			refuse(flag, "does not apply: this command writes raw bytes")
		}
	}
	return problems
}

func withRefused(problems []input.Problem, flag *input.Field, why string) []input.Problem {
	label := flag.Label()
	return append(problems, input.Problem{Path: flag.Key, Message: label + " " + why, Expected: "no " + label, Received: label})
}

// checkGlobals refuses a bad global flag when a server starts, rather than in each of its calls.
func (c *cli) checkGlobals(values input.Values) []input.Problem {
	var problems []input.Problem
	models, _ := c.app.root.globalModels()
	for _, m := range append(models, c.app.extensionModels()...) {
		_, found := m.Bind(maps.Clone(values), input.Host{SkipValidate: true})
		problems = append(problems, slices.DeleteFunc(found, func(p input.Problem) bool { return p.Missing != nil })...)
	}
	return problems
}

// checkProfile refuses an unknown profile before a built-in command starts or registers a server with it.
func (c *cli) checkProfile(line *parsedLine) error {
	isEditor := func(n *node) bool { return slices.Contains(c.app.profiles.editors, n) }
	if c.profileName(line.target, line.Values) == "" || slices.ContainsFunc(line.target.lineage(), isEditor) || line.target == c.app.standard().completions {
		return nil
	}
	_, err := c.openProfile(line.target, line.Values)
	return err
}
