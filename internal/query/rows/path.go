// Package rows finds a result's main list, and narrows, orders and projects its rows.
package rows

import (
	"errors"
	"fmt"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// Path is the keys that lead into a row. A key applies to each item of a list.
// The empty path, written ".", is the row itself.
type Path []string

const punctuation = `.,"[]=!<>~`

// ParsePath reads one path, such as a.b or labels."a.b".
func ParsePath(text string) (Path, error) {
	path, rest, err := cutPath(text)
	if err == nil && rest != "" {
		err = unexpected(rest)
	}
	return path, err
}

// cutPath reads the path that text begins with.
func cutPath(text string) (path Path, rest string, err error) {
	rest = strings.TrimSpace(text)
	if after, hasDot := strings.CutPrefix(rest, "."); hasDot { // as jq would have it
		if rest = strings.TrimSpace(after); rest == "" || rest[0] != '"' && strings.ContainsRune(punctuation, rune(rest[0])) {
			return Path{}, rest, nil
		}
	}
	for more := true; more; rest, more = strings.CutPrefix(rest, ".") {
		var key string
		if key, rest, err = cutKey(rest); err != nil {
			return nil, "", err
		}
		path = append(path, key)
	}
	return path, rest, nil
}

func cutKey(text string) (key, rest string, err error) {
	if !strings.HasPrefix(text, `"`) {
		end := strings.IndexAny(text+".", punctuation)
		if key = strings.TrimSpace(text[:end]); key == "" {
			return "", "", errors.New("a field's name is missing")
		}
		return key, text[end:], nil
	}
	for i := 1; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if quoted, err := jsonx.Parse([]byte(text[:i+1])); text[i] == '"' && err == nil {
			return quoted.Text(), strings.TrimSpace(text[i+1:]), nil
		} else if text[i] == '"' {
			break
		}
	}
	return "", "", fmt.Errorf("%s is no JSON string", excerpt.Of(text))
}

func unexpected(rest string) error {
	if rest[0] == '[' {
		return errors.New("a path takes no index: it goes into every item of a list")
	}
	return fmt.Errorf("unexpected %.1q; put a name with punctuation in double quotes", rest)
}

func (p Path) String() string {
	if len(p) == 0 {
		return "."
	}
	keys := make([]string, len(p))
	for i, key := range p {
		if keys[i] = key; key == "" || strings.ContainsAny(key, punctuation) || strings.TrimSpace(key) != key {
			keys[i] = string(jsonx.Quote(key))
		}
	}
	return strings.Join(keys, ".")
}

// In returns what p leads to in v: a list if it goes through one, and nothing if it is absent.
func (p Path) In(v jsonx.Value) jsonx.Value {
	for i, key := range p {
		switch v.Kind() {
		case jsonx.Object:
			v = v.Get(key)
		case jsonx.Array:
			var all jsonx.Builder
			for item := range v.Items() {
				if inner := p[i:].In(item); inner != "" {
					all.Add(inner)
				}
			}
			return all.Array()
		case jsonx.Null:
			return v
		default:
			return ""
		}
	}
	return v
}

// replace returns the object v with what p leads to, through objects alone, replaced.
func (p Path) replace(v, with jsonx.Value) jsonx.Value {
	if len(p) == 0 {
		return with
	}
	return v.With(p[0], p[1:].replace(v.Get(p[0]), with))
}
