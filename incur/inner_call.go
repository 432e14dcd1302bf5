package incur

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/shaping"
	"github.com/incurgo/incur-go/output"
)

// maxCallDepth ends a command or middleware that calls itself without end.
const maxCallDepth = 32

// CallCommand runs another command of the app as part of the call c, through that
// command's binder and middleware. command is its full name, as in "issue create".
//
// args is the command's own struct, or anything that encodes as its JSON input, or nil.
// O is the command's result type, or one that its JSON decodes into; for a stream it is a
// slice of the items. After a partial failure the result holds what was done.
//
// The inner call has c's profile, global flags, keys and context, and reaches only what
// c's caller is offered. A read-only command cannot call one that writes. In a dry run
// a read really runs, and a write is dry or refused; a dry result that is no O is left zero.
func CallCommand[O any](c *Call, command string, args any) (O, error) {
	var result O
	err := callInner(c, command, args, reflect.ValueOf(&result).Elem())
	return result, err
}

func callInner(c *Call, command string, args any, into reflect.Value) error {
	state := *c.inv.callState
	state.ctx, state.started = c.ctx, time.Now()
	state.process.profile = cmp.Or(c.inv.input.profile, state.process.profile)

	var items streamItems
	req := newInnerRequest(c, &state)
	req.receiver.onItem = items.add
	req.refusal = req.readInnerCall(&state, command, args)

	inv := newInvocation(&state, req)
	done := response{err: AsError(errGoexit())}
	inv.run(func(r response) {
		done = r
		inv.tellObservers(r)
	})
	passOnWarnings(c, inv, done.meta)
	if done.err == nil && req.spec.effect != ReadOnly && !done.dryRun {
		c.inv.hasWritten.Store(true)
	}

	if req.spec.streams {
		done.result, done.data = items.raw, items.json.Array()
	}
	err := decodeInnerResult(done, req, into)
	switch {
	case done.err != nil:
		return innerFailure(c, command, done.err)
	case err != nil:
		message := fmt.Sprintf("%s has run, but its result is no %s: %v", command, into.Type(), err)
		return &Error{Code: CodeInternal, Message: message, Cause: err}
	}
	return nil
}

// newInnerRequest returns a request from c's caller, for no command as yet.
func newInnerRequest(c *Call, state *callState) *request {
	outer := c.inv.request
	return &request{
		outer: c, transport: outer.transport, agent: outer.agent, served: true, remote: outer.remote,
		header: outer.header, remoteAddr: outer.remoteAddr, mustAsk: outer.mustAsk,
		target: state.app.root, spec: noCommand(), values: input.Values{},
		output:   outputOptions{format: output.JSON, quiet: outer.output.quiet},
		receiver: receiver{wantsProgress: true, onProgress: c.inv.delivery.notify},
	}
}

// readInnerCall routes r and reads its input. Its error refuses the call.
func (r *request) readInnerCall(c *callState, command string, args any) error {
	if r.depth() > maxCallDepth {
		return definitionError(fmt.Errorf("commands call each other deeper than the limit of %d", maxCallDepth))
	}
	isServed, reachable := r.outermost().served, everyNode
	if isServed { // A hidden command is the author's to call, but a local one must not run for a server's caller.
		reachable = func(n *node) bool { return !n.inherited().LocalOnly && c.offered(n) }
	}
	tree := treeReader{callState: c, mode: loadForCalls, onCommandLine: !isServed}
	target, err := tree.commandAt(strings.Fields(command), reachable)
	if err != nil {
		return err
	}
	r.target = target
	if r.spec, err = c.specToCall(target); err != nil {
		return err
	}
	if r.outer.inv.request.onlyReads() && r.spec.effect != ReadOnly {
		return definitionError(fmt.Errorf("a call that only reads cannot run %s, which is not read-only", command))
	}

	asJSON := Request{}
	if asJSON.Input, err = innerInput(r.spec.args, args); err != nil {
		return definitionError(fmt.Errorf("the input for %s cannot be encoded: %w", command, err))
	}
	fields := callerFields{all: c.app.jsonFields(r.spec)}
	if isServed {
		fields = servedFields(c.app, r.spec, c.process)
	}
	err = asJSON.readInput(c.app, r, fields)
	r.inherit(c.app)
	return err
}

func innerInput(model *input.Model, args any) (json.RawMessage, error) {
	value := reflect.Indirect(reflect.ValueOf(args))
	if !value.IsValid() {
		return nil, nil
	}
	if value.Type() == model.Go && value.Kind() == reflect.Struct {
		object, err := model.Encode(value)
		return json.RawMessage(object), err
	}
	object, err := jsonx.Marshal(args)
	return json.RawMessage(object), err
}

// inherit gives r what the outer call has, where r's own input is silent. A dry run cannot be undone.
func (r *request) inherit(a *App) {
	outer, flags := r.outer.inv, a.flags()
	for _, f := range slices.Concat(r.target.globalFields(), a.extensionFields(), []*input.Field{flags.config, flags.noConfig, flags.profile}) {
		raw, isOuters := outer.input.values[f]
		if _, isOwn := r.values[f]; isOuters && !isOwn {
			r.values[f] = raw
		}
	}
	if outer.input.yes || outer.isConfirmed.Load() {
		r.values[flags.yes] = switchedOn()
	}
	r.mustAsk = r.mustAsk && !outer.isConfirmed.Load()
	if r.outer.DryRun {
		r.makeWriteDry(a)
	}
}

// makeWriteDry has r, which is made during a dry run, change nothing. A read still runs, for its data.
func (r *request) makeWriteDry(a *App) {
	if r.spec.effect != ReadOnly {
		r.values[a.flags().dryRun] = switchedOn()
	}
}

func switchedOn() input.Raw { return input.Raw{Source: input.FromJSON, JSON: "true"} }

// streamItems gathers what an inner stream sends.
type streamItems struct {
	json jsonx.Builder
	raw  output.Raw
}

func (s *streamItems) add(item shaping.Piece) error {
	if raw, isRaw := item.Value.(output.Raw); isRaw {
		s.raw = append(s.raw, raw...)
	} else {
		s.json.Add(item.Data)
	}
	return nil
}

// passOnWarnings tells c's caller what an inner call has said of its result, since the outer result rests on it.
func passOnWarnings(c *Call, inner *invocation, meta output.Meta) {
	notice := meta.Notice
	if meta.More && !inner.request.output.View.HasLimit {
		notice = "only one page of a longer list was read"
	}
	for _, text := range append(meta.Warnings, notice) {
		if text != "" {
			Warn(c, inner.call.Command+": "+text)
		}
	}
}

func decodeInnerResult(done response, r *request, into reflect.Value) error {
	result := done.result
	if done.err != nil {
		result = done.err.Data
	}
	isWhole := r.spec.raw || !r.spec.streams && !r.output.AsksForLess()
	switch value := reflect.ValueOf(result); {
	case isWhole && value.IsValid() && value.Type().AssignableTo(into.Type()):
		into.Set(value)
	case into.Type() == reflect.TypeFor[None](), done.dryRun && r.spec.dynamic && into.Type() != reflect.TypeFor[json.RawMessage]():
	case r.spec.raw && done.err == nil:
		return fmt.Errorf("it is %T", result)
	case done.data != "":
		return jsonx.Unmarshal([]byte(done.data), into.Addr().Interface())
	}
	return nil
}

// innerFailure words the failure of an inner call for the outer one's caller.
func innerFailure(c *Call, command string, failure *Error) error {
	e := *failure
	e.Cause, e.Data, e.parts = failure, nil, refusalParts{}
	if !strings.HasPrefix(e.Message, command+" is ") { // A refusal may begin with the name already.
		e.Message = command + ": " + e.Message
	}
	e.Details = map[string]any{"command": command}
	maps.Copy(e.Details, failure.Details)
	if e.Code == CodeValidation { // Its field errors name keys that this caller has not given.
		e.FieldErrors = nil
	}
	if c.inv.hasWritten.Load() {
		e.Message = strings.Replace(e.Message, "so nothing was run", "so that step was not run", 1)
	}
	if c.inv.hasWritten.Load() && !c.Info().Idempotent {
		e.Retryable, e.RetryAfter = false, 0
		e.Hint = strings.TrimSpace(e.Hint + " Earlier steps have changed something, so check before you call " + cmp.Or(c.Command, "it") + " again.")
	}
	return &e
}
