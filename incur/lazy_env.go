package incur

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
)

// Read returns the app's global flags inside a [Lazy]'s Load, which comes before the call's
// input is bound. They are the operator's: from the command line, variables, profile and
// config file, and never from a server's caller. For a stored secret use [Env.Get].
func (Globals[G]) Read(env Env) (G, error) {
	var flags G
	if env.globals == nil {
		return flags, errors.New("incur: Globals.Read is for the Env of a Lazy's Load; in a call use Get")
	}
	bound, err := env.globals(reflect.TypeFor[G]())
	if err == nil {
		flags = bound.Interface().(G)
	}
	return flags, err
}

// envForLoad reads nothing that Load does not ask for.
func (c *console) envForLoad() Env {
	env := c.env
	env.globals = func(t reflect.Type) (reflect.Value, error) {
		r := c.operatorsRequest()
		i := slices.IndexFunc(r.spec.globals, func(m *input.Model) bool { return m.Go == t })
		if i < 0 {
			return reflect.Value{}, definitionError(fmt.Errorf("the Globals[%s] was not added to the app itself", t))
		}
		s, err := readStored(c, r)
		if err != nil {
			return reflect.Value{}, err
		}
		b, err := s.bindGlobals(c, r, c.env)
		if err != nil {
			return reflect.Value{}, err
		}
		return b.globals[i], nil
	}
	if c.app.profiles.open != nil {
		env.stored = c.storedSecret
	}
	return env
}

// storedSecret is "" after any fault, which the call itself then reports.
func (c *console) storedSecret(variable string) string {
	if !slices.ContainsFunc(c.app.root.globalFields(), func(f *input.Field) bool { return f.IsSecret() && f.Env[0] == variable }) {
		return ""
	}
	s, err := readStored(c, c.operatorsRequest())
	if err != nil {
		return ""
	}
	env, _ := s.withSecrets(c, false)
	return env.Get(variable)
}

// operatorsRequest is a call of no command, with the app's global flags as the operator has given them.
func (c *console) operatorsRequest() *request {
	shared := c.app.sharedFlags(c.app.root)
	values := argv.Scan(c.process.Args, argv.Grammar{Shared: shared}).Values
	r := &request{target: c.app.root, spec: noCommand(), values: input.Values{}}
	maps.Copy(r.values, c.process.launch)
	for _, f := range c.app.passedOn(values, shared) {
		r.values[f] = values[f]
	}
	r.spec.globals, _ = c.app.root.globalModels() // a call reports their faults
	r.spec.fields = fieldsOf(r.spec.globals)
	return r
}

// bindGlobals leaves a flag that is required and missing for the call that needs it to refuse.
func (s stored) bindGlobals(c *console, r *request, env Env) (binding, error) {
	b, problems := bind(c, r, s.values, env, input.Host{SkipValidate: true})
	if problems = slices.DeleteFunc(problems, func(p input.Problem) bool { return p.Missing != nil }); len(problems) > 0 {
		return b, s.refusal(c.app, r, problems)
	}
	return b, nil
}
