package incur

import (
	"errors"
	"reflect"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/process/host"
	"github.com/incurgo/incur-go/internal/process/stdio"
	"github.com/incurgo/incur-go/internal/query/shaping"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/render/envelope"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/pager"
	"github.com/incurgo/incur-go/internal/testkit/tap"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/output"
)

// presenter writes one call's items and response to stdout and stderr.
type presenter struct {
	*callState
	spec               *spec
	output             outputOptions
	agent, namesFormat bool
	// onTerminal is set if a format for programs goes to a terminal.
	onTerminal bool
	// download is set if the bytes of a Download go to a terminal.
	download *term.PlainText
	tap      tap.Tap

	// A stream keeps these from item to item. The delivery sends one item at a time.
	items   int
	encoder *render.Encoder
	buffer  []byte
}

// newPresenter returns a presenter for the results of s, in the form that line asks for.
func (c *cli) newPresenter(line *parsedLine, s *spec) *presenter {
	p := &presenter{
		callState: c.callState, spec: s, output: line.output, agent: line.agent, namesFormat: line.namesFormat, tap: c.tap,
		onTerminal: line.agent && term.IsTerminal(c.process.Stdout),
	}
	if s.raw && s.dynamic && term.IsTerminal(c.process.Stdout) {
		p.download = new(term.PlainText)
	}
	return p
}

// present writes r. It returns the response as the caller got it, which is a
// failure if writing failed.
func (p *presenter) present(r response) response {
	if r.err != nil && p.pipeClosed() {
		return r.failedWith(p.failure(stopped(host.ClosedPipe)))
	}
	var text []byte
	err := p.protect(func() (err error) {
		text, err = p.stdoutText(r)
		return err
	})
	if err != nil {
		r = r.failedWith(p.failure(err))
		text, _ = p.stdoutText(r) // a failure runs none of the author's code
	}

	err = p.show(text)
	failureOnStdout := r.err != nil && p.failsOnStdout() && err == nil
	if err != nil && p.pipeClosed() {
		return r.failedWith(p.failure(err))
	}
	if err != nil && r.err == nil {
		r = r.failedWith(p.failure(err))
	}

	notes := notes{info: p.screen.Info, agent: p.agent}
	// A person must see a failure that a pipe swallows, as "| jq .data" does.
	if r.err != nil && (!failureOnStdout || term.IsTerminal(p.process.Stderr) && !term.IsTerminal(p.process.Stdout)) {
		notes.addFailure(r.err)
	}
	if r.err == nil && p.output.quiet {
		r.meta.CTA.Commands, r.meta.Upstream, r.rows = nil, output.Upstream{}, ""
	}
	if !failureOnStdout && (r.err != nil || !p.output.carriesMeta(p.spec)) {
		notes.addMeta(r)
	}
	_, _ = p.screen.Write([]byte(notes.String())) // there is nowhere left to report to
	return r
}

func (p *presenter) isStream() bool { return p.spec.streams && !p.spec.raw }

// failsOnStdout reports whether a failure is written to stdout. A raw command's is not,
// unless the caller names a format, since a file or a shell expects the raw bytes there.
func (p *presenter) failsOnStdout() bool {
	return p.output.isStructured() && (p.namesFormat || !p.spec.raw)
}

func (p *presenter) hidesData() bool { return !p.agent && p.spec.Policy == output.AgentOnly }

func (p *presenter) stdoutText(r response) ([]byte, error) {
	switch {
	case r.err != nil && !p.failsOnStdout():
		return p.partialText(r), nil
	case p.isStream():
		return p.closingText(r)
	case r.err != nil:
		return p.output.document(r, p.spec)
	case p.spec.raw:
		raw, _ := r.result.(output.Raw)
		return raw, nil
	case p.hidesData():
		return nil, nil
	case p.usesOwnText():
		return p.ownText(r.result)
	}
	return p.output.document(r, p.spec)
}

// partialText shows what a failed call has done, in a format with no envelope.
func (p *presenter) partialText(r response) (text []byte) {
	if r.data == "" || p.hidesData() {
		return nil
	}
	_ = p.protect(func() (err error) { // the call's own failure is the one to report
		if p.usesOwnText() && reflect.TypeOf(r.err.Data) == p.spec.result {
			text, err = p.ownText(r.err.Data)
		} else {
			text, err = p.output.encoder(p.spec, r.table).Append(nil, r.data)
		}
		return err
	})
	return text
}

func (p *presenter) usesOwnText() bool {
	return p.output.format == output.Text && p.spec.drawsText && p.output.KeepsValues(p.spec.streams)
}

func (p *presenter) ownText(result any) ([]byte, error) {
	view := &output.View{Width: p.output.screen.Width, Color: p.output.screen.Color}
	if p.spec.callsText == nil {
		p.spec.handler.draw(view, result)
	} else if err := p.spec.callsText(view, result); AsError(err) != nil {
		if p.spec.effect != ReadOnly && !p.spec.streams { // The caller must not take the work to be undone.
			e := AsError(Wrap(err, "the command has run, but its result cannot be shown"))
			e.Retryable, e.RetryAfter = false, 0
			return nil, e
		}
		return nil, err
	}
	text, err := view.Bytes()
	if err != nil {
		return nil, unencodable("the text view", err)
	}
	return text, nil
}

// show writes the last of a call's output, through the pager if that applies.
func (p *presenter) show(text []byte) error {
	if p.page(text) {
		return nil
	}
	return p.write(text)
}

func (p *presenter) write(text []byte) error {
	if p.onTerminal && !p.spec.raw {
		text = render.ForTerminal(string(p.output.format), text)
	}
	if !p.agent && len(text) > 0 {
		defer p.screen.Pause()()
	}
	return writeStdout(p.callState, text)
}

// writeStdout cancels the call if stdout's reader has left.
func writeStdout(c *callState, text []byte) error {
	err := stdio.Write(c.ctx, c.process.Stdout, text)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, stdio.ErrStalled):
		return interruption(c.ctx)
	case stdio.IsClosedPipe(err):
		c.cancel(stopped(host.ClosedPipe))
		return stopped(host.ClosedPipe)
	}
	return &Error{Code: CodeUnknown, Message: "the output cannot be written: " + err.Error(), Cause: err}
}

// writesRecords reports whether items are wrapped, and a closing record follows them.
func (p *presenter) writesRecords() bool {
	return p.output.hasEnvelope() || p.output.format == output.JSONL
}

func (p *presenter) writeItem(item shaping.Piece) (err error) {
	p.tap.Item(item.Value)
	if p.spec.raw {
		return p.writeRaw(item.Value.(output.Raw))
	}
	if p.encoder == nil {
		p.encoder = p.output.encoder(p.spec, item.Table)
	}
	var text []byte
	switch data := item.Data; {
	case p.hidesData():
	case p.usesOwnText():
		text, err = p.ownText(item.Value)
	case p.writesRecords():
		text, err = p.itemText(jsonx.Value(envelope.AppendChunk(p.buffer[:0], data)))
	default:
		text, err = p.itemText(data)
	}
	if err != nil {
		return err
	}
	p.items++
	return p.write(text)
}

func (p *presenter) writeRaw(piece output.Raw) error {
	if p.download != nil && !p.download.Admits(piece) {
		return &Error{Code: CodeValidation, Message: "the answer is not plain text, so it is not shown", Hint: "Send it to a file, with > FILE."}
	}
	return p.write(piece)
}

func (p *presenter) itemText(item jsonx.Value) (_ []byte, err error) {
	p.buffer, err = p.encoder.AppendItem(p.buffer[:0], item)
	return p.buffer, err
}

// closingText returns what follows a stream's last item on stdout.
func (p *presenter) closingText(r response) (text []byte, err error) {
	if p.encoder == nil {
		p.encoder = p.output.encoder(p.spec, shaping.Table{})
	}
	switch {
	case p.writesRecords():
		text, err = envelope.AppendClosing(nil, r.failure(), r.meta)
	case r.err != nil:
		text, err = envelope.Append(nil, r.data, r.failure(), r.meta)
	case p.items == 0 && !p.hidesData() && p.output.format == output.Text:
		return p.encoder.Append(nil, "[]")
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return p.itemText(jsonx.Value(text))
}

// watchPipe cancels a stream whose reader leaves while it has nothing to send.
func (p *presenter) watchPipe() (stop func()) {
	if !p.spec.streams {
		return func() {}
	}
	return stdio.WatchReader(p.process.Stdout, func() { p.cancel(stopped(host.ClosedPipe)) })
}

// page shows text in the person's pager, and reports false if it is still to be written.
func (p *presenter) page(text []byte) (shown bool) {
	isForPerson := p.app.opts.Pager && !p.agent && p.output.screen.Redraw && !p.env.CI() && p.env.CodingAgent() == ""
	if !isForPerson || p.spec.streams || p.spec.raw || p.ctx.Err() != nil || !pager.Overflows(text, p.process.Stdout) {
		return false
	}
	variables := []string{names.Variable(p.app.name) + "_PAGER", "PAGER"}
	if readsVariable(p.spec.fields, variables[0]) {
		variables = variables[1:]
	}
	line := pager.Choose(p.env.Lookup, variables...)
	if line == "" {
		return false
	}

	p.process.host.AwaitSignals()
	takeBack, _ := p.process.host.LendInterrupts()
	defer takeBack()
	opened := time.Now()
	err := pager.Pager{
		Line: line, SearchPath: p.env.Get("PATH"), Dir: p.process.Dir, Env: p.process.Env, Stdout: p.process.Stdout, Stderr: p.process.Stderr,
	}.Show(p.ctx, text)
	p.reading += time.Since(opened)
	if err != nil {
		p.warn(err.Error())
	}
	return err == nil
}
