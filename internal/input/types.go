package input

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Kind is how a value is read.
type Kind uint8

// The kinds.
const (
	String Kind = iota
	Bool
	Int
	Uint
	Float
	Duration
	Time
	Text // an encoding.TextUnmarshaler, a url.URL or a net.IPNet
	Secret
	Bytes // as typed in a word, and base64 in JSON
	List
	Map
	Object // a nested struct
	Any    // any, or a json.Unmarshaler
)

// Type is a field's type without its pointers. It may refer to itself through Fields.
type Type struct {
	Kind   Kind
	Go     reflect.Type
	Elem   *Type    // of a List or Map
	Fields []*Field // of an Object

	// The rest is set only for a type from a JSON Schema.
	schema   jsonx.Value
	nullable bool
	union    []string // the JSON types of an Any; none for all
	// isOpenItem marks the items of a list that says nothing of them. A word that is no JSON is then text.
	isOpenItem bool
	others     *Field // for the keys that an Object does not name, if it takes any
}

type secretValue interface {
	encoding.TextUnmarshaler
	Reveal() string
}

// Leaf returns the type inside any lists and maps.
func (t *Type) Leaf() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// IsScalar reports whether a value is one plain word rather than JSON.
func (t *Type) IsScalar() bool { return t.Kind < List }

// IsNumber reports whether t is an integer or a float.
func (t *Type) IsNumber() bool { return t.Kind == Int || t.Kind == Uint || t.Kind == Float }

// IsUnion reports whether t is a choice of some JSON types that takes plain text too.
func (t *Type) IsUnion() bool { return slices.Contains(t.union, "string") }

func (t *Type) name() string {
	if t.union != nil {
		return strings.Join(t.union, " or ")
	}
	return [...]string{
		String: "string", Bool: "boolean", Int: "integer", Uint: "integer", Float: "number",
		Duration: "duration", Time: "time", Text: "string", Secret: "secret", Bytes: "bytes",
		List: "list", Map: "map", Object: "object", Any: "JSON",
	}[t.Kind]
}

// typeReader remembers the types it has begun, so that recursive ones end.
type typeReader struct {
	objects map[reflect.Type]*Type
	depth   int
	fields  []*Field // every field read, for the checks that need finished types
}

const maxTypeDepth = 64

func (r *typeReader) read(t reflect.Type) (*Type, error) {
	if r.depth++; r.depth > maxTypeDepth {
		return nil, fmt.Errorf("%s contains itself; put a struct in between", t)
	}
	defer func() { r.depth-- }()
	if t.Kind() == reflect.Pointer {
		return r.read(t.Elem())
	}
	if kind, ok := leafKind(t); ok {
		return &Type{Kind: kind, Go: t}, nil
	}
	switch t.Kind() {
	case reflect.Slice:
		if t.Elem() == reflect.TypeFor[byte]() {
			return nil, fmt.Errorf("%s has no one spelling; use []byte, or implement encoding.TextUnmarshaler", t)
		}
		return r.collection(List, t)
	case reflect.Map:
		if t.Key().Kind() != reflect.String {
			return nil, fmt.Errorf("the keys of %s must be strings", t)
		}
		return r.collection(Map, t)
	case reflect.Struct:
		return r.object(t)
	}
	return nil, fmt.Errorf("%s cannot be an input; implement encoding.TextUnmarshaler, or skip the field with kong:\"-\"", t)
}

func leafKind(t reflect.Type) (Kind, bool) {
	switch reflect.Zero(reflect.PointerTo(t)).Interface().(type) {
	case *time.Duration:
		return Duration, true
	case *time.Time:
		return Time, true
	case secretValue:
		return Secret, true
	case encoding.TextUnmarshaler:
		return Text, true
	case json.Unmarshaler:
		return Any, true
	case *url.URL:
		return Text, true
	}
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[[]byte]():
		return Bytes, true
	case isIPNet(t):
		return Text, true
	case t.Kind() == reflect.String:
		return String, true
	case t.Kind() == reflect.Bool:
		return Bool, true
	case zero.CanInt():
		return Int, true
	case zero.CanUint():
		return Uint, true
	case zero.CanFloat():
		return Float, true
	}
	return Any, t.Kind() == reflect.Interface && t.NumMethod() == 0
}

func (r *typeReader) collection(kind Kind, t reflect.Type) (*Type, error) {
	elem, err := r.read(t.Elem())
	if err != nil {
		return nil, err
	}
	if elem.Kind == Secret {
		return nil, errors.New("a secret cannot stand in a list or map")
	}
	return &Type{Kind: kind, Go: t, Elem: elem}, nil
}

func (r *typeReader) object(t reflect.Type) (*Type, error) {
	if known, ok := r.objects[t]; ok {
		return known, nil
	}
	if r.objects == nil {
		r.objects = map[reflect.Type]*Type{}
	}
	object := &Type{Kind: Object, Go: t}
	r.objects[t] = object
	var faults []error
	for _, slot := range walk(reflect.New(t).Elem(), nil, &faults) {
		if slot.Tag.Get("json") == "-" {
			continue
		}
		f, err := r.member(slot)
		if err != nil {
			faults = append(faults, slot.fault(err))
			continue
		}
		object.Fields = append(object.Fields, f)
	}
	if len(object.Fields) == 0 && len(faults) == 0 && t.NumField() > 0 {
		return nil, fmt.Errorf("%s has no field that input can set; implement encoding.TextUnmarshaler, or skip the field with kong:\"-\"", t)
	}
	return object, errors.Join(append(faults, Clashes(object.Fields)...)...)
}
