package input

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// checkField refuses tags that would have no effect where they stand.
func checkField(f *Field, tag *kong.Tag) error {
	leaf := f.Type.Leaf()
	switch {
	case tag.Type != "" && !f.Counter && !f.Path:
		return fmt.Errorf("type:%q is not supported; use type:\"path\" and open the file in Run, or type:\"counter\"", tag.Type)
	case f.Counter && (f.Positional || f.Type.Kind != Int && f.Type.Kind != Uint):
		return errors.New("type:\"counter\" needs an integer flag")
	case f.Path && leaf.Kind != String:
		return errors.New("type:\"path\" needs a string or a list of strings")
	case tag.Has("bare") && (f.Bare == "" || f.IsSwitch() || !f.Type.IsScalar()):
		return errors.New("bare needs a value, and a flag that takes one word")
	case f.Layout != "" && leaf.Kind != Time:
		return errors.New("format is the layout of a time.Time")
	case tag.Has("sep") && f.Type.Kind != List, tag.Has("mapsep") && f.Type.Kind != Map:
		return errors.New("sep needs a slice, and mapsep a map")
	case f.Passthrough != NoPassthrough && (f.Type.Kind != List || f.Type.Elem.Kind != String):
		return errors.New("passthrough needs a []string")
	case f.Name == "" || f.Name[0] == '-' || strings.ContainsAny(f.Name, "= \t\n"):
		return fmt.Errorf("%q cannot be typed as a name", f.Name)
	case f.IsSecret() && len(f.Env) == 0:
		return errors.New("a secret comes only from a variable; add an env tag")
	case f.IsSecret() && (f.Positional || f.HasDefault || len(f.Enum) > 0):
		return errors.New("a secret cannot be positional, or have a default or an enum")
	}
	if !f.IsFlag() {
		for _, key := range []string{"short", "aliases", "negatable", "placeholder", "group", "bare"} {
			if tag.Has(key) {
				return fmt.Errorf("the tag %q needs a flag", key)
			}
		}
	}
	return nil
}

func checkPositionals(positionals []*Field) []error {
	for i, f := range positionals {
		if f.IsRepeated() && i < len(positionals)-1 {
			return []error{fmt.Errorf("%s: an argument that takes several words must come last", f.GoName)}
		}
	}
	return nil
}

// Clashes reports fields that share a spelling or a JSON name.
func Clashes(fields []*Field) []error {
	var faults []error
	owners := make(map[string]*Field, 3*len(fields))
	for _, f := range fields {
		names := f.Spellings()
		if f.InJSON() {
			names = append(names, "the JSON name "+f.Key)
		}
		for _, name := range names {
			if other, taken := owners[name]; taken {
				faults = append(faults, fmt.Errorf("%s: %s already belongs to %s", f.GoName, name, other.GoName))
				break
			}
			owners[name] = f
		}
	}
	return faults
}

func reservedFlags() []string { return []string{"--help", "--json", "--yes", "--dry-run"} }

func reservedKeys() []string { return []string{"yes", "dryRun"} }

// Reserved reports fields that take a name whose meaning callers rely on.
func (m *Model) Reserved() []error {
	var faults []error
	for _, f := range m.Fields {
		for _, flag := range reservedFlags() {
			if slices.Contains(f.Spellings(), flag) {
				faults = append(faults, fmt.Errorf("%s: %s is reserved; rename the flag", f.GoName, flag))
			}
		}
		if f.InJSON() && slices.Contains(reservedKeys(), f.Key) && f.Label() != "--yes" && f.Label() != "--dry-run" {
			faults = append(faults, fmt.Errorf("%s: the JSON name %s is reserved; rename it", f.GoName, f.Key))
		}
	}
	return faults
}

// checkLiterals converts the enum and the default, so that a bad one is the
// author's fault rather than a caller's.
func (f *Field) checkLiterals() error {
	leaf := f.Type.Leaf()
	if len(f.Enum) > 0 && !leaf.IsScalar() {
		return errors.New("enum needs a string, number or other one-word type")
	}
	for _, text := range f.Enum {
		value := reflect.New(leaf.Go).Elem()
		if reason := parse(value, leaf, f.Layout, text); reason != "" {
			return fmt.Errorf("the enum value %q %s", text, reason)
		}
		f.enumValues = append(f.enumValues, value.Interface())
	}
	b := binder{host: Host{SkipValidate: true}} // Validate may look at the world, which is the call's business
	if f.HasDefault {
		b.assign(reflect.New(f.Type.Go).Elem(), f, f.defaultRaw(), place{name: "the default"})
	}
	if f.Bare != "" {
		b.assign(reflect.New(f.Type.Go).Elem(), f, Raw{Words: []string{f.Bare}}, place{name: "the bare value"})
	}
	if len(b.problems) > 0 {
		return errors.New(b.problems[0].Message)
	}
	return nil
}
