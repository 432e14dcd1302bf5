package input

import (
	"fmt"
	"reflect"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Clone copies bound arguments deeply enough that changing one copy's slices,
// maps or pointers leaves the other alone. Fields that are unexported or no
// input are shared: they may hold a file or a connection.
func Clone(v reflect.Value) reflect.Value { return clone(v, 0) }

func clone(v reflect.Value, depth int) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	detach(copied, depth)
	return copied
}

// maxCloneDepth is past any input's depth, and ends a cycle that an author's
// UnmarshalText has made.
const maxCloneDepth = 4 * jsonx.MaxDepth

func detach(v reflect.Value, depth int) {
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() && v.Type().Field(i).Tag.Get("kong") != "-" {
				detach(field, depth)
			}
		}
		return
	}
	if !v.CanSet() || v.IsZero() || depth > maxCloneDepth {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(clone(v.Elem(), depth+1).Addr())
	case reflect.Interface:
		v.Set(clone(v.Elem(), depth+1))
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return
		}
		for i := range v.Len() {
			detach(v.Index(i), depth+1)
		}
	case reflect.Map:
		entries := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			entries.SetMapIndex(key, clone(value, depth+1))
		}
		v.Set(entries)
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
