package input

import (
	"encoding/json"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// This file holds what the binder does only for a model from a JSON Schema,
// whose values must come out exactly as they were given.

// maxDigits keeps the check of an integer's limits quick.
const maxDigits = 1000

func (t *Type) isFromSchema() bool { return t.schema != "" }

// bindJSON checks values, and returns those that were given as one JSON object.
func (m *Model) bindJSON(values Values, host Host) (reflect.Value, []Problem) {
	b := binder{host: host}
	b.joinParts(m.Fields, values)
	var object jsonx.Builder
	for _, f := range m.Fields {
		raw, given := values[f]
		before := len(b.problems)
		switch {
		case raw.Broken:
			continue
		case f.Required && (!given || raw.JSON == "null" && !f.Type.nullable):
			b.missing(f, b.place(f, raw))
		case given && raw.JSON != "null":
			b.assign(reflect.New(f.Type.Go).Elem(), f, raw, b.place(f, raw))
		}
		switch {
		case !given || len(b.problems) > before || b.full():
		case f.takesOthers:
			for key, member := range raw.JSON.Members() {
				object.Set(key, member)
			}
		default:
			object.Set(f.Property, f.JSON(raw))
		}
	}
	return reflect.ValueOf(json.RawMessage(object.Object())), b.problems
}

// wordAsJSON returns what word stands for if that is not its plain reading:
// null where no text is allowed, or one of a union's types. Otherwise it returns nothing.
func (t *Type) wordAsJSON(word string) jsonx.Value {
	switch {
	case word == "null" && t.nullable && t.Kind != String:
		return "null"
	case !t.takesWord(word):
		return ""
	}
	if v, err := jsonx.Parse([]byte(word)); err == nil && t.admits(v) {
		return v
	}
	if t.mayBeJSON(word) || !utf8.ValidString(word) { // to be refused as broken JSON
		return ""
	}
	return jsonx.Quote(word)
}

// takesWord reports whether word may stand for text, although t allows other types too.
func (t *Type) takesWord(word string) bool {
	return t.IsUnion() || t.isOpenItem && !strings.HasPrefix(strings.TrimSpace(word), `"`)
}

// mayBeJSON reports whether word begins like an object or list that t allows.
func (t *Type) mayBeJSON(word string) bool {
	word = strings.TrimSpace(word)
	return strings.HasPrefix(word, "{") && t.admits("{}") || strings.HasPrefix(word, "[") && t.admits("[]")
}

// admits reports whether v has one of the types of t, whose kind is [Any].
func (t *Type) admits(v jsonx.Value) bool {
	isInteger := v.Kind() == jsonx.Number && !strings.ContainsAny(wholeNumber(string(v)), ".eE")
	return t.union == nil || slices.Contains(t.union, v.Kind().String()) ||
		v == "null" && t.nullable || isInteger && slices.Contains(t.union, "integer")
}

func (b *binder) anyOfSchema(dst reflect.Value, f *Field, t *Type, in item, at place) {
	if !t.admits(in.json) {
		var names []string
		for _, name := range t.union {
			names = append(names, article(name))
		}
		b.refuse(at, f, in, "must be "+strings.Join(names, " or "), t.name())
	}
	dst.SetString(string(in.json))
}

func (b *binder) objectOfSchema(dst reflect.Value, t *Type, v jsonx.Value, at place) {
	given := b.members(t, v, at)
	for _, f := range t.Fields {
		switch member := given[f]; {
		case member.Kind() != jsonx.Null:
			b.convert(reflect.New(f.Type.Go).Elem(), f, f.Type, item{json: member}, at.member(f.Key))
		case f.Required && (member == "" || !f.Type.nullable):
			b.missing(f, at.member(f.Key))
		}
	}
	dst.SetString(string(v))
}

// parseDigits sets dst, a string, to an integer of any size.
func parseDigits(dst reflect.Value, text string) (reason string) {
	digits := text
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		digits = text[1:]
	}
	if digits == "" || len(digits) > maxDigits || strings.Trim(digits, "0123456789") != "" {
		return "must be an integer"
	}
	dst.SetString(string(exactNumber(text)))
	return ""
}

// parseFraction sets dst, a string, to a number in lowest terms, so that 1.50 equals 1.5.
func parseFraction(dst reflect.Value, text string) (reason string) {
	rounded := reflect.New(reflect.TypeFor[float64]()).Elem()
	if reason := parse(rounded, &Type{Kind: Float}, "", text); reason != "" {
		return reason
	}
	exact := new(big.Rat).SetFloat64(rounded.Float())
	if rounded.Float() != 0 && len(text) <= maxDigits { // or the exponent could be of any size
		exact.SetString(text)
	}
	dst.SetString(exact.RatString())
	return ""
}

// exactNumber respells a valid number as JSON, with its digits: +007.50 becomes 7.50.
func exactNumber(word string) jsonx.Value {
	sign, rest := "", strings.TrimPrefix(word, "+")
	if unsigned, negative := strings.CutPrefix(rest, "-"); negative {
		sign, rest = "-", unsigned
	}
	exponent := ""
	if e := strings.IndexAny(rest, "eE"); e >= 0 {
		rest, exponent = rest[:e], rest[e:]
	}
	rest = strings.TrimLeft(strings.TrimSuffix(rest, "."), "0")
	if rest == "" || rest[0] == '.' {
		rest = "0" + rest
	}
	return jsonx.Value(sign + rest + exponent)
}

// othersField returns the one of fields that gathers unknown keys, or nil.
func othersField(fields []*Field) *Field {
	for _, f := range fields {
		if f.takesOthers {
			return f
		}
	}
	return nil
}

// mayBeOther reports whether an unknown key can be passed on. One that is a slip
// for dryRun cannot, because the call would then be real.
func mayBeOther(fields []*Field, key string) bool {
	return othersField(fields) != nil && strings.ReplaceAll(flagName(key), "-", "") != "dryrun" && SecretAdvice(fields, key) == ""
}

// isNull reports whether the one word of a list or map stands for null. That of a list of text does not.
func (f *Field) isNull(raw Raw) bool {
	return f.Type.nullable && len(raw.Words) == 1 && raw.Words[0] == "null" && f.Type.Leaf().Kind != String
}
