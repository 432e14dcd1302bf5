package filter

import (
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Apply returns what the paths select, in v's own shape and order. A key applies
// to each item of a list. Null stays null, and any other value that a path cannot
// enter is left out, unless it is v itself.
func (f *Filter) Apply(v jsonx.Value) jsonx.Value {
	var s selector
	if !s.value(v, f.paths) {
		return v
	}
	return jsonx.Value(s.out)
}

type selector struct {
	out   []byte
	stack []path // the paths of the values being entered, to spare an allocation for each
}

// value writes what paths select of v, or writes nothing and reports false.
func (s *selector) value(v jsonx.Value, paths []path) bool {
	switch {
	case len(paths) == 0:
		return false
	case v.Kind() == jsonx.Null || slices.ContainsFunc(paths, path.ended):
		s.out = append(s.out, v...)
	case v.Kind() == jsonx.Array:
		s.list(v, paths)
	case v.Kind() == jsonx.Object && slices.ContainsFunc(paths, path.atKey):
		s.object(v, paths)
	default:
		return false
	}
	return true
}

func (s *selector) object(v jsonx.Value, paths []path) {
	s.out = append(s.out, '{')
	base := len(s.stack)
	for key, member := range v.Members() {
		if s.stack = afterKey(s.stack[:base], paths, key); len(s.stack) > base {
			s.entry(jsonx.Quote(key)+":", member, s.stack[base:])
		}
	}
	s.close('}')
}

func (s *selector) list(v jsonx.Value, paths []path) {
	s.out = append(s.out, '[')
	base, i, length := len(s.stack), 0, 0
	if slices.ContainsFunc(paths, path.countsFromEnd) {
		length = v.Len()
	}
	for item := range v.Items() {
		s.stack = afterIndex(s.stack[:base], paths, func(slice step) bool { return slice.holds(i, length) })
		s.entry("", item, s.stack[base:])
		i++
	}
	s.close(']')
}

// entry writes a member or an item, and a comma.
func (s *selector) entry(label, v jsonx.Value, paths []path) {
	start := len(s.out)
	s.out = append(s.out, label...)
	if s.value(v, paths) {
		s.out = append(s.out, ',')
	} else {
		s.out = s.out[:start]
	}
}

func (s *selector) close(bracket byte) {
	if last := len(s.out) - 1; s.out[last] == ',' {
		s.out = s.out[:last]
	}
	s.out = append(s.out, bracket)
}

// afterKey appends what is left of the paths that enter the member key.
func afterKey(dst, paths []path, key string) []path {
	for _, p := range paths {
		if p.atKey() && p[0].key == key {
			dst = append(dst, p[1:])
		}
	}
	return dst
}

// afterIndex appends what is left of the paths that enter a list's item.
func afterIndex(dst, paths []path, inside func(slice step) bool) []path {
	for _, p := range paths {
		if p.atKey() {
			dst = append(dst, p)
		} else if inside(p[0]) {
			dst = append(dst, p[1:])
		}
	}
	return dst
}

func (p path) ended() bool         { return len(p) == 0 }
func (p path) atKey() bool         { return !p[0].isSlice }
func (p path) countsFromEnd() bool { return p[0].start < 0 || p[0].end < 0 }

func (s step) holds(i, length int) bool {
	start, end := s.start, s.end
	if start < 0 {
		start += length
	}
	if end < 0 {
		end += length
	}
	return start <= i && i < end
}
