package input

import (
	"fmt"
	"reflect"

	"github.com/alecthomas/kong"
)

type validator interface{ Validate() error }

// checkMethods refuses the methods that kong would call and we would not.
// The names are constants, or the linker would keep every method of every type.
func checkMethods(t reflect.Type) error {
	p := reflect.PointerTo(t)
	if p.NumMethod() == 0 {
		return nil
	}
	hook := ""
	note := func(method reflect.Method, found bool) {
		if found {
			hook = method.Name
		}
	}
	note(p.MethodByName("BeforeReset"))
	note(p.MethodByName("BeforeResolve"))
	note(p.MethodByName("BeforeApply"))
	note(p.MethodByName("AfterApply"))
	note(p.MethodByName("AfterRun"))
	_, validates := p.MethodByName("Validate")
	switch {
	case hook != "":
		return fmt.Errorf("%s.%s: kong's hooks are not called; use Validate() error or middleware", typeName(t), hook)
	case p.Implements(reflect.TypeFor[kong.MapperValue]()):
		return fmt.Errorf("%s.Decode: kong's mappers are not called; implement encoding.TextUnmarshaler", typeName(t))
	case validates && !p.Implements(reflect.TypeFor[validator]()):
		return fmt.Errorf("%s.Validate: the signature must be Validate() error", typeName(t))
	}
	return nil
}

// validate calls v's Validate method. A struct without one, perhaps because
// two embedded structs each have theirs, has theirs called.
func validate(v reflect.Value) error {
	// NewAt, because an embedded struct's type may be unexported.
	own, validates := reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Interface().(validator)
	if v.Kind() == reflect.Struct {
		for field, value := range v.Fields() {
			_, tagged := field.Tag.Lookup("embed")
			value = reflect.Indirect(value)
			if value.Kind() == reflect.Struct && (field.Anonymous && !validates || !field.Anonymous && tagged) {
				if err := validate(value); err != nil {
					return err
				}
			}
		}
	}
	if !validates {
		return nil
	}
	err := own.Validate()
	if v := reflect.ValueOf(err); v.Kind() == reflect.Pointer && v.IsNil() { // a nil *Error is no error
		return nil
	}
	return err
}
