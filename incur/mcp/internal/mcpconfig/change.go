package mcpconfig

import (
	"fmt"
	"maps"
	"slices"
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
	want := c.applyTo(before)
	// A TOML table that only its sub-tables declared goes with the last of them.
	if servers, _ := want[c.path[0]].(map[string]any); len(servers) == 0 && after[c.path[0]] == nil {
		delete(want, c.path[0])
	}
	// Compared as printed, since TOML's nan does not equal itself.
	return fmt.Sprintf("%#v", want) == fmt.Sprintf("%#v", after)
}

// applyTo returns a copy of object with the change made.
func (c change) applyTo(object map[string]any) map[string]any {
	out := map[string]any{}
	maps.Copy(out, object)
	switch {
	case len(c.path) > 0:
		inner, _ := object[c.path[0]].(map[string]any)
		out[c.path[0]] = change{c.path[1:], c.field}.applyTo(inner)
	case c.value == nil:
		delete(out, c.key)
	default:
		out[c.key] = asData(c.value)
	}
	return out
}

// asData returns a field's value as a document's data would hold it.
func asData(value any) any {
	switch value := value.(type) {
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
