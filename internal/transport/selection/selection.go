// Package selection applies the Include and Exclude options that transports share.
package selection

import (
	"slices"
	"strings"
)

// Selection holds full names of commands and groups. An empty Include means all, and Exclude wins.
type Selection struct{ Include, Exclude []string }

// Covers reports whether name is that of the command or of a group around it.
func Covers(name, command string) bool {
	return command == name || strings.HasPrefix(command, name+" ")
}

// Has reports whether the command is selected.
func (s Selection) Has(command string) bool {
	covers := func(name string) bool { return Covers(name, command) }
	return (len(s.Include) == 0 || slices.ContainsFunc(s.Include, covers)) && !slices.ContainsFunc(s.Exclude, covers)
}

// MayHaveIn reports whether any command in the group could be selected. The app itself is "".
func (s Selection) MayHaveIn(group string) bool {
	excluded := slices.ContainsFunc(s.Exclude, func(name string) bool { return Covers(name, group) })
	leadsInside := slices.ContainsFunc(s.Include, func(name string) bool { return Covers(group, name) })
	return group == "" || s.Has(group) || leadsInside && !excluded
}

// Tree is the part of an app's listing that [MayExist] reads.
type Tree interface {
	Topics(path ...string) ([]string, error)
	Err() error
}

// MayExist reports whether name is the full name of a command or group. It loads
// only the groups that name goes into, and is true if one of those cannot be loaded.
func MayExist(tree Tree, name string) bool {
	words := strings.Split(name, " ")
	for i, word := range words {
		names, err := tree.Topics(words[:i]...)
		if err != nil {
			return true
		}
		if !slices.Contains(names, word) {
			return tree.Err() != nil
		}
	}
	return true
}
