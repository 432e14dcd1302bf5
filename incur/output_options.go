package incur

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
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

	view      view.View
	transform *Transformer // nil for none
	// viewProblems is what was wrong in reading those two.
	viewProblems []input.Problem

	filter        outputFilter
	paged, count  bool
	limit, offset int
}

// check finds what cannot be asked of the command s.
func (o *outputOptions) check(s *spec) []input.Problem {
	problems := slices.Clone(o.viewProblems)
	if (o.filter.text != "" || o.view.IsSet()) && !s.raw {
		// A type with no schema fails when it is encoded, as it would unfiltered.
		schema, _ := s.output()
		faults := o.view.Check(view.Command{Schema: schema, ReadOnly: s.effect == ReadOnly, Streams: s.streams})
		problems = slices.Concat(problems, viewProblems(faults), o.checkFilter(s, schema))
	}
	if !o.paged && !o.count {
		return problems
	}
	p := input.Problem{Path: "tokenOffset", Message: "--token-offset", Received: strconv.Itoa(o.offset)}
	if o.count {
		p = input.Problem{Path: "tokenCount", Message: "--token-count", Received: "true"}
	} else if o.limit > 0 {
		p = input.Problem{Path: "tokenLimit", Message: "--token-limit", Received: strconv.Itoa(o.limit)}
	}
	switch {
	case s.effect != ReadOnly:
		p.Message += " needs a read-only command, because each count or page runs it again"
	case s.streams:
		p.Message += " does not apply to a stream"
	default:
		return problems
	}
	p.Expected, p.Hint = "a read-only command with one result", "Use --fields, --where or --limit to shorten the result."
	if s.effect != ReadOnly {
		p.Hint = "Use --fields or --filter-output to shorten the result."
	}
	return append(problems, p)
}

func (o *outputOptions) checkFilter(s *spec, schema jsonx.Value) []input.Problem {
	problems := o.filter.check(schema)
	if len(problems) > 0 && s.streams && strings.HasPrefix(o.filter.text, "[") {
		problems[0].Hint = "On a stream the filter applies to each item. Keep fewer of their fields with --fields."
		if s.effect == ReadOnly {
			problems[0].Hint = "On a stream the filter applies to each item. For the first items use --limit 3, and for the last --limit -3."
		}
	}
	return problems
}

// outputFilter is the value of --filter-output. The zero value keeps everything.
type outputFilter struct {
	text   string
	parsed []keypath.Path
	err    error
}

func parseFilter(text string) outputFilter {
	f := outputFilter{text: text}
	if text != "" {
		f.parsed, f.err = keypath.ParseFilter(text)
	}
	return f
}

func (f outputFilter) applies() bool { return f.text != "" && f.err == nil }

func (f outputFilter) apply(data jsonx.Value) jsonx.Value {
	if !f.applies() {
		return data
	}
	return jsonx.Value(keypath.Filter(f.parsed).Append(nil, data))
}

// check reports a filter that is malformed, or that names what schema, unless it is empty, lacks.
func (f outputFilter) check(schema jsonx.Value) []input.Problem {
	err := f.err
	if f.applies() && schema != "" {
		err = keypath.CheckFilter(f.parsed, schema)
	}
	if err == nil {
		return nil
	}
	p := input.Problem{Path: "filterOutput", Message: "--filter-output: " + err.Error(), Expected: "paths such as a,b.c,items[0,3].name", Received: f.text}
	if strings.HasPrefix(f.text, "data.") || strings.HasPrefix(f.text, "data[") {
		p.Hint = "Paths start inside the envelope's data, so leave that word out."
	}
	return []input.Problem{p}
}

// keepsValues reports whether the caller gets the result of s, or each item that it gets, whole.
func (o *outputOptions) keepsValues(s *spec) bool {
	cutsValues := o.filter.applies() || o.view.Projects() || o.transform != nil
	return !cutsValues && !o.paged && !o.count && (s.streams || !o.view.IsSet())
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
	if r.err == nil && !o.hasEnvelope() {
		return o.encoder(s, r.table).Append(nil, r.data)
	}
	text, err := envelope.Append(nil, r.data, r.failure(), r.meta)
	if err != nil || o.format == output.JSON {
		return append(text, '\n'), err
	}
	return o.encoder(noCommand(), tableLayout{}).Append(nil, jsonx.Value(text))
}

// encoder returns an encoder for the results of s.
func (o *outputOptions) encoder(s *spec, table tableLayout) *render.Encoder {
	e := &render.Encoder{Format: string(o.format), Text: textview.Options{Info: o.screen, NoHeader: o.noHeader}}
	if !o.filter.applies() && len(o.view.Fields) == 0 && o.transform == nil { // or the caller has said what to show
		e.Text.Fit = textview.Fit{ByOrder: table.isChosen, Advice: o.advice}
	}
	switch {
	case o.count || o.format != output.CSV && o.format != output.Markdown:
	case table.isReshaped:
		e.Schema = table.schema
	default:
		e.Schema, _ = s.output()
	}
	if e.Schema != "" && o.filter.applies() {
		e.Schema = keypath.Filter(o.filter.parsed).Schema(e.Schema)
	}
	return e
}

// readView sets the view and the transform that values ask for.
func (o *outputOptions) readView(a *App, values input.Values, remote bool) {
	f, read := a.flags().view, input.Reader{Values: values}
	_, hasLimit := values[f.limit]
	o.view, o.transform = view.View{Brief: read.Bool(f.brief)}, nil
	o.view.Limit, o.view.HasLimit = read.Int(f.limit), hasLimit
	faults := o.view.Read(read.Strings(f.fields), read.Strings(f.where), read.Strings(f.sort))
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
	o.viewProblems = append(read.Problems, viewProblems(faults)...)
}

func (o *outputOptions) setTransform(t transformFlag, expression string, remote bool) error {
	switch {
	case remote && !t.AllowRemote:
		return errors.New("this server does not offer it to callers on the network")
	case o.transform != nil:
		return errors.New("it cannot be used with another expression")
	}
	compiled, err := t.Compile(expression)
	if err == nil {
		o.transform = &compiled
	}
	return err
}

func viewProblems(faults []view.Fault) []input.Problem {
	var problems []input.Problem
	for _, f := range faults {
		problems = append(problems, input.Problem{Path: f.Part, Message: fmt.Sprintf("--%s: %s", f.Part, f.Message), Received: f.Received, Hint: f.Hint})
	}
	return problems
}
