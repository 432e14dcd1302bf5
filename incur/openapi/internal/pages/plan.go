// Package pages reads a service's list page by page, and knows whether it has all of it.
//
// A [Plan] holds what an operation's document and author say about its paging. A
// [List] completes that from the answers, checks each page, and says what to ask
// for next. The package sends nothing itself.
package pages

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/text/names"
)

// The usual names of parameters. An operation with a page, offset or cursor among
// these owns the flag --all, so a change to them would rename released flags.
const (
	pageParams   = " page pagenumber pageno pagenum "
	offsetParams = " offset skip startat "
	sizeParams   = " limit perpage pagesize maxresults top size count "
	cursorParams = " cursor pagetoken nexttoken nextpagetoken pagecursor startcursor continue continuationtoken after startingafter marker "
)

// isOneOf compares names without their case and punctuation, so that per_page is perPage.
func isOneOf(list, name string) bool {
	letters := names.Letters(name)
	return letters != "" && strings.Contains(list, " "+letters+" ")
}

// Operation is what a plan is made from.
type Operation struct {
	Path   string
	Params []Param
	// HasBody is set if the request has a body that is made of fields.
	HasBody bool
	// IsOpen is set if it may have parameters besides Params.
	IsOpen bool
	// Result is the schema of an answer. HasLink is set if it declares a Link header.
	Result  jsonx.Value
	HasLink bool
}

// Stated is an author's word on the paging. Each field is as in openapi.Paging.
type Stated struct {
	Rows, Next, More, Total    string
	Cursor, Page, Offset, Size string
}

// Plan is what is known of an operation's paging before it has answered.
type Plan struct {
	// Rule, if set, returns the query parameters that differ for the next page. It replaces the other ways to find that.
	Rule func(Request, Answer) url.Values

	op                               Operation
	cursor, back, page, offset, size Param
	stated                           map[role]place
	// hint is a parameter whose name suggests that an answer may be only a part of the list.
	hint Param
	// hasUsualParams is set if a page, an offset or a cursor goes by a usual name.
	hasUsualParams bool
	// sample is an answer as the schema describes it, with empty lists and no values.
	sample jsonx.Value
}

// NewPlan reports a statement that does not fit the operation.
func NewPlan(op Operation, s Stated) (*Plan, error) {
	p := &Plan{op: op, stated: map[role]place{}, sample: sampleOf(op.Result, 0)}
	for _, param := range op.Params {
		p.recognise(param)
		if !p.hint.exists() && hintsAtPages(param) {
			p.hint = param
		}
	}
	if s.Cursor+s.Page+s.Offset != "" {
		p.cursor, p.page, p.offset = Param{}, Param{}, Param{}
	}
	return p, cmp.Or(
		p.stateParam("Cursor", s.Cursor, &p.cursor), p.stateParam("Page", s.Page, &p.page),
		p.stateParam("Offset", s.Offset, &p.offset), p.stateParam("Size", s.Size, &p.size),
		p.statePlace(rowsRole, s.Rows), p.statePlace(nextRole, s.Next), p.statePlace(moreRole, s.More), p.statePlace(totalRole, s.Total),
	)
}

func (p *Plan) recognise(param Param) {
	name := param.Name
	if inner, isNested := strings.CutPrefix(name, "page["); isNested && !isOneOf(pageParams+sizeParams+cursorParams, name) {
		name = inner // JSON:API has page[offset] and page[after].
	}
	isText := jsonschema.Type(param.Schema) == "string"
	isTime := strings.HasPrefix(param.Schema.Get("format").Text(), "date")
	take := func(slot *Param) {
		if !slot.exists() {
			*slot = param
		}
		p.hasUsualParams = p.hasUsualParams || name == param.Name && slot != &p.size && slot != &p.back
	}
	switch {
	case isOneOf(sizeParams, name):
		take(&p.size)
	case isTime:
	case isOneOf(" before endingbefore ", name):
		take(&p.back)
	case isOneOf(pageParams, name):
		take(&p.page)
	case isOneOf(offsetParams, name):
		take(&p.offset)
	}
	// A page or an offset that is text may be a cursor, or a number in disguise. The answer tells.
	if !isTime && (isOneOf(cursorParams, name) || isText && isOneOf(pageParams+offsetParams, name)) {
		take(&p.cursor)
	}
}

// hintsAtPages reports a parameter that bounds a list or says where it begins, whether or not a plan can use it.
func hintsAtPages(param Param) bool {
	if kind := jsonschema.Type(param.Schema); kind == "boolean" || param.Schema.Get("enum") != "" && kind == "string" {
		return false
	}
	isPagingWord := func(word string) bool { return isOneOf(" page cursor continuation bookmark ", word) }
	return isOneOf(sizeParams+"take maxitems startindex sinceid afterid maxid ", param.Name) ||
		slices.ContainsFunc(strings.Split(names.Kebab(param.Name), "-"), isPagingWord)
}

// paramNamed finds a parameter by the letters of its name.
func (p *Plan) paramNamed(letters string) Param {
	for _, param := range p.op.Params {
		if letters != "" && names.Letters(param.Name) == letters {
			return param
		}
	}
	return Param{}
}

func (p *Plan) stateParam(field, name string, slot *Param) error {
	if name == "" {
		return nil
	}
	if i := slices.IndexFunc(p.op.Params, func(param Param) bool { return param.Name == name }); i >= 0 {
		*slot = p.op.Params[i]
		return nil
	}
	path, err := keypath.Parse(name)
	if err == nil && len(path) > 0 && p.op.HasBody {
		listsFields := slices.ContainsFunc(p.op.Params, func(param Param) bool { return param.Path != nil })
		if !listsFields || len(path) > 1 && p.paramNamed(names.Letters(path[0].Key)).Path != nil {
			*slot = Param{Name: name, Path: path}
			return nil
		}
	}
	return fmt.Errorf("the field Paging.%s is %q, which is no parameter of the query and no field of the body", field, name)
}

func (p *Plan) statePlace(r role, text string) (err error) {
	if text == "" {
		return nil
	}
	var at place
	if name, isHeader := strings.CutPrefix(text, headerPrefix); isHeader && r != rowsRole {
		at.header = strings.TrimSpace(name)
	} else if at.path, err = keypath.Parse(text); err == nil {
		_, err = at.path.Check(p.op.Result)
	}
	if err != nil {
		return fmt.Errorf("the field Paging.%s is %q: %w", r, text, err)
	}
	p.stated[r] = at
	return nil
}

// HasUsualParams reports whether the operation takes a page, an offset or a cursor under a usual name.
func (p *Plan) HasUsualParams() bool { return p.hasUsualParams }

// HasParams reports whether any parameter is known to lead to another page.
func (p *Plan) HasParams() bool { return p.cursor.exists() || p.page.exists() || p.offset.exists() }

// LeadsOn reports whether the parameter of that name says where a page begins.
func (p *Plan) LeadsOn(name string) bool {
	return slices.Contains([]string{p.cursor.Name, p.back.Name, p.page.Name, p.offset.Name}, name)
}

// MayHavePages reports whether the schema shows a list that may go on: a bare one,
// or one beside a sign of paging. With anyList no such sign is needed.
func (p *Plan) MayHavePages(anyList bool) bool {
	hasList, hasLinks := false, anyList
	for name, member := range p.sample.Members() {
		hasList = hasList || member == "[]"
		hasLinks = hasLinks || isOneOf(" links paging pagination ", name)
	}
	declared := p.read(Request{}, Answer{Body: p.sample}, false)
	mayHaveList := len(declared.lists) > 0 || p.sample == "null"
	return p.sample == "[]" || hasList && hasLinks || mayHaveList && (p.HasParams() || len(declared.signs[nextRole]) > 0)
}

// sampleOf returns a value of schema whose lists are empty, and whose scalars are null or false.
func sampleOf(schema jsonx.Value, depth int) jsonx.Value {
	schema = jsonschema.NotNull(schema)
	switch kind := jsonschema.Type(schema); {
	case kind == "array":
		return "[]"
	case kind == "boolean":
		return "false"
	case schema.Get("properties") == "" || depth == maxDepth:
		return "null"
	}
	var object jsonx.Builder
	for name, property := range schema.Get("properties").Members() {
		object.Set(name, sampleOf(property, depth+1))
	}
	return object.Object()
}
