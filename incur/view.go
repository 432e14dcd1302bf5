package incur

import (
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/filter"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/render/textview"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
)

// view is how the caller wants the result: its format, and which part of it.
type view struct {
	format output.Format
	screen term.Info
	full   bool // --full-output
	// wrapped puts TOON and YAML inside the envelope, as JSON always is.
	wrapped bool

	filterText string
	filter     *filter.Filter

	paged, count  bool
	limit, offset int
}

// check parses the filter, and finds what cannot be asked of the command.
func (v *view) check(s *spec) []input.Problem {
	var problems []input.Problem
	if v.filterText != "" {
		// A type with no schema fails when it is encoded, as it would unfiltered.
		schema, _ := s.output()
		problems = v.parseFilter(schema)
	}
	if !v.paged && !v.count {
		return problems
	}
	p := input.Problem{Path: "tokenOffset", Message: "--token-offset", Received: strconv.Itoa(v.offset)}
	if v.count {
		p = input.Problem{Path: "tokenCount", Message: "--token-count", Received: "true"}
	} else if v.limit > 0 {
		p = input.Problem{Path: "tokenLimit", Message: "--token-limit", Received: strconv.Itoa(v.limit)}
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

// parseFilter checks the filter against schema, if there is one.
func (v *view) parseFilter(schema jsonx.Value) []input.Problem {
	parsed, err := filter.Parse(v.filterText)
	if err == nil && schema != "" {
		err = parsed.Check(schema)
	}
	if err != nil {
		p := input.Problem{Path: "filterOutput", Message: "--filter-output: " + err.Error(), Expected: "paths such as a,b.c,items[0,3].name", Received: v.filterText}
		if strings.HasPrefix(v.filterText, "data.") || strings.HasPrefix(v.filterText, "data[") {
			p.Hint = "Paths start inside the envelope's data, so leave that word out."
		}
		return []input.Problem{p}
	}
	v.filter = parsed
	return nil
}

// isWhole reports whether the caller wants all of the result.
func (v *view) isWhole() bool { return v.filter == nil && !v.paged && !v.count }

// hasEnvelope reports whether a success is written inside the envelope.
func (v *view) hasEnvelope() bool {
	return v.format == output.JSON || v.wrapped && (v.format == output.TOON || v.format == output.YAML)
}

// isStructured reports whether a failure is written to stdout, as an envelope.
func (v *view) isStructured() bool { return !v.isProse() && v.format != output.CSV }

func (v *view) isProse() bool { return v.format == output.Text || v.format == output.Markdown }

// encode returns the filtered JSON of a result or item.
func (v *view) encode(result any) (jsonx.Value, error) {
	data, err := jsonx.Marshal(result)
	// Text is marshalled second, so that what fails for an agent fails for a person.
	if err == nil && v.format == output.Text {
		data, err = textview.Marshal(result)
	}
	if err != nil {
		return "", unencodable("the result", err)
	}
	if v.filter != nil {
		data = v.filter.Apply(data)
	}
	return data, nil
}

func unencodable(what string, err error) *Error {
	return &Error{Code: CodeInternal, Message: what + " cannot be encoded: " + err.Error(), Cause: err}
}

// encoder returns an encoder for the results of s, or for any value if s is nil.
func (v *view) encoder(s *spec) *render.Encoder {
	e := &render.Encoder{Format: string(v.format), Screen: v.screen}
	if s != nil && !v.count && (v.format == output.CSV || v.format == output.Markdown) {
		if e.Schema, _ = s.output(); e.Schema != "" && v.filter != nil {
			e.Schema = v.filter.Narrow(e.Schema)
		}
	}
	return e
}
