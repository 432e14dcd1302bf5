package incur

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonschema/gotype"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/query/view"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/output"
)

// spec is a command as one call sees it. Its traits are gathered afresh, so
// that middleware applies whenever it was added.
type spec struct {
	traits
	*signature
	table   keypath.Path
	columns []view.Column
	// callsText, if SetOutput has set it, replaces the command's Text.
	callsText func(v *output.View, result any) error
}

// signature is a command's input and output. It is read on the command's first
// use, and again if global flags have been added since.
type signature struct {
	handler handler
	args    *input.Model
	globals []*input.Model
	fields  []*input.Field // of args, then of globals
	result  reflect.Type
	raw     bool // the result is output.Raw
	// output describes the result, or a stream's item.
	output func() (jsonx.Value, error)
	fault  error
}

// noCommand is the spec of a call that has no sound command, and of an answer
// such as --schema's: it takes no input, and its result has no schema.
func noCommand() *spec {
	return &spec{signature: &signature{args: &input.Model{Go: reflect.TypeFor[None]()}, output: func() (jsonx.Value, error) { return "", nil }}}
}

// spec returns the spec of the command n, and its definition's faults.
func (n *node) spec() (*spec, error) {
	globals, globalsFault := n.globalModels()
	known := n.signature.Load()
	if known == nil || !slices.Equal(known.globals, globals) {
		n.signature.CompareAndSwap(known, readSignature(n, globals))
		known = n.signature.Load()
	}
	s := &spec{traits: n.inherited(), signature: known}
	var tableFault, columnsFault error
	s.table, tableFault = view.ReadTable(s.declaredTable, s.streams)
	s.columns, columnsFault = view.ReadColumns(s.declaredColumns)
	faults := []error{s.fault, globalsFault, tableFault, columnsFault}
	if positionals := s.args.Positionals(); n.name == "" && n.parent.hasSubcommands() && len(positionals) > 0 && !n.isHosted() {
		faults = append(faults, fmt.Errorf("%s: a command beside subcommands takes no positional arguments, or a typo would run it; make this a flag", positionals[0].GoName))
	}
	if !slices.Contains(render.Formats(), string(s.PipeFormat)) {
		faults = append(faults, fmt.Errorf("the PipeFormat %q is not a format", s.PipeFormat))
	}
	return s, errors.Join(faults...)
}

// specToCall returns the spec of the command n, and from here on redacts its
// secrets. After a fault it returns that of noCommand.
func (c *callState) specToCall(n *node) (*spec, error) {
	s, fault := n.spec()
	if fault != nil {
		return noCommand(), definitionError(fault)
	}
	c.redactSecretsOf(s.models())
	return s, nil
}

// selfDescribing is a runner whose input and output are not those of its Go types.
type selfDescribing interface {
	inputModel(globals []*input.Field) (*input.Model, error)
	outputSchema() (jsonx.Value, error)
	// typed returns the Command that it wraps.
	typed() runner
}

func readSignature(n *node, globals []*input.Model) *signature {
	h := n.handler()
	argsType, resultType := h.types()
	s := &signature{handler: h, globals: globals, result: resultType, raw: resultType == reflect.TypeFor[output.Raw]()}
	globalFields := fieldsOf(globals)
	if own, ok := h.runner.(selfDescribing); ok {
		s.args, s.fault = own.inputModel(globalFields)
		s.output = sync.OnceValues(own.outputSchema)
	} else {
		s.args, s.fault = input.Build(argsType)
		s.output = sync.OnceValues(func() (jsonx.Value, error) { return gotype.Output(resultType) })
	}
	if s.fault != nil {
		s.args = &input.Model{}
		return s
	}

	s.fields = slices.Concat(s.args.Fields, globalFields)
	if n.isHosted() { // the guest parses its own flags, so they cannot clash with ours
		return s
	}
	faults := s.args.Reserved()
	if len(globals) > 0 {
		faults = append(faults, input.Clashes(slices.Concat(globalFields, s.args.Fields))...)
	}
	for _, name := range h.completerNames() {
		if !slices.ContainsFunc(s.fields, func(f *input.Field) bool { return f.Name == name }) {
			faults = append(faults, fmt.Errorf("the Complete key %q names no flag or argument", name))
		}
	}
	s.fault = errors.Join(faults...)
	return s
}

// isRaw reports whether the command n writes raw bytes. It reads no tags.
func (n *node) isRaw() bool {
	if known := n.signature.Load(); known != nil {
		return known.raw
	}
	_, result := n.handler().types()
	return result == reflect.TypeFor[output.Raw]()
}

// models returns the models of the global flags, then that of the arguments.
func (s *spec) models() []*input.Model { return append(slices.Clone(s.globals), s.args) }

func fieldsOf(models []*input.Model) []*input.Field {
	var fields []*input.Field
	for _, m := range models {
		fields = append(fields, m.Fields...)
	}
	return fields
}

// handler runs a Command of any type, and reads its other typed fields by reflection.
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

// completerNames returns the keys of Complete.
func (h handler) completerNames() (names []string) {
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
		return complete.Call([]reflect.Value{contextFor(complete, c, args), reflect.ValueOf(prefix)})[0].Interface().([]string)
	}
}

// question returns what the command's Question does, or "" if it has none.
func (h handler) question(c *Call, args any) string {
	question := h.command.FieldByName("Question")
	if question.IsNil() {
		return ""
	}
	return question.Call([]reflect.Value{contextFor(question, c, args)})[0].String()
}

// contextFor returns the *Context that fn takes first.
func contextFor(fn reflect.Value, c *Call, args any) reflect.Value {
	typed := reflect.New(fn.Type().In(0).Elem())
	typed.Elem().FieldByName("Call").Set(reflect.ValueOf(c))
	typed.Elem().FieldByName("Args").Set(reflect.ValueOf(args))
	return typed
}
