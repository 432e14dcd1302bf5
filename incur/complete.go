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

func (a *App) hasCompletions() bool { return a.opts.Completions || len(a.root.children) > 0 }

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
	c.setAgent(true)
	reply, err := completion.Answer(args, completion.Host{Lookup: c.call.Env.Lookup, Path: c.call.Env.Path}, c.offer)
	if err != nil {
		fmt.Fprintln(c.process.Stderr, err)
		return AsError(&Error{Code: CodeValidation}).ExitCode
	}
	return exitCodeOf(answer{err: AsError(c.write(reply))})
}

func (c *cli) offer(words []string, current string) (reply completion.Reply) {
	c.route = c.app.route(words)
	if err := c.scan(words); err == nil {
		// A completer that panics offers nothing.
		_ = c.protect(func() error { reply = c.candidates(current); return nil })
	}
	return reply
}

func (c *cli) candidates(current string) completion.Reply {
	n := c.route.node
	authors := argv.Scope(n.globalFields())
	if c.spec != nil {
		n, authors = c.node, c.spec.fields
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
	for _, child := range c.app.visible(c.route.node) {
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
func (c *cli) flagsOf(fields []*input.Field, current string) (reply completion.Reply) {
	for _, f := range fields {
		if _, used := c.values[f]; f.Hidden || f.Deprecated || used && !f.IsRepeated() && !f.Counter || !f.IsFlag() {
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
func (c *cli) valuesOf(f *input.Field, lead, prefix string) (reply completion.Reply) {
	if f == nil {
		return reply
	}
	if comma := strings.LastIndex(prefix, string(f.Sep)); comma >= 0 && f.Type.Kind == input.List && !f.Positional {
		comma += len(string(f.Sep))
		lead, prefix = lead+prefix[:comma], prefix[comma:]
	}
	reply.Lead = lead
	values := f.Enum
	var completer func(*Call, any, string) []string
	if c.spec != nil && slices.Contains(c.spec.fields, f) {
		completer = c.spec.handler.completers()[f.Name]
	}
	switch builtin := c.app.builtins().cli; {
	case completer != nil:
		_, _ = c.offerConfig() // a call will report a bad file
		c.bind(input.Host{SkipValidate: true})
		if c.process.guard(false) == nil {
			c.call.Args = c.args.Interface()
			values = completer(c.call, c.call.Args, prefix)
		}
	case f.Type.Kind == input.Bool:
		values = []string{"true", "false"}
	case f == builtin.Named("input-json") && strings.HasPrefix(prefix, "@"):
		reply.Lead, reply.Files = lead+"@", true
	case len(values) == 0:
		reply.Files = f.Path || f.Passthrough != input.NoPassthrough
	}
	for _, value := range values {
		reply.Add(value, "")
	}
	return reply
}
