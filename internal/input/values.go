package input

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// Source is where a raw value came from. A greater one wins.
type Source uint8

// The sources.
const (
	FromDefault Source = iota
	FromConfig
	FromProfile
	FromEnv
	FromLaunch // a global flag on the command line that started a server
	FromJSON
	FromArgv
	FromRow // the JSON of one row of a batch
)

// isCallersJSON reports whether a server's caller could have sent the value.
func (s Source) isCallersJSON() bool { return s == FromJSON || s == FromRow }

// Increment is the word that stands for one use of a counter flag.
const Increment = "+1"

// Raw is a value as its source gave it: words, or JSON.
type Raw struct {
	Source Source
	Origin string // the variable or config key, for messages
	Words  []string
	Whole  bool // each word is one item, not to be split
	JSON   jsonx.Value
	Broken bool // given, but its source has already reported a problem

	// Given is set in place of JSON for rows, which are read only when their fields are known.
	Given Given

	// Parts, if there are any, lie over Under, which may be nil. Binding joins them in JSON.
	Parts []Part
	Under *Raw
	// Files are the words that give the value again, if it was read from files.
	Files []FileWord
}

// LastWord returns the word that counts for a field with one value, or "" if there is none.
func (r Raw) LastWord() string {
	if len(r.Words) == 0 {
		return ""
	}
	return r.Words[len(r.Words)-1]
}

// Values holds the winning raw value of each field, of one or more models.
type Values map[*Field]Raw

// Offer keeps raw unless a greater source has given f a value. If that has given only parts, raw lies under them.
func (v Values) Offer(f *Field, raw Raw) {
	switch held, given := v[f]; {
	case !given || held.Source <= raw.Source:
		v[f] = raw
	case held.Parts != nil && (held.Under == nil || held.Under.Source <= raw.Source):
		held.Under = &raw
		v[f] = held
	}
}

// Over returns new values: those of v, and those of lesser sources that v leaves room for.
func (v Values) Over(lesser Values) Values {
	all := make(Values, len(v)+len(lesser))
	maps.Copy(all, v)
	for f, raw := range lesser {
		all.Offer(f, raw)
	}
	return all
}

// OfferJSON takes the members of a JSON object, as [Field.Read] reads them. A null
// counts as absent, except for a property of a JSON Schema.
func (v Values) OfferJSON(fields []*Field, object jsonx.Value) []Problem {
	return v.OfferMembers(fields, Given{JSON: object})
}

// OfferMembers is [Values.OfferJSON] for an object that may have been YAML.
func (v Values) OfferMembers(fields []*Field, given Given) []Problem {
	if object := given.JSON; object.Kind() != jsonx.Object {
		return []Problem{{Message: "the JSON input must be an object, not " + article(object.Kind().String()), Expected: "object", Received: excerpt.Of(string(object))}}
	}
	var problems []Problem
	var others jsonx.Builder
	spelled := map[*Field]string{}
	for key, member := range given.Members() {
		switch f := ByKey(fields, key); {
		case len(problems) >= MaxProblems && f == nil:
		case f == nil && mayBeOther(fields, key):
			others.Set(key, member.JSON)
		case f == nil:
			problems = append(problems, unknownKey(fields, "", key))
		case spelled[f] != "":
			problems = append(problems, twoSpellings(f, key, spelled[f]))
		default:
			spelled[f] = key
			v.OfferGiven(f, Raw{Source: FromJSON}, member)
		}
	}
	if rest := others.Object(); !rest.IsEmpty() {
		v.OfferGiven(othersField(fields), Raw{Source: FromJSON}, Given{JSON: rest})
	}
	return problems
}

// OfferGiven offers g from the source that raw names, unless it stands for no value.
func (v Values) OfferGiven(f *Field, raw Raw, g Given) {
	if raw.JSON = f.Read(g); raw.JSON != "" {
		v.Offer(f, raw)
	}
}

func twoSpellings(f *Field, key, other string) Problem {
	return Problem{Path: f.Key, Message: fmt.Sprintf("the key %q repeats %q", excerpt.Of(key), excerpt.Of(other)), Expected: "one of the two", Hint: "Keep one."}
}

// OfferText takes values as a URL's query gives them: text, under JSON names.
func OfferText(v Values, fields []*Field, query map[string][]string) []Problem {
	var problems []Problem
	spelled := map[*Field]string{}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		words := query[key]
		switch f := ByKey(fields, key); {
		case f == nil:
			problems = append(problems, unknownKey(fields, "", key))
		case len(words) > 1 && !f.IsRepeated():
			v.Offer(f, Raw{Source: FromJSON, Broken: true})
			problems = append(problems, Problem{Path: key, Message: fmt.Sprintf("the key %q is repeated", key), Expected: "one value"})
		case spelled[f] != "":
			problems = append(problems, twoSpellings(f, key, spelled[f]))
		case len(words) == 0 || words[0] == "" && f.Type.IsScalar() && f.isAbsentWhenEmpty():
		case f.Type.Kind == Bytes:
			spelled[f] = key
			v.Offer(f, Raw{Source: FromJSON, JSON: jsonx.Quote(words[0])})
		default:
			spelled[f] = key
			v.Offer(f, Raw{Source: FromJSON, Words: words, Whole: true})
		}
	}
	return problems
}

func (v Values) offerEnv(f *Field, getenv func(string) string) {
	for _, name := range f.Env {
		value := getenv(name)
		if f.IsSecret() {
			value = withoutLineEnd(value)
		}
		if value != "" {
			v.Offer(f, Raw{Source: FromEnv, Origin: "$" + name, Words: []string{value}})
			return
		}
	}
}

func (f *Field) defaultRaw() Raw { return Raw{Source: FromDefault, Words: []string{f.Default}} }

func byKey(fields []*Field, key string) *Field {
	for _, f := range fields {
		if f.HasKey(key) && f.InJSON() {
			return f
		}
	}
	return nil
}

func unknownKey(fields []*Field, parent, key string) Problem {
	var keys []string
	for _, f := range fields {
		if f.InJSON() && !f.Hidden {
			keys = append(keys, f.Key)
		}
	}
	path := place{key: parent}.member(excerpt.Of(key)).path()
	return Problem{
		Path: path, Message: fmt.Sprintf("unknown key %q", path),
		Expected: OneOf(keys, "no keys"), Received: excerpt.Of(key), Hint: cmp.Or(SecretAdvice(fields, key), suggest.Hint(key, keys)),
	}
}

// SecretAdvice says where to put a secret that a caller has tried to give under key, or returns "".
func SecretAdvice(fields []*Field, key string) string {
	for _, f := range fields {
		if f.IsSecret() && f.Key == key {
			return "It is a secret, so it comes only from the variable " + f.Env[0] + "."
		}
	}
	return ""
}
