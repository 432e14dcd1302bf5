package incur

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
)

// step runs the first middleware of chain, or the command after the last. What
// it returns is final: recovered, redacted, and of the command's result type.
func (inv *invocation) step(chain []Middleware, c *Call) (result any, err error) {
	inv.mu.Lock()
	progressBefore := inv.progressCount
	inv.mu.Unlock()
	err = inv.protect(func() error {
		if len(chain) == 0 {
			result, err = inv.runCommand(c)
			return err
		}
		if result, err = chain[0](c, inv.next(chain[1:])); AsError(err) == nil {
			result, err = inv.checkResult(result)
		}
		return err
	})
	err = inv.redactError(explain(c, err))
	inv.endProgress(progressBefore, err)
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (inv *invocation) next(chain []Middleware) Next {
	earlier := -1 // the suggestions made before the first attempt
	return func(c *Call) (any, error) {
		inv.mu.Lock()
		if earlier < 0 {
			earlier = len(inv.suggestions)
		}
		inv.suggestions = inv.suggestions[:min(earlier, len(inv.suggestions))]
		inv.mu.Unlock()
		return inv.step(chain, c)
	}
}

// explain blames a plain error, such as a child's "signal: killed", on the
// interruption that came before it. An author's own *Error stands.
func explain(c *Call, err error) error {
	if AsError(err) == nil {
		return nil
	}
	own, _ := errors.AsType[*Error](err)
	why := interruption(c.ctx)
	if own != nil || why == nil {
		return err
	}
	if err.Error() != c.ctx.Err().Error() { // it may tell what was left undone
		why.Message += ": " + err.Error()
	}
	why.Cause = errors.Join(c.ctx.Err(), err)
	return why
}

// checkResult vets what middleware returned. Nil stands for a result that can be nil, or for None.
func (inv *invocation) checkResult(result any) (any, error) {
	want := inv.spec.result
	switch {
	case inv.spec.streams:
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

func (inv *invocation) runCommand(c *Call) (any, error) {
	if err := interruption(c.ctx); err != nil {
		return nil, err
	}
	if c.DryRun && !inv.spec.dryRun { // middleware has set it
		return nil, &Error{Code: CodeValidation, Message: noDryRun().Message}
	}
	if inv.spec.effect == Destructive && !c.DryRun {
		if err := inv.confirm(c); err != nil {
			return nil, err
		}
	}
	args := input.Clone(inv.args).Interface() // each attempt gets the input as it was bound
	result, err := inv.spec.handler.run(c, args, func(item any) error { return inv.send(c, item) })
	if !inv.spec.streams {
		return result, err
	}
	inv.delivery.Lock()
	defer inv.delivery.Unlock()
	switch {
	case inv.streamErr != nil: // even if the command ignored it
		return nil, inv.streamErr
	case AsError(err) == nil:
		return nil, c.ctx.Err() // a stream that was cut short is not complete
	}
	return nil, err
}

// send hands one item to the front end, and waits until it is written.
func (inv *invocation) send(c *Call, item any) error {
	inv.delivery.Lock()
	defer inv.delivery.Unlock()
	switch {
	case inv.streamErr != nil:
		return inv.streamErr
	case inv.over:
		return errors.New("incur: send was called after the command returned")
	case c.ctx.Err() != nil:
		return interruption(c.ctx)
	}
	if err := inv.protect(func() error { return inv.deliver(item) }); err != nil {
		inv.streamErr = err
		inv.cancel(AsError(err))
		return err
	}
	inv.sent.Add(1)
	return nil
}
