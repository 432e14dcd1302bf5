package incur

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/argv"
	"github.com/incurgo/incur-go/internal/completion"
	"github.com/incurgo/incur-go/internal/input"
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

// complete answers a shell. The last of words is the one being typed. No
// command and no middleware runs.
func (c *cli) complete(words []string) (exitCode int) {
	current := ""
	if last := len(words) - 1; last >= 0 {
		words, current = words[:last], words[last]
	}
	c.setAgent(true)
	c.route = c.app.route(words)
	var reply completion.Reply
	if err := c.scan(words); err == nil {
		// A completer that panics offers nothing.
		_ = c.protect(func() error { reply = c.candidates(current); return nil })
	}
	return exitCodeOf(answer{err: AsError(c.write(reply.Encode(current)))})
}

func (c *cli) candidates(current string) (reply completion.Reply) {
	n := c.route.node
	authors := argv.Scope(n.globalFields())
	if c.spec != nil {
		n, authors = c.node, c.spec.fields
	}
	scope := slices.Concat(authors, c.app.builtinFlags())
	switch flag, prefix, assigns := strings.Cut(current, "="); {
	case c.line.Pending != nil:
		return c.valuesOf(c.line.Pending, "", current)
	case c.line.Literal || !strings.HasPrefix(current, "-"):
	case assigns:
		return c.valuesOf(scope.Owner(flag), flag+"=", prefix)
	default:
		for _, f := range slices.Concat(authors, c.app.usefulFlags(n, authors)) {
			if _, used := c.values[f]; f.Hidden || f.Deprecated || used && !f.IsRepeated() && !f.Counter || !f.IsFlag() {
				continue
			}
			reply.Add("--"+f.Name, f.Help)
			if f.Negated != "" {
				reply.Add("--"+f.Negated, f.Help)
			}
		}
		return reply
	}
	reply = c.valuesOf(c.line.Next, "", current)
	if !c.line.Literal && !c.line.HasArguments {
		for _, child := range c.app.visible(c.route.node) {
			if strings.HasPrefix(child.name, current) {
				reply.Add(child.name, child.traits().Summary)
			}
		}
	}
	return reply
}

// valuesOf offers the values of f, each after lead.
func (c *cli) valuesOf(f *input.Field, lead, prefix string) (reply completion.Reply) {
	if f == nil {
		return reply
	}
	if comma := strings.LastIndex(prefix, string(f.Sep)); comma >= 0 && f.Type.Kind == input.List && !f.Positional {
		comma += len(string(f.Sep))
		lead, prefix = lead+prefix[:comma], prefix[comma:]
	}
	values := f.Enum
	var completer func(*Call, any, string) []string
	if c.spec != nil && slices.Contains(c.spec.fields, f) {
		completer = c.node.handler.completers()[f.Name]
	}
	switch {
	case completer != nil:
		c.launch = launch{configPath: c.flags.Config, noConfig: c.flags.NoConfig}
		_, _ = c.offerConfig() // a call will report a bad file
		c.bind(input.Host{SkipValidate: true})
		if c.process.guard(false) == nil {
			c.call.Args = c.args.Interface()
			values = completer(c.call, c.call.Args, prefix)
		}
	case f.Type.Kind == input.Bool:
		values = []string{"true", "false"}
	case len(values) == 0:
		reply.Files = f.Path || f.Passthrough != input.NoPassthrough || f == c.app.builtins().cli.Named("config")
	}
	for _, value := range values {
		reply.Add(lead+value, "")
	}
	return reply
}
