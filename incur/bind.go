package incur

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/redact"
	"github.com/incurgo/incur-go/output"
)

// binding is a call's input after conversion.
type binding struct {
	// values holds the request's, with those of variables and the config file.
	values  input.Values
	args    reflect.Value
	globals []reflect.Value
	// env knows the kind of machine, if the input names one.
	env Env
	// profile is the one that was read, and nil for a built-in command.
	profile *Profile
	// stored is what the config file and the profile gave.
	stored      stored
	run         runOptions
	yes, dryRun bool
	warnings    []string
}

// bindAll reads what is stored and binds r. Its error refuses a call that is wrong in any way.
func bindAll(c *callState, r *request) (binding, error) {
	s, err := readStored(c, r)
	env := c.env
	if err == nil {
		env, err = s.withSecrets(c, r, !r.agent)
	}
	if err != nil {
		return binding{values: r.values, env: c.env}, err
	}
	b, problems := bind(c, r, s.values, env, input.Host{Served: r.served, Remote: r.remote, SkipValidate: r.each != nil})
	if b.stored = s; r.each != nil { // The rows may give what is missing, but no secret.
		problems = slices.DeleteFunc(problems, func(p input.Problem) bool { return p.Missing != nil && !p.Missing.IsSecret() })
	}
	if len(problems) > 0 {
		for i, p := range problems {
			if p.Missing != nil && p.Missing.IsSecret() && !r.remote && slices.Contains(c.app.root.globalFields(), p.Missing) {
				problems[i].Hint = s.profile.Hint
			}
		}
		b.warnings = nil
		return b, s.refusal(c.app, r, problems)
	}
	if !r.target.isBuiltin() {
		b.profile = &s.profile
		b.warnOfOwnProfileFlag(c.app, r)
	}
	for i, warning := range b.warnings {
		b.warnings[i] = c.redactor.Text(warning)
		if r.warnsOnStderr(c.process) {
			c.warn(warning)
		}
	}
	if r.outer != nil { // What an author's code uses is nothing that the caller could change.
		return b, nil
	}
	if r.spec.Deprecated != "" {
		b.deprecate(c, r, r.info(c.app).Name, r.spec.Deprecated)
	}
	for _, f := range r.spec.fields {
		if _, used := b.values[f]; used && f.Deprecated {
			b.deprecate(c, r, f.LabelFor(r.served), f.Advice)
		}
	}
	return b, nil
}

// warnOfOwnProfileFlag is for a caller who has given the name of a profile to a command's own --profile.
func (b *binding) warnOfOwnProfileFlag(a *App, r *request) {
	own := argv.Scope(r.spec.args.Fields).Owner(a.flags().profile.Label())
	if own == nil || r.values[own].Source != input.FromArgv {
		return
	}
	if name := r.values[own].LastWord(); name != b.profile.Name && slices.Contains(b.profile.Choices, name) {
		b.warnings = append(b.warnings, fmt.Sprintf("--profile is this command's own flag, so the call has used the profile %s. To use %s, set %s.",
			b.profile.Name, name, a.profileVariables(r.spec.fields)[0]))
	}
}

// deprecate warns on stderr as well as in meta, whoever is calling, so that it reaches the logs of scripts.
func (b *binding) deprecate(c *callState, r *request, what, advice string) {
	warning := strings.TrimSpace(what + " is deprecated. " + advice)
	b.warnings = append(b.warnings, warning)
	if r.batch == nil {
		c.warn(warning)
	}
}

// bind converts the values of r, which beat those of the config file. It
// returns all that is wrong with them, beginning with r's own problems.
func bind(c *callState, r *request, config input.Values, env Env, outside input.Host) (binding, []input.Problem) {
	b := binding{values: r.values.Over(config), warnings: slices.Clone(r.warnings)}
	outside.Getenv, outside.Path = env.Get, env.Path

	outside.Warn = func(message string) {
		const most = 10
		if len(b.warnings) < most && !slices.Contains(b.warnings, message) {
			b.warnings = append(b.warnings, message)
		}
	}
	problems, kind := slices.Clone(r.problems), ""
	if r.batch != nil {
		problems = append(problems, c.app.guestsFlagsInRow(r.values)...)
	}
	for _, m := range append([]*input.Model{r.spec.args}, r.spec.globals...) {
		bound, found := m.Bind(b.values, outside)
		problems = append(problems, found...)
		if m == r.spec.args {
			b.args = bound
			c.redactor.Add(slices.DeleteFunc(m.Passwords(bound), redact.IsTooShort)...)
		} else {
			b.globals = append(b.globals, bound)
		}
		if flag := envFlagOf(m); flag != nil && len(found) == 0 {
			kind = flag.Value(bound).String()
		}
	}
	if r.target.isBuiltin() {
		env.flags = c.operatorsFlags(true)
	} else {
		bound, found := c.bindExtensionFlags(r, b.values)
		problems = append(problems, found...)
		env.flags = func() ([]reflect.Value, error) { return bound, nil }
	}
	env, found := env.withKind(kind)
	b.env, problems = env, append(problems, found...)

	flags, reader := c.app.flags(), input.Reader{Values: b.values, Served: r.served}
	b.yes, b.dryRun = reader.Bool(flags.yes), reader.Bool(flags.dryRun)
	problems = append(problems, reader.Problems...)
	var ofBuiltins []input.Problem
	b.run, ofBuiltins = c.app.readRunOptions(r, b.values)
	if b.dryRun && !r.spec.dryRun {
		ofBuiltins = append(ofBuiltins, noDryRun())
	}
	if r.batch == nil { // A row has the options of its batch, which were checked.
		ofBuiltins = append(ofBuiltins, r.output.check(r.spec)...)
	}
	if r.served {
		ofBuiltins = c.app.inJSONTerms(ofBuiltins)
	}
	return b, append(problems, ofBuiltins...)
}

func noDryRun() input.Problem {
	return input.Problem{Path: "dryRun", Message: "--dry-run is not supported by this command, so nothing was run", Expected: "no --dry-run", Received: "true"}
}

// unreadableInput is reported without binding the input, where every argument would seem to be missing.
func unreadableInput(err error) input.Problem {
	return input.Problem{
		Message: "the JSON input cannot be read: " + err.Error(), Expected: "one JSON object",
		Hint: "Give one strict JSON object, with no comments or trailing commas.",
	}
}

// bindGlobals binds the global flags alone. A missing required flag is no error here; the call that needs it reports that.
func (s stored) bindGlobals(c *callState, r *request, env Env) (binding, error) {
	b, problems := bind(c, r, s.values, env, input.Host{SkipValidate: true})
	if problems = slices.DeleteFunc(problems, func(p input.Problem) bool { return p.Missing != nil }); len(problems) > 0 {
		return b, s.refusal(c.app, r, problems)
	}
	return b, nil
}

// refusal turns the problems of r into one error. If the config file has any, they are reported alone.
func (a *App) refusal(r *request, problems []input.Problem, configPath string) error {
	inConfig := slices.DeleteFunc(slices.Clone(problems), func(p input.Problem) bool { return p.Source != input.FromConfig })
	if len(inConfig) > 0 {
		listed := listProblems(inConfig)
		e := configError(r, configPath, listed.Message, listed.Hint)
		e.FieldErrors, e.parts = listed.FieldErrors, refusalParts{subject: configPath, fixes: listed.parts.fixes}
		return e
	}
	if own, ok := errors.AsType[*Error](problems[0].Err); ok && own != nil && len(problems) == 1 {
		return problems[0].Err
	}
	e := listProblems(problems)
	if r.served {
		e.Hint = cmp.Or(e.Hint, "See the command's input schema.")
		return e
	}
	n := r.target
	if !n.isCommand() {
		n = a.root
	} else if slices.ContainsFunc(problems, isAboutShape) {
		page, _ := a.commandPage(n, false) // it has been called, so it has no fault
		e.parts.usage = page.Usage
	}
	e.parts.closing = cmp.Or(r.advice, a.helpHint(n))
	e.Hint = cmp.Or(strings.TrimSpace(e.Hint+" "+r.advice), e.parts.closing)
	return e
}

// isAboutShape reports a problem that the usage line helps with: something missing, or a word too many.
func isAboutShape(p input.Problem) bool {
	return p.Missing != nil && !p.Missing.IsSecret() || p.Path == "" && p.Source == input.FromArgv
}

// refusalParts are what a terminal shows apart, and an envelope joins in its message and hint.
type refusalParts struct {
	// subject is the file at fault, or "" for the call.
	subject string
	// fixes has one for each field error.
	fixes          []string
	usage, closing string
}

// maxProblemText bounds a message or hint, in case it quotes input that has not been shortened.
const maxProblemText = 2000

func shortened(p input.Problem) input.Problem {
	p.Path, p.Received, p.Hint = excerpt.UpTo(maxProblemText, p.Path), excerpt.Of(p.Received), excerpt.UpTo(maxProblemText, p.Hint)
	if p.Err == nil { // an author's own message is never cut
		p.Message = excerpt.UpTo(maxProblemText+len(p.Expected)*2, p.Message)
	}
	return p
}

func listProblems(problems []input.Problem) *Error {
	const maxInMessage = 5
	e := &Error{Code: CodeValidation}
	var messages, hints []string
	for i, p := range problems[:min(len(problems), input.MaxProblems)] {
		p = shortened(p)
		e.FieldErrors = append(e.FieldErrors, output.FieldError{Path: p.Path, Message: p.Message, Expected: p.Expected, Received: p.Received})
		e.Cause, e.parts.fixes = errors.Join(e.Cause, p.Err), append(e.parts.fixes, p.Hint)
		if i >= maxInMessage {
			continue
		}
		messages = append(messages, p.Message)
		switch {
		case p.Hint == "" || slices.Contains(e.parts.fixes[:i], p.Hint):
		case len(problems) > 1 && p.Received != "":
			hints = append(hints, fmt.Sprintf("For %q: %s", p.Received, p.Hint))
		default:
			hints = append(hints, p.Hint)
		}
	}
	if more := len(e.FieldErrors) - len(messages); more > 0 {
		messages = append(messages, fmt.Sprintf("and %d more", more))
	}
	e.Message, e.Hint = strings.Join(messages, "; "), strings.Join(hints, " ")
	return e
}

// inJSONTerms rewords problems with the built-in flags for a server's caller, who has keys instead.
func (a *App) inJSONTerms(problems []input.Problem) []input.Problem {
	if len(problems) == 0 {
		return nil
	}
	names := []string{"--dry-run", "dryRun", "--filter-output", "the filter", "--token-limit", "the token limit", "--token-offset", "the token offset"}
	for _, f := range a.viewKeys() {
		names = append(names, f.Label(), view.Key+"."+f.Key)
	}
	terms := strings.NewReplacer(names...)
	for i := range problems {
		p := &problems[i]
		subject, rest, _ := strings.Cut(p.Message, " ") // the rest may quote the caller
		p.Message, p.Expected, p.Hint = terms.Replace(subject)+" "+rest, terms.Replace(p.Expected), terms.Replace(p.Hint)
	}
	return problems
}
