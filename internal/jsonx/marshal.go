package jsonx

import (
	"encoding"
	stdjson "encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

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

// specialTypes covers time.Duration, encoding/json's Number, which the mirror
// would take for a plain string, and types such as big.Int that encode by pointer.
var specialTypes = sync.OnceValue(func() *json.Marshalers {
	return json.JoinMarshalers(
		json.MarshalToFunc(func(enc *jsontext.Encoder, d time.Duration) error {
			return enc.WriteToken(jsontext.String(d.String()))
		}),
		json.MarshalFunc(func(n stdjson.Number) ([]byte, error) {
			return jsonv1.Marshal(jsonv1.Number(n))
		}),
		json.MarshalToFunc(byPointer[json.MarshalerTo]),
		json.MarshalToFunc(byPointer[json.Marshaler]),
		json.MarshalToFunc(byPointer[encoding.TextAppender]),
		json.MarshalToFunc(byPointer[encoding.TextMarshaler]),
	)
})

// byPointer has a value's methods called even where it has no address, as in a
// map. encoding/json's rules would write its fields there, and often it has none.
func byPointer[M any](enc *jsontext.Encoder, pointer M) error {
	container, length := enc.StackIndex(enc.StackDepth())
	isKey := container == '{' && length%2 == 0
	if isKey || !encodesByPointer(reflect.TypeOf(pointer).Elem()) {
		return errors.ErrUnsupported // which leaves it to the usual rules
	}
	return json.MarshalEncode(enc, pointer, json.WithMarshalers(nil))
}

func encodesByPointer(t reflect.Type) bool {
	return slices.ContainsFunc([]reflect.Type{
		reflect.TypeFor[json.MarshalerTo](), reflect.TypeFor[json.Marshaler](),
		reflect.TypeFor[encoding.TextAppender](), reflect.TypeFor[encoding.TextMarshaler](),
	}, func(method reflect.Type) bool {
		return reflect.PointerTo(t).Implements(method) && !t.Implements(method)
	})
}

// Marshal encodes v by encoding/json's tag rules, except that nil slices and
// maps are empty, a time.Duration is a string, HTML is not escaped, and methods
// on a pointer always apply.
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
	var out doublingWriter
	if err := json.MarshalWrite(&out, v, append([]json.Options{dataOptions}, extra...)...); err != nil {
		return "", err
	}
	return Value(out.text.String()), nil
}

// doublingWriter copies a large result fewer times than json.Marshal, whose
// buffer grows by a quarter and is cloned at the end.
type doublingWriter struct{ text strings.Builder }

func (w *doublingWriter) Write(p []byte) (int, error) {
	w.text.Grow(len(p))
	return w.text.Write(p)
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
	if encodesByPointer(t) {
		return true
	}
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
