package cobracli

import (
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// argument is a positional argument that a usage line names.
type argument struct {
	name              string
	required, repeats bool
}

// argumentsOf reads a usage line such as "copy SRC <dst> [tag...]". If that says
// nothing, or anything less plain, the arguments are one list.
func argumentsOf(cmd *cobra.Command) []argument {
	if reflect.ValueOf(cmd.Args).Pointer() == reflect.ValueOf(cobra.NoArgs).Pointer() {
		return nil
	}
	unnamed := []argument{{name: "args", repeats: true}}
	var all []argument
	for _, word := range strings.Fields(strings.ReplaceAll(cmd.Use, " ...", "..."))[1:] {
		a := argument{name: strings.ToLower(strings.Trim(word, "[]<>.")), required: word[0] != '[', repeats: strings.Contains(word, "...")}
		isPlain := a.name != "" && a.name[0] != '-' && strings.Trim(a.name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == "" &&
			strings.Count(word, "[") == strings.Count(word, "]") && strings.Count(word, "<") == strings.Count(word, ">")
		switch {
		case a.name == "flags" || a.name == "options":
		case !isPlain || slices.ContainsFunc(all, func(before argument) bool {
			return before.name == a.name || before.repeats || a.required && !before.required
		}):
			return unnamed
		default:
			all = append(all, a)
		}
	}
	if len(all) == 0 {
		return unnamed
	}
	return all
}
