package incur

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/shaping"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/render/envelope"
	"github.com/incurgo/incur-go/internal/render/textview"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
)

// outputOptions is how the caller wants the result: its format, and which part of it.
type outputOptions struct {
	format output.Format
	screen term.Info
	full   bool // --full-output
	// wrapped puts TOON and YAML inside the envelope, as JSON always is.
	wrapped bool

	noHeader bool
	quiet    bool
	// advice says how to see what a table on a terminal leaves out.
	advice string
	// ranksByOrder has such a table keep its first columns, and not those that seem to say most.
	ranksByOrder bool

	shaping.Options
}

// check finds what cannot be asked of the command s.
func (o *outputOptions) check(s *spec) []input.Problem {
	c := view.Command{ReadOnly: s.effect == ReadOnly, Streams: s.streams, Raw: s.raw}
	if o.NeedsSchema() && !s.raw {
		c.Schema, _ = s.output() // A type with no schema fails when it is encoded.
	}
	if o.isTable() {
		c.Columns = s.columns
	}
	return o.Check(c)
}

func (o *outputOptions) keepsShape() bool { return !o.Filter.Applies() && o.Transform == nil }

// isTable reports whether the author's columns say how the result is shown.
func (o *outputOptions) isTable() bool { return o.format == output.Text && o.keepsShape() }

// shaper applies the options to the results of s.
func (o *outputOptions) shaper(s *spec) *shaping.Shaper {
	shaper := &shaping.Shaper{Options: &o.Options}
	asTable := o.isTable()
	onlyTable := len(s.table) > 0 && o.keepsShape() && (o.isProse() || o.format == output.CSV)
	hasView := o.View.IsSet() || asTable && len(s.columns) > 0 || onlyTable
	if s.raw || !hasView && !o.Filter.Applies() {
		return shaper
	}
	shaper.Schema, _ = s.output() // A type with no schema fails when it is encoded.
	if hasView {
		shaper.Viewer = &view.Shaper{
			View: o.View, Columns: s.columns, Schema: shaper.Schema, Table: s.table,
			OnlyTable: onlyTable, AsTable: asTable, OnTerminal: o.screen.Width > 0,
		}
	}
	return shaper
}

// refusedView turns a view that the result has shown to be wrong into a refusal of the input. Other errors pass.
func refusedView(err error) error {
	if faults, ok := errors.AsType[view.Refusal](err); ok {
		return listProblems(shaping.AsProblems(faults))
	}
	return err
}

// encode returns a result or an item with its JSON.
func (o *outputOptions) encode(value any) (view.Item, error) {
	plain, err := jsonx.Marshal(value)
	shown := plain
	// Text has its own marshalling, for units and times. The plain one runs first
	// all the same, so that a result that fails for an agent fails for a person.
	if err == nil && o.format == output.Text && o.Transform == nil {
		shown, err = textview.Marshal(value)
	}
	if err != nil {
		return view.Item{}, unencodable("the result", err)
	}
	return view.Item{Value: value, Plain: plain, Shown: shown}, nil
}

// hasEnvelope reports whether a success is written inside the envelope.
func (o *outputOptions) hasEnvelope() bool {
	return o.format == output.JSON || o.wrapped && (o.format == output.TOON || o.format == output.YAML)
}

// carriesMeta reports whether stdout has a success's next commands, warnings and notices.
func (o *outputOptions) carriesMeta(s *spec) bool {
	return !s.raw && (o.hasEnvelope() || s.streams && o.format == output.JSONL)
}

// isStructured reports whether a failure is written to stdout, as an envelope.
func (o *outputOptions) isStructured() bool { return !o.isProse() && o.format != output.CSV }

func (o *outputOptions) isProse() bool { return o.format == output.Text || o.format == output.Markdown }

// document returns r, a response of the command s, in the caller's format.
func (o *outputOptions) document(r response, s *spec) ([]byte, error) {
	if isLeftOut := r.data == "null" && len(o.View.Where) > 0; isLeftOut && o.format == output.CSV {
		// A null would be a row of empty cells.
		r.data, r.table.Schema = "[]", `{"type":"array","items":`+cmp.Or(r.table.Schema, "{}")+`}`
	}
	if r.err == nil && !o.hasEnvelope() {
		return o.encoder(s, r.table).Append(nil, r.data)
	}
	text, err := envelope.Append(nil, r.data, r.failure(), r.meta)
	if err != nil || o.format == output.JSON {
		return append(text, '\n'), err
	}
	return o.encoder(noCommand(), shaping.Table{}).Append(nil, jsonx.Value(text))
}

// encoder returns an encoder for the results of s.
func (o *outputOptions) encoder(s *spec, table shaping.Table) *render.Encoder {
	e := &render.Encoder{Format: string(o.format), Text: textview.Options{Info: o.screen, NoHeader: o.noHeader}}
	if !o.NamesFields() {
		e.Text.Fit = textview.Fit{ByOrder: table.IsChosen || o.ranksByOrder, Advice: o.advice, OnRequest: table.OnRequest}
	}
	switch {
	case o.CountsTokens || o.format != output.CSV && o.format != output.Markdown:
	case table.IsReshaped:
		e.Schema = table.Schema
	default:
		e.Schema, _ = s.output()
	}
	e.Schema = o.Filter.Narrow(e.Schema)
	return e
}

// readView sets the view and the transform that values ask for.
func (o *outputOptions) readView(a *App, values input.Values, remote bool) {
	f, read := a.flags().view, input.Reader{Values: values}
	_, hasLimit := values[f.limit]
	o.View, o.Transform = view.View{Brief: read.Bool(f.brief)}, nil
	o.View.Limit, o.View.HasLimit = read.Int(f.limit), hasLimit
	faults := o.View.Read(read.Strings(f.fields), read.Strings(f.where), read.Strings(f.sort))
	for _, t := range a.transforms {
		before := len(read.Problems)
		expression := read.String(t.flag)
		if raw, given := values[t.flag]; !given || raw.Broken || len(read.Problems) > before {
			continue
		}
		if err := o.setTransform(t, expression, remote); err != nil {
			faults = append(faults, view.Fault{Part: t.flag.Name, Received: expression, Message: err.Error()})
		}
	}
	o.Problems = append(read.Problems, shaping.AsProblems(faults)...)
}

func (o *outputOptions) setTransform(t transformFlag, expression string, remote bool) error {
	switch {
	case remote && !t.AllowRemote:
		return errors.New("this server does not offer it to callers on the network")
	case o.Transform != nil:
		return errors.New("it cannot be used with another expression")
	}
	compiled, err := t.Compile(expression)
	if err == nil {
		o.Transform = &shaping.Transform{Apply: compiled.apply, Gathers: compiled.Gathers}
	}
	return err
}

// apply runs t, and checks that what it returns is JSON.
func (t Transformer) apply(ctx context.Context, data jsonx.Value) ([]jsonx.Value, error) {
	texts, err := t.Apply(ctx, json.RawMessage(data))
	if err != nil {
		return nil, blameInterruption(ctx, err)
	}
	values := make([]jsonx.Value, len(texts))
	for i, text := range texts {
		if values[i], err = jsonx.Marshal(text); err != nil {
			return nil, unencodable("the expression's result", err)
		}
	}
	return values, nil
}

// Output is how one call's result is shown on the command line. What is left out stays as it is.
type Output struct {
	// Format is that of --format. It is text if it is empty and any other field is set.
	Format   output.Format
	NoHeader bool
	// Columns replace the command's, and its Text.
	Columns []output.Column
	// Text replaces the command's. It gets the result, or each item, and its error fails the call.
	Text func(v *output.View, result any) error
}

// SetOutput lets a flag of the author's, such as -o, choose how the result is shown. Call it from middleware
// or the command, before any item is sent. It does nothing if the caller has named a format, in a call
// from a server or another command, with --each, or for raw bytes. Since o may come from the caller's words,
// an unknown format, or a column that the result cannot have, is a VALIDATION_ERROR; return it before the command runs.
func SetOutput(c *Call, o Output) error {
	inv, r := c.inv, c.inv.request
	columns, err := view.ReadColumns(o.Columns)
	if o.NoHeader || o.Columns != nil || o.Text != nil {
		o.Format = cmp.Or(o.Format, output.Text)
	}
	if o.Format != "" && !slices.Contains(render.Formats(), string(o.Format)) {
		err = fmt.Errorf("%q is not a format", o.Format)
	}
	if err != nil {
		return &Error{Code: CodeValidation, Cause: err}
	}
	if r.receiver.onOutput == nil || r.outer != nil || r.batch != nil || r.spec.raw || o.Format == "" || inv.delivery.sent.Load() > 0 {
		return nil
	}

	if o.Columns != nil {
		result, _ := r.spec.output() // the call reports a result that cannot be encoded
		if err := view.CheckColumns(columns, r.spec.table, view.Command{Schema: result, Streams: r.spec.streams}); err != nil {
			return &Error{Code: CodeValidation, Cause: err}
		}
		r.spec.columns, r.spec.drawsText = columns, false
	}
	if o.Text != nil {
		r.spec.callsText, r.spec.drawsText = o.Text, true
	}
	r.output.format, r.output.noHeader = o.Format, r.output.noHeader || o.NoHeader
	r.output.screen = term.Inspect(inv.process.Stdout, inv.env.Get)
	if r.spec.streams {
		inv.delivery.stream = r.output.shaper(r.spec).Stream(r.receiver.onItem)
	}
	r.receiver.onOutput(r.output)
	return nil
}
