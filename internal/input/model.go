// Package input holds the one model of a command's input and the one binder.
// Each source only yields raw [Values]; [Model.Bind] converts, defaults and
// checks them, so that every source gets the same errors.
package input

import (
	"reflect"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Model describes an arguments struct, or the object of a JSON Schema. It does not change once built.
type Model struct {
	Go     reflect.Type
	Fields []*Field

	fromSchema bool

	OnePerRow OnePerRow
}

// Field is one flag, positional argument or secret, or a member of a nested struct.
type Field struct {
	GoName string       // "deployArgs.Target", for definition errors
	Owner  reflect.Type // the struct that declares it
	Name   string       // the flag or argument, without dashes
	Key    string       // the JSON name
	NoJSON bool         // json:"-": for the command line only
	Type   *Type

	Shorts  []rune
	Aliases []string
	Negated string // the flag that turns a boolean off
	Bare    string // the value of the flag when it is given none

	Positional  bool
	Passthrough Passthrough
	Required    bool
	Counter     bool
	Path        bool
	Hidden      bool
	Local       bool // no caller of a server may set it

	// Yields marks a built-in flag that came after authors could have used its name.
	// Fallback is another name for it, which help shows only if an author has.
	Yields   bool
	Fallback string
	// TakesDash lets a value begin with one dash.
	TakesDash bool
	// Exact marks a switch whose JSON key and value are read in no other spelling.
	Exact bool

	Help, Placeholder, Group string
	Deprecated               bool
	Advice                   string // what to use instead of a deprecated field

	Env        []string
	Default    string
	HasDefault bool
	Enum       []string
	Xor, And   []string
	Sep        rune // between a list's items or a map's entries; 0 for none
	Layout     string
	Limits     Limits

	index      []int
	enumValues []any // Enum, converted

	// Property is the name in a JSON Schema, under which the value is bound.
	Property string
	// takesProperty is set if JSON input may use Property in place of Key.
	takesProperty bool
	// takesOthers marks the field that gathers the keys that name no other.
	takesOthers bool
	published   jsonx.Value // the property's schema

	// whole is set for a flag from [Field.Part], and steps lead from that to the part.
	whole *Field
	steps []step
	// uncut, if set, describes the value with the levels that Type leaves open.
	uncut func() *Field
}

// Passthrough says from where on words are taken as they are.
type Passthrough uint8

// The passthrough modes, as in kong.
const (
	NoPassthrough Passthrough = iota
	// FromFirstUnknown starts at the argument's first word or at an unknown flag.
	FromFirstUnknown
	// FromFirstWord starts at the argument's first word only.
	FromFirstWord
)

// IsSecret reports whether f comes only from its variable.
func (f *Field) IsSecret() bool { return f.Type.Leaf().Kind == Secret }

// IsFlag reports whether f is written as a flag.
func (f *Field) IsFlag() bool { return !f.Positional && !f.IsSecret() && !f.takesOthers }

// InJSON reports whether f has a key in JSON input.
func (f *Field) InJSON() bool { return !f.NoJSON && !f.IsSecret() }

// HasKey reports whether key names f in JSON.
func (f *Field) HasKey(key string) bool { return f.Key == key || f.takesProperty && f.Property == key }

// IsSwitch reports whether the flag needs no value.
func (f *Field) IsSwitch() bool { return f.Type.Kind == Bool || f.Counter }

// IsRepeated reports whether f gathers several words.
func (f *Field) IsRepeated() bool { return f.Type.Kind == List || f.Type.Kind == Map }

// Label names f in messages: --flag, <argument> or $VARIABLE.
func (f *Field) Label() string {
	switch {
	case f.IsSecret():
		return "$" + f.Env[0]
	case f.Positional:
		return "<" + f.Name + ">"
	}
	return "--" + f.Name
}

// LabelFor is the field's JSON key for a server's caller, who has no flags, and otherwise its Label.
func (f *Field) LabelFor(served bool) string {
	if served && f.InJSON() && !f.Local {
		return f.Key
	}
	return f.Label()
}

// Spellings returns every way to write a flag, with its dashes.
func (f *Field) Spellings() []string {
	if !f.IsFlag() {
		return nil
	}
	spellings := []string{"--" + f.Name}
	for _, alias := range f.Aliases {
		spellings = append(spellings, "--"+alias)
	}
	if f.Negated != "" {
		spellings = append(spellings, "--"+f.Negated)
	}
	for _, short := range f.Shorts {
		spellings = append(spellings, "-"+string(short))
	}
	return spellings
}

// Expected describes one valid value of f.
func (f *Field) Expected() string { return f.expected(f.Type) }

// TypeName names f's type, as in "list of integer".
func (f *Field) TypeName() string { return new(Field).expected(f.Type) }

func (f *Field) expected(t *Type) string {
	switch {
	case t.Kind == List:
		return "list of " + f.expected(t.Elem)
	case t.Kind == Map:
		return "map of " + f.expected(t.Elem)
	case len(f.Enum) > 0:
		return strings.Join(f.Enum, "|")
	}
	return t.name()
}

// Positionals returns the positional arguments in order.
func (m *Model) Positionals() []*Field {
	return slices.DeleteFunc(slices.Clone(m.Fields), func(f *Field) bool { return !f.Positional })
}

// WithoutLocal returns the model as a server describes it to its callers.
func (m *Model) WithoutLocal() *Model {
	open := *m
	open.Fields = slices.DeleteFunc(slices.Clone(m.Fields), func(f *Field) bool { return f.Local })
	return &open
}

// Value returns f's field in args, a struct of the model's type, allocating
// embedded pointers on the way.
func (f *Field) Value(args reflect.Value) reflect.Value {
	for _, i := range f.index {
		args = allocate(args).Field(i)
	}
	return args
}

// allocate follows pointers, making each nil one point at a zero value.
func allocate(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Pointer {
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = v.Elem()
	}
	return v
}
