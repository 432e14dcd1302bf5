// Package selection applies the Include and Exclude options that transports share.
package selection

import (
	"slices"
	"strings"
)

// Covers reports whether name is that of the command or of a group around it.
func Covers(name, command string) bool {
	return command == name || strings.HasPrefix(command, name+" ")
}

// Chooses reports whether the command is offered. An empty include means all, and exclude wins.
func Chooses(include, exclude []string, command string) bool {
	covers := func(name string) bool { return Covers(name, command) }
	return (len(include) == 0 || slices.ContainsFunc(include, covers)) && !slices.ContainsFunc(exclude, covers)
}
