package incur

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/rows"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/text/timetext"
)

// The pause between two reads begins at firstPause, and grows by half up to longestPause.
const (
	firstPause   = 500 * time.Millisecond
	longestPause = 10 * time.Second
)

// waiter repeats a read, through all the middleware, until its result meets the conditions of --until.
type waiter struct {
	inv      *invocation
	options  runOptions
	deadline time.Time
	// query also has the conditions of --where, so that only a row which the caller will see ends the wait.
	query rows.Query

	attempts int
	// last is the latest result, with what the command said of its extent, and notice what its test showed.
	last   any
	extent Extent
	notice string
	// failure is that of the latest attempt, if it had one that may pass.
	failure *Error
}

func newWaiter(inv *invocation) *waiter {
	o, started := inv.input.run, inv.started
	if batch := inv.request.batch; batch != nil { // The time limit is that of the whole call.
		started = batch.started
	}
	conditions := slices.Concat(o.until, inv.request.output.View.Where)
	for i := range o.until { // An answer with no state says nothing of the state.
		conditions[i].NeedsField = true
	}
	return &waiter{inv: inv, options: o, deadline: started.Add(o.within), query: rows.Query{Where: conditions, OneItem: true}}
}

func (w *waiter) wait() (any, error) {
	call, late := w.inv.call, &Error{Code: CodeTimeout, Cause: context.DeadlineExceeded}
	ctx, cancel := context.WithDeadlineCause(call.ctx, w.deadline, late)
	defer cancel()
	read := w.inv.next(w.inv.request.spec.middleware)
	var spinner *Progress
	for pause := firstPause; ctx.Err() == nil; pause = min(pause*3/2, longestPause) {
		result, err := read(call.WithContext(ctx))
		if err != nil && ctx.Err() != nil {
			break
		}
		if isOver, err := w.judge(result, err); isOver {
			return result, err
		}
		if spinner == nil {
			spinner = call.Progress("Waiting until "+w.goal(), 0)
		}
		spinner.Add(1)
		asked := w.askedPause()
		if asked > time.Until(w.deadline) {
			return nil, w.timeout(asked)
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(asked, w.fitted(pause))):
		}
	}
	if why := interruption(call.ctx); why != nil {
		return nil, why
	}
	return nil, w.timeout(0)
}

// judge reports whether an attempt ends the call, and with what error.
func (w *waiter) judge(result any, err error) (isOver bool, _ error) {
	w.attempts++
	if w.failure = AsError(err); w.failure != nil {
		return !w.failure.Retryable || !w.inv.call.Repeatable(), err
	}
	isMet := w.inv.delivery.sent.Load() > 0 // A stream delivers only an item that matches.
	if !w.inv.request.spec.streams {
		w.last = result
		_, w.extent = w.inv.suggestions.meta()
		isMet, err = w.test(result)
	}
	if err == nil && !isMet && !w.inv.call.Repeatable() {
		err = &Error{Code: CodeValidation, Message: "the result does not meet " + w.goal() + ", and the command cannot run again, because it has read stdin", Data: result}
	}
	return isMet || err != nil, err
}

// test reports whether a result, or a row of its list, matches.
func (w *waiter) test(result any) (isMet bool, err error) {
	data, err := jsonx.Marshal(result)
	if err != nil {
		return false, unencodable("the result", err)
	}
	tester := view.Shaper{View: view.View{Query: w.query}}
	tester.Schema, _ = w.inv.request.spec.output() // Without one the data alone decides.
	if w.extent.Rows != "" {
		tester.Main, _ = keypath.Parse(w.extent.Rows) // A malformed path names no list.
	}
	isMet, w.notice, err = tester.IsMetBy(data)
	if faults, ok := errors.AsType[view.Refusal](err); ok {
		return false, listProblems(untilProblems(faults))
	}
	return isMet, err
}

// admits reports whether a stream's item is the one that the call waits for.
func (w *waiter) admits(item any) bool {
	data, err := jsonx.Marshal(item)
	schema, _ := w.inv.request.spec.output()
	return err != nil || w.query.Selector(schema).Matches(data) // The delivery reports an item that cannot be encoded.
}

// askedPause returns the Retry-After of the latest attempt, which a success may have too.
func (w *waiter) askedPause() time.Duration {
	if w.failure != nil {
		return w.failure.RetryAfter
	}
	meta, _ := w.inv.suggestions.meta()
	return timetext.Until(meta.Upstream.Headers["retry-after"], time.Now())
}

// fitted varies pause, so that callers spread out, and shortens it so that a last read comes just before the deadline.
func (w *waiter) fitted(pause time.Duration) time.Duration {
	const timeForLastRead = 2 * time.Second
	pause -= rand.N(pause / 10)
	if untilLast := time.Until(w.deadline) - min(w.options.within/10, timeForLastRead); untilLast > 0 {
		return min(pause, untilLast)
	}
	return w.options.within
}

func (w *waiter) goal() string { return strings.Join(w.options.untilText, " and ") }

// timeout ends the wait with the last result. asked is a pause that the service wants, and that does not fit.
func (w *waiter) timeout(asked time.Duration) error {
	e := &Error{
		Code: CodeTimeout, Message: fmt.Sprintf("%s was not met within %s", w.goal(), w.options.within),
		Retryable: true, RetryAfter: asked, Data: w.last, Details: map[string]any{"attempts": w.attempts}, Cause: context.DeadlineExceeded,
		Hint: "Call again to wait on, or give --within a longer time.",
	}
	if w.inv.request.served {
		e.Hint = "Call again to wait on."
	}
	if w.attempts == 0 {
		e.Message = fmt.Sprintf("no read had ended within %s, so %s was not tested", w.options.within, w.goal())
	}
	if asked > 0 {
		e.Message = fmt.Sprintf("%s was not met, and the pause that was asked for is longer than what is left of %s", w.goal(), w.options.within)
	}
	if w.failure != nil {
		e.Message += "; the last read failed: " + w.failure.Message
	}
	if w.extent.More {
		w.notice = view.Sentences(w.notice, "Only one page of a longer list was tested.")
	}
	e.Hint = view.Sentences(w.notice, e.Hint)
	w.inv.suggestions.setExtent(w.extent)
	return e
}
