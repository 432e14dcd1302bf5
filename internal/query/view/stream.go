package view

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/rows"
)

// Item is a result, or one item of a stream.
type Item struct {
	// Value is as the command sent it.
	Value any
	// Plain is its data, and Shown the same as the caller's format has it.
	Plain, Shown jsonx.Value
}

// Stream applies a view to items as they come. It holds back at most twice its limit.
type Stream struct {
	*Shaper
	selector  *rows.Selector
	projector *projector
	held      []Item
	matched   int
}

// Stream returns a stream that has seen no items.
func (s *Shaper) Stream() *Stream {
	return &Stream{Shaper: s.placed(""), selector: s.View.Selector(s.Schema)}
}

// Add returns the item, shaped, if it is to be passed on now.
func (s *Stream) Add(item Item) (shaped Item, passes bool) {
	if s.projector == nil {
		s.projector = new(s.Shaper.projector([]jsonx.Value{item.Plain}))
	}
	v := &s.View
	if !s.selector.Matches(item.Plain) {
		return Item{}, false
	}
	if s.matched++; !v.HasLimit || s.endsEarly() {
		return s.shape(item), true
	}
	const least = 64
	if s.held = append(s.held, item); len(s.held)/2 > max(least, v.Limit, -v.Limit) {
		s.held = s.pick(slices.Sort) // in the order of their coming, which breaks ties
	}
	return Item{}, false
}

func (s *Stream) endsEarly() bool { return s.View.Limit > 0 && len(s.View.Sort) == 0 }

// IsSatisfied reports whether the caller has all that it asked for, so that the stream can end.
func (s *Stream) IsSatisfied() bool { return s.endsEarly() && s.matched >= s.View.Limit }

// Rest returns the items that had to wait for the stream's end. The error is a [Refusal].
func (s *Stream) Rest() ([]Item, error) {
	rest := s.pick(func([]int) {})
	for i := range rest {
		rest[i] = s.shape(rest[i])
	}
	s.held = nil
	return rest, refusalOf(s.selector)
}

// Notice tells of items that could not be compared.
func (s *Stream) Notice() string { return s.selector.Notice() }

// Matched counts the items that met the conditions. It is nil if the view had no say in them, or ended the stream.
func (s *Stream) Matched() *int {
	if !s.View.Query.IsSet() || s.IsSatisfied() {
		return nil
	}
	return new(s.matched)
}

// ItemSchema gives a table of the shaped items its columns. It is empty if they are not known.
func (s *Stream) ItemSchema() jsonx.Value {
	if s.projector == nil || s.projector.projection == nil {
		return s.Schema
	}
	return s.projector.projection.Schema(s.Schema)
}

// HasColumns reports whether the items' fields were chosen.
func (s *Stream) HasColumns() bool { return s.projector != nil && s.projector.columns != nil }

func (s *Stream) pick(reorder func([]int)) []Item {
	all, indexes := make([]jsonx.Value, len(s.held)), make([]int, len(s.held))
	for i, item := range s.held {
		all[i], indexes[i] = item.Plain, i
	}
	indexes = s.selector.Arrange(all, indexes)
	reorder(indexes)
	picked := make([]Item, len(indexes))
	for n, i := range indexes {
		picked[n] = s.held[i]
	}
	return picked
}

func (s *Stream) shape(item Item) Item {
	if p := s.projector; p.projection != nil || p.columns != nil {
		item.Shown = jsonx.Value(p.append(nil, item.Plain, item.Shown))
	}
	return item
}
