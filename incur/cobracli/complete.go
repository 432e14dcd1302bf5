package cobracli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/incurgo/incur-go/incur"
)

// Either framework's script may be installed, and each gets the commands of both.

// turnedBackKey holds a *bool, set when the app finds that a request from cobra's script is for cobra.
type turnedBackKey struct{}

// complete answers the app's script by asking cobra.
func (h *host) complete(ctx context.Context, words []string, current string) (candidates []string, files bool) {
	if turnedBack, ok := ctx.Value(turnedBackKey{}).(*bool); ok {
		*turnedBack = true
		return nil, false
	}
	var reply strings.Builder
	root := h.rootToRun()
	root.SetArgs(slices.Concat([]string{cobra.ShellCompRequestCmd}, words, []string{current}))
	root.SetOut(&reply)
	root.SetErr(io.Discard)
	if root.ExecuteContext(ctx) != nil {
		return nil, false
	}
	lines := strings.Split(strings.TrimSpace(reply.String()), "\n")
	number, _ := strconv.Atoi(strings.TrimPrefix(lines[len(lines)-1], ":"))
	switch directive := cobra.ShellCompDirective(number); {
	case directive&cobra.ShellCompDirectiveError != 0:
		return nil, false
	case directive&(cobra.ShellCompDirectiveFilterFileExt|cobra.ShellCompDirectiveFilterDirs) != 0:
		return nil, true
	default:
		candidates = slices.DeleteFunc(lines[:len(lines)-1], func(line string) bool { return strings.HasPrefix(line, "_activeHelp_") })
		return candidates, directive&cobra.ShellCompDirectiveNoFileComp == 0 && len(candidates) == 0
	}
}

// answerCobrasScript answers in cobra's protocol, where the line leads to something of the app's.
func (h *host) answerCobrasScript(ctx context.Context, p incur.Process) (answered bool) {
	if len(p.Args) < 2 || p.Args[0] != cobra.ShellCompRequestCmd && p.Args[0] != cobra.ShellCompNoDescRequestCmd {
		return false
	}
	var reply strings.Builder
	ours, turnedBack := incur.Process{Args: append([]string{"__complete", "fish"}, p.Args[1:]...), Env: p.Env, Dir: p.Dir, Stdout: &reply}, false
	if h.app.Run(context.WithValue(ctx, turnedBackKey{}, &turnedBack), ours) != 0 || turnedBack {
		return false
	}
	head, candidates, _ := strings.Cut(reply.String(), "\n")
	kind, lead, _ := strings.Cut(head, "\t")
	if _, afterFlag, assigns := strings.Cut(lead, "="); assigns { // cobra's scripts keep the flag themselves
		lead = afterFlag
	}
	for line := range strings.Lines(candidates) {
		if value, _, described := strings.Cut(line, "\t"); described && p.Args[0] == cobra.ShellCompNoDescRequestCmd {
			line = value + "\n"
		}
		fmt.Fprint(p.Stdout, lead+line)
	}
	directive := cobra.ShellCompDirectiveNoFileComp
	if kind == "files" {
		directive = cobra.ShellCompDirectiveDefault
	}
	fmt.Fprintf(p.Stdout, ":%d\n", directive)
	return true
}
