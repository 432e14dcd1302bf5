package spec

import (
	"fmt"
	"slices"
	"testing"
)

func TestRivalsForANameAreNumberedInOrder(t *testing.T) {
	var entries []Entry
	for _, e := range [][2]string{{"a", "get"}, {"a", "get3"}, {"a", "get-3"}, {"a", "get"}, {"a", "get"}, {"a", "get-2"}, {"b", "get"}, {"b", "a"}, {"a-2", "x"}, {"b", "a-2"}} {
		entries = append(entries, Entry{Group: e[0], ID: e[1]})
	}
	nameCommands(entries)
	freeIDs(entries)
	var got []string
	for _, e := range entries {
		got = append(got, e.Group+" "+e.Name)
	}
	want := []string{"a-2-2 get", "a-2-2 get3", "a-2-2 get-3", "a-2-2 get-2", "a-2-2 get-4", "a-2-2 get-2-2", "b get", "b a", "a-2-2 x", "b a-2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkOperationsOfOneName(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				entries := slices.Repeat([]Entry{{Group: "things", ID: "things"}}, count)
				nameCommands(entries)
				freeIDs(entries)
			}
		})
	}
}
