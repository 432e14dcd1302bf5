package input

import (
	"encoding/base64"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// Words returns flags that give f the valid value raw again, whichever its
// source. resolve rewrites paths.
func (f *Field) Words(raw Raw, resolve func(string) string) []string {
	if raw.Parts == nil && raw.Files == nil {
		return f.valueWords(raw, resolve)
	}
	var words []string
	for _, file := range raw.Files {
		words = append(words, file.Lead+resolve(file.Path))
	}
	if raw.Under != nil && raw.Under.Source >= FromLaunch { // the next call finds a lesser source itself
		words = f.Words(*raw.Under, resolve)
	}
	for _, part := range raw.Parts {
		words = append(words, part.Field.Words(part.Raw, resolve)...)
	}
	return words
}

func (f *Field) valueWords(raw Raw, resolve func(string) string) []string {
	flag := func(value string) string {
		if f.Path && value != "" && value != "-" {
			value = resolve(value)
		}
		if f.Type.Leaf().Kind == Bytes {
			decoded, _ := base64.StdEncoding.DecodeString(value)
			value = string(decoded)
		}
		switch {
		case f.Sep == 0 || f.Type.Kind != List:
		case strings.ContainsAny(value, `"[`):
			value = "[" + string(jsonx.Quote(value)) + "]"
		default:
			value = strings.ReplaceAll(value, string(f.Sep), `\`+string(f.Sep))
		}
		return f.Label() + "=" + value
	}
	value := f.JSON(raw)
	switch {
	case f.Type.Kind == Bool && value == "true":
		return []string{f.Label()}
	case f.Type.IsScalar():
		return []string{flag(value.Text())}
	case f.Type.Kind != List || !f.Type.Elem.IsScalar():
		return []string{f.Label() + "=" + string(value)}
	case value.IsEmpty():
		return []string{flag("")}
	}
	var words []string
	for item := range value.Items() {
		words = append(words, flag(item.Text()))
	}
	return words
}

// JSON returns a value that is known to be valid as JSON input would give it.
func (f *Field) JSON(raw Raw) jsonx.Value {
	switch {
	case raw.JSON != "":
		return raw.JSON
	case f.Counter && !raw.Whole:
		return f.literal(f.Type, count(raw.Words))
	case !f.IsRepeated() || f.isNull(raw):
		return f.literal(f.Type, raw.LastWord())
	}
	items, _ := new(binder).gather(f, raw, place{})
	last := map[string]int{} // of a map's entries with one key, the last counts
	for i, in := range items {
		last[in.key] = i
	}
	var all jsonx.Builder
	for i, in := range items {
		if in.json == "" {
			in.json = f.literal(f.Type.Elem, in.word)
		}
		if f.Type.Kind == List {
			all.Add(in.json)
		} else if last[in.key] == i {
			all.Set(in.key, in.json)
		}
	}
	if f.Type.Kind == Map {
		return all.Object()
	}
	return all.Array()
}

// literal is the JSON for a word that is known to be valid.
func (f *Field) literal(t *Type, word string) jsonx.Value {
	word = f.tidy(t, word)
	switch special := t.wordAsJSON(word); {
	case special != "":
		return special
	case t.IsNumber() && t.isFromSchema():
		return exactNumber(word)
	case !t.IsScalar():
		v, _ := jsonx.Parse([]byte(word))
		return f.read(t, Given{JSON: v})
	case t.Kind == Bytes:
		return jsonx.Quote(base64.StdEncoding.EncodeToString([]byte(word)))
	case t.Kind == Bool:
		on, _ := ParseBool(word)
		return jsonx.Value(strconv.FormatBool(on))
	case t.IsNumber():
		number := reflect.New(t.Go).Elem()
		parse(number, t, "", word)
		return jsonx.Value(formatNumber(number))
	}
	return jsonx.Quote(word)
}

// Identity returns text that differs whenever f's bound value does, and is mostly the same from every source.
func Identity(f *Field, values Values, getenv func(string) string) []string {
	raw, given := values[f]
	switch {
	case f.IsSecret() && !given:
		return []string{getenv(f.Env[0])}
	case f.IsSecret() || slices.ContainsFunc(raw.Words, func(word string) bool { return !utf8.ValidString(word) }):
		return raw.Words
	case given:
		return []string{string(f.JSON(raw))}
	case f.HasDefault && len(f.Xor) == 0:
		return []string{string(f.JSON(f.defaultRaw()))}
	}
	return nil
}

// Stored is [Field.JSON] for a file that is read from any directory: resolve rewrites relative paths.
func Stored(f *Field, raw Raw, resolve func(string) string) jsonx.Value {
	resolved := func(v jsonx.Value) jsonx.Value {
		if path := v.Text(); f.Path && v.Kind() == jsonx.String && path != "" && path != "-" && path[0] != '~' {
			return jsonx.Quote(resolve(path))
		}
		return v
	}
	value := f.JSON(raw)
	if value.Kind() != jsonx.Array {
		return resolved(value)
	}
	var list jsonx.Builder
	for item := range value.Items() {
		list.Add(resolved(item))
	}
	return list.Array()
}
