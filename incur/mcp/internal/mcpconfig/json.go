package mcpconfig

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/incurgo/incur-go/internal/files/textedit"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// jsonDocument is JSON, with or without comments and trailing commas.
type jsonDocument struct {
	*textedit.JSON
	values map[string]any
}

// parseJSON refuses a repeated key on the way to the entry at entryPath and
// inside it, because removing one copy would bring the other to life.
func parseJSON(text []byte, entryPath []string) (document, error) {
	parsed, err := textedit.ParseJSON(text)
	if err != nil {
		return nil, jsonSyntaxError(text, err)
	}
	root, _ := parsed.Descend(nil)
	values, ok := jsonData(root).(map[string]any)
	if !ok {
		return nil, &Error{
			Line:    textfile.Line(text, root.StartOffset),
			Problem: "the top level is not an object",
			Fix:     fmt.Sprintf("give the file the form {%q: {...}}", entryPath[0]),
		}
	}
	d := &jsonDocument{parsed, values}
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

func jsonSyntaxError(text []byte, err error) error {
	e := &Error{
		Problem: "not valid JSON: it ends too early",
		Fix:     "close the open string, comment, list or object",
	}
	// The parser gives the position only in its message.
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d", &e.Line); scanErr == nil {
		e.Line = min(e.Line, textfile.Line(text, textedit.SkipBack(text, len(text), textedit.Whitespace)))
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
			object[textedit.MemberName(m)] = jsonData(m.Value)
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
	found, rest := d.Descend(path)
	object, isObject := found.Value.(*hujson.Object)
	if len(rest) > 0 || !isObject {
		return nil
	}
	for i, m := range object.Members {
		key := textedit.MemberName(m)
		if slices.Contains(keys, key) && slices.ContainsFunc(object.Members[:i], func(other hujson.ObjectMember) bool { return textedit.MemberName(other) == key }) {
			return &Error{
				Line:    textfile.Line(d.Text(), m.Name.StartOffset),
				Problem: fmt.Sprintf("the key %q appears twice", key),
				Fix:     "merge the two into one",
			}
		}
	}
	return nil
}

func (d *jsonDocument) data() map[string]any { return d.values }

func (d *jsonDocument) line(path []string) int {
	v, _ := d.Descend(path)
	return textfile.Line(d.Text(), v.StartOffset)
}

func (d *jsonDocument) set(path []string, f field) ([]byte, error) {
	return d.Set(append(slices.Clip(path), f.key), asJSON(f.value)), nil
}

func (d *jsonDocument) remove(path []string) ([]byte, error) { return d.Remove(path), nil }

func asJSON(value any) jsonx.Value {
	var b jsonx.Builder
	switch value := value.(type) {
	case []field:
		for _, f := range value {
			b.Set(f.key, asJSON(f.value))
		}
		return b.Object()
	case []string:
		for _, item := range value {
			b.Add(asJSON(item))
		}
		return b.Array()
	}
	return jsonx.Value(quote(value))
}
