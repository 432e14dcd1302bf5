package mcpconfig

import (
	"slices"

	"github.com/incurgo/incur-go/internal/files/fileedit"
)

// A change sets a field of the object at path, or deletes it if its value is nil.
type change struct {
	path []string
	field
}

func (c change) edit(doc document) ([]byte, error) {
	if c.value == nil {
		return doc.remove(slices.Concat(c.path, []string{c.key}))
	}
	return doc.set(c.path, c.field)
}

// explains reports whether c is the only difference between two documents' data.
func (c change) explains(before, after map[string]any) bool {
	return fileedit.IsOnlyChange(before, after, slices.Concat(c.path, []string{c.key}), asData(c.value))
}

// asData returns a field's value as a document's data would hold it.
func asData(value any) any {
	switch value := value.(type) {
	case nil:
		return fileedit.Removed{}
	case []field:
		object := map[string]any{}
		for _, f := range value {
			object[f.key] = asData(f.value)
		}
		return object
	case []string:
		list := []any{}
		for _, s := range value {
			list = append(list, s)
		}
		return list
	}
	return value
}
