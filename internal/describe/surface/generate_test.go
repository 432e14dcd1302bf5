package surface_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
)

type object = map[string]any

// dice makes and changes tools at random. It draws from small sets, so that names and values often meet.
type dice struct{ *rand.Rand }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) name() string { return pick(d, "a", "b", "id", "pageSize", "page_size", "kind", "yes") }

// schema may refer to the definitions D0 and D1, under the prefix "#/components/schemas/".
func (d dice) schema(depth int) object {
	s := object{}
	kinds := []string{"string", "string", "integer", "integer", "number", "boolean", "any", "array", "object", "object", "oneOf", "allOf", "$ref"}
	if depth == 0 {
		kinds = kinds[:7]
	}
	switch kind := pick(d, kinds...); kind {
	case "any":
	case "$ref":
		s[kind] = "#/components/schemas/" + pick(d, "D0", "D1")
	case "oneOf":
		s[kind] = []any{d.schema(depth - 1), d.schema(depth - 1)}
	case "allOf":
		s[kind] = []any{d.object(depth - 1), d.object(depth - 1)}
	case "array":
		s["type"], s["items"] = kind, d.schema(depth-1)
	case "object":
		return d.object(depth - 1)
	default:
		s["type"] = kind
	}
	if d.oneIn(2) {
		d.limit(s)
	}
	return s
}

func (d dice) object(depth int) object {
	properties := object{}
	for range d.IntN(4) {
		properties[d.name()] = d.schema(depth)
	}
	s := object{"type": "object", "properties": properties}
	if d.oneIn(2) {
		d.limit(s)
	}
	return s
}

// limit sets one keyword that suits s's type.
func (d dice) limit(s object) {
	switch s["type"] {
	case "string":
		maps.Copy(s, pick(d, object{"minLength": d.IntN(3)}, object{"maxLength": d.IntN(4)}, object{"pattern": pick(d, "^x", "y$")},
			object{"enum": pick(d, []any{"x"}, []any{"x", "xy"}, []any{"xy", "1"})}, object{"const": "x"}, object{"default": "x"}, object{"nullable": true}))
	case "integer", "number":
		maps.Copy(s, pick(d, object{"minimum": d.IntN(4)}, object{"maximum": d.IntN(7)}, object{"exclusiveMaximum": d.IntN(7)}, object{"multipleOf": 1 + d.IntN(4)},
			object{"enum": pick(d, []any{1}, []any{1, 2})}, object{"default": d.IntN(2)}, object{"type": []any{s["type"], pick(d, "null", "string")}}))
	case "array":
		maps.Copy(s, pick(d, object{"minItems": d.IntN(3)}, object{"maxItems": d.IntN(3)}, object{"uniqueItems": true}, object{"prefixItems": []any{d.schema(0)}}))
	case "object":
		maps.Copy(s, pick(d, object{"required": []any{d.name()}}, object{"required": []any{d.name()}},
			object{"additionalProperties": pick[any](d, false, true, d.schema(0))}, object{"maxProperties": 1}))
	default:
		maps.Copy(s, pick(d, object{"description": "Words."}, object{"readOnly": true}))
	}
}

// operation is the source of a tool with one command: an operation of a document, or a Dynamic whose input is its body.
type operation struct {
	Method, Server, Path, MediaType string
	Params                          []object
	Body, Definitions               object
	BodyRequired                    bool
}

func (d dice) operation() operation {
	op := operation{
		Method: "post", Server: "/v1", Path: "/things/{id}", MediaType: pick(d, jsonType, jsonType, formType), BodyRequired: d.oneIn(2),
		Body: pick(d, d.object(2), d.object(2), d.object(2), d.schema(2)), Definitions: object{"D0": d.object(1), "D1": d.schema(2)},
		Params: []object{{"name": "id", "in": "path", "required": true, "schema": object{"type": "string"}}},
	}
	for range d.IntN(3) {
		op.Params = append(op.Params, d.param())
	}
	return op
}

const (
	jsonType = "application/json"
	formType = "application/x-www-form-urlencoded"
)

func (d dice) param() object {
	return object{"name": d.name(), "in": pick(d, "query", "query", "header", "cookie"), "required": d.oneIn(5), "schema": d.schema(1)}
}

// changed returns a copy of op with one change.
func (d dice) changed(op operation) operation {
	op = decode[operation](encode(op))
	p := pick(d, op.Params...)
	switch n := d.IntN(24); {
	case n == 0:
		op.Method = "patch"
	case n == 1:
		op.Server, op.Path = pick(d, "/v1", "/v2", ""), pick(d, "/things/{id}", "/v1/things/{id}", "/{id}/things")
	case n == 2:
		op.MediaType = pick(d, jsonType, formType)
	case n == 3:
		op.BodyRequired = !op.BodyRequired
	case n <= 5:
		op.Params = slices.Insert(op.Params, 1, d.param())
	case n <= 8 && p["in"] != "path":
		maps.Copy(p, pick(d, object{"in": pick(d, "query", "header", "cookie")}, object{"name": d.name()}, object{"required": p["required"] != true},
			object{"explode": d.oneIn(2)}, object{"in": "query", "style": pick(d, "pipeDelimited", "deepObject")}))
	default:
		all := schemasIn(op.Body, op.Body, op.Definitions["D0"], op.Definitions["D1"])
		for _, p := range op.Params[1:] {
			all = append(all, schemasIn(p["schema"])...)
		}
		d.change(pick(d, all...))
	}
	return op
}

func (d dice) change(s object) {
	properties, isObject := s["properties"].(object)
	switch n := d.IntN(8); {
	case n <= 1 && isObject:
		properties[d.name()] = d.schema(1)
	case n == 2 && len(s) > 0:
		delete(s, pick(d, slices.Sorted(maps.Keys(s))...))
	case n == 3:
		old := maps.Clone(s)
		clear(s)
		maps.Copy(s, pick(d, object{"anyOf": []any{old, d.schema(1)}}, object{"allOf": []any{old, d.schema(0)}}, object{"allOf": []any{old}}))
	case n == 4:
		clear(s)
		maps.Copy(s, d.schema(1))
	default:
		d.limit(s)
	}
}

// schemasIn returns schemas and all those inside them.
func schemasIn(schemas ...any) (all []object) {
	for _, schema := range schemas {
		s, isObject := schema.(object)
		if !isObject {
			continue
		}
		all = append(append(all, s), schemasIn(s["items"], s["additionalProperties"])...)
		for _, keyword := range []string{"oneOf", "anyOf", "allOf", "prefixItems"} {
			list, _ := s[keyword].([]any)
			all = append(all, schemasIn(list...)...)
		}
		properties, _ := s["properties"].(object)
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			all = append(all, schemasIn(properties[name])...)
		}
	}
	return all
}

// value returns something of the shape of a published schema. It heeds no limits, so the tool may refuse it.
func (d dice) value(schema any) any {
	s, _ := schema.(object)
	for _, keyword := range []string{"oneOf", "anyOf", "enum"} {
		if list, _ := s[keyword].([]any); len(list) > 0 && keyword == "enum" {
			return pick(d, list...)
		} else if len(list) > 0 {
			return d.value(pick(d, list...))
		}
	}
	kind := s["type"]
	if list, isList := kind.([]any); isList {
		kind = pick(d, list...)
	}
	if kind == nil {
		kind = pick(d, "string", "number", "boolean", "array")
	}
	switch kind {
	case "null":
		return nil
	case "boolean":
		return d.oneIn(2)
	case "integer":
		return d.IntN(8) - 1
	case "number":
		return float64(d.IntN(14)-1) / 2
	case "array":
		items := []any{}
		for range d.IntN(3) {
			items = append(items, d.value(s["items"]))
		}
		return items
	case "object":
		return d.members(s)
	}
	return pick(d, "x", "x", "xy", "y", "1", "x,y", "[xyz]", "")
}

// members gives a key that s does not name only if s invites one.
func (d dice) members(s object) object {
	members := object{}
	properties, _ := s["properties"].(object)
	if others, invites := s["additionalProperties"].(object); (invites || len(properties) == 0) && d.oneIn(2) {
		members[d.name()] = d.value(others)
	}
	required, _ := s["required"].([]any)
	for _, name := range required {
		members[name.(string)] = d.value(properties[name.(string)])
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if d.oneIn(2) {
			members[name] = d.value(properties[name])
		}
	}
	return members
}

func encode(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}

func decode[T any](text []byte) (v T) {
	if err := json.Unmarshal(text, &v); err != nil {
		panic(err)
	}
	return v
}
