package incur

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/host"
	"github.com/incurgo/incur-go/internal/query/shaping"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/render/envelope"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
)

// batch runs the rows of --each. The invocation of the whole call binds, checks and
// confirms, and passes through no middleware. Each row is an invocation of its own, which does.
type batch struct {
	*invocation
	spinner *Progress
	// results has the JSON of each row that has ended, at its index.
	results []jsonx.Value
	// begun counts the rows that were taken, which are always the first ones.
	begun atomic.Int64

	mu     sync.Mutex
	failed int
	// first is the failure of the row with the lowest index, firstAt.
	first   *Error
	firstAt int
}

// runRows returns the list of the rows' envelopes, which is the Data of its error if any row has failed.
func (inv *invocation) runRows() (any, error) {
	r := inv.request
	problems := inv.checkRows()
	if why := interruption(inv.ctx); why != nil {
		return nil, why
	}
	if len(problems) > 0 {
		return nil, inv.input.stored.refusal(inv.app, r, problems)
	}
	if len(r.each.rows) == 0 {
		inv.suggestions.setExtent(Extent{Reason: "There were no rows, so nothing was run."})
		return jsonx.Value("[]"), nil
	}
	if err := inv.confirmRows(); err != nil {
		return nil, err
	}

	inv.hasRunRows = true
	b := &batch{invocation: inv, results: make([]jsonx.Value, len(r.each.rows))}
	b.spinner = inv.call.Progress(inv.subject(), int64(len(b.results)))
	var workers sync.WaitGroup
	for range max(inv.input.run.parallel, 1) {
		workers.Go(b.work)
	}
	workers.Wait()
	return b.outcome()
}

// subject names the batch inv for a message, with the count of its rows.
func (inv *invocation) subject() string {
	if count := len(inv.request.each.rows); count != 1 {
		return fmt.Sprintf("%s for %d rows", inv.call.Command, count)
	}
	return inv.call.Command + " for 1 row"
}

// rowRequest returns the request for a row of the batch inv.
func (inv *invocation) rowRequest(index int) *request {
	row := inv.request.forRow(inv.app, inv.request.each.rows[index])
	row.batch = inv
	if inv.isConfirmed.Load() {
		row.values[inv.app.flags().yes], row.mustAsk = switchedOn(), false
	}
	return row
}

// work runs one row after another. A row that has begun is left to end, even after another has failed.
func (b *batch) work() {
	for b.ctx.Err() == nil && !b.hasStopped() {
		index := int(b.begun.Add(1)) - 1
		if index >= len(b.results) {
			return
		}
		host.OnOwnGoroutine(func() { b.runRow(index) }) // The command may call runtime.Goexit.
		b.spinner.Add(1)
	}
}

func (b *batch) hasStopped() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.failed > 0 && !b.input.run.keepGoing
}

func (b *batch) runRow(index int) {
	state := *b.callState
	state.started = time.Now()
	if !term.IsTerminal(state.process.Stdin) {
		state.process.Stdin = strings.NewReader("")
	}
	row := newInvocation(&state, b.rowRequest(index))
	row.execute(func(r response) {
		b.record(index, r)
		row.tellObservers(r)
	})
}

func (b *batch) record(index int, r response) {
	for _, warning := range r.meta.Warnings {
		Warn(b.call, warning)
	}
	b.results[index] = b.rowJSON(index, r)
	if r.err == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failed++; b.first == nil || index < b.firstAt {
		b.first, b.firstAt = r.err, index
	}
}

// rowJSON returns a row's envelope, or in a format for tables one line that says the same.
func (b *batch) rowJSON(index int, r response) jsonx.Value {
	if b.request.output.isStructured() {
		text, _ := envelope.Append(nil, r.data, r.failure(), r.meta) // The response has only what can be encoded.
		return jsonx.Value(text)
	}
	const number, outcome, note = "#", "outcome", "note"
	status, said := "ok", r.meta.Notice
	if r.meta.More {
		said = cmp.Or(said, "This is one page; there is more.")
	}
	if r.err != nil {
		status, said = r.err.Code, r.err.Message
	}
	if status == CodeNotRun {
		said = ""
	}
	if b.request.output.format == output.Text && said != "" { // A last column could be left out for want of room.
		status, said = status+": "+said, ""
	}
	var line jsonx.Builder
	line.Set(number, jsonx.Value(fmt.Sprint(index+1)))
	line.Set(outcome, jsonx.Quote(status))
	if r.data.Kind() == jsonx.Object && r.data.Get(number)+r.data.Get(outcome)+r.data.Get(note) == "" {
		for key, member := range r.data.Members() {
			line.Set(key, member)
		}
	} else if r.data != "" {
		line.Set("data", r.data)
	}
	if said != "" {
		line.Set(note, jsonx.Quote(said))
	}
	return line.Object()
}

func (b *batch) outcome() (any, error) {
	begun := min(int(b.begun.Load()), len(b.results))
	var list jsonx.Builder
	for i, result := range b.results {
		if i >= begun {
			result = b.rowJSON(i, response{err: &Error{Code: CodeNotRun, Message: "not run"}})
		}
		list.Add(result)
	}
	succeeded, notRun := begun-b.failed, len(b.results)-begun
	if succeeded == len(b.results) {
		return list.Array(), nil
	}

	// The code is not the row's own, which could tell a caller that nothing was done, or to send every row again.
	e, isUnsafeToRepeat := interruption(b.ctx), !b.call.DryRun && !b.call.Info().Idempotent
	if e != nil && b.failed > 0 && isUnsafeToRepeat {
		e.Hint = view.Sentences(e.Hint, "A row that was cut short counts as failed, but may have taken effect. Check before you send it again.")
	}
	if e == nil {
		e = &Error{Code: CodeRowsFailed, Message: fmt.Sprintf("row %d failed: %s", b.firstAt+1, strings.Join(strings.Fields(b.first.Message), " ")), Hint: b.first.Hint}
	}
	e.Message += fmt.Sprintf(" (%d succeeded, %d failed, %d not run)", succeeded, b.failed, notRun)
	e.Data, e.Details, e.Retryable = list.Array(), map[string]any{"succeeded": succeeded, "failed": b.failed, "notRun": notRun}, false
	if succeeded > 0 && isUnsafeToRepeat {
		e.Hint = view.Sentences(e.Hint, "Do not send the rows that succeeded again.")
	}
	if rest, fits := b.app.inlineRows(b.request.spec, b.request.each.rows[begun:]); fits && notRun > 0 && !b.request.served {
		b.suggestions.add(b.callState, "Run the rows that were not run", b.repeat(rest))
	}
	return nil, e
}

// forRow returns the options for one row of a batch. The count of tokens is for the list of all rows.
func (o *outputOptions) forRow(s *spec) outputOptions {
	row := *o
	row.Paged, row.CountsTokens, row.quiet = false, false, true
	if o.format == output.Text && o.screen.Width > 0 && !o.NamesFields() && len(s.columns) == 0 { // A row has one line of the terminal.
		row.View.Brief = true
	}
	return row
}

// answered returns r as its response is written. The result of a batch is a
// list that is not of the command's type, and whose rows are shaped already.
func (r *request) answered() *request {
	if r.each == nil {
		return r
	}
	whole, o := *r, r.output
	whole.spec = noCommand()
	whole.spec.Policy = r.spec.Policy
	whole.output.Options = shaping.Options{Paged: o.Paged, TokenLimit: o.TokenLimit, TokenOffset: o.TokenOffset, CountsTokens: o.CountsTokens}
	whole.output.ranksByOrder = true
	return &whole
}
