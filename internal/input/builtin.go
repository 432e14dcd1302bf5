package input

import (
	"reflect"
	"time"

	"github.com/incurgo/incur-go/internal/text/names"
)

// NewFlag completes a flag that is written by hand, for a [Reader]. It reads no
// tags, a cost that the built-in flags would otherwise add to every start.
func NewFlag(kind Kind, f Field) *Field {
	goType := reflect.TypeFor[string]()
	switch kind {
	case Bool:
		goType = reflect.TypeFor[bool]()
	case Int:
		goType = reflect.TypeFor[int]()
	case Duration:
		goType = reflect.TypeFor[time.Duration]()
	}
	f.Type, f.Key = &Type{Kind: kind, Go: goType}, names.Camel(f.Name)
	if kind == List {
		f.Type = &Type{Kind: List, Go: reflect.TypeFor[[]string](), Elem: &Type{Kind: String, Go: goType}}
	}
	for _, value := range f.Enum {
		f.enumValues = append(f.enumValues, value)
	}
	return &f
}

// IsBuiltin reports whether f was made by [NewFlag].
func (f *Field) IsBuiltin() bool { return f.GoName == "" }

// Reader converts the flags of [NewFlag] one by one. A flag that is absent gives the zero value.
type Reader struct {
	Values   Values
	Problems []Problem
	// Served is as in a [Host].
	Served bool
}

// Bool returns the value of a flag of the kind [Bool].
func (r *Reader) Bool(f *Field) bool { return r.read(f).Bool() }

// String returns the value of a flag of the kind [String].
func (r *Reader) String(f *Field) string { return r.read(f).String() }

// Strings returns the value of a flag of the kind [List].
func (r *Reader) Strings(f *Field) []string {
	if raw := r.Values[f]; raw.JSON == "" && !raw.Broken {
		return raw.Words
	}
	return r.read(f).Interface().([]string)
}

// Int returns the value of a flag of the kind [Int].
func (r *Reader) Int(f *Field) int { return int(r.read(f).Int()) }

// Duration returns the value of a flag of the kind [Duration].
func (r *Reader) Duration(f *Field) time.Duration { return time.Duration(r.read(f).Int()) }

func (r *Reader) read(f *Field) reflect.Value {
	raw, given := r.Values[f]
	if !given || raw.Broken {
		return reflect.Zero(f.Type.Go)
	}
	b := binder{host: Host{Served: r.Served}}
	value := reflect.New(f.Type.Go).Elem()
	b.assign(value, f, raw, b.place(f, raw))
	r.Problems = append(r.Problems, b.problems...)
	return value
}
