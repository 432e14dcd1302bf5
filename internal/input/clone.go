package input

import (
	"fmt"
	"reflect"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Clone copies bound arguments deeply enough that changing one copy's slices,
// maps or pointers leaves the other alone. Unexported fields are shared.
func Clone(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	detach(clone, 0)
	return clone
}

// maxCloneDepth is past any input's depth, and ends a cycle that an author's
// UnmarshalText has made.
const maxCloneDepth = 4 * jsonx.MaxDepth

func detach(v reflect.Value, depth int) {
	if v.Kind() == reflect.Struct {
		for _, field := range v.Fields() {
			detach(field, depth)
		}
		return
	}
	if !v.CanSet() || v.IsZero() || depth > maxCloneDepth {
		return
	}
	copyOf := func(part reflect.Value) reflect.Value {
		clone := reflect.New(part.Type()).Elem()
		clone.Set(part)
		detach(clone, depth+1)
		return clone
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case reflect.Interface:
		v.Set(copyOf(v.Elem()))
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			detach(v.Index(i), depth+1)
		}
	case reflect.Map:
		clone := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			clone.SetMapIndex(key, copyOf(value))
		}
		v.Set(clone)
	}
}

// fingerprint is equal for equal values, also behind pointers.
func fingerprint(v reflect.Value) string {
	if v.Kind() == reflect.String {
		return v.String()
	}
	if text, err := jsonx.Marshal(v.Interface()); err == nil && text != "{}" {
		return string(text)
	}
	return fmt.Sprintf("%#v", reflect.Indirect(v))
}
