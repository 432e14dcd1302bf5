package cobracli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/transport/selection"
)

func nameOf(cmd *cobra.Command) string {
	if !cmd.HasParent() {
		return ""
	}
	return strings.TrimSpace(nameOf(cmd.Parent()) + " " + cmd.Name())
}

func childOf(cmd *cobra.Command, word string) *cobra.Command {
	for _, child := range cmd.Commands() {
		if child.Name() == word || child.HasAlias(word) {
			return child
		}
	}
	return nil
}

// calledChild returns the child that cobra takes word for, which with its settings may be a prefix or in another case.
func calledChild(cmd *cobra.Command, word string) *cobra.Command {
	if exact := childOf(cmd, word); exact != nil || !cobra.EnablePrefixMatching && !cobra.EnableCaseInsensitive {
		return exact
	}
	if found, _, _ := cmd.Find([]string{word}); found != cmd {
		return found
	}
	return nil
}

// at returns the command at path, or nil.
func (h *host) at(path []string) *cobra.Command { return descend(h.root(), path) }

func descend(cmd *cobra.Command, path []string) *cobra.Command {
	for i := 0; i < len(path) && cmd != nil; i++ {
		cmd = childOf(cmd, path[i])
	}
	return cmd
}

// flagOf returns the flag of cmd or a group around it that is spelled as --name or -n, or nil.
func flagOf(cmd *cobra.Command, spelling string) *pflag.Flag {
	for ; cmd != nil; cmd = cmd.Parent() {
		for _, flags := range []*pflag.FlagSet{cmd.Flags(), cmd.PersistentFlags()} {
			flag := flags.Lookup(strings.TrimPrefix(spelling, "--"))
			if len(spelling) == len("-n") {
				flag = flags.ShorthandLookup(spelling[1:])
			}
			if flag != nil && flag.Name != "help" {
				return flag
			}
		}
	}
	return nil
}

// read follows words as cobra would, except that a flag which cobra does not know takes no value: it may be the app's.
func (h *host) read(words []string) incur.GuestLine {
	h.mu.Lock()
	defer h.mu.Unlock()
	line := incur.GuestLine{InFull: slices.Clone(words)}
	cmd, hasArguments, unknownAt := h.root(), false, -1
	var beforeNames []string // unknown flags, for which cobra takes the next name as a value
	for i := 0; i < len(words); i++ {
		word := words[i]
		spelling, _, assigns := strings.Cut(word, "=")
		if !strings.HasPrefix(word, "--") && len(spelling) > len("-n") {
			spelling, assigns = spelling[:len("-n")], true
		}
		switch child := calledChild(cmd, word); {
		case word == "--":
			line.Words, i = append(line.Words, words[i:]...), len(words)
			continue
		case strings.HasPrefix(word, "-"):
			if flag := flagOf(cmd, spelling); flag != nil {
				if !assigns && flag.NoOptDefVal == "" {
					i++
				}
				continue
			}
			if !assigns && word != "-" {
				unknownAt = i
			}
		case child != nil && !hasArguments && (word != "help" || i == len(words)-1):
			cmd, line.InFull[i] = child, child.Name()
			line.Depth++
			if i > 0 && i == unknownAt+1 {
				beforeNames = append(beforeNames, words[unknownAt])
			}
		case word != "help" || cmd.HasParent():
			hasArguments = true
		}
		line.Words = append(line.Words, word)
	}
	line.Runs = cmd.Runnable() && (cmd.HasParent() || !hasArguments) || !cmd.HasSubCommands() && cmd.HasParent()
	// cobra also finds a command past that command's own flags, and past empty words.
	if found, rest, err := h.root().Find(words); err == nil && found.HasParent() && found.Runnable() && accepts(found, beforeNames) {
		line.InFull = append(strings.Fields(nameOf(found)), rest...)
	}
	return line
}

// accepts reports whether cobra would run cmd with flags of those spellings.
func accepts(cmd *cobra.Command, spellings []string) bool {
	isUnknown := func(spelling string) bool { return flagOf(cmd, spelling) == nil }
	return cmd.DisableFlagParsing || cmd.FParseErrWhitelist.UnknownFlags || !slices.ContainsFunc(spellings, isUnknown)
}

// members reads no flags: each command is a Lazy that holds it alone.
func (h *host) members(path []string) []incur.Definition {
	h.mu.Lock()
	defer h.mu.Unlock()
	if cmd := h.at(path); cmd != nil {
		return h.membersOf(cmd)
	}
	return nil
}

func (h *host) membersOf(group *cobra.Command) []incur.Definition {
	var defs []incur.Definition
	for _, cmd := range group.Commands() {
		if cmd.Name() == "" || cmd.Name() == "help" || childOf(group, cmd.Name()) != cmd {
			continue
		}
		lazy := incur.Lazy{
			Name: cmd.Name(), Summary: cmd.Short, Description: strings.TrimSpace(cmd.Long), Deprecated: cmd.Deprecated,
			LocalOnly: !h.offersIn(cmd), Hidden: !h.offersIn(cmd) && (cmd.Hidden || cmd.Deprecated != ""),
			Aliases: slices.DeleteFunc(slices.Clone(cmd.Aliases), func(alias string) bool { return alias == cmd.Name() || childOf(group, alias) != cmd }),
			Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
				h.mu.Lock()
				defer h.mu.Unlock()
				if _, offered := h.opts.Offer[nameOf(cmd)]; offered || !cmd.HasSubCommands() {
					return append(h.membersOf(cmd), newCommand(h, cmd).definition()), nil
				}
				return h.membersOf(cmd), nil
			},
		}
		for _, section := range group.Groups() {
			if section.ID == cmd.GroupID {
				lazy.Section = titleOf(section)
			}
		}
		defs = append(defs, lazy)
	}
	return defs
}

// offersIn reports whether cmd, or a command below it, is offered.
func (h *host) offersIn(cmd *cobra.Command) bool {
	for name := range h.opts.Offer {
		if selection.Covers(nameOf(cmd), name) {
			return true
		}
	}
	return false
}
