package openapi

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
)

const (
	allKey   = "all"
	maxPages = 10_000
)

// pager finds the further pages of an operation's list.
type pager struct {
	conventions
	own NextPage
}

// newPager returns nil for an operation that shows no sign of pages.
func (c *command) newPager() (*pager, error) {
	if c.entry.Method != http.MethodGet || c.op.Result.Kind != spec.Value {
		if c.change.NextPage != nil && !c.entry.Streaming {
			return nil, errors.New("NextPage needs a GET that returns one result")
		}
		return nil, nil
	}
	p := &pager{conventions: conventionsOf(c.api, c.op.Params), own: c.change.NextPage}
	if p.own != nil {
		return p, nil
	}
	p.own = c.opts.NextPage
	if p.isPaged() || c.op.Result.HasLink {
		return p, nil
	}
	// Any list may come with a link. That is no reason to take the name of the operation's own flag.
	hasOwnAll := slices.ContainsFunc(c.op.Params, func(p spec.Param) bool { return p.Name == allKey })
	if !hasOwnAll && mayBePage(c.api.Schemas().Outline(c.op.Result.Schema), p.own != nil) {
		return p, nil
	}
	return nil, nil
}

// page is one answer of a list.
type page struct {
	url    *url.URL
	header http.Header
	body   jsonx.Value
	// listKey is the member of body that holds rows, or "" if body does itself.
	listKey string
	rows    jsonx.Value
}

// following is what is known of the page after another.
type following struct {
	url *url.URL // nil after the last page
	// isGuess is set if only asking will tell whether it holds anything.
	isGuess bool
	// isLikely is set for a guess after a page that was full.
	isLikely bool
}

func (p *pager) fetch(r *request, listKey string) (page, error) {
	body, header, err := r.value()
	got := page{url: r.url, header: header, body: body, rows: body}
	if body.Kind() == jsonx.Object {
		if listKey == "" {
			listKey = listKeyOf(body)
		}
		got.listKey, got.rows = listKey, body.Get(listKey)
	}
	return got, err
}

// get returns one page, and says whether there is more; or with --all, every page as one.
func (p *pager) get(r *request) (jsonx.Value, error) {
	first, err := p.fetch(r, "")
	if err != nil || first.rows.Kind() != jsonx.Array {
		return first.body, err
	}
	if r.wantsAll {
		return p.getAll(r, first)
	}
	if next := p.after(first, progress{}); next.url != nil && (!next.isGuess || next.isLikely) {
		r.sayMore(first.url, next.url)
	}
	return first.body, nil
}

func (p *pager) getAll(r *request, first page) (jsonx.Value, error) {
	var rows jsonx.Builder
	var so progress
	var spinner *incur.Progress
	seen, size, last := map[string]bool{}, 0, first
	for {
		for row := range last.rows.Items() {
			rows.Add(row)
		}
		next := p.after(last, so)
		so = so.with(last, &p.conventions)
		seen[last.url.RequestURI()], size = true, size+len(last.rows)
		if next.url == nil || seen[next.url.RequestURI()] {
			break
		}
		if len(seen) >= maxPages || size > maxResult {
			r.sayMore(first.url, next.url)
			break
		}
		if spinner == nil {
			spinner = r.call.Progress("Fetching every page", 0)
		}
		spinner.Add(1)
		r.url = next.url
		got, err := p.fetch(r, first.listKey)
		if next.isGuess && (isNotFound(err) || err == nil && got.rows == last.rows) { // as services answer past the end
			break
		}
		if err != nil {
			return "", err
		}
		last = got
	}
	switch {
	case first.listKey == "":
		return rows.Array(), nil
	case last.body.Kind() != jsonx.Object:
		last = first
	}
	return last.body.With(first.listKey, rows.Array()), nil
}

func isNotFound(err error) bool {
	e := incur.AsError(err)
	return e != nil && e.Code == CodeAPI && e.Details["status"] == http.StatusNotFound
}

func (p *pager) after(current page, so progress) following {
	if p.own == nil {
		return p.conventions.after(current, so)
	}
	changes := p.own(Page{Query: current.url.Query(), Header: current.header, Body: []byte(current.body)})
	if len(changes) == 0 {
		return following{}
	}
	next := *current.url
	for key := range changes {
		next.RawQuery = withoutKey(next.RawQuery, key)
	}
	next.RawQuery = strings.Trim(next.RawQuery+"&"+changes.Encode(), "&")
	return following{url: &next}
}

// sayMore suggests the call that gets next in place of from, or --all if no flag can say the difference.
func (r *request) sayMore(from, next *url.URL) {
	changes := map[string]string{}
	before := from.Query()
	for name, values := range next.Query() {
		i := slices.IndexFunc(r.inputs.list, func(a argument) bool { return a.place == spec.InQuery && a.name == name })
		if i >= 0 && len(values) == 1 && !slices.Equal(values, before[name]) {
			changes[r.inputs.list[i].key] = values[0]
		}
	}
	onlyResizes := len(changes) == 1 && changes[r.pager.size] != ""
	if (len(changes) == 0 || onlyResizes) && !r.wantsAll {
		changes = map[string]string{allKey: "true"}
	}
	incur.HasMore(r.call, changes)
}
