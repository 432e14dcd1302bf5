package mcpconfig

import (
	"strings"

	"github.com/tailscale/hujson"
)

// A document is a parsed file. A path is a list of keys from its root. Edits
// return new text and leave the document as it is.
type document interface {
	// data returns the content as map[string]any, []any, string and other scalars.
	data() map[string]any
	// line returns the line that defines path.
	line(path []string) int
	// set stores f in the object at path, creating the objects that lead to it.
	set(path []string, f field) ([]byte, error)
	// remove deletes path, which must exist.
	remove(path []string) ([]byte, error)
}

// A field's value is a string, a []string or, for an object, a []field.
type field struct {
	key   string
	value any
}

// quote writes a string or a []string in the notation that JSON and TOML share.
func quote(value any) string {
	if s, ok := value.(string); ok {
		return strings.ReplaceAll(string(hujson.String(s)), "\x7f", `\u007f`)
	}
	var items []string
	for _, s := range value.([]string) {
		items = append(items, quote(s))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
