package incur

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/term"
)

// binding is a call's input after conversion.
type binding struct {
	// values holds the request's, with those of variables and the config file.
	values  input.Values
	args    reflect.Value
	globals []reflect.Value
	// env knows the kind of machine, if the input names one.
	env         Env
	yes, dryRun bool
	warnings    []string
}

// bindAll reads what is stored and binds r. Its error refuses a call that is wrong in any way.
func bindAll(c *console, r *request) (binding, error) {
	s, err := readStored(c, r)
	env := c.env
	if err == nil {
		env, err = s.withSecrets(c, !r.agent)
	}
	if err != nil {
		return binding{values: r.values, env: c.env}, err
	}
	b, problems := bind(c, r, s.values, env, input.Host{Served: r.served, Remote: r.remote})
	if len(problems) > 0 {
		for i, p := range problems {
			if p.Missing != nil && p.Missing.IsSecret() && !r.remote && slices.Contains(c.app.root.globalFields(), p.Missing) {
				problems[i].Hint = s.profile.Hint
			}
		}
		b.warnings = nil
		return b, s.refusal(c.app, r, problems)
	}
	for i, warning := range b.warnings {
		if b.warnings[i] = c.redactor.Text(warning); !r.output.carriesMeta(r.spec) || term.IsTerminal(c.process.Stderr) {
			c.warn(warning)
		}
	}
	if r.spec.Deprecated != "" {
		b.deprecate(c, r.info(c.app).Name, r.spec.Deprecated)
	}
	for _, f := range r.spec.fields {
		if _, used := b.values[f]; used && f.Deprecated {
			b.deprecate(c, f.LabelFor(r.served), f.Advice)
		}
	}
	return b, nil
}

// deprecate warns on stderr as well as in meta, whoever is calling, so that it reaches the logs of scripts.
func (b *binding) deprecate(c *console, what, advice string) {
	warning := strings.TrimSpace(what + " is deprecated. " + advice)
	b.warnings = append(b.warnings, warning)
	c.warn(warning)
}

// bind converts the values of r, which beat those of the config file. It
// returns all that is wrong with them, beginning with r's own problems.
func bind(c *console, r *request, config input.Values, env Env, host input.Host) (binding, []input.Problem) {
	b := binding{values: input.Values{}}
	maps.Copy(b.values, config)
	maps.Copy(b.values, r.values)
	host.Getenv, host.Path = env.Get, env.Path

	host.Warn = func(message string) {
		const most = 10
		if len(b.warnings) < most && !slices.Contains(b.warnings, message) {
			b.warnings = append(b.warnings, message)
		}
	}
	problems, kind := slices.Clone(r.problems), ""
	for _, m := range append([]*input.Model{r.spec.args}, r.spec.globals...) {
		bound, found := m.Bind(b.values, host)
		problems = append(problems, found...)
		if m == r.spec.args {
			b.args = bound
		} else {
			b.globals = append(b.globals, bound)
		}
		if flag := envFlagOf(m); flag != nil && len(found) == 0 {
			kind = flag.Value(bound).String()
		}
	}
	env, found := env.withKind(kind)
	b.env, problems = env, append(problems, found...)

	flags, reader := c.app.flags(), input.Reader{Values: b.values, Served: r.served}
	b.yes, b.dryRun = reader.Bool(flags.yes), reader.Bool(flags.dryRun)
	problems = append(problems, reader.Problems...)
	var ofBuiltins []input.Problem
	if b.dryRun && !r.spec.dryRun {
		ofBuiltins = append(ofBuiltins, noDryRun())
	}
	if ofBuiltins = append(ofBuiltins, r.output.check(r.spec)...); r.served {
		ofBuiltins = c.app.inJSONTerms(ofBuiltins)
	}
	return b, append(problems, ofBuiltins...)
}

func noDryRun() input.Problem {
	return input.Problem{Path: "dryRun", Message: "--dry-run is not supported by this command, so nothing was run", Expected: "no --dry-run", Received: "true"}
}

// jsonFields returns the fields that JSON input may set in a call of s.
func (a *tool) jsonFields(s *spec) []*input.Field {
	return slices.Concat(s.fields, a.flags().control())
}

// unreadableInput ends the reading of a call's input, or every argument would seem to be missing.
func unreadableInput(err error) input.Problem {
	return input.Problem{
		Message: "the JSON input cannot be read: " + err.Error(), Expected: "one JSON object",
		Hint: "Give one strict JSON object, with no comments or trailing commas.",
	}
}
