package jsonx

import (
	stdjson "encoding/json"
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

var dataOptions = json.JoinOptions(
	jsonv1.DefaultOptionsV1(),
	json.FormatNilSliceAsNull(false),
	json.FormatNilMapAsNull(false),
	jsontext.EscapeForHTML(false),
	jsontext.EscapeForJS(false),
	jsontext.PreserveRawStrings(false),
)

// specialTypes covers time.Duration, and encoding/json's Number, which the
// mirror would take for a plain string.
var specialTypes = sync.OnceValue(func() *json.Marshalers {
	return json.JoinMarshalers(
		json.MarshalToFunc(func(enc *jsontext.Encoder, d time.Duration) error {
			return enc.WriteToken(jsontext.String(d.String()))
		}),
		json.MarshalFunc(func(n stdjson.Number) ([]byte, error) {
			return jsonv1.Marshal(jsonv1.Number(n))
		}),
	)
})

// Marshal encodes v by encoding/json's tag rules, except that nil slices and
// maps are empty, a time.Duration is a string, and HTML is not escaped.
func Marshal(v any) (Value, error) {
	if v, ok := v.(Value); ok && v != "" {
		return v, nil
	}
	// Any custom marshaler costs a lookup per field, so most types go without.
	if mayHoldSpecial(reflect.TypeOf(v)) {
		return marshal(v, json.WithMarshalers(specialTypes()))
	}
	return marshal(v)
}

// MarshalWith is [Marshal] with marshalers that take precedence.
func MarshalWith(v any, custom *json.Marshalers) (Value, error) {
	return marshal(v, json.WithMarshalers(json.JoinMarshalers(custom, specialTypes())))
}

func marshal(v any, extra ...json.Options) (Value, error) {
	text, err := json.Marshal(v, append([]json.Options{dataOptions}, extra...)...)
	if err != nil {
		return "", err
	}
	// Nothing else refers to text, so a large result need not be copied.
	return Value(unsafe.String(unsafe.SliceData(text), len(text))), nil
}

var specialHolders sync.Map // reflect.Type to bool

func mayHoldSpecial(t reflect.Type) bool {
	if t == nil {
		return false
	}
	if holds, ok := specialHolders.Load(t); ok {
		return holds.(bool)
	}
	holds := reachesSpecial(t, map[reflect.Type]bool{})
	specialHolders.Store(t, holds)
	return holds
}

func reachesSpecial(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Interface:
		return true
	case reflect.Map:
		return reachesSpecial(t.Key(), seen) || reachesSpecial(t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return reachesSpecial(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if (field.IsExported() || field.Anonymous) && reachesSpecial(field.Type, seen) {
				return true
			}
		}
	}
	return t == reflect.TypeFor[time.Duration]() || t == reflect.TypeFor[stdjson.Number]()
}
