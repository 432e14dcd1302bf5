package incur

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/describe/completion"
	"github.com/incurgo/incur-go/internal/describe/manual"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/query/keypath"
)

// completeWord is the first argument when a shell asks for completions.
const completeWord = "__complete"

// complete answers a shell's script. No command and no middleware runs.
func (c *cli) complete(args []string) (exitCode int) {
	reply, err := completion.Answer(args, completion.Host{Lookup: c.env.Lookup, Path: c.env.Path}, c.offer)
	if err != nil {
		fmt.Fprintln(c.process.Stderr, err)
		return exitUsage
	}
	return response{err: AsError(writeStdout(c.callState, reply))}.exitCode()
}

func (c *cli) offer(words []string, current string) (reply completion.Reply) {
	words, isGuests := c.divide(words, true)
	c.process.Args = words // a Lazy reads the global flags from here
	if isGuests {
		return c.guestCandidates(words, current)
	}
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
	case isFlag && asksForPart(authors, current):
		reply := c.flagsOf(authors, current)
		addParts(&reply, authors, current)
		return reply
	case isFlag:
		return c.flagsOf(slices.Concat(authors, c.app.usefulFlags(n, authors)), current)
	}
	reply := c.valuesOf(c.line.Next, "", current)
	if c.line.Literal || c.line.HasArguments {
		return reply
	}
	for _, child := range c.tree.menu(c.line.route.node) {
		if t := c.tree.about(child); t.Deprecated == "" {
			addFirstMatch(&reply, current, t.Summary, append([]string{child.name}, t.Aliases...))
		}
	}
	for _, name := range c.tree.plugins(c.line.route.node) {
		reply.Add(name, "")
	}
	return reply
}

// addFirstMatch offers the first of names that begins with current, so that an alias does not repeat its command.
func addFirstMatch(reply *completion.Reply, current, description string, names []string) {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, current) }); i >= 0 {
		reply.Add(names[i], description)
	}
}

// flagsOf offers those of fields that are flags and may still be given.
func (c completer) flagsOf(fields []*input.Field, current string) (reply completion.Reply) {
	var matches []*input.Field
	for _, f := range fields {
		if _, used := c.line.Values[f]; f.Hidden || f.Deprecated || used && f.Type.IsScalar() && !f.Counter || !f.IsFlag() {
			continue
		}
		if strings.HasPrefix(f.Label(), current) {
			matches = append(matches, f)
		}
		help := f.Help
		if c.line.spec.dynamic {
			help = manual.Sentence(help)
		}
		addFirstMatch(&reply, current, help, f.Spellings())
		if f.Negated != "" {
			reply.Add("--"+f.Negated, help)
		}
	}
	if len(matches) == 1 {
		addNamedParts(&reply, matches[0], matches[0].Label(), current)
	}
	return reply
}

func asksForPart(fields []*input.Field, current string) bool {
	whole, _ := input.CutWhole(fields, strings.TrimPrefix(current, "--"))
	return whole != nil
}

// addParts offers the parts that the last key of current may be the start of.
func addParts(reply *completion.Reply, scope argv.Scope, current string) {
	typed := current[:max(strings.LastIndexByte(current, '.'), 0)]
	if holder := scope.Owner(typed); holder != nil {
		addNamedParts(reply, holder, typed, current)
	}
}

// addNamedParts offers the parts of f, which is spelled as typed, that begin with current. If
// only one does, the parts of that are offered too, so that the shell does not end the word.
func addNamedParts(reply *completion.Reply, f *input.Field, typed, current string) {
	parts := slices.DeleteFunc(f.NamedParts(), func(part input.NamedPart) bool { return !strings.HasPrefix(typed+part.Step, current) })
	for _, part := range parts {
		reply.Add(typed+part.Step, manual.Sentence(part.Help))
	}
	if len(parts) == 1 && len(typed) < len(current) {
		addNamedParts(reply, parts[0].Field, typed+parts[0].Step, current)
	}
}

// valuesOf offers the values of f that may follow lead.
func (c completer) valuesOf(f *input.Field, lead, prefix string) (reply completion.Reply) {
	if f == nil {
		return reply
	}
	if flags := c.app.flags(); slices.Contains([]*input.Field{flags.view.fields, flags.view.sort, flags.view.where, flags.run.until, flags.filterOutput}, f) {
		return c.outputFields(f, lead, prefix)
	}
	if key, _, hasKey := strings.Cut(prefix, "="); f == c.app.flags().fromFile {
		return completion.Reply{Lead: lead + key + "=", Files: hasKey}
	}
	if comma := strings.LastIndex(prefix, string(f.Sep)); comma >= 0 && f.Type.Kind == input.List && !f.Positional {
		comma += len(string(f.Sep))
		lead, prefix = lead+prefix[:comma], prefix[comma:]
	}
	reply.Lead = lead
	values := f.Enum
	var own func(*Call, any, string) []string
	if s := c.line.spec; slices.Contains(s.fields, f) {
		own = s.handler.completer(f.Name)
	}
	if global := c.line.target.completerOf(f.Name); own == nil && global != nil && slices.Contains(c.line.target.globalFields(), f) {
		own = func(call *Call, _ any, prefix string) []string { return global(call, prefix) }
	}
	switch {
	case own != nil:
		values = c.runCompleter(own, prefix)
	case f == c.app.flags().profile:
		profile, _ := c.app.profiles.open(c.env, "")
		values = profile.Choices
	case f.Type.Kind == input.Bool:
		values = []string{"true", "false"}
	case strings.HasPrefix(prefix, "@") && (f == c.app.flags().inputJSON || f.TakesJSON()):
		reply.Lead, reply.Files = lead+"@", true
	case len(values) == 0:
		reply.Files = f.Path || f.Passthrough != input.NoPassthrough
	}
	for _, value := range values {
		reply.Add(value, "")
	}
	return reply
}

// outputFields offers the paths into the result that f may name, one level beyond what has been typed.
func (c completer) outputFields(f *input.Field, lead, prefix string) (reply completion.Reply) {
	flags := c.app.flags()
	start := strings.LastIndexByte(prefix, ',') + 1
	if f == flags.view.sort && strings.HasPrefix(prefix[start:], "-") {
		start++
	}
	schema, _ := c.line.spec.output() // without one nothing is offered
	if targets, _ := keypath.Targets(schema); len(targets) > 0 && f != flags.filterOutput && !c.line.spec.streams {
		schema = targets[0].Row
	}
	reply.Lead = lead + prefix[:start]
	for path, description := range keypath.Completions(prefix[start:], schema) {
		reply.Add(path, description)
	}
	return reply
}

// runCompleter gives an author's function the input so far, unchecked.
func (c completer) runCompleter(own func(*Call, any, string) []string, prefix string) []string {
	if c.process.host.TakeStdout(&c.process.Stdout) != nil {
		return nil
	}
	r := c.line.request()
	r.agent, r.isCompletion = true, true
	if !r.target.isCommand() { // only global flags can have been typed
		r.spec.globals, _ = r.target.globalModels()
	}
	s, err := readStored(c.callState, r)
	env := c.env
	if err == nil { // Tab shows no errors; the call itself will report a faulty file
		env, _ = s.withSecrets(c.callState, r, false)
	}
	bound, _ := bind(c.callState, r, s.values, env, input.Host{SkipValidate: true})
	inv := newInvocation(c.callState, r)
	inv.setInput(bound)
	inv.call.Args = bound.args.Interface()
	return own(inv.call, inv.call.Args, prefix)
}
