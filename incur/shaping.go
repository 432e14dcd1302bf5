package incur

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/render/textview"
	"github.com/incurgo/incur-go/output"
)

// piece is a result or an item, ready to be written.
type piece struct {
	value any
	data  jsonx.Value
	table tableLayout
}

// tableLayout is what a view has made of a table's columns.
type tableLayout struct {
	// isReshaped is set if schema, which may be empty, stands in for the command's.
	isReshaped bool
	schema     jsonx.Value
	// isChosen is set if the columns stand in the order of their rank.
	isChosen bool
}

// encode returns the JSON of a result or item, and the same as the caller's format has it.
func (o *outputOptions) encode(result any) (plain, shown jsonx.Value, err error) {
	plain, err = jsonx.Marshal(result)
	// Text has its own marshalling, for units and times. The plain one runs first
	// all the same, so that a result that fails for an agent fails for a person.
	if shown = plain; err == nil && o.format == output.Text && o.transform == nil {
		shown, err = textview.Marshal(result)
	}
	if err != nil {
		return "", "", unencodable("the result", err)
	}
	return plain, shown, nil
}

// shaper returns nil if neither a view nor columns apply to the results of s.
func (o *outputOptions) shaper(s *spec) *view.Shaper {
	asTable := o.format == output.Text && !o.filter.applies() && o.transform == nil
	if !o.view.IsSet() && (!asTable || len(s.columns) == 0) {
		return nil
	}
	schema, _ := s.output() // a type with no schema fails when it is encoded
	return &view.Shaper{View: o.view, Columns: s.columns, Schema: schema, AsTable: asTable, OnTerminal: o.screen.Width > 0}
}

func (o *outputOptions) shapeResult(ctx context.Context, s *spec, result any) (view.Shaped, tableLayout, error) {
	plain, shown, err := o.encode(result)
	if err != nil {
		return view.Shaped{}, tableLayout{}, err
	}
	shaped, table := view.Shaped{Data: shown}, tableLayout{}
	if shaper := o.shaper(s); shaper != nil {
		shaped = shaper.Result(plain, shown)
		table = tableLayout{isReshaped: true, schema: shaped.Schema, isChosen: shaped.HasColumns}
	}
	if shaped.Data = o.filter.apply(shaped.Data); o.transform == nil {
		return shaped, table, nil
	}
	values, err := o.transformed(ctx, shaped.Data)
	var list jsonx.Builder
	for _, v := range values {
		list.Add(v)
	}
	if shaped.Data = list.Array(); len(values) == 1 {
		shaped.Data = values[0]
	}
	return shaped, tableLayout{isReshaped: true}, err
}

func (o *outputOptions) transformed(ctx context.Context, data jsonx.Value) ([]jsonx.Value, error) {
	texts, err := o.transform.Apply(ctx, json.RawMessage(data))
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

// maxGathered bounds the items that a stream keeps for a transform of them all.
const maxGathered = 256 << 20

// itemShaper takes a stream's items to its receiver. It is for one goroutine at a time.
type itemShaper struct {
	ctx     context.Context
	output  *outputOptions
	receive func(piece) error
	// view is nil if none applies.
	view *view.Stream

	gathered       jsonx.Builder
	gatheredLength int
	passed         int
}

func newItemShaper(ctx context.Context, r *request) *itemShaper {
	s := &itemShaper{ctx: ctx, output: &r.output, receive: r.receiver.onItem}
	if !r.spec.streams || r.spec.raw {
		return s
	}
	if shaper := r.output.shaper(r.spec); shaper != nil {
		s.view = &view.Stream{Shaper: shaper}
	}
	return s
}

func (s *itemShaper) add(value any) error {
	plain, shown, err := s.output.encode(value)
	if err != nil {
		return err
	}
	item, passes := view.Item{Value: value, Plain: plain, Shown: shown}, true
	if s.view != nil {
		item, passes = s.view.Add(item)
	}
	if !passes {
		return nil
	}
	return s.pass(item)
}

func (s *itemShaper) pass(item view.Item) error {
	s.passed++
	p := piece{value: item.Value, data: s.output.filter.apply(item.Shown)}
	if s.view != nil && s.passed == 1 { // which is when a table takes its columns
		p.table = tableLayout{isReshaped: true, schema: s.view.ItemSchema(), isChosen: s.view.HasColumns()}
	}
	switch t := s.output.transform; {
	case t == nil:
		return s.receive(p)
	case !t.Gathers:
		return s.transform(p.data)
	}
	if s.gatheredLength += len(p.data); s.gatheredLength > maxGathered {
		return &Error{Code: CodeValidation, Message: fmt.Sprintf("the stream's items are over the limit of %d MiB for one expression", maxGathered>>20), Hint: "Keep less of them with --fields or --where."}
	}
	s.gathered.Add(p.data)
	return nil
}

func (s *itemShaper) transform(data jsonx.Value) error {
	values, err := s.output.transformed(s.ctx, data)
	for i := 0; i < len(values) && err == nil; i++ {
		err = s.receive(piece{value: json.RawMessage(values[i]), data: values[i], table: tableLayout{isReshaped: true}})
	}
	return err
}

// finish passes on what had to wait for the end of a stream that has succeeded.
func (s *itemShaper) finish() error {
	if s.view != nil {
		for _, item := range s.view.Rest() {
			if err := s.pass(item); err != nil {
				return err
			}
		}
	}
	if t := s.output.transform; t != nil && t.Gathers {
		return s.transform(s.gathered.Array())
	}
	return nil
}
