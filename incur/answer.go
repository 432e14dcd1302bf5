package incur

import (
	"fmt"
	"strconv"
	"time"

	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/paging"
	"github.com/incurgo/incur-go/internal/query/tokens"
	"github.com/incurgo/incur-go/output"
)

// answer is a finished call, ready for any front end to write.
type answer struct {
	result any
	data   jsonx.Value // empty for a failure, a stream and raw bytes
	meta   output.Meta
	err    *Error
	rows   string // which rows a page holds, for formats with no envelope
}

// conclude encodes, filters and pages a result, or prepares its failure.
func (inv *invocation) conclude(result any, err error) answer {
	inv.mu.Lock()
	a := answer{result: result, meta: output.Meta{CTA: output.CTA{Commands: append([]output.Suggestion(nil), inv.suggestions...)}}}
	inv.mu.Unlock()
	if inv.view.full {
		a.meta.Command, a.meta.Duration = inv.call.Command, strconv.FormatInt(time.Since(inv.started).Milliseconds(), 10)+"ms"
	}
	if err == nil && (inv.spec == nil || !inv.spec.streams && !inv.node.isRaw()) {
		err = inv.protect(func() error { return inv.shape(&a) })
	}
	if err != nil {
		inv.fail(&a, err)
	}
	return a
}

func (inv *invocation) fail(a *answer, err error) {
	a.result, a.data = nil, ""
	if err := inv.protect(func() error {
		a.err = AsError(inv.redactError(err))
		_, err := jsonx.Marshal(a.err.Details)
		return err
	}); err != nil {
		what := "an error"
		if a.err != nil {
			what = fmt.Sprintf("the details of the error %s (%s)", a.err.Code, a.err.Message)
		}
		a.err = AsError(inv.redactError(unencodable(what, err)))
	}
}

func (inv *invocation) shape(a *answer) (err error) {
	if a.data, err = inv.view.encode(a.result); err != nil {
		return err
	}
	if inv.view.paged {
		inv.page(a)
	}
	if inv.view.count {
		a.data, a.meta.CTA.Commands = jsonx.Value(`{"tokens":`+strconv.Itoa(inv.tokens(*a))+`}`), nil
	}
	return nil
}

func (inv *invocation) page(a *answer) {
	whole := *a
	pageOf := func(data jsonx.Value, next int) answer {
		page := whole
		if page.data, page.meta.NextOffset = data, next; next > 0 {
			again := inv.repeat(argv.Replacement{Flag: inv.app.builtins().cli.Named("token-offset"), Words: []string{"--token-offset", strconv.Itoa(next)}})
			page.meta.CTA.Commands = inv.withSuggestion(whole.meta.CTA.Commands, "Next page", again)
		}
		return page
	}
	offset := inv.view.offset
	page := paging.Cut(a.data, offset, inv.view.limit, func(data jsonx.Value, next int) int { return inv.tokens(pageOf(data, next)) })
	*a = pageOf(page.Data, page.Next)
	switch {
	case !page.HasList:
		a.meta.Notice = "The result has no list to page, so it is whole."
	case page.Rows == 0 && offset > 0:
		a.meta.Notice = fmt.Sprintf("The offset %d is past the last of %d rows.", offset, page.Total)
	case page.Rows < page.Total:
		a.rows = fmt.Sprintf("Rows %d to %d of %d.", offset+1, offset+page.Rows, page.Total)
	}
}

// tokens estimates what the caller would pay for a.
func (inv *invocation) tokens(a answer) int {
	text, _ := inv.document(a) // a failure is reported when the answer is written
	return tokens.Estimate(text)
}

// document returns a in the caller's format.
func (inv *invocation) document(a answer) ([]byte, error) {
	switch {
	case a.err == nil && !inv.view.hasEnvelope():
		return inv.view.encoder(inv.spec).Append(nil, a.data)
	case inv.view.format == output.JSON:
		return append(a.envelope(`{`), '\n'), nil
	}
	return inv.view.encoder(nil).Append(nil, jsonx.Value(a.envelope(`{`)))
}

// envelope writes a as [output.Envelope] would be, after the given opening,
// without reading the data again.
func (a answer) envelope(opening string) []byte {
	const roomForTheRest = 64
	text := append(make([]byte, 0, len(a.data)+roomForTheRest), opening...)
	switch {
	case a.err != nil:
		failure, _ := jsonx.Marshal(a.err.Failure()) // fail has tried it
		text = append(append(text, `"ok":false,"error":`...), failure...)
	case a.data != "":
		text = append(append(text, `"ok":true,"data":`...), a.data...)
	default:
		text = append(text, `"ok":true`...)
	}
	if m := a.meta; m.Duration != "" || m.NextOffset != 0 || m.Notice != "" || m.CTA.Commands != nil {
		meta, _ := jsonx.Marshal(m) // strings and numbers
		text = append(append(text, `,"meta":`...), meta...)
	}
	return append(text, '}')
}
