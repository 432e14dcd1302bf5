package spec

import "slices"

// RawName returns the name for the group of raw requests: the first that is not taken, and that none of the
// entries has used below the mount. It is "" if there is none.
func RawName(entries []Entry, isTaken func(name string) bool) string {
	for _, name := range []string{"request", "raw-request"} {
		usesIt := func(e Entry) bool { return firstWord(e.Words()) == name || e.ID == name }
		if !isTaken(name) && !slices.ContainsFunc(entries, usesIt) {
			return name
		}
	}
	return ""
}

// leaveRawName keeps entries off the name that raw requests had beside the earlier ones, and returns that name.
// An index does not know whether its mount has raw requests, so this is done for every one.
func leaveRawName(entries, earlier []Entry) string {
	name := RawName(earlier, func(string) bool { return false })
	if name == "" {
		return ""
	}
	for i := range entries {
		e := &entries[i]
		if e.ID == name {
			e.ID = ""
		}
		if firstWord(e.Words()) == name {
			e.Group, e.Name = SplitLast("api-" + e.Words())
		}
	}
	return name
}
