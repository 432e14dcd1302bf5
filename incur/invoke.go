package incur

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/shaping"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/testkit/tap"
	"github.com/incurgo/incur-go/output"
)

// Request is a call that a transport has received.
type Request struct {
	// Path names the command, as [CommandInfo.Path] does.
	Path []string
	// Input is the arguments as one JSON object, of at most 16 MiB and 128
	// levels. Its keys "yes" and "dryRun" stand for those flags, and "_view" for
	// --fields, --where, --until and their like. "_each" holds up to 1,000 rows, as for --each. It may be empty.
	Input json.RawMessage
	// Query holds further arguments as text, under their JSON names, as a URL gives them.
	Query map[string][]string

	// Transport becomes [Call.Transport], and Header is read by [Call.Header].
	Transport string
	Header    map[string][]string
	// Local says that the caller started this process, as over stdio. Without it [Call.Remote] is true.
	Local bool
	// RemoteAddr becomes [Call.RemoteAddr].
	RemoteAddr string
	// Refusal, if set, is why the transport has refused the call. Nothing is loaded
	// or run, and the observers are told.
	Refusal error
	// Process gives the variables, the directory, stderr and the commands on offer.
	Process Process

	// FilterOutput, TokenLimit and TokenOffset are the flags of those names.
	FilterOutput            string
	TokenLimit, TokenOffset int
	// Format is the one that the transport will write the envelope in, for
	// counting tokens: JSON (the default), TOON or YAML.
	Format output.Format

	// OnItem receives a stream's items; an error from it ends the call. A stream
	// is not run without it. OnProgress receives every update, however frequent.
	// The two are called one at a time, and never after Invoke has returned.
	OnItem     func(item json.RawMessage) error
	OnProgress func(ProgressUpdate)

	// Ask, if set, puts the call's confirmation and prompts, but no password, to a person.
	// If it has no answer, the call goes on as if there were nobody to ask.
	Ask func(q Question) (answer string, answered bool)
	// MustAsk keeps the key "yes" from confirming a call.
	MustAsk bool
}

// Question is what [Request.Ask] puts to a person.
type Question struct {
	Text string
	// Choices are the possible answers, or empty for any text. "yes" and "no" are those of a confirmation.
	Choices []string
	// Repeatable says that the call could end here and be made again, with the answer.
	Repeatable bool
}

// Invoke runs a command for a remote agent, through the same binder,
// middleware and confirmation as the command line. Only the commands that
// [Listing.Commands] lists can be invoked.
//
// The envelope is complete even for a failure, when the error is also returned.
// A stream's envelope has no data.
func (a *App) Invoke(ctx context.Context, r Request) (output.Envelope, error) {
	ctx, testTap := tap.Take(ctx)
	c := a.startCall(ctx, r.Process.forServedCall())
	defer c.close()
	inv := newInvocation(c, r.request(c, testTap))
	done := response{err: AsError(errGoexit())}
	inv.run(func(r response) {
		done = r
		inv.tellObservers(r)
	})
	testTap.End(tap.End{Result: done.result, Suggestions: done.meta.CTA.Commands, Err: done.err, Agent: true, Streams: inv.request.spec.streams})
	answer := output.Envelope{OK: done.err == nil, Data: append(json.RawMessage(nil), done.data...), Error: done.failure(), Meta: done.meta}
	if done.err != nil {
		return answer, done.err
	}
	return answer, nil
}

// request routes r and reads its input.
func (r Request) request(c *callState, testTap tap.Tap) *request {
	req := &request{
		transport: cmp.Or(r.Transport, "other"), agent: true, served: true, remote: !r.Local, header: r.Header,
		remoteAddr: r.RemoteAddr, ask: r.Ask, mustAsk: r.MustAsk || r.Process.MustAsk,
		target: c.app.root, spec: noCommand(), values: input.Values{}, output: r.outputOptions(),
	}
	maps.Copy(req.values, r.Process.launch)
	req.receiver = receiver{wantsProgress: r.OnProgress != nil, onProgress: r.OnProgress, onItem: func(item shaping.Piece) error {
		testTap.Item(item.Value)
		return r.OnItem(json.RawMessage(item.Data))
	}}

	if r.Refusal != nil {
		if command, err := (&treeReader{callState: c, mode: loadNothing}).servableCommand(r.Path); err == nil {
			req.target = command
		}
		req.refusal = r.Refusal
		return req
	}
	tree := treeReader{callState: c, mode: loadForCalls}
	command, err := tree.servableCommand(r.Path)
	req.target = cmp.Or(command, req.target)
	if err == nil {
		req.spec, err = c.specToCall(command)
	}
	if err == nil && req.spec.streams && r.OnItem == nil {
		err = &Error{Code: CodeInternal, Message: req.info(c.app).Name + " is a stream, and the request has no OnItem for its items"}
	}
	if err == nil {
		err = r.readInput(c.app, req, servedFields(c.app, req.spec, r.Process))
	}
	if r.Process.isDryRun {
		req.makeWriteDry(c.app)
	}
	req.refusal = err
	return req
}

func (r Request) outputOptions() outputOptions {
	o := outputOptions{format: output.JSON, Options: shaping.Options{
		Filter: shaping.ParseFilter(r.FilterOutput),
		Paged:  r.TokenLimit != 0 || r.TokenOffset != 0, TokenLimit: r.TokenLimit, TokenOffset: r.TokenOffset,
	}}
	if r.Format == output.TOON || r.Format == output.YAML {
		o.format, o.wrapped = r.Format, true
	}
	return o
}

// readInput adds r's input to req. Its error refuses a request that cannot be read.
func (r Request) readInput(a *App, req *request, fields callerFields) (err error) {
	if r.TokenLimit < 0 || r.TokenOffset < 0 {
		req.problems = append(req.problems, input.Problem{Path: "tokenLimit", Message: "the token limit and offset cannot be negative", Expected: "at least 0"})
	}
	var object jsonx.Value
	if len(bytes.TrimSpace(r.Input)) > 0 {
		if object, err = jsonx.Parse(r.Input); err != nil {
			return a.refusal(req, append(req.problems, unreadableInput(err)), "")
		}
		req.problems = append(req.problems, a.offerJSON(req.values, fields.all, input.Given{JSON: object})...)
	}
	req.problems = append(req.problems, a.offerQuery(req.values, fields.all, r.Query)...)
	req.output.readView(a, req.values, req.remote)
	req.addRows(a, fields, nil)
	if refused := fields.refuseClosed(req.values); len(refused) > 0 {
		return a.refusal(req, append(req.problems, refused...), "")
	}
	req.repeat = func(bound input.Values, changes ...argv.Replacement) []string {
		words := r.shellWords(a, req, object, bound)
		for _, change := range changes {
			words = append(words, change.Words...)
		}
		return words
	}
	return nil
}

// shellWords returns the arguments that make the call r from a shell. object is r.Input.
func (r Request) shellWords(a *App, req *request, object jsonx.Value, bound input.Values) []string {
	var all jsonx.Builder
	fields, inQuery := a.jsonFields(req.spec), map[*input.Field]bool{}
	for key, words := range r.Query {
		if f := input.ByKey(fields, key); f != nil && len(words) > 0 && req.values[f].Source == input.FromJSON {
			inQuery[f] = true
		}
	}
	for key, member := range object.Members() {
		if _, replaced := r.Query[key]; !replaced && !inQuery[input.ByKey(fields, key)] {
			all.Set(key, member)
		}
	}
	for _, f := range fields {
		if inQuery[f] {
			all.Set(f.Key, f.JSON(req.values[f]))
		}
	}
	if asked, err := jsonx.Parse([]byte(strings.Join(r.Query[view.Key], ""))); err == nil && !hasViewKey(req.spec.fields) {
		all.Set(view.Key, asked)
	}
	if _, inQuery := r.Query[view.EachKey]; inQuery && req.each != nil {
		all.Set(view.EachKey, req.values[a.flags().run.each].Given.JSON)
	}
	shown := req.shownToCaller(bound)
	inherited := slices.DeleteFunc(a.sharedFlags(req.target), func(f *input.Field) bool { return shown[f].Source > input.FromLaunch })
	words := slices.Concat(a.passedOn(shown, inherited).words(shown, keepPath), req.target.path())
	if merged := all.Object(); !merged.IsEmpty() {
		words = append(words, "--input-json", string(merged))
	}
	if r.FilterOutput != "" {
		words = append(words, "--filter-output", r.FilterOutput)
	}
	if r.TokenLimit > 0 {
		words = append(words, "--token-limit", strconv.Itoa(r.TokenLimit))
	}
	return words
}

// callerFields are the keys of a served call's input. A closed key is one that only
// whoever runs the server may set.
type callerFields struct {
	all []*input.Field
	// closed holds a hidden copy of each closed field. A caller's value goes to the copy, never to the real field.
	closed []*input.Field
}

func servedFields(a *App, s *spec, p Process) callerFields {
	fields := callerFields{all: a.jsonFields(s)}
	for i, f := range fields.all {
		isGlobal := i >= len(s.args.Fields) && i < len(s.fields)
		if f.Local || isGlobal && p.LockGlobals {
			standIn := *f
			standIn.Hidden = true
			fields.all[i], fields.closed = &standIn, append(fields.closed, &standIn)
		}
	}
	return fields
}

// refuseClosed returns a problem for each closed field that the caller has given.
func (c callerFields) refuseClosed(values input.Values) []input.Problem {
	var problems []input.Problem
	for _, f := range c.closed {
		if _, given := values[f]; given {
			problems = append(problems, input.Problem{
				Path: f.Key, Message: fmt.Sprintf("the key %q can be set only by whoever runs the server", f.Key),
				Expected: "no such key", Hint: fmt.Sprintf("Leave out %q.", f.Key),
			})
		}
	}
	return problems
}

// translate serves seam.Core.Translate.
func (l *Listing) translate(next output.Suggestion) (Request, bool) {
	t, a := &l.tree, l.tree.app
	if len(next.Argv) < len(a.calledAs) {
		return Request{}, false
	}
	args := next.Argv[len(a.calledAs):]
	to := t.route(args)
	if to.err != nil || to.lost || to.help {
		return Request{}, false
	}
	command, err := t.servableCommand(to.node.path())
	if err != nil {
		return Request{}, false
	}
	s, err := command.spec()
	if err != nil {
		return Request{}, false
	}
	line := argv.Scan(args, argv.Grammar{Names: to.names, Own: s.args.Fields, Shared: a.sharedFlags(command)})
	values, flags := line.Values, a.flags()
	read := input.Reader{Values: values}
	r := Request{
		Path: command.path(), FilterOutput: read.String(flags.filterOutput),
		TokenLimit: read.Int(flags.tokenLimit), TokenOffset: read.Int(flags.tokenOffset),
	}
	object := jsonx.Value("{}")
	if text := read.String(flags.inputJSON); text != "" {
		object, err = jsonx.Parse([]byte(text))
	}
	if err != nil || object.Kind() != jsonx.Object || len(line.Problems)+len(read.Problems) > 0 || !areLiteral(values) {
		return Request{}, false
	}
	for _, f := range []*input.Field{flags.filterOutput, flags.tokenLimit, flags.tokenOffset, flags.inputJSON, flags.json, flags.format, flags.quiet} {
		delete(values, f) // It has been read, or says only how the result is written.
	}
	maps.DeleteFunc(values, t.process.wasLaunchedWith)

	object = takeInto(object, values, servedFields(a, s, t.process).all)
	asked := object.Get(view.Key)
	if asked.Kind() != jsonx.Object {
		asked = "{}"
	}
	if changed := takeInto(asked, values, a.viewKeys()); changed != asked {
		if hasViewKey(s.fields) {
			return Request{}, false
		}
		object = object.With(view.Key, changed)
	}
	r.Input = json.RawMessage(object)
	return r, len(values) == 0
}

// areLiteral reports whether each value is whole and valid as it stands, so that it needs no file.
func areLiteral(values input.Values) bool {
	for f, raw := range values {
		if raw.Parts != nil || len(input.Check(f, raw, input.Host{})) > 0 {
			return false
		}
	}
	return true
}

// takeInto moves the values of those fields that have a key into object.
func takeInto(object jsonx.Value, values input.Values, fields []*input.Field) jsonx.Value {
	for _, f := range fields {
		if raw, given := values[f]; given && f.InJSON() {
			object = object.With(f.Key, f.JSON(raw))
			delete(values, f)
		}
	}
	return object
}

// wasLaunchedWith reports whether the server's own command line gives f that value, so that no call need repeat it.
func (p Process) wasLaunchedWith(f *input.Field, raw input.Raw) bool {
	launched, given := p.launch[f]
	return given && slices.Equal(f.Words(launched, keepPath), f.Words(raw, keepPath))
}
