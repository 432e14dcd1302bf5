package input

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
)

// This file rewrites JSON that has one sensible reading into the form that the
// published schema asks for. What has none, or two, stays for the binder to refuse.

// Given is a JSON value from a caller or a file.
type Given struct {
	JSON jsonx.Value
	// Written is set for YAML. It is the same tree, with each scalar's text as it was written.
	Written jsonx.Value
}

// Members yields an object's members.
func (g Given) Members() iter.Seq2[string, Given] {
	return func(yield func(string, Given) bool) {
		for _, child := range g.children() {
			if g.JSON.Kind() != jsonx.Object || !yield(child.key, child.Given) {
				return
			}
		}
	}
}

// Items yields an array's items.
func (g Given) Items() iter.Seq[Given] {
	return func(yield func(Given) bool) {
		for _, child := range g.children() {
			if g.JSON.Kind() != jsonx.Array || !yield(child.Given) {
				return
			}
		}
	}
}

// Get returns the member key of the object g. Its JSON is empty if there is none.
func (g Given) Get(key string) Given { return Given{g.JSON.Get(key), g.Written.Get(key)} }

// Without returns the object g less the member key.
func (g Given) Without(key string) Given {
	if g.Written != "" {
		g.Written = g.Written.Without(key)
	}
	g.JSON = g.JSON.Without(key)
	return g
}

type givenChild struct {
	Given
	key string
}

func (g Given) children() []givenChild {
	values := children(g.JSON)
	written := values
	if g.Written != g.JSON {
		written = children(g.Written)
	}
	all := make([]givenChild, len(values))
	for i, child := range values {
		all[i].key, all[i].JSON = child.key, child.json
		if g.Written != "" {
			all[i].Written = written[i].json
		}
	}
	return all
}

// Read returns g as a value of f, or nothing if it stands for no value.
func (f *Field) Read(g Given) jsonx.Value {
	if g.JSON == `""` && f.isAbsentWhenEmpty() {
		return ""
	}
	if v := f.read(f.Type, g); v != "null" || f.Type.isFromSchema() {
		return v
	}
	return ""
}

// isAbsentWhenEmpty reports whether "" can only be a model's way to leave f out.
func (f *Field) isAbsentWhenEmpty() bool {
	t := f.Type
	switch {
	case t.Kind == Bool:
		return len(f.Xor) > 0
	case len(f.Xor) > 0:
		return true
	case f.Required && !f.HasDefault:
		return false
	case t.IsNumber() || t.Kind == Duration || t.Kind == Time || t.Kind == List || t.Kind == Map || t.Kind == Object:
		return true
	case len(f.Enum) > 0:
		return !slices.Contains(f.Enum, "")
	}
	return slices.ContainsFunc(f.Limits, func(l Limit) bool { return l.pattern != nil && !l.pattern.MatchString("") })
}

func (f *Field) read(t *Type, g Given) jsonx.Value {
	kind := g.JSON.Kind()
	switch {
	case kind == jsonx.Null:
		return g.JSON
	case t.Kind == Any && (t.union == nil || t.admits(g.JSON)):
		return t.readOpen(g)
	case kind == jsonx.String && !t.isText() && g.JSON.Text() == "null":
		return "null"
	case t.IsScalar():
		return f.readScalar(t, g)
	case kind == jsonx.String:
		if inner, ok := t.unquoted(g.JSON.Text()); ok {
			g = Given{JSON: inner}
		}
	}
	switch kind = g.JSON.Kind(); {
	case t.Kind == List && kind != jsonx.Array && t.Elem.mayStandAlone(g.JSON):
		return "[" + f.read(t.Elem, g) + "]"
	case t.Kind == List && kind == jsonx.Array, t.Kind == Map && kind == jsonx.Object:
		return f.readItems(t, g)
	case t.Kind == Object && kind == jsonx.Object:
		if t.others != nil && t.isFromSchema() && g.Written != "" { // Its alternatives may say which members are text.
			return (&Type{Fields: t.contentsOfSchema().members, others: t.others}).readMembers(g)
		}
		return t.readMembers(g)
	}
	return g.JSON
}

// readOpen reads a value that a schema allows in several types. YAML's 007 stays text there, as the word of a flag does.
func (t *Type) readOpen(g Given) jsonx.Value {
	if g.Written == "" || !t.isFromSchema() {
		return g.JSON
	}
	switch written := g.Written.Text(); g.JSON.Kind() {
	case jsonx.Object:
		in := t.contentsOfSchema()
		return (&Type{Fields: in.members, others: cmp.Or(in.other, freeValue())}).readMembers(g)
	case jsonx.Array:
		item := t.contentsOfSchema().item
		return item.readItems(collectionOf(List, item.Type), g)
	case jsonx.Number:
		if len(written) > 1 && written[0] == '0' && strings.Trim(written, "0123456789") == "" && t.admits(`""`) {
			return jsonx.Quote(written)
		}
	}
	return g.JSON
}

func (f *Field) readScalar(t *Type, g Given) jsonx.Value {
	kind, text := g.JSON.Kind(), g.JSON.Text()
	isYAML := g.Written != ""
	if isYAML && (t.jsonKind() == jsonx.String || t.isFileMode()) {
		text = g.Written.Text()
	}
	switch isWord := kind == jsonx.String || isYAML && g.JSON.IsScalar() && (!t.IsNumber() || t.isFileMode()); {
	case f.Exact:
		if g.JSON == `"true"` || g.JSON == `"false"` {
			return jsonx.Value(text)
		}
	case isWord && t.jsonKind() == jsonx.String:
		return jsonx.Quote(f.tidy(t, text))
	case isWord && t.IsNumber() && isJSONNumber(text):
		return jsonx.Value(strings.TrimSpace(text))
	case isWord && f.parses(t, f.tidy(t, text)):
		return f.literal(t, text)
	}
	return g.JSON
}

// isText reports whether any text could be a value of t, or its one item.
func (t *Type) isText() bool {
	if t.Kind == List {
		return t.Elem.isText()
	}
	return t.Kind == String || t.Kind == Text || t.Kind == Bytes || t.IsUnion()
}

// mayStandAlone reports whether v can be the one item of a list of t. Text that was meant as a list, and is broken, cannot.
func (t *Type) mayStandAlone(v jsonx.Value) bool {
	text := strings.TrimSpace(v.Text())
	isBrokenList := strings.HasPrefix(text, `["`) || !t.isText() && strings.HasPrefix(text, "[")
	return t.Kind != List && t.Kind != Any && !isBrokenList && (v.IsScalar() || !t.IsScalar())
}

// unquoted returns the value of t that text is the JSON of. For a list of text,
// [1] is not that: it may be a pattern, and one item.
func (t *Type) unquoted(text string) (jsonx.Value, bool) {
	v, err := jsonx.Parse([]byte(text))
	switch {
	case err != nil:
		return "", false
	case t.Kind == Any:
		return v, t.admits(v)
	case t.Kind == List && t.isText() && v.Len() == 1:
		return v, strings.HasPrefix(string(v), `["`) || !t.Elem.IsScalar() && v.Kind() == jsonx.Array
	}
	return v, v.Kind() == t.jsonKind()
}

func (f *Field) readItems(t *Type, g Given) jsonx.Value {
	var all jsonx.Builder
	for _, child := range g.children() {
		v := f.read(t.Elem, child.Given)
		if t.Kind == Map {
			all.Set(child.key, v)
			continue
		}
		if _, wasList := t.Elem.unquoted(child.JSON.Text()); t.Elem.Kind == List && !wasList {
			v = child.JSON // ["a","b"] could be one inner list, or two
		}
		all.Add(v)
	}
	if t.Kind == Map {
		return all.Object()
	}
	return all.Array()
}

// readMembers leaves a key as it is where the object takes others, or has two spellings of it.
func (t *Type) readMembers(g Given) jsonx.Value {
	var all jsonx.Builder
	taken := map[*Field]bool{}
	for key, member := range g.Members() {
		f := byKey(t.Fields, key)
		if f == nil && t.others == nil {
			if f = byRespelledKey(t.Fields, key); f != nil && (taken[f] || g.JSON.Get(f.Key) != "") {
				f = nil
			}
		}
		switch {
		case f != nil:
			taken[f] = true
			if v := f.Read(member); v != "" {
				all.Set(f.Key, v)
			}
		case t.others != nil:
			all.Set(key, t.others.read(t.others.Type, member))
		default:
			all.Set(key, member.JSON)
		}
	}
	return all.Object()
}

// ByKey returns the field that key names in JSON input, in its own spelling or another, or nil.
func ByKey(fields []*Field, key string) *Field {
	if f := byKey(fields, key); f != nil || mayBeOther(fields, key) {
		return f
	}
	return byRespelledKey(fields, key)
}

func byRespelledKey(fields []*Field, key string) *Field {
	return Respelled(fields, key, func(f *Field) []string {
		if !f.InJSON() || f.Exact {
			return nil
		}
		return []string{f.Key}
	})
}

// Respelled returns the one field that has key among its names but for case, hyphens and underscores, or nil.
func Respelled(fields []*Field, key string, namesOf func(*Field) []string) *Field {
	var found *Field
	folded := names.FoldKey(key)
	for _, f := range fields {
		if slices.ContainsFunc(namesOf(f), func(name string) bool { return names.FoldKey(name) == folded }) {
			if found != nil {
				return nil
			}
			found = f
		}
	}
	return found
}
