package incur

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/describe/completion"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/testkit/tap"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/shellword"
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

// This file reads the input that a command line holds in files and on stdin. No other front end may name a file.

func (c *callState) files(stdin io.Reader) *argv.Files {
	return &argv.Files{Context: c.ctx, Path: c.env.Path, Stdin: stdin}
}

// addFiles adds to r the files that the line names, and its --input-json. Its error refuses input that cannot be read.
func (c *cli) addFiles(r *request, line *parsedLine) error {
	fields := r.spec.fields
	if line.target.isBuiltin() { // it passes the global flags on
		fields = append(c.app.root.globalFields(), fields...)
	}
	files := c.files(term.Interruptible(c.ctx, c.process.Stdin))
	files.Expand(r.values, fields, c.app.flags().fromFile)
	r.problems, r.warnings = append(r.problems, files.Problems...), files.Warnings
	err := c.addInputJSON(r, line, files)
	r.addRows(c.app, callerFields{all: c.app.jsonFields(r.spec)}, files)
	if each := c.app.flags().run.each; r.each != nil && r.values[each].LastWord() == "-" {
		if inline, fits := c.app.inlineRows(r.spec, r.each.rows); fits {
			r.carry(inline)
		}
	}
	if why := interruption(c.ctx); why != nil && (err != nil || len(r.problems) > 0) {
		return why
	}
	return err
}

func (c *cli) addInputJSON(r *request, line *parsedLine, files *argv.Files) error {
	source, flag := line.flags.inputJSON, c.app.flags().inputJSON
	if source == "" {
		return nil
	}
	object, inline, problem := readInputJSON(source, files)
	if problem != nil {
		return c.app.refusal(r, append(r.problems, *problem), "")
	}
	r.problems = append(r.problems, c.app.offerJSON(r.values, c.app.jsonFields(r.spec), object)...)
	if object.JSON.Get(view.Key) != "" {
		r.output.readView(c.app, r.values, false)
	}
	if inline != "" {
		r.carry(argv.Replacement{Flag: flag, Words: []string{flag.Label(), inline}})
	}
	return nil
}

// carry has a next command hold what r has read from stdin, unless that command changes the flag itself.
func (r *request) carry(read argv.Replacement) {
	repeat := r.repeat
	r.repeat = func(bound input.Values, changes ...argv.Replacement) []string {
		if slices.ContainsFunc(changes, func(change argv.Replacement) bool { return change.Flag == read.Flag }) {
			return repeat(bound, changes...)
		}
		return repeat(bound, append([]argv.Replacement{read}, changes...)...)
	}
}

// readInputJSON returns the value that source holds or names. Stdin cannot be read
// again, so for that it also returns a word with which a next command can carry the value.
func readInputJSON(source string, files *argv.Files) (object input.Given, inline string, problem *input.Problem) {
	path, isFile := strings.CutPrefix(source, "@")
	if !isFile && source != "-" {
		object, problem = readInlineJSON(source)
		return object, "", problem
	}
	content, err := files.Read("--input-json", path)
	if err == nil {
		object, err = config.ParseDocument(path, content)
	}
	switch {
	case err != nil:
		if path != "-" {
			err = fmt.Errorf("%s: %w", excerpt.Of(path), err)
		}
		p := unreadableInput(err)
		p.Hint = "Give one object, in JSON or YAML."
		return object, "", &p
	case path != "-":
		return object, "", nil
	case object.Written == "":
		return object, string(object.JSON), nil
	}
	// YAML stays YAML, since a flag may take one of its numbers as text.
	text, _, _ := textfile.Decode(content)  // ParseDocument has decoded it once
	return object, "\n" + string(text), nil // a word that began with --- could be taken for a flag
}

// readInlineJSON reads strict JSON, or an object in YAML's block style.
func readInlineJSON(source string) (input.Given, *input.Problem) {
	text, _, err := textfile.Decode([]byte(source))
	if err != nil {
		return input.Given{}, new(unreadableInput(err))
	}
	object, err := jsonx.Parse(text)
	if err == nil && strings.ContainsAny(source, `{["`) {
		return input.Given{JSON: object}, nil
	}
	if given, err := config.ParseDocument("", text); err == nil && given.Written.Kind() == jsonx.Object && !strings.HasPrefix(source, "'") {
		return given, nil
	}
	if !strings.ContainsAny(source, `{["`) {
		return input.Given{}, &input.Problem{
			Message: "--input-json needs a JSON object, @file or -", Expected: "one JSON object", Received: source,
			Hint: "To read a file, write " + shellword.Join([]string{"@" + excerpt.Of(source)}),
		}
	}
	p := unreadableInput(err)
	if lost := input.LostQuotesHint(source); lost != "" {
		p.Hint = lost + " Send the JSON on stdin, with --input-json -"
	}
	return input.Given{}, &p
}
