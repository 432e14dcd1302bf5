package input

import "reflect"

// Plain models a struct of string, int and bool flags from fields written by
// hand, one for each of the struct's in order. It reads no tags, a cost that
// the built-in flags would otherwise add to every start.
func Plain(t reflect.Type, fields []Field) *Model {
	m := &Model{Go: t, Fields: make([]*Field, len(fields))}
	zero, types, indexes := reflect.Zero(t), make([]Type, len(fields)), make([]int, len(fields))
	for i := range fields {
		f, goType := &fields[i], zero.Field(i).Type()
		types[i], indexes[i] = Type{Kind: String, Go: goType}, i
		switch goType.Kind() {
		case reflect.Bool:
			types[i].Kind = Bool
		case reflect.Int:
			types[i].Kind = Int
		}
		f.Type, f.index, f.Key = &types[i], indexes[i:i+1], Camel(f.Name)
		for _, value := range f.Enum {
			f.enumValues = append(f.enumValues, value)
		}
		m.Fields[i] = f
	}
	return m
}
