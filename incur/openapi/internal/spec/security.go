package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// schemes returns those that can be sent. A document with none may still take a token.
func (d *document) schemes() []Scheme {
	defined := d.top["securityDefinitions"]
	if !d.isSwagger {
		defined, _ = d.files.find("#/components/securitySchemes")
	}
	defined, _ = d.files.resolve(defined)
	if d.hasNoSchemes = defined.Len() == 0; d.hasNoSchemes {
		return []Scheme{{Name: string(Bearer), Kind: Bearer}}
	}
	var schemes []Scheme
	for name, member := range defined.Members() {
		n, _ := d.files.resolve(node{member, defined.file}) // one that is broken cannot be sent
		if s := readScheme(n.Value); s.Kind != "" {
			s.Name = name
			schemes = append(schemes, s)
		}
	}
	return schemes
}

// readScheme returns no kind for a scheme that cannot be sent.
func readScheme(v jsonx.Value) Scheme {
	kind, word := strings.ToLower(v.Get("type").Text()), v.Get("scheme").Text()
	for _, name := range []string{strings.ToLower(word), kind} {
		switch name {
		case "bearer", "oauth2", "openidconnect":
			return Scheme{Kind: Bearer}
		case "basic":
			return Scheme{Kind: Basic}
		case "apikey":
			if v.Get("name") != "" {
				return Scheme{Kind: APIKey, In: v.Get("in").Text(), Key: v.Get("name").Text()}
			}
		}
	}
	if kind == "http" && !needsHandshake(word) {
		return Scheme{Kind: Bearer, Word: word}
	}
	return Scheme{}
}

// needsHandshake reports an HTTP scheme whose secret is proved, and must not be sent as it is.
func needsHandshake(word string) bool {
	family, _, _ := strings.Cut(strings.ToLower(word), "-")
	return slices.Contains([]string{"aws4", "concealed", "digest", "hawk", "hoba", "mutual", "negotiate", "ntlm", "scram", "signature", "vapid"}, family)
}

// security returns the sets of schemes that an operation takes. The last holds those that
// the document defines and never asks for, unless the operation says that it needs none.
func (d *document) security(p place, params []Param) [][]string {
	own := p.own["security"].Value
	required := cmp.Or(own, d.top["security"].Value)
	if d.hasNoSchemes && required != "[]" {
		return [][]string{{string(Bearer)}}
	}
	sets := setsIn(required)
	if d.hasNoSchemes || own == "[]" {
		return sets
	}
	var unnamed []string
	for _, s := range d.unnamed() {
		if !slices.ContainsFunc(params, s.IsRepeatedBy) {
			unnamed = append(unnamed, s.Name)
		}
	}
	if unnamed != nil {
		sets = append(sets, unnamed)
	}
	return sets
}

func setsIn(security jsonx.Value) (sets [][]string) {
	for alternative := range security.Items() {
		var together []string
		for name := range alternative.Members() {
			together = append(together, name)
		}
		if together != nil {
			sets = append(sets, together)
		}
	}
	return sets
}

func (d *document) withoutNamed(schemes []Scheme) []Scheme {
	rest := slices.Clone(schemes)
	remove := func(security node) {
		named := slices.Concat(setsIn(security.Value)...)
		rest = slices.DeleteFunc(rest, func(s Scheme) bool { return slices.Contains(named, s.Name) })
	}
	remove(d.top["security"])
	for i := 0; i < len(d.places) && len(rest) > 0; i++ {
		remove(d.places[i].own["security"])
	}
	return rest
}

// IsRepeatedBy reports whether p stands where s sends its key.
func (s Scheme) IsRepeatedBy(p Param) bool { return s.In == p.In && strings.EqualFold(s.Key, p.Name) }
