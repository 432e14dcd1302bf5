package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/pages"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/middleware"
)

const allKey = "all"

// planPages gives the command its plan, and decides whether it has the flag --all.
func (c *command) planPages() (err error) {
	isStated := c.change.Paging != Paging{}
	isGet := c.entry.Method == http.MethodGet
	switch isValue := c.op.Result.Kind == spec.Value && c.entry.Method != http.MethodHead; {
	case c.entry.Streaming:
		return nil
	case c.change.NextPage != nil && (!isGet || !isValue):
		return errors.New("NextPage needs a GET that returns one result")
	case isStated && (!isValue || c.effect() != incur.ReadOnly):
		return errors.New("Paging needs a read-only operation that returns one result; give a POST that only reads the Effect ReadOnly")
	case !isValue:
		return nil
	}

	op := c.pagedOperation()
	c.plan, err = pages.NewPlan(op, pages.Stated(cmp.Or(c.change.Paging, c.opts.Paging)))
	if err != nil && !isStated { // The mount's statement is for the operations that it fits.
		c.plan, err = pages.NewPlan(op, pages.Stated{})
	}
	if err != nil {
		return err
	}
	rule := c.change.NextPage
	if rule == nil && !isStated && isGet {
		rule = c.opts.NextPage
	}

	// Any list may come with a link. That is no reason to take the name of the operation's own flag.
	hasOwnAll := slices.ContainsFunc(op.Params, func(p pages.Param) bool { return p.Name == allKey })
	isPaged := isStated || c.change.NextPage != nil || isGet && (c.plan.HasUsualParams() || op.HasLink)
	mayBePaged := (isGet || c.effect() == incur.ReadOnly) && !hasOwnAll && (op.HasLink || c.plan.HasUsualParams() || c.plan.MayHavePages(rule != nil))
	c.offersAll = isPaged || mayBePaged || isGet && c.raw != nil
	if rule != nil && c.offersAll {
		c.plan.Rule = func(r pages.Request, a pages.Answer) url.Values {
			return rule(Page{Query: r.URL.Query(), Header: a.Header, Body: []byte(cmp.Or(a.Body, "{}"))})
		}
	}
	return nil
}

func (c *command) pagedOperation() pages.Operation {
	schemas := c.api.Schemas()
	op := pages.Operation{Path: c.entry.Path, HasLink: c.op.Result.HasLink, IsOpen: c.raw != nil}
	for _, p := range c.op.Params {
		if p.In == spec.InQuery {
			op.Params = append(op.Params, pages.Param{Name: p.Name, Schema: schemas.Outline(p.Schema, 0)})
		}
	}
	if c.entry.Method != http.MethodGet && c.effect() != incur.ReadOnly {
		return op
	}
	const depthOfLinks = 2 // That reaches _links.next.href.
	result := c.op.Result
	if c.raw != nil { // Only the schema can tell that an answer without a cursor is the last.
		result = c.raw.described
	}
	op.Result = schemas.Outline(result.Schema, depthOfLinks)
	if body := c.op.Body; body != nil && (body.Kind == spec.JSONBody || body.Kind == spec.FormBody) {
		op.HasBody = true
		fields, _ := input.Properties(schemas.Outline(body.Schema, 1))
		for _, f := range fields {
			op.Params = append(op.Params, pages.Param{Name: f.Name, Path: keypath.Path{}.Child(f.Name), Schema: f.Schema})
		}
	}
	return op
}

// unfinished keeps the pages of a call that has failed, so that a retry by middleware goes on where it stopped.
var unfinished = incur.Once(func(*incur.Call) (**pages.List, error) { return new(*pages.List), nil })

// list returns one page, or with --all every page as one, and says how much of the list that is.
func (r *request) list() (jsonx.Value, error) {
	kept, _ := unfinished(r.call)
	first, list := r.pageRequest(), *kept
	ahead := newPrefetcher(r)
	defer ahead.stop()
	if *kept = nil; list == nil {
		list = r.plan.Begin(first, r.wantsAll)
		if err := r.addPage(list, ahead); err != nil {
			return "", err
		}
	}
	var spinner *incur.Progress
	for r.wantsAll && !list.IsOver() {
		if spinner == nil {
			spinner = r.call.Progress("Fetching every page", 0)
		}
		spinner.Add(1)
		if err := r.addPage(list, ahead); err != nil {
			*kept = list
			r.sayExtent(first, list, true)
			return "", withRows(err, list.Data())
		}
	}
	if r.offersAll || list.HasRows() && (r.effect() == incur.ReadOnly || r.plan.HasParams() || list.SaysMore()) {
		r.sayExtent(first, list, false)
	}
	return cmp.Or(list.Data(), "{}"), nil
}

func withRows(err error, rows jsonx.Value) error {
	e := incur.AsError(incur.Wrap(err, "the list is not whole"))
	e.Data = json.RawMessage(cmp.Or(rows, "{}"))
	return e
}

func (r *request) pageRequest() pages.Request {
	if r.body == nil || r.body.preview.Kind() != jsonx.Object {
		return pages.Request{URL: *r.url}
	}
	return pages.Request{URL: *r.url, Body: r.body.preview}
}

// addPage fetches the list's next page. Under --all a page that fails is retried by itself.
func (r *request) addPage(list *pages.List, ahead *prefetcher) error {
	paged, err := r.forPage(*list.Next)
	if err != nil {
		return err
	}
	attempt := func(*incur.Call) (any, error) {
		answer, err := ahead.next(list, paged)
		if err != nil {
			return nil, err
		}
		err = list.Add(pages.Answer{Status: answer.status, Header: answer.header, Body: answer.body})
		if bad, ok := errors.AsType[*pages.BadPage](err); ok {
			return nil, noPage(bad, answer)
		}
		return nil, err
	}
	if !r.wantsAll {
		_, err = attempt(r.call)
		return err
	}
	_, err = middleware.Retry(middleware.RetryOptions{})(r.call, attempt)
	if e := incur.AsError(err); e != nil && e.Code == CodeAPI {
		if status, _ := e.Details["status"].(int); list.Refuse(status) {
			return nil
		}
	}
	return err
}

// forPage returns a copy of r that asks for another page.
func (r *request) forPage(page pages.Request) (_ *request, err error) {
	paged := *r
	paged.url = &page.URL
	if page.Body == r.pageRequest().Body {
		return &paged, nil
	}
	values := slices.DeleteFunc(slices.Clone(r.values), func(v value) bool { return v.place == inBodyField || v.place == inWholeBody })
	paged.body, err = r.newBody(append(values, r.bodyValues(page.Body)...))
	if err == nil {
		paged.header = r.header.Clone()
		paged.header.Set("Content-Type", paged.body.contentType)
	}
	return &paged, err
}

// bodyValues returns the arguments that make up a body.
func (r *request) bodyValues(body jsonx.Value) (values []value) {
	if whole, found := r.inputs.find(inWholeBody, "body"); found {
		return []value{{whole, body}}
	}
	for name, member := range body.Members() {
		a, found := r.inputs.find(inBodyField, name)
		if !found {
			a = argument{name: name, place: inBodyField}
		}
		values = append(values, value{a, member})
	}
	return values
}

func noPage(bad *pages.BadPage, a answer) error {
	e := &incur.Error{
		Code: CodeAPI, Message: fmt.Sprintf("the service answered %d, but not with a page: %s", a.status, bad.Why),
		Details: map[string]any{"status": a.status}, HTTPStatus: http.StatusBadGateway,
	}
	if said := messageIn(bad.Said); said != "" {
		e.Message += ": " + excerpt.UpTo(maxMessage, said)
	}
	if a.body != "" && len(a.body) <= maxFailureBody {
		e.Details["body"] = json.RawMessage(a.body)
	}
	return e
}

// sayExtent tells the caller how much of the list it has, and the call that goes on.
func (r *request) sayExtent(first pages.Request, list *pages.List, hasFailed bool) {
	e := incur.Extent{
		More: list.Outlook == pages.More || hasFailed, Unsure: list.Outlook == pages.Unsure, Reason: list.Reason,
		Total: list.Total(), Rows: list.Rows(), Paging: list.String(),
	}
	next, likelier := list.Next, list.Likelier()
	switch {
	case next == nil || r.effect() != incur.ReadOnly:
	case e.Unsure && !hasFailed && r.offersAll:
		e.Reason, e.Next = "This may be one page of a longer list; --all fetches every page.", map[string]string{allKey: "true"}
	case likelier != nil && hasFailed:
		e.Next = map[string]string{allKey: "true"}
	case likelier != nil && e.More:
		e.Reason = "This is one page of a longer list. The next is page 2, or page 1 if the service counts from 0."
		e.Next, e.Without = r.difference(first, *likelier)
	default:
		e.Next, e.Without = r.difference(first, *next)
	}
	if r.wantsAll && list.BeginsMidway() {
		e.Reason = strings.TrimSpace("These are the rows from the given page on, without those before it. " + e.Reason)
	}
	incur.SetExtent(r.call, e)
}

// difference returns the arguments that turn one request into another. If none
// can, that is --all, which starts again from the first.
func (r *request) difference(from, to pages.Request) (changes map[string]string, without []string) {
	if r.raw != nil {
		return r.rawDifference(to), nil
	}
	changes = map[string]string{}
	before, after := from.URL.Query(), to.URL.Query()
	leadsOn, isExact := false, from.URL.Path == to.URL.Path
	for name, values := range after {
		a, found := r.inputs.find(spec.InQuery, name)
		switch {
		case slices.Equal(values, before[name]):
		case found && len(values) == 1:
			changes[a.key] = values[0]
			leadsOn = leadsOn || r.plan.LeadsOn(name)
		default:
			isExact = false
		}
	}
	for _, v := range r.bodyValues(to.Body) {
		switch {
		case from.Body == to.Body, v.place == inBodyField && v.json == from.Body.Get(v.name):
		case v.key == "":
			isExact = false
		default:
			changes[v.key] = v.json.Text()
		}
	}
	for _, v := range r.values {
		if v.place == spec.InQuery && !v.required && before.Has(v.name) && !after.Has(v.name) && isExact && r.inputs.isGiven(v) {
			without = append(without, v.key)
		}
	}
	switch {
	case leadsOn, isExact && len(changes) > 0:
		return changes, without
	case r.offersAll:
		return map[string]string{allKey: "true"}, nil
	}
	return nil, nil
}
