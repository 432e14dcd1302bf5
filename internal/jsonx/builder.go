package jsonx

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Quote returns s as a JSON string. Invalid UTF-8 becomes U+FFFD.
func Quote(s string) Value {
	quoted, _ := jsontext.AppendQuote(nil, s) // the error only reports that replacement
	return Value(quoted)
}

// Builder assembles one array (Add, then Array) or one object (Set, then
// Object). The zero value is ready to use.
type Builder struct{ text strings.Builder }

// Add appends an array element.
func (b *Builder) Add(v Value) {
	b.separate('[')
	b.text.WriteString(string(v))
}

// Set appends an object member.
func (b *Builder) Set(key string, v Value) {
	b.separate('{')
	b.text.WriteString(string(Quote(key)))
	b.text.WriteByte(':')
	b.text.WriteString(string(v))
}

// Array finishes the array.
func (b *Builder) Array() Value { return b.finish("[]") }

// Object finishes the object.
func (b *Builder) Object() Value { return b.finish("{}") }

func (b *Builder) separate(open byte) {
	if b.text.Len() == 0 {
		b.text.WriteByte(open)
	} else {
		b.text.WriteByte(',')
	}
}

func (b *Builder) finish(empty Value) Value {
	if b.text.Len() == 0 {
		return empty
	}
	b.text.WriteByte(empty[1])
	return Value(b.text.String())
}

// With returns the object v with the member key set: in its place if v has it, else last.
func (v Value) With(key string, member Value) Value {
	var b Builder
	replaced := false
	for name, held := range v.Members() {
		if name == key {
			held, replaced = member, true
		}
		b.Set(name, held)
	}
	if !replaced {
		b.Set(key, member)
	}
	return b.Object()
}

// Without returns the object v less the member key.
func (v Value) Without(key string) Value {
	var b Builder
	for name, member := range v.Members() {
		if name != key {
			b.Set(name, member)
		}
	}
	return b.Object()
}
