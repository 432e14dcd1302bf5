// Package shaping turns a result, or a stream's items, into what its caller asked
// for. The steps come in a fixed order: the view, the filter, the transform, and
// then a page of tokens.
package shaping

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/view"
)

// Options is the part of a result that a caller wants. The zero value is all of it.
type Options struct {
	View      view.View
	Filter    Filter
	Transform *Transform // nil for none
	// Problems is what was wrong in reading the view and the transform.
	Problems []input.Problem

	// Paged asks for the rows from TokenOffset on that fit in TokenLimit tokens.
	Paged                   bool
	TokenLimit, TokenOffset int
	// CountsTokens asks for the result's size in place of the result.
	CountsTokens bool
}

// Transform is a compiled expression, such as one of jq.
type Transform struct {
	Apply func(ctx context.Context, data jsonx.Value) ([]jsonx.Value, error)
	// Gathers has a stream's items applied as one list, at its end.
	Gathers bool
}

// NeedsSchema reports whether [Options.Check] reads the command's schema, which takes time to make.
func (o *Options) NeedsSchema() bool { return o.Filter.text != "" || o.View.IsSet() }

// AsksForLess reports whether the caller has given any of the options, rightly or not.
func (o *Options) AsksForLess() bool {
	return o.NeedsSchema() || o.Transform != nil || o.Paged || o.CountsTokens || len(o.Problems) > 0
}

// NamesFields reports whether the caller has said what to show.
func (o *Options) NamesFields() bool {
	return o.Filter.Applies() || len(o.View.Fields) > 0 || o.Transform != nil
}

// ReadsAllRows reports whether the answer would differ if the result's list went on.
func (o *Options) ReadsAllRows() bool { return o.View.Query.IsSet() || o.Transform != nil }

// KeepsValues reports whether the caller gets the result, or each item that it gets, whole.
func (o *Options) KeepsValues(streams bool) bool {
	cutsValues := o.NamesFields() || o.View.Brief
	return !cutsValues && !o.Paged && !o.CountsTokens && (streams || !o.View.IsSet())
}

// Check finds what cannot be asked of the command c, before it runs.
func (o *Options) Check(c view.Command) []input.Problem {
	if !o.NeedsSchema() || c.Raw {
		return slices.Concat(o.Problems, o.checkTokens(c))
	}
	return slices.Concat(o.Problems, AsProblems(o.View.Check(c)), o.Filter.check(c), o.checkTokens(c))
}

func (o *Options) checkTokens(c view.Command) []input.Problem {
	isPossible := c.ReadOnly && !c.Streams
	if isPossible || !o.Paged && !o.CountsTokens {
		return nil
	}
	p := input.Problem{Path: "tokenOffset", Message: "--token-offset", Received: strconv.Itoa(o.TokenOffset)}
	if o.CountsTokens {
		p = input.Problem{Path: "tokenCount", Message: "--token-count", Received: "true"}
	} else if o.TokenLimit > 0 {
		p = input.Problem{Path: "tokenLimit", Message: "--token-limit", Received: strconv.Itoa(o.TokenLimit)}
	}
	p.Expected = "a read-only command with one result"
	if c.ReadOnly {
		p.Message += " does not apply to a stream"
		p.Hint = "Use --fields, --where or --limit to shorten the result."
	} else {
		p.Message += " needs a read-only command, because each count or page runs it again"
		p.Hint = "Use --fields or --filter-output to shorten the result."
	}
	return []input.Problem{p}
}

// AsProblems words a view's faults as problems of a call's input.
func AsProblems(faults []view.Fault) []input.Problem {
	var problems []input.Problem
	for _, f := range faults {
		problems = append(problems, input.Problem{Path: f.Part, Message: fmt.Sprintf("--%s: %s", f.Part, f.Message), Received: f.Received, Hint: f.Hint})
	}
	return problems
}

// Filter is the value of --filter-output. The zero value keeps everything.
type Filter struct {
	text  string
	paths []keypath.Path
	err   error
}

// ParseFilter reads text. If that is malformed, [Options.Check] says so.
func ParseFilter(text string) Filter {
	f := Filter{text: text}
	if text != "" {
		f.paths, f.err = keypath.ParseFilter(text)
	}
	return f
}

// Applies reports whether the filter is set and well formed.
func (f Filter) Applies() bool { return f.text != "" && f.err == nil }

// Narrow returns the schema of what the filter keeps of a value of schema.
func (f Filter) Narrow(schema jsonx.Value) jsonx.Value {
	if !f.Applies() || schema == "" {
		return schema
	}
	return keypath.Filter(f.paths).Schema(schema)
}

func (f Filter) apply(data jsonx.Value) jsonx.Value {
	if !f.Applies() {
		return data
	}
	return jsonx.Value(keypath.Filter(f.paths).Append(nil, data))
}

func (f Filter) check(c view.Command) []input.Problem {
	err := f.err
	if f.Applies() && c.Schema != "" {
		err = keypath.CheckFilter(f.paths, c.Schema)
	}
	if err == nil {
		return nil
	}
	p := input.Problem{Path: "filterOutput", Message: "--filter-output: " + err.Error(), Expected: "paths such as a,b.c,items[0,3].name", Received: f.text}
	switch slicesStream := c.Streams && strings.HasPrefix(f.text, "["); {
	case slicesStream && c.ReadOnly:
		p.Hint = "On a stream the filter applies to each item. For the first items use --limit 3, and for the last --limit -3."
	case slicesStream:
		p.Hint = "On a stream the filter applies to each item. Keep fewer of their fields with --fields."
	case strings.HasPrefix(f.text, "data.") || strings.HasPrefix(f.text, "data["):
		p.Hint = "Paths start inside the envelope's data, so leave that word out."
	}
	return []input.Problem{p}
}
