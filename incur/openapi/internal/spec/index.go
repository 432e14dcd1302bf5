package spec

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// An index is text that is searched, not read through. Fields are separated by tabs:
//
//	incur-openapi-index VERSION
//	SCHEMES                                      as JSON
//	NAME SUMMARY DESCRIBED                       for each group; then an empty line
//	GROUP NAME ID METHOD PATH SUMMARY NUMBER     for each entry, sorted by group; then an empty line
//	KEY JSON                                     for each part, sorted
//
// NUMBER ends in "s" for a streaming entry. A part's key is an operation's number,
// or a schema's reference, as a JSON string. A part that could not be read is a
// JSON string that says why. Version 2 has more keys and places in its parts, which a reader of 1 would drop.
// It also has the part "names", with the naming and the rows of the retired entries.
const (
	indexMark    = "incur-openapi-index "
	indexVersion = 2
	namesKey     = "names"
)

var errDamagedIndex = errors.New("the index is damaged; compile it again")

// IsIndex tells an index from a document.
func IsIndex(raw []byte) bool { return bytes.HasPrefix(raw, []byte(indexMark)) }

// IsOldIndex reports an index that an earlier version has made, and that may lack some of its document.
func IsOldIndex(raw []byte) bool {
	return IsIndex(raw) && !bytes.HasPrefix(raw, fmt.Appendf(nil, "%s%d\n", indexMark, indexVersion))
}

// Index returns all of the API in a form that [Read] opens at once. A broken
// operation keeps its fault.
func (a *API) Index() []byte {
	schemes, _ := jsonx.Marshal(a.Schemes) // they hold only strings
	out := fmt.Appendf(nil, "%s%d\n%s\n", indexMark, indexVersion, schemes)
	for _, g := range a.Groups {
		out = fmt.Appendf(out, "%s\t%s\t%t\n", g.Name, g.Summary, g.IsDescribed)
	}
	out = append(out, '\n')
	w := indexWriter{from: a.parts, parts: map[jsonx.Value]jsonx.Value{}}
	for _, g := range a.Groups {
		for _, e := range a.Entries(g.Name) {
			out = append(out, e.row()+"\n"...)
			w.addOperation(e.Number)
		}
	}
	out = append(out, '\n')
	var retired jsonx.Builder
	for _, e := range a.Names().Retired {
		e.Summary, e.Number = "", 0
		retired.Add(jsonx.Quote(e.row()))
	}
	w.parts[jsonx.Quote(namesKey)] = `{"naming":` + jsonx.Quote(string(a.Names().Naming)) + `,"retired":` + retired.Array() + "}"
	for _, key := range slices.Sorted(maps.Keys(w.parts)) {
		out = append(out, key+"\t"+w.parts[key]+"\n"...)
	}
	return out
}

func (e Entry) row() string {
	number := strconv.Itoa(e.Number)
	if e.Streaming {
		number += "s"
	}
	return strings.Join([]string{e.Group, e.Name, e.ID, e.Method, e.Path, e.Summary, number}, "\t")
}

type indexWriter struct {
	from  parts
	parts map[jsonx.Value]jsonx.Value
}

func (w indexWriter) addOperation(number int) {
	var text jsonx.Value
	op, err := w.from.operation(number)
	if err == nil {
		text, err = jsonx.Marshal(op)
	}
	pending := w.add(strconv.Itoa(number), text, err)
	for len(pending) > 0 {
		ref := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; w.parts[jsonx.Quote(ref)] == "" {
			schema, err := w.from.schema(ref)
			pending = append(pending, w.add(ref, schema, err)...)
		}
	}
}

// add stores a part or its fault, and returns the references in it.
func (w indexWriter) add(key string, part jsonx.Value, fault error) []string {
	if fault != nil {
		part = jsonx.Quote(fault.Error())
	}
	w.parts[jsonx.Quote(key)] = part
	return appendReferences(nil, part)
}

func appendReferences(refs []string, v jsonx.Value) []string {
	if !strings.Contains(string(v), `"$ref"`) {
		return refs
	}
	for key, member := range v.Members() {
		if key == "$ref" && member.Kind() == jsonx.String {
			refs = append(refs, member.Text())
		}
		refs = appendReferences(refs, member)
	}
	for item := range v.Items() {
		refs = appendReferences(refs, item)
	}
	return refs
}
