package incur

import (
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/envelope"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/filter"
	"github.com/incurgo/incur-go/internal/render"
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

	filter        outputFilter
	paged, count  bool
	limit, offset int
}

// check finds what cannot be asked of the command s.
func (o *outputOptions) check(s *spec) []input.Problem {
	var problems []input.Problem
	if o.filter.text != "" {
		// A type with no schema fails when it is encoded, as it would unfiltered.
		schema, _ := s.output()
		problems = o.filter.check(schema)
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
	p.Expected, p.Hint = "a read-only command with one result", "Use --filter-output to shorten the result."
	return append(problems, p)
}

// outputFilter is the value of --filter-output. The zero value keeps everything.
type outputFilter struct {
	text   string
	parsed *filter.Filter
	err    error
}

func parseFilter(text string) outputFilter {
	f := outputFilter{text: text}
	if text != "" {
		f.parsed, f.err = filter.Parse(text)
	}
	return f
}

func (f outputFilter) applies() bool { return f.text != "" && f.err == nil }

// check reports a filter that is malformed, or that names what schema, unless it is empty, lacks.
func (f outputFilter) check(schema jsonx.Value) []input.Problem {
	err := f.err
	if f.applies() && schema != "" {
		err = f.parsed.Check(schema)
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

// isWhole reports whether the caller wants all of the result.
func (o *outputOptions) isWhole() bool { return !o.filter.applies() && !o.paged && !o.count }

// hasEnvelope reports whether a success is written inside the envelope.
func (o *outputOptions) hasEnvelope() bool {
	return o.format == output.JSON || o.wrapped && (o.format == output.TOON || o.format == output.YAML)
}

// isStructured reports whether a failure is written to stdout, as an envelope.
func (o *outputOptions) isStructured() bool { return !o.isProse() && o.format != output.CSV }

func (o *outputOptions) isProse() bool { return o.format == output.Text || o.format == output.Markdown }

// encode returns the filtered JSON of a result or item.
func (o *outputOptions) encode(result any) (jsonx.Value, error) {
	data, err := jsonx.Marshal(result)
	// Text has its own marshalling, for units and times. The plain one runs first
	// all the same, so that a result that fails for an agent fails for a person.
	if err == nil && o.format == output.Text {
		data, err = textview.Marshal(result)
	}
	if err != nil {
		return "", unencodable("the result", err)
	}
	if o.filter.applies() {
		data = o.filter.parsed.Apply(data)
	}
	return data, nil
}

func unencodable(what string, err error) *Error {
	return &Error{Code: CodeInternal, Message: what + " cannot be encoded: " + err.Error(), Cause: err}
}

// document returns r, a response of the command s, in the caller's format.
func (o *outputOptions) document(r response, s *spec) ([]byte, error) {
	if r.err == nil && !o.hasEnvelope() {
		return o.encoder(s).Append(nil, r.data)
	}
	text, err := envelope.Append(nil, r.data, r.failure(), r.meta)
	if err != nil || o.format == output.JSON {
		return append(text, '\n'), err
	}
	return o.encoder(noCommand()).Append(nil, jsonx.Value(text))
}

// encoder returns an encoder for the results of s.
func (o *outputOptions) encoder(s *spec) *render.Encoder {
	e := &render.Encoder{Format: string(o.format), Screen: o.screen}
	if !o.count && (o.format == output.CSV || o.format == output.Markdown) {
		e.Schema, _ = s.output()
	}
	if e.Schema != "" && o.filter.applies() {
		e.Schema = o.filter.parsed.Narrow(e.Schema)
	}
	return e
}
