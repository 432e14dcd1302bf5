package incur

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/text/names"
)

// FlagsOf returns the values of the [Extension.Flags] whose type is F, or the zero F if the app has none.
// env is that of a call or of a [Lazy]'s Load. With an error, the flags that have no fault are still set.
//
// A Load comes before the command is known, so there a flag may turn out to be that command's own.
func FlagsOf[F any](env Env) (flags F, err error) {
	if env.flags == nil {
		return flags, nil
	}
	all, err := env.flags()
	for _, bound := range all {
		if bound.Type() == reflect.TypeFor[F]() {
			return input.Clone(bound).Interface().(F), err
		}
	}
	return flags, nil
}

// addFlags reads the tags of defaults on first use, and panics then if they have a fault.
func (a *App) addFlags(extension string, defaults any) {
	a.extensionFlags = append(a.extensionFlags, sync.OnceValue(func() *input.Model {
		m, err := input.Build(reflect.TypeOf(defaults))
		mustDefine(err)
		mustDefine(errors.Join(m.Reserved()...))
		for _, f := range m.Fields {
			if !f.IsFlag() {
				mustDefine(fmt.Errorf("%s: the Flags of an extension can hold only flags", f.GoName))
			}
			f.Local, f.NoJSON, f.Yields, f.Fallback = true, true, true, extension+"-"+f.Name
			f.Env = []string{names.Variable(a.name + "_" + f.Name), names.Variable(a.name + "_" + f.Fallback)}
			if value := f.Value(reflect.ValueOf(defaults)); !value.IsZero() {
				f.Default, f.HasDefault = fmt.Sprint(value), true
			}
		}
		return m
	}))
}

func (a *App) extensionModels() (models []*input.Model) {
	for _, model := range a.extensionFlags {
		models = append(models, model())
	}
	return models
}

func (a *App) extensionFields() []*input.Field { return fieldsOf(a.extensionModels()) }

// isExtensionFlag reports whether f is one of [Extension.Flags]. No other flag both yields and is local.
func isExtensionFlag(f *input.Field) bool { return f.Yields && f.Local }

// readsVariable reports whether any of fields takes its value from the variable name.
func readsVariable(fields []*input.Field, name string) bool {
	return slices.ContainsFunc(fields, func(f *input.Field) bool { return slices.Contains(f.Env, name) })
}

// variablesBeside returns a Getenv that leaves to the author's fields the variables that they read.
func (e Env) variablesBeside(authors []*input.Field) func(name string) string {
	return func(name string) string {
		if readsVariable(authors, name) {
			return ""
		}
		return e.Get(name)
	}
}

// bindExtensionFlags converts the flags of all extensions for r, and adds those of variables to values.
func (c *callState) bindExtensionFlags(r *request, values input.Values) (all []reflect.Value, problems []input.Problem) {
	for _, m := range c.app.extensionModels() {
		bound, found := m.Bind(values, input.Host{Getenv: c.env.variablesBeside(r.spec.fields), Path: c.env.Path})
		all, problems = append(all, bound), append(problems, found...)
	}
	return all, problems
}

// operatorsFlags returns an [Env.flags] for a Load or a built-in command, for which nothing
// stored has been read. A built-in command may name a profile that it is about to create.
func (c *callState) operatorsFlags(mayLackProfile bool) func() ([]reflect.Value, error) {
	if len(c.app.extensionFlags) == 0 {
		return nil
	}
	return sync.OnceValues(func() ([]reflect.Value, error) {
		r := c.operatorsRequest()
		profile, profileFault := c.openProfile(r.target, r.values)
		if mayLackProfile {
			profileFault = nil
		}
		s, err := readUnder(c, r, profile)
		values := input.Values{}
		if err == nil {
			maps.Copy(values, s.values)
		}
		maps.Copy(values, r.values)
		all, problems := c.bindExtensionFlags(r, values)
		switch {
		case profileFault != nil:
			err = profileFault
		case err == nil && len(problems) > 0:
			err = s.refusal(c.app, r, problems)
		}
		return all, err
	})
}
