package cobracli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/incurgo/incur-go/incur"
)

// identify asks cobra which command it would run for words. In doubt the line runs a destructive one.
func (h *host) identify(words []string) (command incur.CommandInfo, runs bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	root := h.root()
	if len(words) > 0 && isCobrasOwn(root, words[0]) {
		return command, false
	}
	cmd, _, err := root.Find(words)
	command = incur.CommandInfo{Name: cmp.Or(nameOf(cmd), h.app.Name()), Effect: incur.Destructive}
	// With TraverseChildren cobra takes another way, which may end elsewhere if a flag comes before a name.
	isSure := err == nil && (!root.TraverseChildren || leadsWithName(cmd, words))
	if !isSure {
		command.Name = strings.TrimSpace(h.app.Name() + " " + nameOf(cmd))
		return command, true
	}
	if effect, isDeclared := h.effectOf(nameOf(cmd)); isDeclared {
		command.Effect = effect
	}
	return command, cmd.Runnable() && !onlyAsksAbout(cmd, words)
}

func (h *host) effectOf(name string) (effect incur.Effect, isDeclared bool) {
	if effect, isDeclared = h.opts.Offer[name]; !isDeclared {
		effect, isDeclared = h.opts.Effects[name]
	}
	return effect, isDeclared
}

// isCobrasOwn reports a command that cobra adds by itself, and that only prints.
func isCobrasOwn(root *cobra.Command, word string) bool {
	isAdded := word == "help" && root.HasSubCommands() || word == "completion" && root.HasSubCommands() && !root.CompletionOptions.DisableDefaultCmd
	return isAdded && childOf(root, word) == nil || word == cobra.ShellCompRequestCmd || word == cobra.ShellCompNoDescRequestCmd
}

// leadsWithName reports whether words begin with the name of cmd, and no word after that could lead further.
func leadsWithName(cmd *cobra.Command, words []string) bool {
	depth := len(strings.Fields(nameOf(cmd)))
	return !slices.ContainsFunc(words[:depth], isFlag) && !slices.ContainsFunc(words[depth:], func(word string) bool { return childOf(cmd, word) != nil })
}

// onlyAsksAbout reports a line whose one flag asks for help or the version. Beside
// another flag, the same word could be that one's value.
func onlyAsksAbout(cmd *cobra.Command, words []string) bool {
	flags := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !isFlag(word) })
	if len(flags) != 1 || cmd.DisableFlagParsing || flagOf(cmd, flags[0]) != nil {
		return false
	}
	return flags[0] == "--help" || flags[0] == "-h" || flags[0] == "--version" && cmd.Version != ""
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }
