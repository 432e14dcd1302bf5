package surface

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// An input must still take every value that it took, and an output must still keep every promise that it made.

// form is a schema with no union or reference at its top.
type form struct {
	text     jsonx.Value
	keywords map[string]jsonx.Value
	types    []string
}

func readForm(text jsonx.Value) form {
	return form{text, text.Children(), jsonschema.ImpliedTypes(text)}
}

// reading fills in one contrast.
type reading struct {
	*contrast
	differ *schemaDiffer
}

func (d *schemaDiffer) read(c *contrast) {
	if c.isRead {
		return
	}
	c.isRead = true
	r := reading{c, d}
	olds, news := d.before.Forms(c.before), d.after.Forms(c.after)
	for _, text := range slices.Concat(olds, news) {
		d.work += workOfForm + len(text)
	}
	switch forms := max(len(olds), len(news)); {
	case forms == 1:
		r.compareForms(readForm(olds[0]), readForm(news[0]))
	case forms > jsonschema.MaxForms:
		r.compareTexts()
	default:
		r.compareUnions(olds, news)
	}
}

// add notes something about the value itself, which format names as [here].
func (r reading) add(breaks bool, format string, a ...any) { r.addAt("", breaks, format, a...) }

func (r reading) addAt(path string, breaks bool, format string, a ...any) {
	r.notes = append(r.notes, note{finding: finding{breaks, fmt.Sprintf(format, a...)}, path: path})
}

// descend leaves the schemas at path to be compared later. An absent one allows any value.
func (r reading) descend(path string, before, after jsonx.Value) {
	if before != after || jsonschema.HasRefs(before) {
		r.inner = append(r.inner, step{path, r.differ.contrastOf(pair{cmp.Or(before, "{}"), cmp.Or(after, "{}"), r.role})})
	}
}

func (r reading) compareForms(before, after form) {
	if wasNone, isNone := before.text == "false", after.text == "false"; wasNone || isNone {
		if wasNone != isNone {
			r.add(isNone, "%s is %s", here, map[bool]string{true: "gone", false: "new"}[isNone])
		}
		return
	}
	if !r.compareTypes(before.types, after.types) {
		return
	}
	r.compareEnums(jsonschema.Choices(before.text), jsonschema.Choices(after.text))
	if r.isInput() {
		r.compareLimits(before, after)
	} else if was := before.keywords["format"]; was != "" && was != after.keywords["format"] {
		r.add(true, "%s is no longer in the format %s", here, was.Text())
	}
	if was, is := before.keywords["contentEncoding"], after.keywords["contentEncoding"]; was != is {
		r.add(true, "the encoding of %s changed from %s to %s", here, cmp.Or(was.Text(), "none"), cmp.Or(is.Text(), "none"))
	}
	if before.mayBe("array") && after.mayBe("array") {
		r.compareArrays(before, after)
	}
	if before.mayBe("object") && after.mayBe("object") {
		r.compareObjects(before, after)
	}
	r.compareConditions(before, after)
}

func (f form) mayBe(name string) bool { return covers(f.types, []string{name}) }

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
func (r reading) compareTypes(before, after []string) bool {
	widened, narrowed := covers(after, before), covers(before, after)
	if !widened || !narrowed {
		name := func(types []string) string { return cmp.Or(strings.Join(types, " or "), "any") }
		r.add(r.isInput() && !widened || !r.isInput() && !narrowed, "the type of %s changed from %s to %s", here, name(before), name(after))
	}
	return widened || narrowed
}

func (r reading) compareEnums(before, after []jsonx.Value) {
	switch {
	case before == nil && after == nil:
	case before == nil:
		r.add(r.isInput(), "%s is now one of %s", here, inWords(after))
	case after == nil:
		r.add(false, "%s is no longer only one of %s", here, inWords(before))
	default:
		lost, gained := missingFrom(after, before), missingFrom(before, after)
		if len(lost) > 0 {
			r.add(r.isInput(), "%s can no longer be %s", here, inWords(lost))
		}
		// A reader expects further values, but not one of a new type, nor an old one in another type.
		isRetyped := func(v jsonx.Value) bool {
			return !slices.ContainsFunc(before, func(old jsonx.Value) bool { return old.Kind() == v.Kind() }) ||
				slices.ContainsFunc(lost, func(old jsonx.Value) bool { return old.Text() == v.Text() })
		}
		if len(gained) > 0 {
			r.add(!r.isInput() && slices.ContainsFunc(gained, isRetyped), "%s can now be %s", here, inWords(gained))
		}
	}
}

// missingFrom returns those of values that list does not hold.
func missingFrom(list, values []jsonx.Value) []jsonx.Value {
	held := map[string]bool{}
	for _, v := range list {
		held[canonical(v)] = true
	}
	return slices.DeleteFunc(slices.Clone(values), func(v jsonx.Value) bool { return held[canonical(v)] })
}

// canonical is the same for each spelling of a number or a string.
func canonical(v jsonx.Value) string {
	if number := jsonschema.Number(v); number != nil {
		return number.RatString()
	}
	if v.Kind() == jsonx.String {
		return `"` + v.Text()
	}
	return string(v)
}

// inWords lists values, with quotes only around a string that would read as something else.
func inWords(values []jsonx.Value) string {
	var words []string
	for _, v := range values {
		if _, err := jsonx.Parse([]byte(v.Text())); err == nil || v.Text() == "" {
			words = append(words, string(v))
		} else {
			words = append(words, v.Text())
		}
	}
	return strings.Join(words, ", ")
}

func (r reading) compareArrays(before, after form) {
	olds, news := before.keywords["prefixItems"].Children(), after.keywords["prefixItems"].Children()
	oldRest, newRest := before.restOfItems(), after.restOfItems()
	for i := range max(len(olds), len(news)) {
		place := strconv.Itoa(i)
		r.descend("["+place+"]", cmp.Or(olds[place], oldRest), cmp.Or(news[place], newRest))
	}
	r.descend("[]", oldRest, newRest)
}

// restOfItems returns the schema of the items after those of a tuple.
func (f form) restOfItems() jsonx.Value {
	if f.keywords["prefixItems"] == "" {
		return f.keywords["items"]
	}
	return cmp.Or(f.keywords["items"], f.keywords["additionalItems"])
}

func (r reading) compareObjects(before, after form) {
	olds, news := r.fieldsOf(before, r.differ.before), r.fieldsOf(after, r.differ.after)
	wasOther, isOther := before.keywords["additionalProperties"], after.keywords["additionalProperties"]
	for _, name := range olds.names {
		path, was, is := "."+name, olds.required[name], news.required[name]
		switch {
		case news.schemas[name] == "" && olds.schemas[name] != "":
			r.addAt(path, true, "%s is gone", here)
			continue
		case was == is:
		case r.isInput() && is:
			r.addAt(path, true, "%s is now required", here)
		case r.isInput():
			r.addAt(path, false, "%s is no longer required", here)
		case was:
			r.addAt(path, true, "%s may now be absent", here)
		default:
			r.addAt(path, false, "%s is now always there", here)
		}
		r.descend(path, cmp.Or(olds.schemas[name], wasOther), cmp.Or(news.schemas[name], isOther))
	}
	invitedAnyKey := wasOther.Kind() == jsonx.Object || wasOther == "" && len(olds.names) == 0
	for _, name := range news.names {
		switch {
		case olds.schemas[name] != "" || olds.required[name]:
		case r.isInput() && news.required[name]:
			r.addAt("."+name, true, "%s is new, and required", here)
		default:
			r.addAt("."+name, false, "%s is new", here)
			if r.isInput() && invitedAnyKey {
				r.descend("."+name, wasOther, news.schemas[name])
			}
		}
	}
	switch {
	case wasOther != "false" && isOther != "false":
		r.descend(".*", wasOther, isOther)
	case wasOther == isOther:
	case r.isInput() && isOther == "false":
		r.add(true, "%s no longer takes further keys", here)
	case r.isInput():
		r.add(false, "%s now takes further keys", here)
	case wasOther.Kind() == jsonx.Object:
		r.add(true, "%s is no longer a map", here)
	}
}

// fields are the keys that an object describes or requires.
type fields struct {
	names    []string
	schemas  map[string]jsonx.Value
	required map[string]bool
}

func (r reading) fieldsOf(f form, library jsonschema.Library) fields {
	all := fields{schemas: map[string]jsonx.Value{}, required: map[string]bool{}}
	for name, schema := range f.keywords["properties"].Members() {
		all.names, all.schemas[name] = append(all.names, name), schema
	}
	for _, name := range jsonschema.Strings(f.keywords["required"]) {
		if all.schemas[name] == "" && !all.required[name] {
			all.names = append(all.names, name)
		}
		all.required[name] = r.role != requestRole || library.Top(all.schemas[name]).Get("readOnly") != "true"
	}
	return all
}

// compareConditions covers the keywords that hold a further schema for a value, or for a part of it.
func (r reading) compareConditions(before, after form) {
	for _, c := range [][2]string{
		{"then", ""}, {"else", ""}, {"contentSchema", ""}, {"contains", "[]"}, {"unevaluatedItems", "[]"},
		{"propertyNames", ".(its keys)"}, {"unevaluatedProperties", ".*"},
	} {
		r.descend(c[1], before.keywords[c[0]], after.keywords[c[0]])
	}
	for _, c := range [][2]string{{"patternProperties", ".*"}, {"dependentSchemas", ""}} {
		olds, news := before.keywords[c[0]], after.keywords[c[0]]
		for name, old := range olds.Members() {
			r.descend(c[1], old, news.Get(name))
		}
		for name, now := range news.Members() {
			if olds.Get(name) == "" {
				r.descend(c[1], "", now)
			}
		}
	}
	// Which way a change to one of these goes is not worked out.
	for _, keyword := range []string{"not", "if", "dependentRequired", "dependencies"} {
		bare := func(f form) jsonx.Value { return jsonschema.Rewrite(keyword, f.keywords[keyword], jsonschema.Bare) }
		if after.keywords[keyword] != "" && r.isInput() && bare(before) != bare(after) {
			r.add(true, "the condition %q of %s is new or has changed", keyword, here)
		}
	}
	// What is left of an allOf could not be merged, such as a second pattern.
	was, is := before.keywords["allOf"].Children(), after.keywords["allOf"].Children()
	for i := range max(len(was), len(is)) {
		r.descend("", was[strconv.Itoa(i)], is[strconv.Itoa(i)])
	}
}
