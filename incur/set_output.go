package incur

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
)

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
