package gotype

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// field is a struct field that JSON writes, perhaps promoted from an embedded struct.
type field struct {
	reflect.StructField        // Index leads from the outermost struct
	key                 string // in JSON
	named               bool   // by its tag
	options             []string
	behindPointer       bool // absent when an embedded pointer is nil
}

func (f field) has(option string) bool { return slices.Contains(f.options, option) }

func (f field) omittable() bool { return f.has("omitempty") || f.has("omitzero") }

// fieldsOf lists t's fields by encoding/json's rules. open reports that an
// embedded map adds keys of its own.
func fieldsOf(t reflect.Type) (fields []field, open bool) {
	var walk func(t reflect.Type, outer field, entered []reflect.Type)
	walk = func(t reflect.Type, outer field, entered []reflect.Type) {
		if slices.Contains(entered, t) {
			return
		}
		for sf := range t.Fields() {
			f := newField(sf, outer)
			inner := sf.Type
			if inner.Kind() == reflect.Pointer && inner.Name() == "" {
				inner = inner.Elem()
			}
			isStruct := inner.Kind() == reflect.Struct
			switch {
			case sf.Tag.Get("json") == "-" || !sf.IsExported() && (!sf.Anonymous || !isStruct):
			case !f.named && isStruct && (sf.Anonymous || f.has("embed")):
				f.behindPointer = f.behindPointer || inner != sf.Type
				walk(inner, f, append(entered, t))
			case !f.named && f.has("embed"):
				open = true
			default:
				fields = append(fields, f)
			}
		}
	}
	walk(t, field{}, nil)
	return unshadowed(fields), open
}

func newField(sf reflect.StructField, outer field) field {
	tag := strings.Split(sf.Tag.Get("json"), ",")
	sf.Index = slices.Concat(outer.Index, sf.Index)
	return field{
		StructField:   sf,
		key:           cmp.Or(tag[0], sf.Name),
		named:         tag[0] != "",
		options:       tag[1:],
		behindPointer: outer.behindPointer,
	}
}

// unshadowed keeps, for each key, the shallowest field, and of those the one
// named by a tag. A tie drops the key.
func unshadowed(fields []field) []field {
	rank := func(f field) int {
		if f.named {
			return 2 * len(f.Index)
		}
		return 2*len(f.Index) + 1
	}
	ranks := map[string][]int{}
	for _, f := range fields {
		ranks[f.key] = append(ranks[f.key], rank(f))
	}
	return slices.DeleteFunc(fields, func(f field) bool {
		rivals := ranks[f.key]
		slices.Sort(rivals)
		return rank(f) != rivals[0] || len(rivals) > 1 && rivals[0] == rivals[1]
	})
}
