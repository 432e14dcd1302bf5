package incur

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/excerpt"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/output"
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
}

// bindAll reads the config file and binds r. Its error refuses a call that is wrong in any way.
func bindAll(c *console, r *request) (binding, error) {
	config, err := readConfig(c, r)
	if err != nil {
		return binding{values: r.values, env: c.env}, err
	}
	b, problems := bind(c, r, config.values, input.Host{Served: r.served})
	if len(problems) > 0 {
		return b, c.app.refusal(r.target, problems, config.path)
	}
	for _, f := range r.spec.fields {
		if _, used := b.values[f]; used && f.Deprecated {
			c.warn(strings.TrimSpace(f.Label() + " is deprecated. " + f.Advice))
		}
	}
	return b, nil
}

// bind converts the values of r, which beat those of the config file. It
// returns all that is wrong with them, beginning with r's own problems.
func bind(c *console, r *request, config input.Values, host input.Host) (binding, []input.Problem) {
	b := binding{values: input.Values{}}
	maps.Copy(b.values, config)
	maps.Copy(b.values, r.values)
	host.Getenv, host.Path = c.env.Get, c.env.Path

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
	env, found := c.env.withKind(kind)
	b.env, problems = env, append(problems, found...)

	flags, reader := c.app.flags(), input.Reader{Values: b.values}
	b.yes, b.dryRun = reader.Bool(flags.yes), reader.Bool(flags.dryRun)
	problems = append(problems, reader.Problems...)
	if b.dryRun && !r.spec.dryRun {
		problems = append(problems, noDryRun())
	}
	return b, append(problems, r.output.check(r.spec)...)
}

func noDryRun() input.Problem {
	return input.Problem{Path: "dryRun", Message: "--dry-run is not supported by this command, so nothing was run", Expected: "no --dry-run", Received: "true"}
}

// jsonFields returns the fields that JSON input may set in a call of s.
func (a *App) jsonFields(s *spec) []*input.Field {
	return slices.Concat(s.fields, a.flags().control())
}

// unreadableInput ends the reading of a call's input, or every argument would seem to be missing.
func unreadableInput(err error) input.Problem {
	return input.Problem{
		Message: "the JSON input cannot be read: " + err.Error(), Expected: "one JSON object",
		Hint: "Give one strict JSON object, with no comments or trailing commas.",
	}
}

// refusal turns the problems of a call of n into one error. If the config file
// has any, they are reported alone.
func (a *App) refusal(n *node, problems []input.Problem, configPath string) error {
	inConfig := slices.DeleteFunc(slices.Clone(problems), func(p input.Problem) bool { return p.Source != input.FromConfig })
	if len(inConfig) > 0 {
		listed := listProblems(inConfig)
		e := configError(configPath, listed.Message, listed.Hint)
		e.FieldErrors = listed.FieldErrors
		return e
	}
	if own, ok := errors.AsType[*Error](problems[0].Err); ok && own != nil && len(problems) == 1 {
		return problems[0].Err
	}
	e := listProblems(problems)
	if !n.isCommand() {
		n = a.root
	}
	e.Hint = cmp.Or(e.Hint, a.helpHint(n))
	return e
}

// maxProblemText bounds a message or hint, in case it quotes input that has not been shortened.
const maxProblemText = 2000

func shortened(p input.Problem) input.Problem {
	p.Path, p.Received, p.Hint = excerpt.UpTo(maxProblemText, p.Path), excerpt.Of(p.Received), excerpt.UpTo(maxProblemText, p.Hint)
	if p.Err == nil { // or it is the author's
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
		e.Cause = errors.Join(e.Cause, p.Err)
		if i >= maxInMessage {
			continue
		}
		messages = append(messages, p.Message)
		switch {
		case p.Hint == "":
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
