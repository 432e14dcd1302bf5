package incur

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/completion"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/output"
)

// completeWord is the first argument when a shell asks for completions.
const completeWord = "__complete"

func (a *App) hasCompletions() bool { return a.opts.Completions || a.root.hasSubcommands() }

type completionsArgs struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"The shell to complete in."`
}

func (a *App) completionsCommand() Definition {
	return Command[completionsArgs, output.Raw]{
		Name: "completions", Summary: "Print a shell completion script", Effect: ReadOnly,
		Description: fmt.Sprintf(`Load it from your shell's start-up file:
  bash:        eval "$(%[1]s completions bash)"
  zsh:         eval "$(%[1]s completions zsh)"
  fish:        %[1]s completions fish | source
  PowerShell:  %[1]s completions powershell | Out-String | Invoke-Expression`, a.name),
		Run: func(c *Context[completionsArgs]) (output.Raw, error) {
			return output.Raw(completion.Script(c.Args.Shell, a.name)), nil
		},
	}
}

// complete answers a shell's script. No command and no middleware runs.
func (c *cli) complete(args []string) (exitCode int) {
	reply, err := completion.Answer(args, completion.Host{Lookup: c.env.Lookup, Path: c.env.Path}, c.offer)
	if err != nil {
		fmt.Fprintln(c.process.Stderr, err)
		return exitUsage
	}
	return response{err: AsError(writeStdout(c.console, reply))}.exitCode()
}

func (c *cli) offer(words []string, current string) (reply completion.Reply) {
	if line := c.scan(words, c.tree.route(words)); line.err == nil {
		// A completer that panics offers nothing.
		_ = c.protect(func() error {
			reply = completer{c, line}.candidates(current)
			return nil
		})
	}
	return reply
}

// completer finds what may follow a line.
type completer struct {
	*cli
	line *parsedLine
}

func (c completer) candidates(current string) completion.Reply {
	n := c.line.target
	authors := argv.Scope(n.globalFields())
	if n.isCommand() {
		authors = c.line.spec.fields
	}
	scope := slices.Concat(authors, c.app.sharedFlags(n))
	isFlag := !c.line.Literal && (current == "-" || current == "--" || scope.IsFlag(current))
	switch flag, prefix, assigns := strings.Cut(current, "="); {
	case c.line.Pending != nil:
		return c.valuesOf(c.line.Pending, "", current)
	case isFlag && assigns:
		return c.valuesOf(scope.Owner(flag), flag+"=", prefix)
	case isFlag:
		return c.flagsOf(slices.Concat(authors, c.app.usefulFlags(n, authors)), current)
	}
	reply := c.valuesOf(c.line.Next, "", current)
	if c.line.Literal || c.line.HasArguments {
		return reply
	}
	for _, child := range c.tree.menu(c.line.route.node) {
		t := child.traits()
		addFirstMatch(&reply, current, t.Summary, append([]string{child.name}, t.Aliases...))
	}
	return reply
}

// addFirstMatch offers one thing once: by an alias only if its name does not fit.
func addFirstMatch(reply *completion.Reply, current, description string, names []string) {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, current) }); i >= 0 {
		reply.Add(names[i], description)
	}
}

// flagsOf offers those of fields that are flags and may still be given.
func (c completer) flagsOf(fields []*input.Field, current string) (reply completion.Reply) {
	for _, f := range fields {
		if _, used := c.line.Values[f]; f.Hidden || f.Deprecated || used && !f.IsRepeated() && !f.Counter || !f.IsFlag() {
			continue
		}
		addFirstMatch(&reply, current, f.Help, f.Spellings())
		if f.Negated != "" {
			reply.Add("--"+f.Negated, f.Help)
		}
	}
	return reply
}

// valuesOf offers the values of f that may follow lead.
func (c completer) valuesOf(f *input.Field, lead, prefix string) (reply completion.Reply) {
	if f == nil {
		return reply
	}
	if comma := strings.LastIndex(prefix, string(f.Sep)); comma >= 0 && f.Type.Kind == input.List && !f.Positional {
		comma += len(string(f.Sep))
		lead, prefix = lead+prefix[:comma], prefix[comma:]
	}
	reply.Lead = lead
	values := f.Enum
	var own func(*Call, any, string) []string
	if s := c.line.spec; slices.Contains(s.fields, f) {
		own = s.handler.completers()[f.Name]
	}
	switch {
	case own != nil:
		values = c.runCompleter(own, prefix)
	case f.Type.Kind == input.Bool:
		values = []string{"true", "false"}
	case f == c.app.flags().inputJSON && strings.HasPrefix(prefix, "@"):
		reply.Lead, reply.Files = lead+"@", true
	case len(values) == 0:
		reply.Files = f.Path || f.Passthrough != input.NoPassthrough
	}
	for _, value := range values {
		reply.Add(value, "")
	}
	return reply
}

// runCompleter gives an author's function the input so far, unchecked.
func (c completer) runCompleter(own func(*Call, any, string) []string, prefix string) []string {
	if c.process.host.takeStreams(&c.process, false) != nil {
		return nil
	}
	r := c.line.request()
	r.agent = true
	config, _ := readConfig(c.console, r) // a call will report a bad file
	bound, _ := bind(c.console, r, config.values, input.Host{SkipValidate: true})
	inv := newInvocation(c.console, r)
	inv.setInput(bound)
	inv.call.Args = bound.args.Interface()
	return own(inv.call, inv.call.Args, prefix)
}
