// Package jsonx holds the ordered JSON value that every format is derived from.
package jsonx

import (
	"iter"
	"maps"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Value is valid JSON text with no space between tokens. Keeping the text
// preserves member order and every digit, and reading it allocates nothing.
// Get one from [Marshal], [Parse], [Quote] or a [Builder]; the methods trust it.
// The empty Value stands for "absent" and reports the kind [Null].
type Value string

// Kind is one of JSON's six types.
type Kind uint8

// The kinds of a [Value].
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// Kind returns v's JSON type.
func (v Value) Kind() Kind {
	if v == "" {
		return Null
	}
	return kindByFirstByte[v[0]]
}

var kindByFirstByte = [256]Kind{
	'n': Null, 't': Bool, 'f': Bool, '"': String, '[': Array, '{': Object,
	'-': Number, '0': Number, '1': Number, '2': Number, '3': Number, '4': Number, '5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
}

// IsScalar reports whether v is neither an array nor an object.
func (v Value) IsScalar() bool { return v.Kind() < Array }

// IsEmpty reports whether v is [] or {}.
func (v Value) IsEmpty() bool { return v == "[]" || v == "{}" }

// Text returns a string's content, or the JSON text of any other kind.
func (v Value) Text() string {
	if v.Kind() != String {
		return string(v)
	}
	if strings.IndexByte(string(v), '\\') < 0 {
		return string(v[1 : len(v)-1])
	}
	// The only possible error is a lone surrogate, which becomes U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, string(v))
	return string(text)
}

// Items yields an array's elements, and nothing for other kinds.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for i := 1; i < len(v)-1; {
			item := v.itemAt(i)
			if !yield(item) {
				return
			}
			i += len(item) + 1
		}
	}
}

// Members yields an object's members in order, and nothing for other kinds.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for i := 1; i < len(v)-1; {
			key, member, next := v.memberAt(i)
			if !yield(key, member) {
				return
			}
			i = next
		}
	}
}

// The loops above are copied into each caller, so their bodies are these two calls.

//go:noinline
func (v Value) itemAt(i int) Value { return v[i:v.skip(i)] }

func (v Value) memberAt(i int) (key string, member Value, next int) {
	colon := v.skipString(i)
	end := v.skip(colon + 1)
	return v[i:colon].Text(), v[colon+1 : end], end + 1
}

// Get returns the member named key, or the empty Value.
func (v Value) Get(key string) Value {
	if v.Kind() != Object {
		return ""
	}
	for i := 1; i < len(v)-1; {
		colon := v.skipString(i)
		end := v.skip(colon + 1)
		// An escape only makes a name longer, so few need decoding.
		if name := v[i:colon]; len(name)-2 >= len(key) && (key == "" || name[1] == key[0] || name[1] == '\\') && name.Text() == key {
			return v[colon+1 : end]
		}
		i = end + 1
	}
	return ""
}

// Len counts an array's elements or an object's members, by scanning them.
func (v Value) Len() int {
	n := 0
	for range v.Items() {
		n++
	}
	for range v.Members() {
		n++
	}
	return n
}

// MarshalJSON lets a Value stand inside other data.
func (v Value) MarshalJSON() ([]byte, error) {
	if v == "" {
		return []byte("null"), nil
	}
	return []byte(v), nil
}

// skip returns the end of the nested value that starts at i.
func (v Value) skip(i int) int {
	switch v[i] {
	case '"':
		return v.skipString(i)
	case '[', '{':
		for depth := 0; ; {
			switch v[i] {
			case '"':
				i = v.skipString(i)
				continue
			case '[', '{':
				depth++
			case ']', '}':
				if depth--; depth == 0 {
					return i + 1
				}
			}
			i++
		}
	}
	for v[i] != ',' && v[i] != ']' && v[i] != '}' {
		i++
	}
	return i
}

func (v Value) skipString(i int) int {
	const short = 24 // most keys end before a search would pay off
	for i, end := i+1, i+short; ; i++ {
		switch {
		case v[i] == '"':
			return i + 1
		case v[i] == '\\':
			i++
		case i >= end:
			return endOfString(string(v), i)
		}
	}
}

// endOfString returns the index after the quote that closes a string. from is inside it, and not inside an escape.
func endOfString(text string, from int) int {
	for i := from; ; i++ {
		i += strings.IndexByte(text[i:], '"')
		backslashes := i - from - len(strings.TrimRight(text[from:i], `\`))
		if backslashes%2 == 0 {
			return i + 1
		}
	}
}

// Children returns an object's members, or an array's items, under the steps of a JSON Pointer.
func (v Value) Children() map[string]Value {
	children := maps.Collect(v.Members())
	for item := range v.Items() {
		children[strconv.Itoa(len(children))] = item
	}
	return children
}
