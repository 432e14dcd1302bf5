package surface

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// An input must still take every value that it took, and an output must still keep every promise that it made.

func compareInputSchemas(name string, before, after jsonx.Value) findings {
	d := schemaDiffer{root: name, isInput: true}
	d.compare("", before, after)
	return d.findings
}

func compareOutputSchemas(before, after jsonx.Value) findings {
	d := schemaDiffer{root: "the output"}
	d.compare("", before, after)
	return d.findings
}

type schemaDiffer struct {
	findings
	root    string
	isInput bool
}

// place names the value at path, which is written as in ".servers[].name".
func (d *schemaDiffer) place(path string) string {
	switch path = strings.TrimPrefix(path, "."); {
	case path == "":
		return d.root
	case path == "[]":
		return "an item of " + d.root
	case d.isInput:
		return "the field " + path + " of " + d.root
	}
	return "the output field " + path
}

func (d *schemaDiffer) compare(path string, before, after jsonx.Value) {
	if before == after {
		return
	}
	olds, news := jsonschema.Forms(before), jsonschema.Forms(after)
	if len(olds) > 1 || len(news) > 1 {
		d.compareAlternatives(path, olds, news)
		return
	}
	before, after = olds[0], news[0]
	if !d.compareTypes(path, jsonschema.Types(before), jsonschema.Types(after)) {
		return
	}
	d.compareEnums(path, choices(before), choices(after))
	if d.isInput {
		d.compareLimits(path, before, after)
	} else if was := before.Get("format"); was != "" && was != after.Get("format") {
		d.add(true, "%s is no longer in the format %s", d.place(path), was.Text())
	}
	if was, is := before.Get("contentEncoding"), after.Get("contentEncoding"); was != is {
		d.add(true, "the encoding of %s changed from %s to %s", d.place(path), cmp.Or(was.Text(), "none"), cmp.Or(is.Text(), "none"))
	}
	if mayBe(before, "array") && mayBe(after, "array") {
		d.compare(path+"[]", before.Get("items"), after.Get("items"))
	}
	if mayBe(before, "object") && mayBe(after, "object") {
		d.compareObjects(path, before, after)
	}
	// What is left of an allOf could not be merged, such as a second pattern.
	was, is := before.Get("allOf").Children(), after.Get("allOf").Children()
	for i := range max(len(was), len(is)) {
		d.compare(path, was[strconv.Itoa(i)], is[strconv.Itoa(i)])
	}
}

func mayBe(schema jsonx.Value, name string) bool {
	return covers(jsonschema.Types(schema), []string{name})
}

// covers reports whether the types wide allow every value of the types narrow. No types at all allow any value.
func covers(wide, narrow []string) bool {
	if len(narrow) == 0 {
		narrow = []string{"object", "array", "string", "number", "boolean", "null"}
	}
	if slices.Contains(wide, "number") {
		wide = append(slices.Clip(wide), "integer")
	}
	return len(wide) == 0 || len(without(narrow, wide)) == 0
}

// compareTypes reports whether the rest of the two schemas is worth comparing.
func (d *schemaDiffer) compareTypes(path string, before, after []string) bool {
	widened, narrowed := covers(after, before), covers(before, after)
	if !widened || !narrowed {
		name := func(types []string) string { return cmp.Or(strings.Join(types, " or "), "any") }
		d.add(d.isInput && !widened || !d.isInput && !narrowed, "the type of %s changed from %s to %s", d.place(path), name(before), name(after))
	}
	return widened || narrowed
}

// choices returns the values of an enum or a const, as text, and nil if the schema has neither.
func choices(schema jsonx.Value) []string {
	var all []string
	for _, v := range jsonschema.Choices(schema) {
		all = append(all, cmp.Or(v.Text(), string(v)))
	}
	return all
}

func (d *schemaDiffer) compareEnums(path string, before, after []string) {
	place := d.place(path)
	switch {
	case before == nil && after == nil:
	case before == nil:
		d.add(d.isInput, "%s is now one of %s", place, strings.Join(after, ", "))
	case after == nil:
		d.add(false, "%s is no longer only one of %s", place, strings.Join(before, ", "))
	default:
		if lost := without(before, after); len(lost) > 0 {
			d.add(d.isInput, "%s can no longer be %s", place, strings.Join(lost, ", "))
		}
		if gained := without(after, before); len(gained) > 0 {
			d.add(false, "%s can now be %s", place, strings.Join(gained, ", "))
		}
	}
}

var limitKeywords = []string{
	"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties",
	"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties",
	"multipleOf", "pattern", "format", "uniqueItems", "default",
}

func (d *schemaDiffer) compareLimits(path string, before, after jsonx.Value) {
	for _, keyword := range limitKeywords {
		if was, is := before.Get(keyword), after.Get(keyword); !sameValue(was, is) {
			d.add(isStricter(keyword, was, is), "the %s of %s changed from %s to %s", keyword, d.place(path), cmp.Or(was, "none"), cmp.Or(is, "none"))
		}
	}
}

// isStricter takes a changed pattern for a stricter one, since it cannot tell.
func isStricter(keyword string, before, after jsonx.Value) bool {
	was, is := jsonschema.Number(before), jsonschema.Number(after)
	switch {
	case keyword == "default":
		return true
	case after == "" || after == "false":
		return false
	case was == nil || is == nil:
		return true
	case keyword == "multipleOf":
		return is.Sign() == 0 || !new(big.Rat).Quo(was, is).IsInt()
	}
	return jsonschema.IsTighter(keyword, after, before)
}

func sameValue(a, b jsonx.Value) bool {
	x, y := jsonschema.Number(a), jsonschema.Number(b)
	return a == b || x != nil && y != nil && x.Cmp(y) == 0
}

func (d *schemaDiffer) compareObjects(path string, before, after jsonx.Value) {
	olds, news := maps.Collect(before.Get("properties").Members()), maps.Collect(after.Get("properties").Members())
	wasRequired, isRequired := jsonschema.Strings(before.Get("required")), jsonschema.Strings(after.Get("required"))
	for name, old := range before.Get("properties").Members() {
		inner := path + "." + name
		was, is := slices.Contains(wasRequired, name), slices.Contains(isRequired, name)
		switch {
		case news[name] == "":
			d.add(true, "%s is gone", d.place(inner))
			continue
		case d.isInput:
			d.ability(!was, !is, d.place(inner)+" is now required", d.place(inner)+" is no longer required")
		default:
			d.ability(was, is, d.place(inner)+" may now be absent", d.place(inner)+" is now always there")
		}
		d.compare(inner, old, news[name])
	}
	for name := range after.Get("properties").Members() {
		switch {
		case olds[name] != "":
		case d.isInput && slices.Contains(isRequired, name):
			d.add(true, "%s is new, and required", d.place(path+"."+name))
		default:
			d.add(false, "%s is new", d.place(path+"."+name))
		}
	}
	switch was, is := before.Get("additionalProperties"), after.Get("additionalProperties"); {
	case was != "false" && is != "false":
		d.compare(path+".*", was, is)
	case d.isInput:
		d.ability(was != "false", is != "false", d.place(path)+" no longer takes further keys", d.place(path)+" now takes further keys")
	case was.Kind() == jsonx.Object:
		d.add(true, "%s is no longer a map", d.place(path))
	}
}
