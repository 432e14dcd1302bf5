package shaping

import (
	"context"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/view"
)

// Shaper applies a caller's options to the results of one command.
type Shaper struct {
	*Options
	// Viewer is nil if neither a view nor the author's columns apply.
	Viewer *view.Shaper
	// Schema describes the result, or a stream's item. It is empty if that is not known.
	Schema jsonx.Value
}

// Piece is a result or an item, ready to be written.
type Piece struct {
	// Value is as the command gave it.
	Value any
	Data  jsonx.Value
	Table Table
}

// Table is what shaping has made of a table's columns.
type Table struct {
	// IsReshaped is set if Schema, which may be empty, stands in for the command's.
	IsReshaped bool
	Schema     jsonx.Value
	// IsChosen is set if the columns stand in the order of their rank.
	IsChosen bool
	// OnRequest names the author's columns that text leaves out.
	OnRequest []string
}

// Summary is what a caller is told about the rows that it got.
type Summary struct {
	// Matched counts the rows that met the conditions. It is nil if the view had no say in the rows.
	Matched *int
	Kept    int
	// IsOtherList is set if those rows are not of the list that the command names as its main one.
	IsOtherList bool
	Notice      string
}

// Result shapes a whole result.
func (s *Shaper) Result(ctx context.Context, result view.Item) (Piece, Summary, error) {
	piece := Piece{Value: result.Value, Data: result.Shown}
	var summary Summary
	if s.Viewer != nil {
		shaped, err := s.Viewer.Result(result.Plain, result.Shown)
		if err != nil {
			return Piece{}, Summary{}, err
		}
		piece.Data = shaped.Data
		piece.Table = Table{IsReshaped: true, Schema: shaped.Schema, IsChosen: shaped.HasColumns, OnRequest: shaped.OnRequest}
		summary = Summary{Matched: shaped.Matched, Kept: shaped.Kept, IsOtherList: shaped.IsOtherList, Notice: shaped.Notice}
	}
	search := keypath.NewSearch(s.Filter.paths)
	search.Add(result.Plain)
	summary.Notice = view.Sentences(summary.Notice, search.Notice("The result has no field", s.Schema))
	piece.Data = s.Filter.apply(piece.Data)
	if s.Transform == nil {
		return piece, summary, nil
	}

	values, err := s.Transform.Apply(ctx, piece.Data)
	var list jsonx.Builder
	for _, v := range values {
		list.Add(v)
	}
	piece.Data, piece.Table = list.Array(), Table{IsReshaped: true}
	if len(values) == 1 {
		piece.Data = values[0]
	}
	return piece, summary, err
}
