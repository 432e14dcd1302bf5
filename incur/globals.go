package incur

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
)

// Globals makes the fields of the struct G flags of every command in the app
// or group that it is added to. They may stand before or after the command's
// name, and are keys of JSON input and of the config file like any other flag.
// The zero value is ready to use.
type Globals[G any] struct{}

// Get returns the call's global flags, or the zero G where they do not apply.
// It panics if they were added nowhere in the app.
func (Globals[G]) Get(c *Call) G {
	for _, bound := range c.inv.input.globals {
		if bound.Type() == reflect.TypeFor[G]() {
			return input.Clone(bound).Interface().(G)
		}
	}
	if !c.inv.app.root.mayDeclare(reflect.TypeFor[G]()) {
		panic(fmt.Sprintf("incur: Globals[%s] was never added to the app or a group", reflect.TypeFor[G]()))
	}
	var none G
	return none
}

func (Globals[G]) traits() traits {
	return traits{kind: globalsDefinition, globalsType: reflect.TypeFor[G]()}
}

type globalSet struct {
	goType reflect.Type
	model  func() (*input.Model, error)
}

func newGlobalSet(t reflect.Type) *globalSet {
	return &globalSet{t, sync.OnceValues(func() (*input.Model, error) {
		m, err := input.Build(t)
		if err != nil {
			return nil, err
		}
		faults := m.Reserved()
		for _, f := range m.Positionals() {
			faults = append(faults, fmt.Errorf("%s: a global flag cannot be positional", f.GoName))
		}
		return m, errors.Join(faults...)
	})}
}

// mayDeclare reports whether the global flags t were added at or below n, or could be by a Lazy.
func (n *node) mayDeclare(t reflect.Type) bool {
	if n.kind != groupNode || n.partner() != nil {
		return !n.isCommand()
	}
	return slices.ContainsFunc(n.globals, func(set *globalSet) bool { return set.goType == t }) ||
		slices.ContainsFunc(n.declared(), func(child *node) bool { return child.mayDeclare(t) })
}

// globalModels returns the sound global flags that apply at n, outermost
// first, and the faults of the others.
func (n *node) globalModels() ([]*input.Model, error) {
	var models []*input.Model
	var faults []error
	for _, step := range n.scopes() {
		if step.isCommand() {
			continue
		}
		for _, set := range step.globals {
			if m, err := set.model(); err != nil {
				faults = append(faults, err)
			} else if !slices.ContainsFunc(models, func(known *input.Model) bool { return known.Go == m.Go }) { // two groups that merge may both add it
				models = append(models, m)
			}
		}
	}
	return models, errors.Join(faults...)
}

// globalFields returns the fields of the sound global flags that apply at n.
func (n *node) globalFields() []*input.Field {
	models, _ := n.globalModels() // a command's spec reports the faults
	return fieldsOf(models)
}

// Completers offers values at Tab for global flags, by their names without
// dashes. Add it beside the [Globals]. It works as [Command.Complete] does.
type Completers map[string]func(c *Call, prefix string) []string

func (Completers) traits() traits { return traits{kind: completersDefinition} }

func (c Completers) erase() any { return c }

// completerOf returns the nearest completer of the global flag name at n, or nil.
func (n *node) completerOf(name string) func(*Call, string) []string {
	for _, step := range slices.Backward(n.scopes()) {
		if step.isCommand() {
			continue
		}
		for _, completers := range step.completers {
			if complete := completers[name]; complete != nil {
				return complete
			}
		}
	}
	return nil
}

// checkCompleters reports those of the group n that name no global flag.
func (n *node) checkCompleters() error {
	var faults []error
	for _, completers := range n.completers {
		for _, name := range slices.Sorted(maps.Keys(completers)) {
			if argv.Scope(n.globalFields()).Owner("--"+name) == nil {
				faults = append(faults, fmt.Errorf("the Completers key %q names no global flag", name))
			}
		}
	}
	return errors.Join(faults...)
}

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
