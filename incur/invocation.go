package incur

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
)

// invocation runs one request: it binds the input, passes it through the
// middleware, has it confirmed, and runs the command. Every copy of the call's
// [Call] shares it. Each part guards its own state.
type invocation struct {
	*callState
	request *request
	call    *Call
	// input and allowed are set before any middleware runs.
	input   binding
	allowed allowance

	delivery    delivery
	asker       *asker // which inner calls share
	progress    progressList
	suggestions suggestionList
	runs        runCount
	stdinUsed   atomic.Bool
	// isConfirmed is set once a person has confirmed the call, and hasWritten once an inner call has changed something.
	isConfirmed, hasWritten atomic.Bool
	// hasOpenQuestion is set once nobody has answered a question that the call could be made again for.
	hasOpenQuestion atomic.Bool
	// isInteracting is set while Interact has handed the terminal to a form.
	isInteracting atomic.Bool
	// hasRunRows is set for a batch whose rows have told the observers in its place.
	hasRunRows bool
	// waiter is nil unless the call has --until.
	waiter *waiter
	keys   keyLog
	made   sync.Map // the values of Once
}

func newInvocation(c *callState, r *request) *invocation {
	inv := &invocation{
		callState: c, request: r, input: binding{values: r.values, env: c.env},
		delivery: delivery{callState: c, request: r},
		asker:    &asker{callState: c, agent: r.agent, relay: r.ask},
	}
	if r.spec.streams {
		inv.delivery.stream = r.output.shaper(r.spec).Stream(r.receiver.onItem)
	}
	inv.call = &Call{
		Agent: r.agent, Env: c.env, Command: r.info(c.app).Name, Transport: r.transport, Remote: r.remote, RemoteAddr: r.remoteAddr,
		Outer: r.outer, ctx: c.ctx, inv: inv,
	}
	inv.progress.count = new(atomic.Int64)
	if outer := r.outer; outer != nil {
		inv.call.Agent, inv.call.values = outer.Agent, outer.values
		inv.asker, inv.progress.count = outer.inv.asker, outer.inv.progress.count
	}
	if r.batch != nil {
		inv.asker, inv.progress.count = r.batch.asker, r.batch.progress.count
	}
	return inv
}

// outermost returns the invocation that the caller has started.
func (inv *invocation) outermost() *invocation {
	if inv.request.outer == nil {
		return inv
	}
	return inv.request.outer.inv.outermost()
}

// run executes the request and passes the response to respond. A callback is used
// because nothing returns once the author's code has called runtime.Goexit.
func (inv *invocation) run(respond func(response)) {
	inv.process.host.Isolate(func() { inv.execute(respond) })
}

// execute is run for a goroutine that the author's code may end.
func (inv *invocation) execute(respond func(response)) {
	var result any
	err := errGoexit()
	defer func() { respond(inv.conclude(result, err)) }()
	err = inv.protect(func() (err error) {
		result, err = inv.bindAndRun()
		return err
	})
}

func (inv *invocation) conclude(result any, err error) response {
	inv.progress.endAfter(0, err)
	inv.delivery.close()
	if inv.request.isWholeCall() {
		inv.stderr.Flush()
		inv.screen.Close()
	}
	meta, extent := inv.suggestions.meta()
	said := slices.DeleteFunc(meta.Warnings, func(warning string) bool { return slices.Contains(inv.input.warnings, warning) })
	meta.Warnings = slices.Concat(inv.input.warnings, said)
	if err == nil || inv.followsAWrite() { // The command has gone on past a step that was not confirmed.
		meta.CTA.Commands = withoutSuggestion(meta.CTA.Commands, runIfAgreed)
	}
	builder := responseBuilder{callState: inv.callState, request: inv.request.answered(), bound: inv.input.values, extent: extent, isDryRun: inv.call.DryRun}
	r := builder.build(result, err, meta)
	r.dryRun = inv.call.DryRun
	if r.err == nil && inv.request.spec.streams {
		r = builder.withSummary(r, inv.delivery.summary())
	}
	return r
}

func (inv *invocation) bindAndRun() (any, error) {
	if inv.request.refusal != nil {
		return nil, inv.request.refusal
	}
	if err := inv.checkAllowance(); err != nil {
		return nil, err
	}
	bound, err := bindAll(inv.callState, inv.request)
	inv.setInput(bound)
	if err != nil {
		return nil, err
	}
	if inv.request.each != nil {
		return inv.runRows()
	}
	inv.call.Args = input.Clone(bound.args).Interface()
	var result any
	if len(bound.run.until) > 0 && !bound.dryRun { // What a dry run shows would never change.
		inv.waiter = newWaiter(inv)
		result, err = inv.waiter.wait()
	} else {
		result, err = inv.step(inv.request.spec.middleware, inv.call)
	}
	if err == nil && inv.request.spec.streams {
		err = inv.delivery.finish()
	}
	return result, err
}

func (inv *invocation) setInput(b binding) {
	inv.input, inv.call.Env, inv.call.DryRun = b, b.env, b.dryRun
}

// step runs the first middleware of chain, or the command after the last. What
// it returns is final: recovered, redacted, and of the command's result type.
func (inv *invocation) step(chain []Middleware, c *Call) (result any, err error) {
	progressBefore := inv.progress.started()
	err = inv.protect(func() error {
		if len(chain) == 0 {
			result, err = inv.runCommand(c)
			return err
		}
		result, err = chain[0](c, inv.next(chain[1:]))
		if AsError(err) == nil {
			result, err = checkResult(inv.request.spec, result)
		}
		return err
	})
	err = inv.redactor.redactError(blameInterruption(c.ctx, err))
	inv.progress.endAfter(progressBefore, err)
	if err != nil {
		return nil, err
	}
	return result, nil
}

// next returns a Next whose every use starts without the suggestions of the one before.
func (inv *invocation) next(chain []Middleware) Next {
	var mark suggestionMark
	return func(c *Call) (any, error) {
		inv.suggestions.returnTo(&mark)
		return inv.step(chain, c)
	}
}

func (inv *invocation) runCommand(c *Call) (any, error) {
	s := inv.request.spec
	if err := interruption(c.ctx); err != nil {
		return nil, err
	}
	if c.DryRun && !s.dryRun { // middleware has set it
		return nil, &Error{Code: CodeValidation, Message: "this command supports no dry run, so nothing was run"}
	}
	if err := inv.allowed.refusalOf(inv.callState, inv.request.target); err != nil && !c.DryRun { // middleware has ended the dry run
		return nil, err
	}
	args := input.Clone(inv.input.args).Interface() // each attempt gets the input as it was bound
	if s.effect == Destructive {
		if err := inv.confirmDestructive(c, args); err != nil {
			return nil, err
		}
	}
	inv.runs.begun.Add(1)
	if s.streams {
		return nil, inv.runStream(c, args)
	}
	result, err := s.handler.run(c, args, nil)
	if onDropped := inv.request.receiver.onDropped; onDropped != nil && dropsResult(result, err) {
		onDropped()
	}
	return result, err
}

// runStream cancels the command, and succeeds, once the caller has as many items as it asked for, or the one that it waits for.
func (inv *invocation) runStream(c *Call, args any) error {
	ctx, stop := context.WithCancel(c.ctx)
	defer stop()
	_, err := inv.request.spec.handler.run(c.WithContext(ctx), args, func(item any) error {
		if inv.waiter != nil && !inv.waiter.admits(item) {
			return ctx.Err()
		}
		err := inv.delivery.send(ctx, item)
		if inv.waiter != nil || inv.request.output.View.Limit > 0 && inv.delivery.isSatisfied() {
			stop()
		}
		return err
	})
	switch failure := inv.delivery.err(); {
	case failure != nil: // the call fails even if the command ignored the error of send
		return failure
	case inv.waiter != nil && inv.delivery.sent.Load() > 0, inv.waiter == nil && inv.delivery.isSatisfied():
		return nil
	case AsError(err) == nil:
		return c.ctx.Err() // a stream that was cut short is not complete
	}
	return err
}

// repeat returns the arguments that make this call again with some flags changed.
func (inv *invocation) repeat(changes ...argv.Replacement) []string {
	return inv.request.repeat(inv.input.values, changes...)
}

// tellObservers reports r, which the caller already has, so a panic here is only printed.
func (inv *invocation) tellObservers(r response) {
	if inv.hasRunRows {
		return
	}
	for _, observe := range inv.app.observers {
		_ = inv.protect(func() error {
			observe(Outcome{
				Call: inv.keys.observed(inv.call), Result: r.result, Err: AsError(r.err),
				OnlyAsked: inv.onlyAsked(r.err), Duration: time.Since(inv.started) - inv.reading,
			})
			return nil
		})
	}
}

// checkResult refuses a middleware's result that is not of the command's type. It accepts
// nil where that type can be nil, or is None.
func checkResult(s *spec, result any) (any, error) {
	want := s.result
	switch {
	case s.streams:
		if result == nil {
			return nil, nil
		}
		return nil, &Error{Code: CodeInternal, Message: fmt.Sprintf("middleware returned a %T for a stream, which has no result", result)}
	case result == nil:
		if want == reflect.TypeFor[None]() || slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, want.Kind()) {
			return reflect.Zero(want).Interface(), nil
		}
	case reflect.TypeOf(result) == want || want.Kind() == reflect.Interface && reflect.TypeOf(result).Implements(want):
		return result, nil
	}
	return nil, &Error{Code: CodeInternal, Message: fmt.Sprintf("middleware returned %T, but the command's result is %s", result, want)}
}
