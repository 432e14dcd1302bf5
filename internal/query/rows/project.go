package rows

import (
	"cmp"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Projection keeps some paths of a row, in their order and in the row's own shape.
type Projection struct {
	members []member
	isWhole bool
}

type member struct {
	key   string
	label jsonx.Value
	*Projection
}

// NewProjection returns the projection onto paths.
func NewProjection(paths []Path) *Projection {
	root := &Projection{}
	for _, path := range paths {
		at := root
		for _, key := range path {
			i := slices.IndexFunc(at.members, func(m member) bool { return m.key == key })
			if i < 0 {
				i, at.members = len(at.members), append(at.members, member{key, jsonx.Quote(key) + ":", &Projection{}})
			}
			at = at.members[i].Projection
		}
		at.isWhole = true
	}
	return root
}

// Append adds the projection of v to dst. What is absent stays absent, and a scalar stays as it is.
func (p *Projection) Append(dst []byte, v jsonx.Value) []byte {
	if p.isWhole || v.IsScalar() {
		return append(dst, v...)
	}
	dst, start := append(dst, v[0]), len(dst)+1
	for item := range v.Items() {
		dst = append(p.Append(dst, item), ',')
	}
	for _, m := range p.members {
		if inner := v.Get(m.key); inner != "" {
			dst = append(m.Append(append(dst, m.label...), inner), ',')
		}
	}
	return append(dst[:max(start, len(dst)-1)], v[len(v)-1])
}

// Schema returns the schema of the projection of rows that have schema, as far as a table needs it.
func (p *Projection) Schema(schema jsonx.Value) jsonx.Value {
	if p.isWhole {
		return schema
	}
	if items := schema.Get("items"); items != "" {
		return schema.With("items", p.Schema(items))
	}
	var properties jsonx.Builder
	for _, m := range p.members {
		properties.Set(m.key, m.Schema(cmp.Or(schema.Get("properties").Get(m.key), "{}")))
	}
	return `{"type":"object","properties":` + properties.Object() + `,"additionalProperties":false}`
}
