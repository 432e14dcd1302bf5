package input

import (
	"encoding"
	"encoding/base64"
	"fmt"
	"reflect"
	"time"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Encode returns the JSON input that binds to args, a struct of the model's type.
// A zero field counts as not given, unless it is required or has a default, and zero
// is a valid value for it. Secrets are left out, since they come from their variables.
func (m *Model) Encode(args reflect.Value) (jsonx.Value, error) {
	copied := reflect.New(m.Go).Elem() // Field.Value fills in nil pointers.
	copied.Set(Clone(args))
	return encodeFields(m.Fields, copied)
}

func encodeFields(fields []*Field, parent reflect.Value) (jsonx.Value, error) {
	var object jsonx.Builder
	for _, f := range fields {
		v := f.Value(parent)
		isUnset := v.IsZero() && (v.Kind() == reflect.Pointer || !f.HasDefault && (!f.Required || f.Type.Kind == String || len(f.Xor) > 0))
		if isUnset || f.IsSecret() {
			continue
		}
		if f.NoJSON && !v.IsZero() {
			return "", fmt.Errorf("%s is for the command line only", f.GoName)
		}
		member, err := f.encode(f.Type, v)
		if err != nil {
			return "", fmt.Errorf("%s: %w", f.GoName, err)
		}
		if !f.NoJSON && (!v.IsZero() || len(Check(f, Raw{JSON: member}, Host{})) == 0) {
			object.Set(f.Key, member)
		}
	}
	return object.Object(), nil
}

func (f *Field) encode(t *Type, v reflect.Value) (jsonx.Value, error) {
	for v.Kind() == reflect.Pointer {
		if v = v.Elem(); !v.IsValid() {
			return "null", nil
		}
	}
	addressable := reflect.New(v.Type())
	addressable.Elem().Set(v)
	switch t.Kind {
	case Object:
		return encodeFields(t.Fields, addressable.Elem())
	case List, Map:
		return f.encodeItems(t, v)
	case Bytes:
		return jsonx.Quote(base64.StdEncoding.EncodeToString(v.Bytes())), nil
	case Text:
		return encodeText(addressable)
	case Time:
		if f.Layout != "" {
			return jsonx.Quote(v.Interface().(time.Time).Format(f.Layout)), nil
		}
	}
	return jsonx.Marshal(v.Interface())
}

func (f *Field) encodeItems(t *Type, v reflect.Value) (jsonx.Value, error) {
	list, members := []jsonx.Value{}, map[string]jsonx.Value{}
	for key, item := range v.Seq2() {
		member, err := f.encode(t.Elem, item)
		if err != nil {
			return "", err
		}
		if t.Kind == Map {
			members[key.String()] = member
		} else {
			list = append(list, member)
		}
	}
	if t.Kind == Map {
		return jsonx.Marshal(members)
	}
	return jsonx.Marshal(list)
}

// encodeText writes a value that is read from text.
func encodeText(pointer reflect.Value) (jsonx.Value, error) {
	switch v := pointer.Interface().(type) {
	case encoding.TextMarshaler:
		text, err := v.MarshalText()
		return jsonx.Quote(string(text)), err
	case fmt.Stringer:
		return jsonx.Quote(v.String()), nil
	}
	if v := pointer.Elem(); v.Kind() == reflect.String {
		return jsonx.Quote(v.String()), nil
	}
	return "", fmt.Errorf("%s needs a MarshalText method", pointer.Elem().Type())
}
