package incur

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/render"
	"github.com/incurgo/incur-go/internal/schema"
	"github.com/incurgo/incur-go/output"
)

// spec is a command as one call sees it. Its traits are gathered afresh, so
// that middleware applies whenever it was added.
type spec struct {
	traits
	*signature
}

// signature is what reflection finds out about one command, on its first use.
type signature struct {
	handler handler
	args    *input.Model
	globals []*input.Model
	fields  []*input.Field // of args, then of globals
	result  reflect.Type
	// output describes the result, or a stream's item.
	output func() (jsonx.Value, error)
	err    error
}

// prepare returns the spec of the command n, or its definition's faults.
func (n *node) prepare() (*spec, error) {
	globals, globalsErr := n.globalModels()
	known := n.signature.Load()
	if known == nil || !slices.Equal(known.globals, globals) {
		n.signature.CompareAndSwap(known, n.reflect(globals))
		known = n.signature.Load()
	}
	s := &spec{n.inherited(), known}
	faults := []error{s.err, globalsErr}
	if s.err == nil {
		if positionals := s.args.Positionals(); n.name == "" && len(n.parent.children) > 0 && len(positionals) > 0 {
			faults = append(faults, fmt.Errorf("%s: a command beside subcommands takes no positional arguments, or a typo would run it; make this a flag", positionals[0].GoName))
		}
	}
	if !slices.Contains(render.Formats(), string(s.PipeFormat)) {
		faults = append(faults, fmt.Errorf("the PipeFormat %q is not a format", s.PipeFormat))
	}
	return s, errors.Join(faults...)
}

func (n *node) reflect(globals []*input.Model) *signature {
	h := n.handler()
	argsType, resultType := h.types()
	s := &signature{handler: h, globals: globals, result: resultType}
	s.output = sync.OnceValues(func() (jsonx.Value, error) { return schema.Output(resultType) })
	if s.args, s.err = input.Build(argsType); s.err != nil {
		return s
	}
	s.fields = slices.Concat(s.args.Fields, fieldsOf(s.globals))
	faults := s.args.Reserved()
	if len(s.globals) > 0 {
		faults = append(faults, input.Clashes(slices.Concat(fieldsOf(s.globals), s.args.Fields))...)
	}
	for name := range h.completers() {
		if !slices.ContainsFunc(s.fields, func(f *input.Field) bool { return f.Name == name }) {
			faults = append(faults, fmt.Errorf("the Complete key %q names no flag or argument", name))
		}
	}
	s.err = errors.Join(faults...)
	return s
}

// isRaw reports whether the command n writes raw bytes. It reads no tags.
func (n *node) isRaw() bool {
	var result reflect.Type
	if s := n.signature.Load(); s != nil {
		result = s.result
	} else {
		_, result = n.handler().types()
	}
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

func definitionError(err error) *Error {
	return &Error{Code: CodeInternal, Message: "bad definition: " + err.Error(), Hint: "This is a fault in the tool, not in the call. App.Check finds such faults in tests.", Cause: err}
}
