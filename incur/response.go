package incur

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/paging"
	"github.com/incurgo/incur-go/internal/query/shaping"
	"github.com/incurgo/incur-go/internal/query/tokens"
	"github.com/incurgo/incur-go/output"
)

// response is a finished call, ready for any front end to write.
type response struct {
	result any
	data   jsonx.Value // empty for a stream, raw bytes and a failure with no Data
	table  shaping.Table
	meta   output.Meta
	err    *Error
	// rows says which rows a page holds, for formats with no envelope.
	rows   string
	dryRun bool
}

// failedWith returns r as a failure, with its next commands.
func (r response) failedWith(err *Error) response {
	r.result, r.data, r.err = nil, "", err
	return r
}

func (r response) withNotice(sentence string) response {
	r.meta.Notice = strings.TrimSpace(r.meta.Notice + " " + sentence)
	return r
}

// failure returns the error of r's envelope, or nil for a success.
func (r response) failure() *output.Failure {
	if r.err == nil {
		return nil
	}
	return r.err.Failure()
}

func (r response) exitCode() int {
	if r.err == nil {
		return 0
	}
	return r.err.ExitCode
}

// responseBuilder encodes, filters and pages a result as its request asks.
type responseBuilder struct {
	*callState
	request  *request
	bound    input.Values
	extent   Extent
	isDryRun bool
}

func (b responseBuilder) build(result any, err error, meta output.Meta) response {
	r := response{result: result, meta: meta}
	if b.request.output.full {
		r.meta.Command = b.request.info(b.app).Name
		r.meta.Paging = b.extent.Paging
		r.meta.Duration = strconv.FormatInt(time.Since(b.started).Milliseconds(), 10) + "ms"
	}
	if s := b.request.spec; err == nil && !s.streams && !s.raw {
		err = b.protect(func() (err error) {
			r, err = b.withData(r)
			return err
		})
	}
	if err != nil {
		return b.withPartialData(r.failedWith(b.failure(err)))
	}
	return r
}

// withPartialData adds the Data of r's error. The failure stands even if that cannot be encoded.
func (b responseBuilder) withPartialData(r response) response {
	s, opts, done := b.request.spec, &b.request.output, r.err.Data
	if len(opts.View.Where) > 0 {
		r.meta.Total = nil
	}
	if opts.Transform != nil { // It would be applied to the rest alone, and what it makes of a part may be a wrong sum.
		r.meta.CTA.Commands = withoutSuggestion(r.meta.CTA.Commands, getMore)
	}
	if done == nil || s.streams || s.raw {
		return r
	}
	err := b.protect(func() error {
		item, err := opts.encode(done)
		piece := shaping.Piece{Data: item.Shown, Table: shaping.Table{IsReshaped: true}}
		if err == nil && reflect.TypeOf(done) == s.result && opts.Transform == nil {
			var summary shaping.Summary
			piece, summary, err = b.shaper().Result(b.ctx, item)
			if r = r.withNotice(summary.Notice); summary.IsOtherList {
				r.meta.Total = nil
			}
		}
		r.data, r.table = piece.Data, piece.Table
		return err
	})
	if err != nil {
		return r.withNotice("What was done is not shown: " + b.redactor.Text(err.Error()))
	}
	return r
}

func (b responseBuilder) withData(r response) (response, error) {
	opts := &b.request.output
	item, err := opts.encode(r.result)
	if err != nil {
		return r, err
	}
	piece, summary, err := b.shaper().Result(b.ctx, item)
	if err != nil {
		return r, refusedView(err)
	}
	if b.isDryRun && piece.Data == "{}" && item.Shown != "{}" && opts.Transform == nil { // The fields were chosen for the real result.
		piece = shaping.Piece{Data: item.Shown, Table: shaping.Table{IsReshaped: true}}
		summary.Notice = "The dry run has none of those fields, so it is whole."
	}
	r.data, r.table = piece.Data, piece.Table
	r = b.withSummary(r, summary)
	if opts.Paged {
		r = b.page(r)
	}
	if opts.CountsTokens {
		r.data, r.meta.CTA.Commands = jsonx.Value(`{"tokens":`+strconv.Itoa(b.tokens(r))+`}`), nil
	}
	return r, nil
}

func (b responseBuilder) shaper() *shaping.Shaper {
	shaper := b.request.output.shaper(b.request.spec)
	if shaper.Viewer != nil && b.extent.Rows != "" {
		shaper.Viewer.Main, _ = keypath.Parse(b.extent.Rows) // A malformed path names no list.
	}
	return shaper
}

// withSummary tells the caller about the rows that it got. The command's own
// total stands unless the view has counted something else.
func (b responseBuilder) withSummary(r response, s shaping.Summary) response {
	opts := &b.request.output
	keepsTotal := b.extent.Total != nil && len(opts.View.Where) == 0 && !s.IsOtherList
	if !keepsTotal {
		r.meta.Total = s.Matched
	}
	if s.Matched != nil && s.Kept < *r.meta.Total {
		r.rows = fmt.Sprintf("%d of %d matching rows.", s.Kept, *r.meta.Total)
	}
	onlyTakesFirst := len(opts.View.Sort) == 0 && opts.View.Limit == s.Kept && opts.Transform == nil
	if r.meta.More && b.extent.Reason == "" && opts.ReadsAllRows() && (!keepsTotal || !onlyTakesFirst) {
		r = r.withNotice("This covers only one page of a longer list.")
	}
	return r.withNotice(s.Notice)
}

func (b responseBuilder) page(whole response) response {
	pageOf := func(data jsonx.Value, next int) response {
		r := whole
		r.data, r.meta.NextOffset = data, next
		if next > 0 {
			flag := b.app.flags().tokenOffset
			words := b.request.repeat(b.bound, argv.Replacement{Flag: flag, Words: []string{flag.Label(), strconv.Itoa(next)}})
			r.meta.CTA.Commands = appendSuggestion(withoutSuggestion(whole.meta.CTA.Commands, getMore), b.callState, "Next page", words)
		}
		return r
	}
	offset, limit := b.request.output.TokenOffset, b.request.output.TokenLimit
	page := paging.Cut(whole.data, offset, limit, func(data jsonx.Value, next int) int { return b.tokens(pageOf(data, next)) })
	r := pageOf(page.Data, page.Next)
	switch {
	case !page.HasList:
		r = r.withNotice("The result has no list to page, so it is whole.")
	case page.Rows == 0 && offset > 0:
		r = r.withNotice(fmt.Sprintf("The offset %d is past the last of %d rows.", offset, page.Total))
	case page.Rows < page.Total:
		r.rows = fmt.Sprintf("Rows %d to %d of %d.", offset+1, offset+page.Rows, page.Total)
	}
	return r
}

// tokens estimates what the caller would pay for r.
func (b responseBuilder) tokens(r response) int {
	text, _ := b.request.output.document(r, b.request.spec) // a failure is reported when the response is written
	return tokens.Estimate(text)
}
