// Package columns flattens nested JSON objects into the columns of a table,
// for text, CSV and Markdown alike.
package columns

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Place is a position in a row: a column, a group of columns, or both if rows
// differ. The zero value stands for a whole row.
type Place struct {
	// Schema describes the values here, if it was declared.
	Schema jsonx.Value

	parent   *Place
	key      string
	label    string // made on first use
	children []*Place
	byKey    map[string]*Place
	seen     int  // how many rows have this place
	plain    bool // some row has a value here that is neither an object nor null
	column   int  // in a Layout; -1 for none
}

// Child returns the place of the member key, and adds it if it is new.
func (p *Place) Child(key string) *Place {
	child := p.byKey[key]
	if child == nil {
		if p.byKey == nil {
			p.byKey = map[string]*Place{}
		}
		child = &Place{parent: p, key: key}
		p.byKey[key] = child
		p.children = append(p.children, child)
	}
	return child
}

// HasChildren reports whether any member is known here.
func (p *Place) HasChildren() bool { return len(p.children) > 0 }

// Declare adds the places that schema names, and returns p.
func (p *Place) Declare(schema jsonx.Value) *Place {
	p.Schema = schema
	for key, property := range schema.Get("properties").Members() {
		p.Child(key).Declare(property)
	}
	return p
}

// Flatten adds the places that v has, and visits in order each value in it
// that has no members. It stops, and reports false, when visit returns false.
func (p *Place) Flatten(v jsonx.Value, visit func(at *Place, leaf jsonx.Value) bool) bool {
	p.seen++
	p.plain = p.plain || v.Kind() != jsonx.Object && v.Kind() != jsonx.Null
	if v.Kind() != jsonx.Object || v.IsEmpty() {
		return visit(p, v)
	}
	for key, member := range v.Members() {
		if !p.Child(key).Flatten(member, visit) {
			return false
		}
	}
	return true
}

// Observe adds the places that v has.
func (p *Place) Observe(v jsonx.Value) {
	p.Flatten(v, func(*Place, jsonx.Value) bool { return true })
}

// DropUnseen removes the places that only a schema has.
func (p *Place) DropUnseen() {
	p.children = slices.DeleteFunc(p.children, func(child *Place) bool { return child.seen == 0 })
	for _, child := range p.children {
		child.DropUnseen()
	}
}

// UnusedKey returns key, with underscores before it if a member has that name.
func (p *Place) UnusedKey(key string) string {
	for p.byKey[key] != nil {
		key = "_" + key
	}
	return key
}

// Label is the keys that lead to p, joined by dots, for a person to read.
func (p *Place) Label() string {
	if p.label == "" {
		p.label = strings.Join(p.keys(), ".")
	}
	return p.label
}

// Path is Label as a filter spells it: a key that would read as a path is quoted.
func (p *Place) Path() string {
	keys := p.keys()
	for i, key := range keys {
		if key == "" || strings.ContainsAny(key, `."`) {
			keys[i] = string(jsonx.Quote(key))
		}
	}
	return strings.Join(keys, ".")
}

func (p *Place) keys() []string {
	if p.parent == nil {
		return nil
	}
	return append(p.parent.keys(), p.key)
}
