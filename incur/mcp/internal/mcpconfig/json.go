package mcpconfig

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/incurgo/incur-go/internal/textfile"
)

// jsonDocument is JSON, with or without comments and trailing commas.
type jsonDocument struct {
	text   []byte
	root   hujson.Value
	values map[string]any
}

// parseJSON refuses a repeated key on the way to the entry at entryPath and
// inside it, because removing one copy would bring the other to life.
func parseJSON(text []byte, entryPath []string) (document, error) {
	// The parser wants even a final line comment to end in a newline.
	root, err := hujson.Parse(splice(text, len(text), len(text), "\n"))
	if err != nil {
		// A file of nothing but comments is an object yet to be written.
		completed := withEmptyObject(text)
		var again error
		if root, again = hujson.Parse(completed); again != nil || root.StartOffset < len(text) {
			return nil, jsonSyntaxError(text, err)
		}
		text = completed
	}
	values, ok := jsonData(root).(map[string]any)
	if !ok {
		return nil, &Error{
			Line:    textfile.Line(text, root.StartOffset),
			Problem: "the top level is not an object",
			Fix:     fmt.Sprintf("give the file the form {%q: {...}}", entryPath[0]),
		}
	}
	d := &jsonDocument{text, root, values}
	for depth, key := range entryPath {
		if err := d.checkUnique(entryPath[:depth], key); err != nil {
			return nil, err
		}
	}
	if err := d.checkUnique(entryPath, "command", "args"); err != nil {
		return nil, err
	}
	return d, nil
}

func withEmptyObject(text []byte) []byte {
	eol := lineEnding(text)
	object := "{}" + eol
	if lineStart(text, len(text)) < len(text) {
		object = eol + object
	}
	return splice(text, len(text), len(text), object)
}

func jsonSyntaxError(text []byte, err error) error {
	e := &Error{
		Problem: "not valid JSON: it ends too early",
		Fix:     "close the open string, comment, list or object",
	}
	// The parser gives the position only in its message.
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d", &e.Line); scanErr == nil {
		e.Line = min(e.Line, textfile.Line(text, skipBack(text, len(text), whitespace)))
	}
	if cause := errors.Unwrap(err); cause != nil && !errors.Is(cause, io.ErrUnexpectedEOF) {
		// What follows a colon quotes the file, which may hold secrets.
		reason, _, _ := strings.Cut(cause.Error(), ": ")
		e.Problem = "not valid JSON: " + reason
		e.Fix = `check the commas, double quotes and brackets up to there, and write each \ in a string as \\`
	}
	return e
}

func jsonData(v hujson.Value) any {
	switch v := v.Value.(type) {
	case *hujson.Object:
		object := make(map[string]any, len(v.Members))
		for _, m := range v.Members {
			object[memberName(m)] = jsonData(m.Value)
		}
		return object
	case *hujson.Array:
		list := make([]any, len(v.Elements))
		for i, element := range v.Elements {
			list[i] = jsonData(element)
		}
		return list
	case hujson.Literal:
		if v.Kind() == '"' {
			return v.String()
		}
	}
	return v.Value
}

func (d *jsonDocument) checkUnique(path []string, keys ...string) error {
	object, rest := d.descend(path)
	if len(rest) > 0 {
		return nil
	}
	all := members(object)
	for i, m := range all {
		if key := memberName(m); slices.Contains(keys, key) && memberIndex(object, key) < i {
			return &Error{
				Line:    textfile.Line(d.text, m.Name.StartOffset),
				Problem: fmt.Sprintf("the key %q appears twice", key),
				Fix:     "merge the two into one",
			}
		}
	}
	return nil
}

func (d *jsonDocument) data() map[string]any { return d.values }

func (d *jsonDocument) line(path []string) int {
	v, _ := d.descend(path)
	return textfile.Line(d.text, v.StartOffset)
}

// descend follows path as far as it exists, and returns the keys that are left.
func (d *jsonDocument) descend(path []string) (v hujson.Value, rest []string) {
	v = d.root
	for depth, key := range path {
		i := memberIndex(v, key)
		if i < 0 {
			return v, path[depth:]
		}
		v = members(v)[i].Value
	}
	return v, nil
}

func members(v hujson.Value) []hujson.ObjectMember {
	if object, ok := v.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

func memberIndex(v hujson.Value, key string) int {
	return slices.IndexFunc(members(v), func(m hujson.ObjectMember) bool { return memberName(m) == key })
}

func memberName(m hujson.ObjectMember) string {
	return m.Name.Value.(hujson.Literal).String()
}
