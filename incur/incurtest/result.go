package incurtest

import (
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/testkit/tap"
	"github.com/incurgo/incur-go/output"
)

// Result is what one run printed and returned.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
	// Data is the JSON of the command's whole result, or the list of a stream's
	// items, however they were shown, or the Data of a failure. It is empty if there were none.
	Data string
	// Err is the failure that the caller saw, or nil.
	Err *incur.Error
	// Suggestions are the next commands.
	Suggestions []output.Suggestion

	value any
	items []any
	agent bool
}

// Value returns the command's result. It ends the test if the run failed or
// the result is not a T.
func Value[T any](t testing.TB, r Result) T {
	t.Helper()
	if r.Err != nil {
		t.Fatalf("the run failed with %s: %s", r.Err.Code, r.Err.Message)
	}
	return as[T](t, r.value)
}

// Items returns what a stream sent, even if it then failed. It ends the test
// if an item is not a T. Items are not copied: for a stream that reuses one, read Data.
func Items[T any](t testing.TB, r Result) []T {
	t.Helper()
	items := make([]T, len(r.items))
	for i, item := range r.items {
		items[i] = as[T](t, item)
	}
	return items
}

func as[T any](t testing.TB, value any) T {
	t.Helper()
	typed, ok := value.(T)
	if !ok {
		t.Fatalf("the value is a %T, not a %T", value, typed)
	}
	return typed
}

type recorder struct {
	Result
	list    jsonx.Builder
	dropped bool
}

func (r *recorder) Dropped() { r.dropped = true }

func (r *recorder) Item(item any) {
	// Encoded now, because a stream may reuse what the item points to.
	if data, err := jsonx.Marshal(item); err == nil {
		r.items = append(r.items, item)
		r.list.Add(data)
	}
}

func (r *recorder) End(end tap.End) {
	r.value, r.Suggestions, r.Err, r.agent = end.Result, end.Suggestions, incur.AsError(end.Err), end.Agent
	if len(r.items) > 0 || end.Streams && r.Err == nil {
		r.Data = string(r.list.Array())
	} else if end.Result != nil {
		data, _ := jsonx.Marshal(end.Result) // or the run would have failed
		r.Data = string(data)
	} else if r.Err != nil && r.Err.Data != nil {
		data, _ := jsonx.Marshal(r.Err.Data)
		r.Data = string(data)
	}
}
