package incur

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/shellword"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
)

// admit binds the input, and refuses a call that is wrong in any way.
func (inv *invocation) admit() error {
	configPath, err := inv.offerConfig()
	if err != nil {
		return err
	}
	inv.bind(input.Host{})
	if len(inv.problems) > 0 {
		return inv.refusal(configPath)
	}
	inv.call.Args = input.Clone(inv.args).Interface()
	inv.warnDeprecated()
	return nil
}

// bind converts every model's values, and adds to inv.problems.
func (inv *invocation) bind(host input.Host) {
	env := &inv.call.Env
	host.Getenv, host.Path = env.Get, env.Path
	kind := ""
	bind := func(m *input.Model) reflect.Value {
		bound, problems := m.Bind(inv.values, host)
		inv.problems = append(inv.problems, problems...)
		for _, f := range m.Fields {
			if f.Owner == reflect.TypeFor[EnvFlag]() && len(problems) == 0 {
				kind = f.Value(bound).String()
			}
		}
		return bound
	}
	inv.args = bind(inv.spec.args)
	for _, m := range inv.spec.globals {
		inv.globals = append(inv.globals, bind(m))
	}
	inv.problems = append(inv.problems, env.setKind(kind)...)

	control := bind(inv.app.builtins().control).Interface().(controlFlags)
	inv.confirmed.Store(control.Yes)
	if inv.call.DryRun = control.DryRun; control.DryRun && !inv.spec.dryRun {
		inv.problems = append(inv.problems, noDryRun())
	}
	inv.problems = append(inv.problems, inv.view.check(inv.spec)...)
}

func noDryRun() input.Problem {
	return input.Problem{Path: "dryRun", Message: "--dry-run is not supported by this command, so nothing was run", Expected: "no --dry-run", Received: "true"}
}

// jsonFields returns the fields that JSON input may set.
func (inv *invocation) jsonFields() []*input.Field {
	return slices.Concat(inv.spec.fields, inv.app.builtins().control.Fields)
}

// refusal turns the problems into one error. Those of the config file come first.
func (inv *invocation) refusal(configPath string) error {
	problems := inv.problems
	e := &Error{Code: CodeValidation}
	inConfig := slices.DeleteFunc(slices.Clone(problems), func(p input.Problem) bool { return p.Source != input.FromConfig })
	if len(inConfig) > 0 {
		problems = inConfig
	} else if own, ok := errors.AsType[*Error](problems[0].Err); ok && own != nil && len(problems) == 1 {
		return problems[0].Err
	}
	const maxInMessage = 5
	var messages, hints []string
	for _, p := range problems[:min(len(problems), input.MaxProblems)] {
		e.FieldErrors = append(e.FieldErrors, output.FieldError{Path: p.Path, Message: p.Message, Expected: p.Expected, Received: p.Received})
		e.Cause = errors.Join(e.Cause, p.Err)
		if len(messages) < maxInMessage {
			messages = append(messages, p.Message)
			if hint := p.Hint; hint != "" {
				if len(problems) > 1 && p.Received != "" {
					hint = fmt.Sprintf("For %q: %s", p.Received, hint)
				}
				hints = append(hints, hint)
			}
		}
	}
	if more := len(e.FieldErrors) - len(messages); more > 0 {
		messages = append(messages, fmt.Sprintf("and %d more", more))
	}
	e.Message, e.Hint = strings.Join(messages, "; "), strings.Join(hints, " ")
	if len(inConfig) > 0 {
		fieldErrors := e.FieldErrors
		e = configError(configPath, e.Message, e.Hint)
		e.FieldErrors = fieldErrors
	} else if e.Hint == "" {
		e.Hint = inv.app.helpHint(inv.node)
	}
	return e
}

func (a *App) helpHint(n *node) string {
	if n == nil {
		n = a.root
	}
	return "See '" + a.commandLine(n, "--help") + "'."
}

// commandLine writes a call of n for a shell.
func (a *App) commandLine(n *node, args ...string) string {
	return shellword.Join(slices.Concat([]string{a.name}, n.path(), args))
}

func (inv *invocation) warnDeprecated() {
	for _, f := range inv.spec.fields {
		if _, used := inv.values[f]; used && f.Deprecated {
			warning := strings.TrimSpace(f.Label() + " is deprecated. " + f.Advice)
			fmt.Fprintln(inv.screen, inv.screen.Info().Paint(term.Warn, "Warning:"), warning)
		}
	}
}
