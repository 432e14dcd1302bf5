package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// An index is text in four sections, of which only the first three are read at start:
//
//	incur-openapi-index VERSION
//	{"schemes":[…],"groups":{…}}
//	GROUP NAME ID METHOD PATH SUMMARY NUMBER    a line for each entry, with tabs; then an empty line
//	KEY JSON                                    a line for each part, sorted, with a tab
//
// A part's key is an operation's number, or a schema's reference, as a JSON
// string. NUMBER ends in "s" for a streaming entry. A part that could not be read
// is a JSON string that says why.
const (
	indexMark    = "incur-openapi-index "
	indexVersion = 1
)

type indexHead struct {
	Schemes []Scheme          `json:"schemes"`
	Groups  map[string]string `json:"groups"`
}

var errDamagedIndex = errors.New("the index is damaged; compile it again")

// IsIndex tells an index from a document.
func IsIndex(raw []byte) bool { return bytes.HasPrefix(raw, []byte(indexMark)) }

// Index returns all of the API in a form that [Read] opens at once. A broken
// operation keeps its fault.
func (a *API) Index() []byte {
	head, _ := json.Marshal(indexHead{a.Schemes, a.Groups}) // it holds only strings
	out := fmt.Appendf(nil, "%s%d\n%s\n", indexMark, indexVersion, head)
	w := indexWriter{from: a.parts, parts: map[jsonx.Value]jsonx.Value{}}
	for _, e := range a.Entries {
		number := strconv.Itoa(e.number)
		w.addOperation(e.number)
		if e.Streaming {
			number += "s"
		}
		out = append(out, strings.Join([]string{e.Group, e.Name, e.ID, e.Method, oneLine(e.Path), e.Summary, number}, "\t")+"\n"...)
	}
	out = append(out, '\n')
	for _, key := range slices.Sorted(maps.Keys(w.parts)) {
		out = append(out, key+"\t"+w.parts[key]+"\n"...)
	}
	return out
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

func readIndex(raw []byte) (*API, error) {
	version, rest := cutLine(raw[len(indexMark):])
	if n, err := strconv.Atoi(string(version)); err != nil || n < 1 {
		return nil, errDamagedIndex
	} else if n > indexVersion {
		return nil, fmt.Errorf("the index has the format %d, from a newer incur-go; upgrade, or compile it again", n)
	}
	var head indexHead
	line, rest := cutLine(rest)
	if json.Unmarshal(line, &head) != nil {
		return nil, errDamagedIndex
	}

	rows, count := rest, 0
	for line, rest = cutLine(rest); len(line) > 0; line, rest = cutLine(rest) {
		count++
	}
	api := &API{Schemes: head.Schemes, Groups: head.Groups, Entries: make([]Entry, count), parts: index(rest)}
	table := string(rows[:len(rows)-len(rest)])
	for i := range api.Entries {
		var row string
		row, table, _ = strings.Cut(table, "\n")
		if err := api.Entries[i].read(row); err != nil {
			return nil, errDamagedIndex
		}
	}
	if len(rest) == 0 {
		return nil, errDamagedIndex
	}
	return api, nil
}

func (e *Entry) read(row string) (err error) {
	for _, field := range [...]*string{&e.Group, &e.Name, &e.ID, &e.Method, &e.Path, &e.Summary} {
		*field, row, _ = strings.Cut(row, "\t")
	}
	row, e.Streaming = strings.CutSuffix(strings.TrimSuffix(row, "\r"), "s")
	e.number, err = strconv.Atoi(row)
	return err
}

// cutLine also takes CRLF, which Git may have made of an index's line ends.
func cutLine(text []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(text, []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

// index is the sorted lines of an index's parts.
type index []byte

func (x index) part(key string) (jsonx.Value, error) {
	wanted := []byte(jsonx.Quote(key) + "\t")
	lineAt := func(offset int) []byte { return x[bytes.LastIndexByte(x[:offset], '\n')+1:] }
	found := sort.Search(len(x), func(offset int) bool { return bytes.Compare(lineAt(offset), wanted) >= 0 })
	line, _ := cutLine(x[found:])
	text, isThere := bytes.CutPrefix(line, wanted)
	part, err := jsonx.Compact(text)
	switch {
	case !isThere || err != nil:
		return "", errDamagedIndex
	case part.Kind() == jsonx.String:
		return "", errors.New(part.Text())
	}
	return part, nil
}

func (x index) schema(ref string) (jsonx.Value, error) { return x.part(ref) }

func (x index) operation(number int) (*Operation, error) {
	part, err := x.part(strconv.Itoa(number))
	if err != nil {
		return nil, err
	}
	op := &Operation{}
	if json.Unmarshal([]byte(part), op) != nil {
		return nil, errDamagedIndex
	}
	return op, nil
}
