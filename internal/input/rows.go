package input

import (
	"maps"
	"slices"
	"strconv"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// WithRow returns new values in which those of row, one row of a batch, lie over v.
// A part of v stays where the row is silent about it, and so does a key that names no field.
func (v Values) WithRow(row Values) Values {
	all := maps.Clone(v)
	for f, raw := range row {
		raw.Source = FromRow
		if !f.takesOthers {
			raw.Origin = f.Key
		}
		held := v[f]
		if parts := slices.DeleteFunc(slices.Clone(held.Parts), func(p Part) bool { return decides(raw.JSON, p.Field.steps) }); len(parts) > 0 {
			raw = Raw{Source: FromRow, Parts: parts, Under: new(raw)}
		}
		for key, member := range held.JSON.Members() {
			if f.takesOthers && raw.JSON.Get(key) == "" {
				raw.JSON = raw.JSON.With(key, member)
			}
		}
		all[f] = raw
	}
	return all
}

// decides reports whether v has a value where steps lead, or one on the way that can have no such part.
func decides(v jsonx.Value, steps []step) bool {
	for _, s := range steps {
		switch items := slices.Collect(v.Items()); {
		case v.Kind() == jsonx.Object && !s.isIndex:
			v = v.Get(s.key)
		case v.Kind() == jsonx.Array && s.isIndex:
			i, _ := strconv.Atoi(s.key) // enter has written it
			if i >= len(items) {
				return false
			}
			v = items[i]
		default:
			return v != ""
		}
	}
	return v != ""
}

// NamesStdin reports whether raw gives the path "-" to f.
func (f *Field) NamesStdin(raw Raw) bool {
	isDash := func(v jsonx.Value) bool { return v == `"-"` }
	return f.Path && (slices.Contains(raw.Words, "-") || isDash(raw.JSON) || slices.ContainsFunc(slices.Collect(raw.JSON.Items()), isDash))
}

// AsInput returns the JSON input that gives fields the values that their caller gave, and words for those that have no key.
func (v Values) AsInput(fields []*Field, resolve func(string) string) (object jsonx.Value, words []string) {
	var all jsonx.Builder
	for _, f := range fields {
		switch raw := v[f]; {
		case raw.Source < FromJSON:
		case f.takesOthers:
			for key, member := range raw.JSON.Members() {
				all.Set(key, member)
			}
		case f.IsFlag() && (f.NoJSON || raw.Source == FromArgv && (raw.Files != nil || raw.Parts != nil)):
			words = append(words, f.Words(raw, resolve)...)
		default:
			all.Set(f.Key, f.JSON(raw))
		}
	}
	return all.Object(), words
}
