package jsonschema

import (
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// NullMark is the keyword by which the draft of a Go type's schema says "or null".
const NullMark = "x-or-null"

// maxInlined bounds the bytes that references may add to one schema, which is
// factorial in a family of definitions that all refer to each other.
const maxInlined = 1 << 20

// maxNested bounds how many references are followed one inside the other.
const maxNested = 12

// Inline returns schema with no references, definitions or "nullable", and with "type" first. A reference
// that is recursive, leads outside the schema or is past the limit keeps at most its type.
func Inline(schema jsonx.Value) jsonx.Value {
	return normalize(schema, scope{document: newDocument(schema, nil), entered: []string{"#"}})
}

// Normalize is [Inline] for a schema made from a Go type, whose references lead only into the "$defs" around them.
func Normalize(draft jsonx.Value) jsonx.Value { return normalize(draft, scope{}) }

// normalize turns a draft into the form that [Inline] promises.
func normalize(draft jsonx.Value, in scope) jsonx.Value {
	if draft == "true" {
		return "{}"
	}
	if draft.Kind() != jsonx.Object {
		return draft
	}
	if draft.Get("$defs") != "" && (in.document == nil || in.document.root != draft) {
		in.document = newDocument(draft, in.document)
	}
	var b jsonx.Builder
	if types := draft.Get("type"); types != "" {
		b.Set("type", types)
	}
	for keyword, v := range draft.Members() {
		switch keyword {
		case "type", NullMark, "nullable", "$schema", "$id", "$anchor", "$defs", "definitions", "$ref", "$dynamicRef":
			continue
		}
		if holdingOf(keyword) == holdsOne && v.Kind() == jsonx.Array { // a tuple of draft 7
			keyword = "prefixItems"
		}
		if keyword == "enum" && v.Kind() == jsonx.Array { // strict validators refuse a repeat
			v = List(Distinct(listed(v)))
		}
		b.Set(keyword, Rewrite(keyword, v, func(inner jsonx.Value) jsonx.Value { return normalize(inner, in) }))
	}
	s := b.Object()
	if ref := draft.Get("$ref"); ref != "" {
		s = overlay(in.resolve(ref.Text()), s)
	}
	if draft.Get(NullMark) != "" || draft.Get("nullable") == "true" { // as OpenAPI 3.0 says it
		return orNull(s)
	}
	return s
}

// overlay returns base, the target of a reference, with the keywords beside that reference in place of its own.
// Properties and required names add up.
func overlay(base, top jsonx.Value) jsonx.Value {
	for keyword, v := range top.Members() {
		if known := base.Get(keyword); known != "" && keyword == "required" {
			v = gathered(keyword, []jsonx.Value{known, v})
		} else if known != "" && keyword == "properties" {
			for name, property := range v.Members() {
				known = known.With(name, property)
			}
			v = known
		}
		base = base.With(keyword, v)
	}
	return base
}

func orNull(s jsonx.Value) jsonx.Value {
	for keyword := range s.Members() {
		switch keyword {
		case "const", "allOf", "anyOf", "oneOf", "not", "if": // these bind null too
			return `{"anyOf":[` + s + `,{"type":"null"}]}`
		}
	}
	for keyword, null := range map[string]jsonx.Value{"type": `"null"`, "enum": "null"} {
		if v := s.Get(keyword); v != "" {
			others := slices.DeleteFunc(listed(v), func(held jsonx.Value) bool { return held == null })
			s = s.With(keyword, List(append(others, null)))
		}
	}
	return s
}

// document is a schema that references can point into.
type document struct {
	root jsonx.Value
	// outer holds the document that this one stands in, if any.
	outer    *document
	pointers Pointers
	inlined  int
}

func newDocument(root jsonx.Value, outer *document) *document {
	return &document{root: root, outer: outer, pointers: Pointers{}}
}

// scope is where normalize stands: in which document, and inside which references.
type scope struct {
	document *document
	entered  []string
}

func (in scope) resolve(ref string) jsonx.Value {
	doc := in.document
	for doc != nil && doc.find(ref).Kind() != jsonx.Object {
		doc = doc.outer
	}
	if doc == nil {
		return "{}"
	}
	const small = 512
	target := doc.find(ref)
	isCheap := len(target) < small && !strings.Contains(string(target), `"$ref"`)
	if !slices.Contains(in.entered, ref) && (isCheap || doc.inlined < maxInlined && len(in.entered) <= maxNested) {
		doc.inlined += len(target)
		return normalize(target, scope{doc, append(slices.Clip(in.entered), ref)})
	}
	if Type(target) == "object" && target.Get("nullable") != "true" {
		return `{"type":` + target.Get("type") + `}`
	}
	return "{}"
}

// find follows a reference such as "#/$defs/user". It returns nothing for one to another document.
func (d *document) find(ref string) jsonx.Value {
	plain, err := url.PathUnescape(ref)
	pointer, isLocal := strings.CutPrefix(plain, "#")
	if err != nil || !isLocal {
		return ""
	}
	return d.pointers.Find(d.root, pointer)
}
