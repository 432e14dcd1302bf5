package keypath

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Projection keeps some paths of a value, in the value's own shape. What is absent
// stays absent, and null stays null. It is for one goroutine at a time.
type Projection struct {
	paths    []Path
	isFilter bool
	// stack holds what is left of the paths in each value being entered, to spare an allocation for each.
	stack []Path
}

// Fields returns a projection that writes keys in the order of paths. A scalar that a path cannot enter is kept.
func Fields(paths []Path) *Projection { return &Projection{paths: paths} }

// Filter returns a projection that writes keys in the data's order. What a path cannot enter is left out.
func Filter(paths []Path) *Projection { return &Projection{paths: paths, isFilter: true} }

// Append adds the projection of v to dst. If no path can enter v, that is v itself.
func (p *Projection) Append(dst []byte, v jsonx.Value) []byte {
	p.stack = p.stack[:0]
	return p.append(dst, v, p.paths)
}

func (p *Projection) append(dst []byte, v jsonx.Value, paths []Path) []byte {
	if slices.ContainsFunc(paths, Path.hasEnded) || !canEnter(v, paths) {
		return append(dst, v...)
	}
	dst = append(dst, v[0])
	base := len(p.stack)
	switch {
	case v.Kind() == jsonx.Array:
		index, length := 0, 0
		if slices.ContainsFunc(paths, Path.countsFromEnd) {
			length = v.Len()
		}
		for item := range v.Items() {
			p.stack = afterItem(p.stack[:base], paths, func(s *slice) bool { return s.holds(index, length) })
			if rest := p.stack[base:]; p.keeps(item, rest) {
				dst = append(p.append(dst, item, rest), ',')
			}
			index++
		}
	case p.isFilter:
		for key, member := range v.Members() {
			dst = p.appendMember(dst, key, member, paths, base)
		}
	default:
		for i, path := range paths {
			if key := path[0].Key; !isNamed(key, paths[:i]) {
				dst = p.appendMember(dst, key, v.Get(key), paths, base)
			}
		}
	}
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, v[len(v)-1])
}

// appendMember adds an object's member and a comma, if paths keep it. It uses the stack from base on.
func (p *Projection) appendMember(dst []byte, key string, member jsonx.Value, paths []Path, base int) []byte {
	p.stack = afterKey(p.stack[:base], paths, key)
	rest := p.stack[base:]
	if !p.keeps(member, rest) {
		return dst
	}
	dst, _ = jsontext.AppendQuote(dst, key) // The error only reports that invalid UTF-8 was replaced.
	return append(p.append(append(dst, ':'), member, rest), ',')
}

// keeps reports whether a member or an item is written, given what is left of the paths that reach it.
func (p *Projection) keeps(v jsonx.Value, paths []Path) bool {
	if len(paths) == 0 || v == "" {
		return false
	}
	return !p.isFilter || v == "null" || slices.ContainsFunc(paths, Path.hasEnded) || canEnter(v, paths)
}

// Schema narrows a schema as Append narrows its values, as far as a table needs it for its columns.
func (p *Projection) Schema(schema jsonx.Value) jsonx.Value { return p.narrow(schema, p.paths) }

func (p *Projection) narrow(schema jsonx.Value, paths []Path) jsonx.Value {
	if slices.ContainsFunc(paths, Path.hasEnded) {
		return schema
	}
	if items := schema.Get("items"); items != "" {
		schema = schema.With("items", p.narrow(items, afterItem(nil, paths, func(*slice) bool { return true })))
		if !p.isFilter {
			return schema
		}
	}
	declared := schema.Get("properties")
	var properties jsonx.Builder
	if !p.isFilter { // Each field has a column, even one that the schema lacks.
		for i, path := range paths {
			if key := path[0].Key; !isNamed(key, paths[:i]) {
				properties.Set(key, p.narrow(cmp.Or(declared.Get(key), "{}"), afterKey(nil, paths, key)))
			}
		}
		return `{"type":"object","properties":` + properties.Object() + `,"additionalProperties":false}`
	}
	if declared == "" {
		return schema
	}
	for key, property := range declared.Members() {
		if isNamed(key, paths) {
			properties.Set(key, p.narrow(property, afterKey(nil, paths, key)))
		}
	}
	return schema.With("properties", properties.Object()).Without("patternProperties")
}

// canEnter reports whether the next step of any of paths applies to v.
func canEnter(v jsonx.Value, paths []Path) bool {
	return v.Kind() == jsonx.Array || v.Kind() == jsonx.Object && slices.ContainsFunc(paths, Path.isAtKey)
}

// isNamed reports whether key is the next step of any of paths.
func isNamed(key string, paths []Path) bool {
	return slices.ContainsFunc(paths, func(p Path) bool { return p.isAtKey() && p[0].Key == key })
}

// afterKey appends what is left of the paths that enter the member key.
func afterKey(dst, paths []Path, key string) []Path {
	for _, p := range paths {
		if p.isAtKey() && p[0].Key == key {
			dst = append(dst, p[1:])
		}
	}
	return dst
}

// afterItem appends what is left of the paths that enter an item of a list.
func afterItem(dst, paths []Path, holdsItem func(*slice) bool) []Path {
	for _, p := range paths {
		if p.isAtKey() {
			dst = append(dst, p)
		} else if holdsItem(p[0].slice) {
			dst = append(dst, p[1:])
		}
	}
	return dst
}

func (p Path) hasEnded() bool      { return len(p) == 0 }
func (p Path) isAtKey() bool       { return p[0].slice == nil }
func (p Path) countsFromEnd() bool { return !p.isAtKey() && min(p[0].slice.start, p[0].slice.end) < 0 }
