// Package yamlenc encodes JSON values as block-style YAML that reads back the
// same under YAML 1.1 and 1.2.
package yamlenc

import (
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxImplicitKey is how far YAML lets a reader look for the colon after a key.
const maxImplicitKey = 1024

// Append appends v as one document that ends in a newline. It fails, leaving dst
// as it was, if an object repeats a key: JSON tolerates that and YAML does not.
func Append(dst []byte, v jsonx.Value) ([]byte, error) {
	e := encoder{out: slices.Grow(dst, len(v)+len(v)/4)}
	e.node(v, 0)
	if e.err != nil {
		return dst, e.err
	}
	return append(e.out, '\n'), nil
}

type encoder struct {
	out  []byte
	keys []string // of the objects being written, outermost first
	err  error
}

// node continues the current line, which has reached the given depth.
func (e *encoder) node(v jsonx.Value, depth int) {
	switch {
	case !isBlock(v):
		e.out = appendScalar(e.out, v)
	case v.Kind() == jsonx.Array:
		e.sequence(v, depth)
	default:
		e.mapping(v, depth)
	}
}

func isBlock(v jsonx.Value) bool { return !v.IsScalar() && !v.IsEmpty() }

func (e *encoder) sequence(array jsonx.Value, depth int) {
	start := len(e.out)
	for item := range array.Items() {
		if len(e.out) > start {
			e.newLine(depth)
		}
		e.out = append(e.out, "- "...)
		e.node(item, depth+1)
	}
}

func (e *encoder) mapping(object jsonx.Value, depth int) {
	outer := len(e.keys)
	for key, v := range object.Members() {
		if len(e.keys) > outer {
			e.newLine(depth)
		}
		e.keys = append(e.keys, key)
		e.key(key, depth)
		if isBlock(v) {
			e.newLine(depth + 1)
		} else {
			e.out = append(e.out, ' ')
		}
		e.node(v, depth+1)
	}
	e.refuseRepeats(e.keys[outer:])
	e.keys = e.keys[:outer]
}

func (e *encoder) key(key string, depth int) {
	start := len(e.out)
	e.out = appendString(e.out, key)
	if len(e.out)-start >= maxImplicitKey {
		e.out = slices.Insert(e.out, start, '?', ' ')
		e.newLine(depth)
	}
	e.out = append(e.out, ':')
}

func (e *encoder) refuseRepeats(keys []string) {
	slices.Sort(keys)
	for i := 1; i < len(keys) && e.err == nil; i++ {
		if keys[i] == keys[i-1] {
			e.err = fmt.Errorf("the key %q is repeated, which YAML does not allow", keys[i])
		}
	}
}

func (e *encoder) newLine(depth int) {
	e.out = append(e.out, '\n')
	for range depth {
		e.out = append(e.out, "  "...)
	}
}
