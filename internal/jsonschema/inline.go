package jsonschema

import (
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// maxInlined bounds the bytes that references may add to one schema, which is
// factorial in a family of definitions that all refer to each other.
const maxInlined = 1 << 20

// maxNested bounds how many references are followed one inside the other.
const maxNested = 12

// Inline returns a schema in the form that [Normalize] promises. A reference that
// is recursive, leads outside the schema or is past the limit keeps at most its type.
func Inline(schema jsonx.Value) jsonx.Value {
	return normalize(schema, scope{document: newDocument(schema, nil), entered: []string{"#"}})
}

// document is a schema that references can point into.
type document struct {
	root jsonx.Value
	// outer holds the document that this one stands in, if any.
	outer *document
	// members indexes, by pointer, the objects that references have led through.
	members map[string]map[string]jsonx.Value
	inlined int
}

func newDocument(root jsonx.Value, outer *document) *document {
	return &document{root: root, outer: outer, members: map[string]map[string]jsonx.Value{}}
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
	pointer, err := url.PathUnescape(ref)
	steps := strings.Split(pointer, "/")
	if err != nil || steps[0] != "#" {
		return ""
	}
	at, v := "#", d.root
	for _, step := range steps[1:] {
		if d.members[at] == nil {
			d.members[at] = v.Children()
		}
		at, v = at+"/"+step, d.members[at][strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
	}
	return v
}
