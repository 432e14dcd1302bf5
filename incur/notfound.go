package incur

import (
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/suggest"
)

// notFoundHere is notFound on the command line.
func (a *App) notFoundHere(n *node, word string) *Error {
	return a.notFound(n, word, a.visible(n), func(*node) bool { return true })
}

// notFound reports that word names none of candidates, the children of n.
// Of the commands further down, it suggests only those that are offered.
func (a *App) notFound(n *node, word string, candidates []*node, isOffered func(*node) bool) *Error {
	var names []string
	meaning := map[string]string{}
	for _, child := range candidates {
		for _, name := range append([]string{child.name}, child.traits().Aliases...) {
			names, meaning[name] = append(names, name), child.fullName()
		}
	}
	suggestions := []string{}
	for _, name := range suggest.Nearest(word, names) {
		if !slices.Contains(suggestions, meaning[name]) {
			suggestions = append(suggestions, meaning[name])
		}
	}
	if len(suggestions) == 0 && word != "" { // perhaps the group was left out
		for _, child := range candidates {
			for _, command := range child.listed() {
				if command.name == word && isOffered(command) {
					suggestions = append(suggestions, command.fullName())
				}
			}
		}
	}
	e := &Error{
		Code:    CodeCommandNotFound,
		Message: fmt.Sprintf("%s has no command %q", a.commandLine(n), word),
		Hint:    a.helpHint(n),
		Details: map[string]any{"suggestions": suggestions},
	}
	if len(suggestions) > 0 {
		e.Hint = "Did you mean '" + a.name + " " + suggestions[0] + "'?"
	}
	return e
}

// needsCommand reports that the group n was named with none of its children.
func (a *App) needsCommand(n *node, children []*node) *Error {
	names := []string{}
	for _, child := range children {
		names = append(names, child.fullName())
	}
	return &Error{
		Code: CodeCommandNotFound, Message: a.commandLine(n) + " needs the name of a command",
		Hint: a.helpHint(n), Details: map[string]any{"suggestions": names},
	}
}
