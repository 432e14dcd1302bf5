package surface

import (
	"fmt"
	"slices"
)

// finding is a Change that has no place yet.
type finding struct {
	breaks bool
	what   string
}

type findings []finding

func (f *findings) add(breaks bool, format string, a ...any) {
	*f = append(*f, finding{breaks, fmt.Sprintf(format, a...)})
}

// members reports each name that only one of two sets has. format takes the name, and then "gone" or "new".
func (f *findings) members(before, after []string, format string) {
	for _, name := range without(before, after) {
		f.add(true, format, name, "gone")
	}
	for _, name := range without(after, before) {
		f.add(false, format, name, "new")
	}
}

// ability reports something that callers can use, and so must not lose.
func (f *findings) ability(had, has bool, lost, gained string) {
	switch {
	case had && !has:
		f.add(true, "%s", lost)
	case has && !had:
		f.add(false, "%s", gained)
	}
}

func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return slices.Contains(others, s) })
}

func shared(list, others []string) []string { return without(list, without(list, others)) }

func (f *findings) breakCount() (n int) {
	for _, one := range *f {
		if one.breaks {
			n++
		}
	}
	return n
}
