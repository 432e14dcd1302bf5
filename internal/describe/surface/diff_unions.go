package surface

import (
	"cmp"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// alternatives returns the branches of an anyOf or oneOf, each with the keywords beside it, or else the schema itself.
func alternatives(schema jsonx.Value) []jsonx.Value {
	for _, keyword := range []string{"anyOf", "oneOf"} {
		var all []jsonx.Value
		for branch := range schema.Get(keyword).Items() {
			all = append(all, alternatives(merged(schema.Without(keyword), branch))...)
		}
		if all != nil {
			return all[:min(len(all), maxAlternatives)]
		}
	}
	if schema.Get("allOf") == "" {
		return []jsonx.Value{schema}
	}
	whole := schema.Without("allOf")
	for part := range schema.Get("allOf").Items() {
		whole = merged(whole, part)
	}
	return alternatives(whole)
}

// maxAlternatives bounds the work on unions of unions.
const maxAlternatives = 1000

// merged lays part over whole, and keeps the properties and the required names of both.
func merged(whole, part jsonx.Value) jsonx.Value {
	for keyword, v := range part.Members() {
		switch known := whole.Get(keyword); {
		case keyword == "properties" && known.Kind() == jsonx.Object:
			for name, property := range v.Members() {
				known = known.With(name, property)
			}
			v = known
		case keyword == "required":
			var both jsonx.Builder
			for _, name := range slices.Concat(jsonschema.Strings(known), jsonschema.Strings(v)) {
				both.Add(jsonx.Quote(name))
			}
			v = both.Array()
		}
		whole = whole.With(keyword, v)
	}
	return whole
}

// compareAlternatives reports how each old form of an input differs from the new form that is nearest
// to it, and for an output how each new form differs from the nearest old one.
func (d *schemaDiffer) compareAlternatives(path string, olds, news []jsonx.Value) {
	forms, candidates := news, olds
	if d.isInput {
		forms, candidates = olds, news
	}
	for _, form := range forms {
		if slices.Contains(candidates, form) {
			continue
		}
		var trials []findings
		for _, candidate := range candidates {
			trial := schemaDiffer{root: d.root, isInput: d.isInput}
			if d.isInput {
				trial.compare(path, form, candidate)
			} else {
				trial.compare(path, candidate, form)
			}
			trials = append(trials, trial.findings)
		}
		nearest := slices.MinFunc(trials, func(a, b findings) int { return cmp.Or(a.breakCount()-b.breakCount(), len(a)-len(b)) })
		for _, f := range nearest {
			if !slices.Contains(d.findings, f) {
				d.findings = append(d.findings, f)
			}
		}
	}
	if len(olds) != len(news) {
		d.add(false, "the number of forms of %s changed from %d to %d", d.place(path), len(olds), len(news))
	}
}
