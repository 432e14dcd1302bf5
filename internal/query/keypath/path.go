// Package keypath is the language in which callers and authors name a part of a
// result. It parses paths, checks them against a schema, and applies them to data.
//
//	list  = path { "," path }
//	path  = "." | [ "." ] ( key | slice ) { "." key | slice }
//	key   = bare text without , . [ ] " | a JSON string
//	slice = "[" [ start ] "," [ end ] "]" | "[" index "]" | "[]"
//
// A key applies to each item of a list. A slice is half-open, and a negative
// bound counts from the end. The path "." is the value itself.
//
// A filter may use all of this. A path into a row has no slice but "[]", and must quote
// a key that contains one of = ! < > ~, because a condition's operator may follow it.
package keypath

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Path is the steps that lead into a value.
type Path []Step

// Step enters an object's member, or a slice of a list.
type Step struct {
	Key   string
	slice *slice // nil for a key
}

// slice is the items from start up to, but not including, end.
type slice struct {
	start, end int
	text       string // as it was typed
}

func (s *slice) holds(index, length int) bool {
	start, end := s.start, s.end
	if start < 0 {
		start += length
	}
	if end < 0 {
		end += length
	}
	return start <= index && index < end
}

// Child returns a new path that goes on from p through keys.
func (p Path) Child(keys ...string) Path {
	p = slices.Clip(p)
	for _, key := range keys {
		p = append(p, Step{Key: key})
	}
	return p
}

// HasPrefix reports whether p is start, or leads on from it.
func (p Path) HasPrefix(start Path) bool {
	return len(p) >= len(start) && slices.Equal(p[:len(start)], start)
}

// Last returns the key that p ends in. p must not be empty.
func (p Path) Last() string { return p[len(p)-1].Key }

// String returns p as a caller would write it.
func (p Path) String() string {
	if len(p) == 0 {
		return "."
	}
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.slice != nil:
			text.WriteString(step.slice.text)
		case i > 0:
			text.WriteString("." + spell(step.Key))
		default:
			text.WriteString(spell(step.Key))
		}
	}
	return text.String()
}

// spell quotes key if it cannot stand bare in every kind of path.
func spell(key string) string {
	if key == "" || strings.ContainsAny(key, punctuation+Operators) || strings.TrimSpace(key) != key {
		return string(jsonx.Quote(key))
	}
	return key
}

// In returns what the keys of p lead to in v. That is a list if p goes through
// one, and the empty Value if there is nothing.
func (p Path) In(v jsonx.Value) jsonx.Value {
	for i := range p {
		switch v.Kind() {
		case jsonx.Object:
			v = v.Get(p[i].Key)
		case jsonx.Array:
			var all jsonx.Builder
			for item := range v.Items() {
				if inner := p[i:].In(item); inner != "" {
					all.Add(inner)
				}
			}
			return all.Array()
		case jsonx.Null:
			return v
		default:
			return ""
		}
	}
	return v
}

// ListOnWay returns the start of p that leads to the first list in v, or nil if p goes into none.
func (p Path) ListOnWay(v jsonx.Value) Path {
	for end := 1; end < len(p); end++ {
		if p[:end].In(v).Kind() == jsonx.Array {
			return p[:end]
		}
	}
	return nil
}

// Replace returns v with another value at p, which must lead through objects alone.
func (p Path) Replace(v, with jsonx.Value) jsonx.Value {
	if len(p) == 0 {
		return with
	}
	return v.With(p[0].Key, p[1:].Replace(v.Get(p[0].Key), with))
}
