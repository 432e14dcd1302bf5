package shaping

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/view"
)

// maxGathered bounds the items that a stream keeps for a transform of them all.
const maxGathered = 256 << 20

// ErrTooManyItems reports a stream that is too long for a transform that gathers it.
var ErrTooManyItems = fmt.Errorf("the stream's items are over the limit of %d MiB for one expression", maxGathered>>20)

// Stream shapes items as they come. It is for one goroutine at a time.
type Stream struct {
	*Shaper
	receive func(Piece) error
	viewed  *view.Stream // nil if no view applies
	search  keypath.Search

	gathered       jsonx.Builder
	gatheredLength int
	passed         int
}

// Stream returns a stream that hands each shaped item to receive.
func (s *Shaper) Stream(receive func(Piece) error) *Stream {
	stream, fields := &Stream{Shaper: s, receive: receive}, s.View.Fields
	if s.Viewer != nil {
		stream.viewed = s.Viewer.Stream()
		fields = stream.viewed.View.Fields // There a column's title has become its path.
	}
	stream.search = keypath.NewSearch(slices.Concat(fields, s.View.Paths(), s.Filter.paths))
	return stream
}

// Add passes an item on, holds it back or drops it.
func (s *Stream) Add(ctx context.Context, item view.Item) error {
	s.search.Add(item.Plain)
	passes := true
	if s.viewed != nil {
		item, passes = s.viewed.Add(item)
	}
	if !passes {
		return nil
	}
	return s.pass(ctx, item)
}

func (s *Stream) pass(ctx context.Context, item view.Item) error {
	s.passed++
	piece := Piece{Value: item.Value, Data: s.Filter.apply(item.Shown)}
	if s.viewed != nil && s.passed == 1 { // A table takes its columns from the first item.
		piece.Table = Table{IsReshaped: true, Schema: s.viewed.ItemSchema(), IsChosen: s.viewed.HasColumns()}
	}
	switch {
	case s.Transform == nil:
		return s.receive(piece)
	case !s.Transform.Gathers:
		return s.transform(ctx, piece.Data)
	}
	s.gatheredLength += len(piece.Data)
	if s.gatheredLength > maxGathered {
		return ErrTooManyItems
	}
	s.gathered.Add(piece.Data)
	return nil
}

func (s *Stream) transform(ctx context.Context, data jsonx.Value) error {
	values, err := s.Transform.Apply(ctx, data)
	for i := 0; i < len(values) && err == nil; i++ {
		err = s.receive(Piece{Value: json.RawMessage(values[i]), Data: values[i], Table: Table{IsReshaped: true}})
	}
	return err
}

// IsSatisfied reports whether the caller has as many items as it asked for.
func (s *Stream) IsSatisfied() bool { return s.viewed != nil && s.viewed.IsSatisfied() }

// Finish passes on what had to wait for the end of a stream that has succeeded.
func (s *Stream) Finish(ctx context.Context) error {
	if s.viewed != nil {
		rest, err := s.viewed.Rest()
		if err != nil {
			return err
		}
		for _, item := range rest {
			if err := s.pass(ctx, item); err != nil {
				return err
			}
		}
	}
	if s.Transform != nil && s.Transform.Gathers {
		return s.transform(ctx, s.gathered.Array())
	}
	return nil
}

// Summary describes the items so far.
func (s *Stream) Summary() Summary {
	summary := Summary{Kept: s.passed, Notice: s.search.Notice("No item has the field", s.Schema)}
	if s.viewed != nil {
		summary.Matched, summary.Notice = s.viewed.Matched(), view.Sentences(s.viewed.Notice(), summary.Notice)
	}
	return summary
}
