package fileedit

import (
	"fmt"
	"maps"
)

// Removed stands for the value of a key that an edit removes.
type Removed struct{}

// IsOnlyChange reports whether the decoded documents before and after differ in
// nothing but the key at path, which must now hold value or be [Removed]. An edit
// of the text can change more than was meant, as through an anchor in YAML.
//
// An object on the path that is left empty may be null, as in YAML, or gone, as in TOML.
func IsOnlyChange(before, after map[string]any, path []string, value any) bool {
	key := path[0]
	if !isSame(without(before, key), without(after, key)) {
		return false
	}
	found, exists := after[key]
	if len(path) > 1 {
		innerBefore, _ := before[key].(map[string]any)
		innerAfter, isObject := found.(map[string]any)
		return (isObject || found == nil) && IsOnlyChange(innerBefore, innerAfter, path[1:], value)
	}
	if !exists {
		found = Removed{}
	}
	return isSame(found, value)
}

func without(object map[string]any, key string) map[string]any {
	rest := map[string]any{}
	maps.Copy(rest, object)
	delete(rest, key)
	return rest
}

// isSame compares values as they are printed, since TOML's nan does not equal itself.
func isSame(a, b any) bool { return fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b) }
