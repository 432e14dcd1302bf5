// Package tracing carries a call's W3C trace context to the children and services that it calls.
package tracing

import (
	"context"
	"slices"
	"strings"
)

// Fields holds "traceparent" and its like, under their names as headers.
type Fields map[string]string

// Names returns the names that Fields can have.
func Names() []string { return []string{"traceparent", "tracestate", "baggage"} }

type key struct{}

// With returns a context that carries fields.
func With(ctx context.Context, fields Fields) context.Context {
	return context.WithValue(ctx, key{}, fields)
}

// From returns the fields of ctx, which may be none.
func From(ctx context.Context) Fields {
	fields, _ := ctx.Value(key{}).(Fields)
	return fields
}

// AddVariables returns env with the fields as variables, in place of those of an outer trace.
func (f Fields) AddVariables(env []string) []string {
	if len(f) == 0 {
		return env
	}
	for _, name := range Names() {
		prefix := strings.ToUpper(name) + "="
		env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, prefix) })
		if f[name] != "" {
			env = append(env, prefix+f[name])
		}
	}
	return env
}
