package incur

import (
	"reflect"

	"github.com/incurgo/incur-go/output"
)

// handler is a Command without its type parameters.
type handler struct {
	runner
	command reflect.Value
}

func (n *node) handler() handler {
	if dynamic, ok := n.def.(eraser); ok {
		r := dynamic.erase().(runner)
		return handler{r, reflect.Indirect(reflect.ValueOf(r.(selfDescribing).typed()))}
	}
	return handler{n.def.(runner), reflect.Indirect(reflect.ValueOf(n.def))}
}

func (h handler) types() (args, result reflect.Type) {
	run := h.command.FieldByName("Run").Type()
	field, _ := run.In(0).Elem().FieldByName("Args")
	return field.Type, run.Out(0)
}

func (h handler) draw(v *output.View, result any) {
	text := h.command.FieldByName("Text")
	typed := reflect.New(text.Type().In(1)).Elem()
	if result != nil {
		typed.Set(reflect.ValueOf(result))
	}
	text.Call([]reflect.Value{reflect.ValueOf(v), typed})
}

// completed returns the keys of Complete.
func (h handler) completed() (names []string) {
	for _, name := range h.command.FieldByName("Complete").MapKeys() {
		names = append(names, name.String())
	}
	return names
}

// completer returns the function of Complete for name, or nil.
func (h handler) completer(name string) func(c *Call, args any, prefix string) []string {
	complete := h.command.FieldByName("Complete").MapIndex(reflect.ValueOf(name))
	if !complete.IsValid() {
		return nil
	}
	return func(c *Call, args any, prefix string) []string {
		typed := reflect.New(complete.Type().In(0).Elem())
		typed.Elem().FieldByName("Call").Set(reflect.ValueOf(c))
		typed.Elem().FieldByName("Args").Set(reflect.ValueOf(args))
		return complete.Call([]reflect.Value{typed, reflect.ValueOf(prefix)})[0].Interface().([]string)
	}
}
