package jsonschema

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Portable returns schema as every MCP client and model API takes it: each subschema is
// an object, each array has items, and a pattern that JavaScript would read otherwise is only described.
func Portable(schema jsonx.Value) jsonx.Value {
	if schema.Kind() != jsonx.Object {
		if schema == "false" {
			return `{"not":{}}`
		}
		return "{}"
	}
	var b jsonx.Builder
	for keyword, v := range schema.Members() {
		mayBeBool := strings.HasPrefix(keyword, "additional") || strings.HasPrefix(keyword, "unevaluated")
		if !mayBeBool || v.Kind() == jsonx.Object {
			v = Rewrite(keyword, v, Portable)
		}
		b.Set(keyword, v)
	}
	portable := b.Object()
	if pattern := portable.Get("pattern"); pattern != "" && !IsPortablePattern(pattern.Text()) {
		described := strings.TrimSpace(portable.Get("description").Text() + " It must match " + pattern.Text())
		portable = portable.Without("pattern").With("description", jsonx.Quote(described))
	}
	for pattern := range portable.Get("patternProperties").Members() {
		if !IsPortablePattern(pattern) {
			portable = portable.Without("patternProperties").Without("additionalProperties")
		}
	}
	if slices.Contains(Types(portable), "array") && portable.Get("items") == "" {
		portable = portable.With("items", "{}")
	}
	return portable
}

// WithDefaultsDescribed repeats each default in the description beside it, because some clients strip the keyword.
func WithDefaultsDescribed(schema jsonx.Value) jsonx.Value {
	if schema.Kind() != jsonx.Object || !strings.Contains(string(schema), `"default":`) {
		return schema
	}
	var b jsonx.Builder
	for keyword, v := range schema.Members() {
		b.Set(keyword, Rewrite(keyword, v, WithDefaultsDescribed))
	}
	value := schema.Get("default")
	if slices.Contains([]jsonx.Value{"", "null", `""`}, value) {
		return b.Object()
	}
	return b.Object().With("description", jsonx.Quote(strings.TrimSpace(schema.Get("description").Text()+" Default: "+string(value))))
}

// commonSyntax matches the patterns made only of what Go and JavaScript, with its flag u, share.
var commonSyntax = sync.OnceValue(func() *regexp.Regexp {
	const (
		escaped = `\\(?:[nrtfv^$\\.*+?()[\]{}|/]|x[0-9a-fA-F]{2})`
		inClass = `(?:[^\\[\]]|\\-|` + escaped + `)`
		class   = `\[\^?(?:` + inClass + `|\\[dDwW])+\]`
		atom    = `(?:[^\\^$*+?()[\]{}|]|` + escaped + `|\\[dDwW]|` + class + `|\))`
		repeat  = `(?:(?:[*+?]|\{\d+(?:,\d*)?\})\??)?`
	)
	return regexp.MustCompile(`^(?:` + atom + repeat + `|\((?:\?:)?|[|^$]|\\[bB])*$`)
})

// shorthandInRange finds the like of [\w-.], which Go reads as three members and JavaScript refuses.
var shorthandInRange = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[^\]]*(?:\\.[^\]]*)*\\[dDwW]-[^\]]`) })

// IsPortablePattern reports whether Go and JavaScript read pattern alike.
func IsPortablePattern(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil && commonSyntax().MatchString(pattern) && !shorthandInRange().MatchString(pattern) && !strings.Contains(pattern, "[^]")
}
