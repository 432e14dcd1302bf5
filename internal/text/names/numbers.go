package names

import "strconv"

// Taken is a set of names that gives out free ones. A name maps to the last number
// that was tried after it, so that many claims of one name take linear time.
type Taken map[string]int

// Has reports whether name has been claimed.
func (t Taken) Has(name string) bool { return t[name] > 0 }

// Claim takes and returns the first that is free of name, name-2, name-3 and so on.
func (t Taken) Claim(name string) string {
	free := name
	for t.Has(free) {
		t[name]++
		free = name + "-" + strconv.Itoa(t[name])
	}
	t[free] = 1
	return free
}
