package gotype

import (
	"encoding"
	stdjson "encoding/json"
	"reflect"
	"time"

	"github.com/go-json-experiment/json"
	invopop "github.com/invopop/jsonschema"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// selfEncoded returns the schema of a type whose kind does not decide its JSON, else nil.
func selfEncoded(t reflect.Type) *invopop.Schema {
	switch t {
	case reflect.TypeFor[time.Time]():
		return reflected(t)
	case reflect.TypeFor[time.Duration]():
		return &invopop.Schema{Type: "string"}
	case reflect.TypeFor[stdjson.Number]():
		return &invopop.Schema{Type: "number"}
	}
	receiver := reflect.PointerTo(t)
	isJSON := implements[json.Marshaler](receiver) || implements[json.MarshalerTo](receiver)
	switch {
	case t.PkgPath() == "math/big" && t.Name() == "Int": // naming the type would link all its methods
		return &invopop.Schema{Type: "integer"}
	case isText(receiver) && (!isJSON || zeroIsString(t)):
		return &invopop.Schema{Type: "string"}
	case isJSON:
		return new(invopop.Schema)
	}
	return nil
}

func implements[I any](t reflect.Type) bool { return t.Implements(reflect.TypeFor[I]()) }

func isText(t reflect.Type) bool {
	return implements[encoding.TextMarshaler](t) || implements[encoding.TextAppender](t)
}

// zeroIsString tells the types whose MarshalJSON quotes their text (slog.Level)
// from those that write a number or null.
func zeroIsString(t reflect.Type) (isString bool) {
	defer func() { _ = recover() }() // a type need not support its zero value
	v, _ := jsonx.Marshal(reflect.New(t).Interface())
	return v.Kind() == jsonx.String
}

func canBeKey(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Bool, reflect.Struct, reflect.Array, reflect.Chan, reflect.Complex64, reflect.Complex128:
		return isText(t)
	}
	return true
}
