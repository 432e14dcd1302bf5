package overlay

import (
	"encoding/json"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// node is a JSON value that never changes, so an action builds anew only what leads to its targets.
type node struct {
	kind jsonx.Kind
	// scalar is the text of what is neither an array nor an object.
	scalar  jsonx.Value
	members []member
	// plain is the same value in maps and slices, which is what JSONPath reads.
	plain any
}

// member is part of an object or, with no key, of an array.
type member struct {
	key   string
	value *node
}

func nodeOf(v jsonx.Value) *node {
	n := &node{kind: v.Kind(), scalar: v}
	switch n.kind {
	case jsonx.Object, jsonx.Array:
		var members []member
		for key, value := range v.Members() {
			members = append(members, member{key, nodeOf(value)})
		}
		for item := range v.Items() {
			members = append(members, member{value: nodeOf(item)})
		}
		return container(n.kind, members)
	case jsonx.String:
		n.plain = v.Text()
	case jsonx.Number:
		n.plain = json.Number(v)
	case jsonx.Bool:
		n.plain = v == "true"
	}
	return n
}

func container(kind jsonx.Kind, members []member) *node {
	if kind == jsonx.Array {
		items := make([]any, len(members))
		for i, m := range members {
			items[i] = m.value.plain
		}
		return &node{kind: kind, members: members, plain: items}
	}
	fields := make(map[string]any, len(members))
	for _, m := range members {
		fields[m.key] = m.value.plain
	}
	return &node{kind: kind, members: members, plain: fields}
}

func (n *node) isScalar() bool { return n.scalar != "" }

func (n *node) value() jsonx.Value {
	var b jsonx.Builder
	switch n.kind {
	case jsonx.Array:
		for _, m := range n.members {
			b.Add(m.value.value())
		}
		return b.Array()
	case jsonx.Object:
		for _, m := range n.members {
			b.Set(m.key, m.value.value())
		}
		return b.Object()
	}
	return n.scalar
}
