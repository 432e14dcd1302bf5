package incur

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/incurgo/incur-go/internal/input"
)

// Transform is a language in which a caller reshapes a result, such as jq. The
// extension's name becomes a flag, and a key of "_view", that takes an expression.
type Transform struct {
	// Help describes the flag, and tells a model about the key.
	Help string
	// AllowRemote offers it to callers on the network too.
	AllowRemote bool
	// Compile reads an expression before the command runs. Its error refuses the call.
	Compile func(expression string) (Transformer, error)
}

// Transformer is a compiled expression of a [Transform].
type Transformer struct {
	// Apply returns the values that data gives. One value becomes the call's data,
	// and any other number a list. On a stream it gets each item, and each value is an item.
	Apply func(ctx context.Context, data json.RawMessage) ([]json.RawMessage, error)
	// Gathers has a stream's items applied as one list, at its end.
	Gathers bool
}

type transformFlag struct {
	*Transform
	flag *input.Field
}

func (a *tool) addTransform(name string, t *Transform) {
	if a.builtinFlags().Owner("--"+name) != nil || t.Compile == nil {
		mustDefine(fmt.Errorf("the Transform %q needs Compile, and a name that no built-in flag has", name))
	}
	flag := newViewFlag(input.String, input.Field{Name: name, Placeholder: "expr", Help: t.Help})
	a.transforms = append(a.transforms, transformFlag{t, flag})
}

// Transforms returns the help of each [Transform] that a caller is offered, by name.
// With any, a result can have another shape than its schema's.
func (a *App) Transforms(remote bool) map[string]string {
	offered := map[string]string{}
	for _, t := range a.transforms {
		if !remote || t.AllowRemote {
			offered[t.flag.Name] = t.Help
		}
	}
	return offered
}
