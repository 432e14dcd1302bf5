package spec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// index holds the two sorted sections of an index.
type index struct {
	rows, parts lines
	version     int
}

func readIndex(raw []byte) (*API, error) {
	line, rest := lines(raw[len(indexMark):]).cut()
	version, err := strconv.Atoi(string(line))
	if err != nil || version < 1 {
		return nil, errDamagedIndex
	} else if version > indexVersion {
		return nil, fmt.Errorf("the index has the format %d, from a newer incur-go; upgrade, or compile it again", version)
	}
	line, rest = rest.cut()
	schemes, err := jsonx.Compact(line)
	api := &API{IsIndex: true}
	for s := range schemes.Items() {
		api.Schemes = append(api.Schemes, Scheme{
			Name: s.Get("name").Text(), Kind: SchemeKind(s.Get("kind").Text()), In: s.Get("in").Text(), Key: s.Get("key").Text(), Word: s.Get("word").Text(),
		})
	}
	for line, rest = rest.cut(); len(line) > 0; line, rest = rest.cut() {
		name, about, _ := strings.Cut(string(line), "\t")
		summary, described, _ := strings.Cut(about, "\t")
		api.Groups = append(api.Groups, Group{name, summary, described == "true"})
	}
	// No group's name begins with a quote, and every part's key does.
	end := sort.Search(len(rest), func(offset int) bool { return bytes.HasPrefix(rest.at(offset), []byte(`"`)) })
	if err != nil || end == 0 || end == len(rest) {
		return nil, errDamagedIndex
	}
	api.parts = index{rows: bytes.TrimRight(rest[:end], "\r\n"), parts: rest[end:], version: version}
	return api, nil
}

// ReadWholeIndex refuses an index that may have lost any of its names.
func ReadWholeIndex(raw []byte) (*API, error) {
	if !IsIndex(raw) {
		return nil, errors.New("it is no index")
	}
	api, err := readIndex(raw)
	if err != nil {
		return nil, err
	}
	all, rows := api.All(), bytes.Count(api.parts.(index).rows, []byte("\n"))+1
	if len(all) != rows || api.Names().err != nil || slices.ContainsFunc(all, func(e Entry) bool { return e.Number < 0 }) {
		return nil, errors.New("it is damaged")
	}
	return api, nil
}

// lines is text whose lines may end in CRLF, as Git can make them.
type lines []byte

func (l lines) cut() (line []byte, rest lines) {
	line, rest, _ = bytes.Cut(l, []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

// at returns the text from the start of the line that holds offset.
func (l lines) at(offset int) lines { return l[bytes.LastIndexByte(l[:offset], '\n')+1:] }

// from returns the sorted lines from the first that is not before prefix.
func (l lines) from(prefix []byte) lines {
	return l[sort.Search(len(l), func(offset int) bool { return bytes.Compare(l.at(offset), prefix) >= 0 }):]
}

func (x index) names() Names {
	if x.version == 1 {
		return Names{Naming: ByTag}
	}
	part, err := x.part(namesKey)
	n := Names{Naming: Naming(part.Get("naming").Text()), err: err}
	for row := range part.Get("retired").Items() {
		n.Retired = append(n.Retired, readEntry(row.Text()))
	}
	return n
}

func (x index) entries(group string) []Entry {
	var entries []Entry
	prefix := []byte(group + "\t")
	for line, rest := x.rows.from(prefix).cut(); bytes.HasPrefix(line, prefix); line, rest = rest.cut() {
		entries = append(entries, readEntry(string(line)))
	}
	return entries
}

func (x index) entriesWith(field string) []Entry {
	var entries []Entry
	for rest, wanted := x.rows, []byte("\t"+field+"\t"); ; {
		offset := bytes.Index(rest, wanted)
		if offset < 0 {
			return entries
		}
		var line []byte
		line, rest = rest.at(offset).cut()
		entries = append(entries, readEntry(string(line)))
	}
}

func readEntry(row string) (e Entry) {
	for _, field := range [...]*string{&e.Group, &e.Name, &e.ID, &e.Method, &e.Path, &e.Summary} {
		*field, row, _ = strings.Cut(row, "\t")
	}
	row, e.Streaming = strings.CutSuffix(row, "s")
	var err error
	if e.Number, err = strconv.Atoi(row); err != nil {
		e.Number = -1 // which has no part, so that a call reports the damage
	}
	return e
}

func (x index) part(key string) (jsonx.Value, error) {
	prefix := []byte(jsonx.Quote(key) + "\t")
	line, _ := x.parts.from(prefix).cut()
	text, isThere := bytes.CutPrefix(line, prefix)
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

// operation reads the part by hand, since preparing a decoder for its type would take longer than all the rest.
func (x index) operation(number int) (*Operation, error) {
	part, err := x.part(strconv.Itoa(number))
	if err != nil {
		return nil, err
	}
	result := part.Get("result")
	op := &Operation{
		Description: part.Get("description").Text(), Server: part.Get("server").Text(), AnswerTypes: jsonschema.Strings(part.Get("answerTypes")),
		Result: Result{
			Kind: ResultKind(result.Get("kind").Text()), Accept: result.Get("accept").Text(), StreamType: result.Get("streamType").Text(),
			Schema: result.Get("schema"), HasLink: result.Get("hasLink") == "true", Unchanged: result.Get("unchanged").Text(),
		},
	}
	for together := range part.Get("security").Items() {
		op.Security = append(op.Security, jsonschema.Strings(together))
	}
	for p := range part.Get("params").Items() {
		op.Params = append(op.Params, Param{p.Get("name").Text(), p.Get("in").Text(), p.Get("required") == "true", cmp.Or(p.Get("schema"), "{}"), encodingIn(p)})
	}
	if body := part.Get("body"); body != "" {
		op.Body = &Body{
			Kind: BodyKind(body.Get("kind").Text()), Types: jsonschema.Strings(body.Get("types")),
			Required: body.Get("required") == "true", MayBeRequired: body.Get("mayBeRequired") == "true", Schema: body.Get("schema"),
		}
		for name, field := range body.Get("fields").Members() {
			op.Body.setField(name, encodingIn(field))
		}
		if len(op.Body.Types) == 0 {
			return nil, errDamagedIndex
		}
	}
	return op, nil
}

func encodingIn(v jsonx.Value) Encoding {
	return Encoding{
		Style: v.Get("style").Text(), Explode: v.Get("explode") == "true",
		KeepsSlashes: v.Get("keepsSlashes") == "true", ContentType: v.Get("contentType").Text(),
	}
}
