package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
)

// The places of an argument, besides those of a [spec.Param].
const (
	inBodyField   = "body"
	inWholeBody   = "whole body"
	inContentType = "content type"
	inAccept      = "accept"
	inPager       = "pager"
)

// argument is one property of a command's input, and where its value goes.
type argument struct {
	// key is the property, and name what the service calls it. They differ after a clash, and for a template in the path.
	key, name string
	place     string
	spec.Encoding
	schema           jsonx.Value
	required, isFile bool
	// bodyNeeds marks a field that an optional body must have if it is sent.
	bodyNeeds bool
	// takesOneFile marks a field of files that need not be a list.
	takesOneFile bool
	// supplied is sent for a required parameter that the caller leaves out.
	supplied jsonx.Value
	// isAuthors marks one whose value the author has fixed.
	isAuthors bool
}

// inputs are a command's arguments.
type inputs struct {
	list []argument
	// taken holds the keys that no further argument can have.
	taken map[string]bool
	// others is the schema of further fields of the body, if it takes any.
	others jsonx.Value
	// fixed holds values that every call sends.
	fixed []value
	// isUncut is set to read the schemas with all their levels.
	isUncut bool
	// shared are the parameters that come from Options.Parameters.
	shared []argument
}

func (in *inputs) read(c *command) error {
	expand := c.api.Schemas().Expand
	if in.isUncut {
		expand = c.api.Schemas().ExpandFully
	}
	if c.offersAll {
		in.add(argument{name: allKey, place: inPager, schema: `{"type":"boolean","description":"Fetch every page, and return one list."}`})
	}
	for _, p := range c.op.Params {
		schema, err := expand(p.Schema)
		if err != nil {
			return fmt.Errorf("the parameter %q: %w", p.Name, err)
		}
		if p.In == spec.InPath {
			schema, p.KeepsSlashes = asOneWord(schema), p.KeepsSlashes || spansSegments(p.Name, schema)
		}
		in.add(argument{name: p.Name, place: p.In, Encoding: p.Encoding, schema: schema, required: p.Required})
	}
	in.supplyParams(c.effect() == incur.ReadOnly)
	if c.op.Body != nil {
		schema, err := expand(c.op.Body.Schema)
		if err != nil {
			return fmt.Errorf("the body: %w", err)
		}
		in.addBody(c.op.Body, schema)
	}
	if types := c.op.AnswerTypes; len(types) > 0 && c.op.Result.Kind != spec.Stream {
		in.addAccept(types)
	}
	if c.offersAll { // it had the first choice of names, and is listed last
		in.list = append(in.list[1:], in.list[0])
	}
	if c.entry.Streaming {
		in.fixStreamSwitch(c.streamSwitch)
	}
	return nil
}

var uncutKey incur.Key[input.Uncut]

// uncutInput is the command's Input with the levels that were left open to keep it short.
func (c *command) uncutInput() jsonx.Value {
	uncut, shown := inputs{isUncut: true}, inputs{list: slices.Clone(c.inputs.list)}
	if uncut.read(c) == nil {
		for i, a := range shown.list {
			if deeper, found := uncut.find(a.place, a.name); found {
				shown.list[i].schema = deeper.schema
			}
		}
	}
	return shown.schema()
}

// add tells a name that is taken apart as a Dynamic does: "arg" before it, and then a number after it.
func (in *inputs) add(a argument) {
	if in.taken == nil {
		in.taken = map[string]bool{"yes": true, "dryRun": true}
	}
	isTaken := func() bool { return in.taken[a.key] }
	if a.key = cmp.Or(a.key, a.name); a.place == spec.InPath {
		a.key, _, _ = strings.Cut(a.name, "=")
	}
	if isTaken() {
		fallback := names.Camel("arg-" + a.key)
		a.key = fallback
		for n := 2; isTaken(); n++ {
			a.key = fallback + strconv.Itoa(n)
		}
		a.schema = withNote(a.schema, fmt.Sprintf("Sent as %q in the %s.", a.name, a.place))
	}
	in.list, in.taken[a.key] = append(in.list, a), true
}

// addAccept yields its name to an argument of the operation in any spelling, and to a body that takes any key.
func (in *inputs) addAccept(types []string) {
	a := argument{name: "accept", place: inAccept, schema: choiceOf(types, "The answer's media type.")}
	if in.others != "" || slices.ContainsFunc(in.list, func(own argument) bool { return names.FoldKey(own.key) == a.name }) {
		a.key = "argAccept"
	}
	in.add(a)
}

func choiceOf(choices []string, help string) jsonx.Value {
	enum, _ := jsonx.Marshal(choices)
	return `{"type":"string","description":` + jsonx.Quote(help) + `,"enum":` + enum + `}`
}

// supplyParams lets a caller leave out each required parameter whose value is known. In the path those are
// only the last, since arguments go by position, and no default chooses what a write is aimed at.
func (in *inputs) supplyParams(isRead bool) {
	isLast := true
	for i, a := range slices.Backward(in.list) {
		known, choices := a.schema.Get("default"), jsonschema.Distinct(jsonschema.Choices(a.schema))
		switch {
		case len(choices) == 1:
			known = choices[0]
		case len(choices) > 1 && !slices.Contains(choices, known), a.place == spec.InPath && !isRead:
			known = ""
		}
		isKnown := known.Kind() != jsonx.Null && known != `""` && !known.IsEmpty()
		if a.place == spec.InPath {
			isKnown = isKnown && isLast
			isLast = isKnown
		}
		if a.required && isKnown {
			in.list[i].supplied, in.list[i].schema = known, a.schema.With("default", known)
		}
	}
}

// find returns the argument that the service knows by name.
func (in *inputs) find(place, name string) (argument, bool) {
	i := slices.IndexFunc(in.list, func(a argument) bool { return a.place == place && a.name == name })
	if i < 0 {
		return argument{}, false
	}
	return in.list[i], true
}

// isGiven reports whether a caller can give v, which is not so if the author does.
func (in *inputs) isGiven(v value) bool {
	return !v.isAuthors && !slices.ContainsFunc(in.shared, func(a argument) bool { return a.place == v.place && a.name == v.name })
}

// withNote makes note a part of the description's first sentence, which is all that help shows.
func withNote(schema jsonx.Value, note string) jsonx.Value {
	if text := schema.Get("description").Text(); text != "" {
		note = strings.TrimSuffix(note, ".") + ": " + text
	}
	return schema.With("description", jsonx.Quote(note))
}

// asOneWord keeps a list or map in a path from taking the arguments after it.
func asOneWord(schema jsonx.Value) jsonx.Value {
	switch jsonschema.Type(schema) {
	case "array":
		return withNote(schema.With("type", `["array","string"]`), "A list, such as a,b.")
	case "object":
		if schema.Get("properties") == "" {
			return schema.With("additionalProperties", "{}")
		}
	}
	return schema
}

func (in *inputs) addBody(body *spec.Body, schema jsonx.Value) {
	whole := argument{name: "body", place: inWholeBody, required: body.Required}
	help := cmp.Or(schema.Get("description"), `"The request's body."`)
	fields, others := input.Properties(schema)
	types := body.Types
	if body.MayBeRequired && slices.ContainsFunc(fields, func(f input.Property) bool { return f.Required }) {
		body.Required = true
	}
	switch isForm := body.Kind == spec.FormBody || body.Kind == spec.MultipartBody; {
	case body.Kind == spec.FileBody:
		whole.name, whole.isFile, whole.schema = "file", true, fileSchema(schema, false)
		in.add(whole)
	case body.Kind == spec.TextBody:
		whole.schema = `{"type":"string","description":` + help + `}`
		in.add(whole)
	case len(fields) > 0:
		in.addFields(body, fields)
		in.others = others
		types = slices.DeleteFunc(slices.Clone(types), func(t string) bool { return t != body.Types[0] && strings.Contains(t, "json-patch") })
	case jsonschema.Type(schema) == "object" && jsonschema.IsClosed(schema): // it can only be empty
	case isForm:
		whole.schema = `{"type":"object","description":` + help + `}`
		in.add(whole)
	case slices.ContainsFunc(types, isYAMLPatch):
		whole.schema = withNote(`{"type":["object","array","string"],"description":`+help+`}`, "JSON, or text for a YAML type.")
		in.add(whole)
	case slices.ContainsFunc(types[1:], func(t string) bool { return strings.HasSuffix(t, "patch+json") }): // a patch is a list or an object, by its type
		whole.schema = `{"description":` + help + `}`
		in.add(whole)
	default:
		whole.schema = schema.With("description", help)
		in.add(whole)
	}
	if len(types) > 1 {
		choice := choiceOf(types, "The body's media type.").With("default", jsonx.Quote(types[0]))
		in.add(argument{name: "contentType", place: inContentType, schema: choice})
	}
}

func isYAMLPatch(mediaType string) bool {
	return strings.HasSuffix(spec.Essence(mediaType), "patch+yaml")
}

func (in *inputs) addFields(body *spec.Body, fields []input.Property) {
	for _, f := range fields {
		if f.Schema.Get("readOnly") == "true" || f.Schema == "false" {
			continue
		}
		a := argument{name: f.Name, place: inBodyField, Encoding: body.Fields[f.Name], schema: f.Schema}
		if one, many := takesFiles(f, a.ContentType); body.Kind == spec.MultipartBody && (one || many) {
			a.isFile, a.takesOneFile, a.schema = true, one, fileSchema(f.Schema, many)
		}
		if a.required, a.bodyNeeds = f.Required && body.Required, f.Required && !body.Required; a.bodyNeeds {
			a.schema = withNote(a.schema, "Required in the body.")
		}
		in.add(a)
	}
}

// takesFiles reports whether a field of a multipart body can be a file, or several.
// OpenAPI 3.1 describes one by its part's media type, and no type in its schema.
func takesFiles(f input.Property, partType string) (one, many bool) {
	isFile := func(schema jsonx.Value) bool {
		isUntyped := schema.Without("description").Without("deprecated").Without("maxLength") == "{}"
		return spec.IsBinary(schema) || isUntyped && partType != "" && !spec.IsJSONType(partType)
	}
	for _, schema := range append(slices.Collect(f.Schema.Get("anyOf").Items()), f.Schema) {
		one = one || isFile(schema) || f.Name == "file" && schema.Get("type") == `"string"`
		many = many || schema.Get("items") != "" && isFile(schema.Get("items"))
	}
	return one, many
}

func fileSchema(described jsonx.Value, many bool) jsonx.Value {
	schema := jsonx.Value(`{"type":"string"}`)
	if many {
		schema = `{"type":"array","items":` + schema + `}`
	}
	return withNote(schema.With("description", jsonx.Quote(described.Get("description").Text())), "A file to upload, or - for stdin.")
}

// fixStreamSwitch turns on, for every call, the argument by which a service is asked for a stream.
func (in *inputs) fixStreamSwitch(name string) {
	i := slices.IndexFunc(in.list, func(a argument) bool {
		return a.name == name && (a.place == inBodyField || a.place == spec.InQuery)
	})
	if i >= 0 {
		in.fixed = []value{{in.list[i], "true"}}
		in.list = slices.Delete(in.list, i, i+1)
	}
}

// needsFile reports whether a call without a file is pointless, so that no server need offer the command.
func (in *inputs) needsFile() bool {
	hasFile, hasOther := false, false
	for _, a := range in.list {
		if a.isFile && (a.required || a.bodyNeeds) {
			return true
		}
		hasFile, hasOther = hasFile || a.isFile, hasOther || !a.isFile && a.place == inBodyField
	}
	return hasFile && !hasOther
}

// schema returns the command's Input.
func (in *inputs) schema() jsonx.Value {
	var properties, required jsonx.Builder
	for _, a := range in.list {
		properties.Set(a.key, a.schema)
		if a.required && a.supplied == "" {
			required.Add(jsonx.Quote(a.key))
		}
	}
	schema := `{"type":"object","properties":` + properties.Object() + `,"required":` + required.Array()
	if in.others != "" {
		schema += `,"additionalProperties":` + in.others
	}
	return schema + "}"
}

// value is an argument that the caller gave.
type value struct {
	argument
	json jsonx.Value
}

// values matches a call's arguments to their places. One that has none is a further field of the body.
func (in *inputs) values(args jsonx.Value) []value {
	var values []value
	for key, member := range args.Members() {
		a := argument{key: key, name: key, place: inBodyField, schema: in.others}
		if i := slices.IndexFunc(in.list, func(a argument) bool { return a.key == key }); i >= 0 {
			a = in.list[i]
		}
		isFixed := slices.ContainsFunc(in.fixed, func(v value) bool { return v.key == key && !v.isAuthors })
		if !isFixed && (a.supplied == "" || member != "null") {
			values = append(values, value{a, member})
		}
	}
	for _, a := range in.list {
		if a.supplied != "" && args.Get(a.key).Kind() == jsonx.Null {
			values = append(values, value{a, a.supplied})
		}
	}
	return append(values, in.fixed...)
}
