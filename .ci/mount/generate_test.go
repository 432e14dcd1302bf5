package mount

import (
	"maps"
	"math"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// generate returns a value that the validator takes for the schema, if it finds one.
// Objects have their optional properties down to the level optional.
func generate(ref *openapi3.SchemaRef, optional, depth int) (any, bool) {
	if ref == nil || ref.Value == nil {
		return "any", true
	}
	s := ref.Value
	if depth > 14 {
		return nil, false
	}
	for _, level := range slices.Compact([]int{optional, 0}) {
		for _, candidate := range candidates(s, level, depth) {
			if v, ok := candidate(); ok && v != nil && s.VisitJSON(v, openapi3.VisitAsRequest()) == nil {
				return v, true
			}
		}
	}
	return nil, s.PermitsNull()
}

type candidate func() (any, bool)

func candidates(s *openapi3.Schema, optional, depth int) []candidate {
	var all []candidate
	add := func(values ...any) {
		for _, v := range values {
			all = append(all, func() (any, bool) { return v, true })
		}
	}
	add(s.Const)
	add(s.Enum...)
	whole := flatten(s)
	for _, branch := range slices.Concat(whole.OneOf, whole.AnyOf) {
		merged := &openapi3.Schema{AllOf: openapi3.SchemaRefs{branch, {Value: &openapi3.Schema{Properties: whole.Properties, Required: whole.Required}}}}
		all = append(all, func() (any, bool) {
			v, ok := generate(merged.NewRef(), optional, depth+1)
			if object, isObject := v.(map[string]any); isObject && whole.Discriminator != nil {
				for name, target := range whole.Discriminator.Mapping {
					if target.Ref != "" && strings.HasSuffix(target.Ref, strings.TrimLeft(branch.Ref, "./")) {
						object[whole.Discriminator.PropertyName] = name
					}
				}
			}
			return v, ok
		})
	}
	add(whole.Enum...)
	switch {
	case whole.Type.Includes("object") || whole.Type == nil && len(whole.Properties)+len(whole.Required) > 0:
		all = append(all, func() (any, bool) { return objectOf(whole, optional, depth) })
	case whole.Type.Includes("array") || whole.Items != nil:
		all = append(all, func() (any, bool) {
			item, ok := generate(whole.Items, optional, depth+1)
			return slices.Repeat([]any{item}, max(1, int(whole.MinItems))), ok
		})
		add([]any{})
	case whole.Type.Includes("boolean"):
		add(true)
	case whole.Type.Includes("integer") || whole.Type.Includes("number"):
		add(7.0, 1.0, 0.0)
		if whole.Min != nil {
			add(math.Ceil(*whole.Min), math.Ceil(*whole.Min)+1)
		}
	default:
		add(text(whole))
	}
	add(s.Example, s.Default)
	return all
}

// flatten merges the parts of an allOf, well enough to make a candidate from.
func flatten(s *openapi3.Schema) *openapi3.Schema {
	whole := *s
	whole.Properties = maps.Collect(maps.All(s.Properties))
	for _, ref := range s.AllOf {
		part := flatten(ref.Value)
		if len(whole.Properties)+len(part.Properties) == 0 && whole.Type == nil && len(whole.OneOf)+len(whole.AnyOf) == 0 {
			required := whole.Required
			whole = *part
			whole.Required = slices.Concat(required, part.Required)
			continue
		}
		for name, property := range part.Properties {
			if other := whole.Properties[name]; other != nil {
				property = (&openapi3.Schema{AllOf: openapi3.SchemaRefs{property, other}}).NewRef()
			}
			whole.Properties[name] = property
		}
		whole.Required = slices.Concat(whole.Required, part.Required)
		whole.OneOf, whole.AnyOf = slices.Concat(whole.OneOf, part.OneOf), slices.Concat(whole.AnyOf, part.AnyOf)
	}
	return &whole
}

func objectOf(s *openapi3.Schema, optional, depth int) (map[string]any, bool) {
	members := map[string]any{}
	for _, name := range slices.Concat(s.Required, slices.Sorted(maps.Keys(s.Properties))) {
		property, required := s.Properties[name], slices.Contains(s.Required, name)
		_, done := members[name]
		if done || property != nil && isReadOnly(property) || !required && optional == 0 && len(members) >= max(1, int(s.MinProps)) {
			continue
		}
		if !required && depth > 6 {
			continue
		}
		if v, ok := generate(property, max(optional-1, 0), depth+1); ok && (v != nil || required) {
			members[name] = v
		} else if required {
			return nil, false
		}
	}
	if len(s.Properties)+len(members) == 0 && (s.AdditionalProperties.Has == nil || *s.AdditionalProperties.Has) {
		if v, ok := generate(s.AdditionalProperties.Schema, 0, depth+1); ok {
			members["key"] = v
		}
	}
	return members, true
}

func isReadOnly(s *openapi3.SchemaRef) bool {
	return s.Value.ReadOnly || slices.ContainsFunc(s.Value.AllOf, isReadOnly)
}

// text is awkward wherever the schema allows, so that escaping is put to the test.
func text(s *openapi3.Schema) string {
	formats := map[string]string{
		"date": "2026-01-31", "date-time": "2026-01-31T10:00:00Z", "byte": "aGk=", "email": "a@example.com",
		"uuid": "123e4567-e89b-42d3-a456-426614174000", "uri": "https://example.com/a", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1",
	}
	if sample, known := formats[s.Format]; known {
		return sample
	}
	if pattern, err := syntax.Parse(s.Pattern, syntax.Perl); err == nil && s.Pattern != "" {
		return matching(pattern, max(1, int(s.MinLength)))
	}
	sample := "a ?#&=%/+b" + strings.Repeat("c", int(s.MinLength))
	if s.MaxLength != nil {
		return sample[:min(len(sample), int(*s.MaxLength))]
	}
	return sample
}

// matching returns text that matches re, with each open repetition taken that many times.
func matching(re *syntax.Regexp, times int) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		return string(min(re.Rune[len(re.Rune)-1], 'z'))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpPlus, syntax.OpStar:
		return strings.Repeat(matching(re.Sub[0], 1), times)
	case syntax.OpRepeat:
		return strings.Repeat(matching(re.Sub[0], 1), max(re.Min, 1))
	case syntax.OpAlternate, syntax.OpCapture:
		return matching(re.Sub[0], times)
	case syntax.OpConcat:
		var all string
		for _, part := range re.Sub {
			all += matching(part, times)
		}
		return all
	}
	return ""
}
