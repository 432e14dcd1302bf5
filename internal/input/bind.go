package input

import (
	"reflect"
	"slices"
	"strings"
)

// Host is what binding needs to know of the call.
type Host struct {
	// Getenv is nil to read no variables.
	Getenv func(name string) string
	// Path resolves the value of a type:"path" field. It opens nothing.
	Path func(path string) string
	// SkipValidate leaves the author's Validate methods uncalled.
	SkipValidate bool
	// Served is set if JSON input comes from a server's caller.
	// Remote is set if that caller is on the network.
	Served, Remote bool
	// Warn, if set, is told of input that is read as documented, but is likely a slip.
	Warn func(message string)
}

// binder gathers problems while it fills one struct.
type binder struct {
	host     Host
	problems []Problem
}

// Bind makes an addressable arguments struct from values, to which it adds the
// model's variables. It returns all the problems it found, up to
// [MaxProblems]; Validate methods run only when there is no other.
func (m *Model) Bind(values Values, host Host) (reflect.Value, []Problem) {
	if m.fromSchema {
		return m.bindJSON(values, host)
	}
	b := binder{host: host}
	args := reflect.New(m.Go).Elem()
	for _, f := range m.Fields {
		if host.Getenv != nil {
			values.offerEnv(f, host.Getenv)
		}
	}
	m.yieldToGreaterSource(values, host)
	b.joinParts(m.Fields, values)
	for _, f := range m.Fields {
		raw, given := values[f]
		dst := f.Value(args)
		switch {
		case raw.Broken:
			b.host.SkipValidate = true // Validate must not see a struct that lacks this value
		case given && (raw.JSON != "[]" || !f.Positional || !f.Required): // argv cannot give such an argument no words
			b.assign(dst, f, raw, b.place(f, raw))
		case f.HasDefault && !m.hasChosenRival(f, values):
			b.assign(dst, f, f.defaultRaw(), b.place(f, raw))
		case f.Required && len(f.Xor) == 0:
			b.missing(f, b.place(f, raw))
		}
	}
	b.checkGroups(m, values)
	if len(b.problems) == 0 {
		b.validate(args, place{})
	}
	return args, b.problems
}

// Check returns what is wrong with raw as the value of f alone.
func Check(f *Field, raw Raw, host Host) []Problem {
	b := binder{host: host}
	b.assign(reflect.New(f.Type.Go).Elem(), f, raw, b.place(f, raw))
	return b.problems
}

// Secrets returns the values that the model's secrets have in the environment.
func (m *Model) Secrets(getenv func(string) string) []string {
	var secrets []string
	for _, f := range m.Fields {
		if f.IsSecret() {
			for _, name := range f.Env {
				secrets = append(secrets, withoutLineEnd(getenv(name)))
			}
		}
	}
	return slices.DeleteFunc(secrets, func(s string) bool { return s == "" })
}

// withoutLineEnd drops what a file or an echo adds to a secret.
func withoutLineEnd(secret string) string { return strings.TrimRight(secret, "\r\n") }

func (b *binder) warn(message string) {
	if b.host.Warn != nil {
		b.host.Warn(message)
	}
}

func (b *binder) place(f *Field, raw Raw) place {
	at := place{key: f.Key, name: raw.Origin, source: raw.Source}
	if f.IsSecret() {
		at.key = f.Env[0]
	}
	if at.name == "" && !f.takesOthers {
		at.name = f.LabelFor(b.host.Served)
	}
	return at
}

func (b *binder) validate(v reflect.Value, at place) {
	if b.host.SkipValidate {
		return
	}
	err := validate(v)
	if err == nil {
		return
	}
	p := Problem{Message: err.Error(), Err: err}
	if at.label() != "" {
		p.Message = at.label() + ": " + p.Message
	}
	b.report(at, p)
}
