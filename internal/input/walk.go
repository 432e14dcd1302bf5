package input

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// slot is a struct field, with embedded structs flattened.
type slot struct {
	reflect.StructField
	owner reflect.Type
	value reflect.Value
	local bool // by its own tag, or that of a struct that it is embedded by
}

func (s slot) goName() string { return typeName(s.owner) + "." + s.Name }

func (s slot) fault(err error) error { return fmt.Errorf("%s: %w", s.goName(), err) }

func typeName(t reflect.Type) string {
	if t.Name() == "" {
		return "struct"
	}
	return t.Name()
}

// walk lists the fields of the struct v that take input. It allocates
// embedded pointers, which kong would otherwise pass over in silence.
func walk(v reflect.Value, index []int, faults *[]error) []slot {
	if err := checkMethods(v.Type()); err != nil {
		*faults = append(*faults, err)
	}
	var slots []slot
	for i := range v.NumField() {
		s := slot{StructField: v.Type().Field(i), owner: v.Type(), value: v.Field(i)}
		s.Index = append(slices.Clone(index), i)
		if s.Tag.Get("kong") == "-" {
			continue
		}
		keys := tagKeys(s.Tag)
		s.local = slices.Contains(keys, "local")
		var err error
		switch {
		case s.Tag.Get("local") == "false":
			err = errors.New(`local:"false" would count as true; remove the tag`)
		case s.Anonymous || slices.Contains(keys, "embed"):
			if err = checkEmbedded(s, keys); err == nil {
				for _, inner := range walk(allocate(s.value), s.Index, faults) {
					inner.local = inner.local || s.local
					slots = append(slots, inner)
				}
			}
		case s.IsExported():
			if err = checkKeys(keys, fieldTags); err == nil {
				slots = append(slots, s)
			}
		case len(keys) > 0:
			err = errors.New("an unexported field cannot be set; capitalise its name")
		}
		if err != nil {
			*faults = append(*faults, s.fault(err))
		}
	}
	return slots
}

func checkEmbedded(s slot, keys []string) error {
	t := s.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch _, leaf := leafKind(t); {
	case leaf || t.Kind() != reflect.Struct:
		return errors.New("only a struct of arguments can be embedded; give this field a name")
	case !s.IsExported() && (!s.Anonymous || s.Type.Kind() == reflect.Pointer):
		return errors.New("an unexported field or pointer cannot be set; embed the struct itself")
	case len(s.Index) > maxTypeDepth:
		return errors.New("the struct embeds itself")
	}
	return checkKeys(keys, embedTags)
}

// Tag keys, by where they apply.
const (
	fieldTags   = " arg name help short aliases default enum env required optional hidden negatable placeholder sep mapsep xor and passthrough format type group deprecated local bare "
	embedTags   = " embed prefix envprefix xorprefix group local "
	memberTags  = " help default enum required format hidden deprecated "
	refusedTags = " cmd set lastwins "
)

func listed(tags, key string) bool { return strings.Contains(tags, " "+key+" ") }

func checkKeys(keys []string, allowed string) error {
	for _, key := range keys {
		if !listed(allowed, key) {
			return fmt.Errorf("the tag %q is not supported here; these are: %s", key, strings.Join(strings.Fields(allowed), ", "))
		}
	}
	return nil
}

// tagKeys returns the keys meant for kong: its own among the bare ones, and
// all of those inside kong:"…". Other packages' tags are none of our business.
func tagKeys(tag reflect.StructTag) []string {
	var keys []string
	for _, key := range splitKeys(string(tag), ' ', ':', '"') {
		if listed(fieldTags, key) || listed(embedTags, key) || listed(refusedTags, key) {
			keys = append(keys, key)
		}
	}
	return append(keys, splitKeys(tag.Get("kong"), ',', '=', '\'')...)
}

func splitKeys(items string, separator, assign, quote byte) []string {
	var keys []string
	start, quoted := 0, false
	for i := 0; i <= len(items); i++ {
		switch {
		case i == len(items) || items[i] == separator && !quoted:
			if key, _, _ := strings.Cut(items[start:i], string(assign)); key != "" {
				keys = append(keys, key)
			}
			start = i + 1
		case items[i] == '\\' && i+1 < len(items):
			i++
		case items[i] == quote:
			quoted = !quoted
		}
	}
	return keys
}
