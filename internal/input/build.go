package input

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"github.com/incurgo/incur-go/internal/text/names"
)

// Build reads the model of the struct type t. Its error joins every fault it
// found, each naming its struct and field.
func Build(t reflect.Type) (_ *Model, err error) {
	defer func() {
		if value := recover(); value != nil { // from UnmarshalText, on a default or an enum
			err = fmt.Errorf("%s: panic: %v", typeName(t), value)
		}
	}()
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("arguments must be a struct, not %s; use incur.None for none", t)
	}
	var reader typeReader
	var faults []error
	sample := reflect.New(t)
	slots := walk(sample.Elem(), nil, &faults)
	types := make([]*Type, len(slots))
	for i, s := range slots {
		if types[i], err = reader.read(s.Type); err != nil {
			faults = append(faults, s.fault(err))
		}
	}
	// kong stops at its first fault, and words these ones less well.
	if len(faults) > 0 || len(slots) == 0 {
		return &Model{Go: t}, errors.Join(faults...)
	}
	values, err := readWithKong(sample)
	if err != nil {
		return nil, err
	}
	m := &Model{Go: t}
	for i, s := range slots {
		value := values[slices.IndexFunc(values, func(v *kong.Value) bool {
			return v.Target.Type() == s.Type && v.Target.UnsafeAddr() == s.value.UnsafeAddr()
		})]
		f, err := reader.field(s, types[i], value)
		if err != nil {
			faults = append(faults, s.fault(err))
			continue
		}
		m.Fields = append(m.Fields, f)
	}
	faults = slices.Concat(faults, Clashes(m.Fields), checkPositionals(m.Positionals()))
	for _, f := range reader.fields {
		if err := f.checkLiterals(); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", f.GoName, err))
		}
	}
	return m, errors.Join(faults...)
}

// readWithKong has kong parse the tags and lay out the flags and arguments.
func readWithKong(sample reflect.Value) ([]*kong.Value, error) {
	var values []*kong.Value
	neverCalled := kong.MapperFunc(func(*kong.DecodeContext, reflect.Value) error { return nil })
	_, err := kong.New(sample.Interface(),
		kong.NoDefaultHelp(),
		kong.FlagNamer(names.Kebab),
		kong.KindMapper(reflect.Struct, neverCalled),
		kong.KindMapper(reflect.Interface, neverCalled),
		kong.KindMapper(reflect.Uintptr, neverCalled),
		// Taking the values away here keeps kong from expanding ${…} in them.
		kong.PostBuild(func(k *kong.Kong) error {
			values = k.Model.Positional
			for _, flag := range k.Model.Flags {
				values = append(values, flag.Value)
			}
			k.Model.Positional, k.Model.Flags = nil, nil
			return nil
		}))
	if err == nil {
		return values, nil
	}
	if text := strings.TrimLeft(err.Error(), ": "); !strings.HasPrefix(text, typeName(sample.Type().Elem())) {
		return nil, fmt.Errorf("%s: %s", typeName(sample.Type().Elem()), text)
	}
	return nil, err
}

// field completes what kong read of a flag or argument.
func (r *typeReader) field(s slot, t *Type, value *kong.Value) (*Field, error) {
	tag := value.Tag
	f := &Field{
		Name: value.Name, Type: t, Positional: tag.Arg, Required: value.Required,
		Placeholder: tag.PlaceHolder, Group: tag.Group, Env: tag.Envs, Xor: tag.Xor, And: tag.And,
		Counter: tag.Type == "counter", Path: tag.Type == "path" || t.Leaf().isFile(), Local: s.local, Bare: tag.Get("bare"),
	}
	if tag.Short != 0 && tag.Short != utf8.RuneError {
		f.Shorts = []rune{tag.Short}
	}
	for _, alias := range tag.Aliases {
		if runes := []rune(alias); len(runes) == 1 {
			f.Shorts = append(f.Shorts, runes[0])
		} else {
			f.Aliases = append(f.Aliases, alias)
		}
	}
	if f.Negated = tag.Get("negatable"); f.Negated == "" && tag.Has("negatable") {
		f.Negated = "no-" + f.Name
	}
	switch tag.PassthroughMode {
	case kong.PassThroughModeAll:
		f.Passthrough = FromFirstUnknown
	case kong.PassThroughModePartial:
		f.Passthrough = FromFirstWord
	}
	switch t.Kind {
	case List:
		f.Sep = max(tag.Sep, 0)
	case Map:
		f.Sep = max(tag.MapSep, 0)
	}
	if err := r.describe(f, s, func(key string) (string, bool) { return tag.Get(key), tag.Has(key) }); err != nil {
		return nil, err
	}
	if name := jsonName(s); name != "" && tag.Prefix != "" {
		f.Key = names.Camel(tag.Prefix + "-" + name)
	}
	return f, checkField(f, tag)
}

// member reads a field of a nested struct.
func (r *typeReader) member(s slot) (*Field, error) {
	if _, packed := s.Tag.Lookup("kong"); packed {
		return nil, errors.New("write the tags of a nested struct bare, not inside kong:\"…\"")
	}
	if s.local {
		return nil, errors.New("a member of a nested struct cannot be local; tag the flag that holds it")
	}
	if err := checkKeys(tagKeys(s.Tag), memberTags); err != nil {
		return nil, fmt.Errorf("%w (for flags of their own, tag the struct embed:\"\")", err)
	}
	t, err := r.read(s.Type)
	if err != nil {
		return nil, err
	}
	if t.Kind == Secret {
		return nil, errors.New("a secret cannot stand in a nested struct")
	}
	f := &Field{Name: names.Kebab(s.Name), Type: t, Sep: ',', Path: t.Leaf().isFile()}
	_, f.Required = s.Tag.Lookup("required")
	return f, r.describe(f, s, s.Tag.Lookup)
}

// describe reads the tags that flags, arguments and members share.
func (r *typeReader) describe(f *Field, s slot, lookup func(key string) (string, bool)) error {
	f.GoName, f.Owner, f.index = s.goName(), s.owner, s.Index
	f.NoJSON = s.Tag.Get("json") == "-"
	if f.Key = jsonName(s); f.Key == "" {
		f.Key = names.Camel(f.Name)
	}
	for _, key := range []string{"arg", "required", "optional", "hidden"} {
		if value, _ := lookup(key); value == "false" {
			return fmt.Errorf("%s:\"false\" would count as true; remove the tag", key)
		}
	}
	f.Help, _ = lookup("help")
	f.Layout, _ = lookup("format")
	f.Default, f.HasDefault = lookup("default")
	f.Advice, f.Deprecated = lookup("deprecated")
	_, f.Hidden = lookup("hidden")
	if enum, _ := lookup("enum"); enum != "" {
		for value := range strings.SplitSeq(enum, ",") {
			f.Enum = append(f.Enum, strings.TrimSpace(value))
		}
	}
	if err := f.readSchemaTag(s.Tag.Get("jsonschema")); err != nil {
		return err
	}
	if len(f.Enum) > 0 && f.HasDefault && f.Default == "" && !slices.Contains(f.Enum, "") { // kong's way to make an enum optional
		f.HasDefault, f.Required = false, false
	}
	r.fields = append(r.fields, f)
	return checkMethods(f.Type.Leaf().Go)
}

func jsonName(s slot) string {
	if s.Tag.Get("json") == "-" {
		return ""
	}
	name, _, _ := strings.Cut(s.Tag.Get("json"), ",")
	return name
}
