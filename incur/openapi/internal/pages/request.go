package pages

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/query/keypath"
	"github.com/incurgo/incur-go/internal/transport/origin"
	"github.com/incurgo/incur-go/internal/transport/rawquery"
)

// Request holds the parts of a request that differ from page to page.
type Request struct {
	URL url.URL
	// Body is empty unless the request has one that is made of fields.
	Body jsonx.Value
}

// Param is a parameter of an operation. The zero value stands for one that it lacks.
type Param struct {
	Name string
	// Path is its place in the body, or nil for one of the query.
	Path   keypath.Path
	Schema jsonx.Value
}

func (p Param) exists() bool { return p.Name != "" }

// get returns the value that r gives p, as text, or "".
func (r Request) get(p Param) string {
	if p.Path == nil {
		return r.URL.Query().Get(p.Name)
	}
	if v := p.Path.In(r.Body); v != "null" {
		return v.Text()
	}
	return ""
}

// number returns the value that r gives p, or else its default, if that is a whole number.
func (r Request) number(p Param) (n int, isKnown bool) {
	text := r.get(p)
	if text == "" {
		text = p.Schema.Get("default").Text()
	}
	n, err := strconv.Atoi(text)
	return n, err == nil && p.exists()
}

func (r Request) with(p Param, v jsonx.Value) *Request {
	if p.Path == nil {
		r.URL.RawQuery = rawquery.With(r.URL.RawQuery, p.Name, rawquery.Escape(v.Text()))
	} else {
		r.Body = p.Path.Replace(r.Body, v)
	}
	return &r
}

func (r Request) withNumber(p Param, n int) *Request {
	if p.Schema.Get("type") == `"string"` {
		return r.with(p, jsonx.Quote(strconv.Itoa(n)))
	}
	return r.with(p, jsonx.Value(strconv.Itoa(n)))
}

func (r Request) withQuery(changes url.Values) *Request {
	for key := range changes {
		r.URL.RawQuery = rawquery.Without(r.URL.RawQuery, key)
	}
	r.URL.RawQuery = strings.Trim(r.URL.RawQuery+"&"+changes.Encode(), "&")
	return &r
}

// withCursor also drops the version that a list of Kubernetes began at, which the server refuses beside a cursor.
func (r Request) withCursor(p Param, cursor jsonx.Value) *Request {
	if p.Name == "continue" {
		r.URL.RawQuery = rawquery.Without(rawquery.Without(r.URL.RawQuery, "resourceVersion"), "resourceVersionMatch")
	}
	return r.with(p, cursor)
}

// follow returns nil if link is malformed. Of a link to another origin it takes only the
// query. A service behind a proxy gives such links, and the credentials must stay where they are.
func (r Request) follow(link string) *Request {
	target, err := r.URL.Parse(link)
	if err != nil {
		return nil
	}
	if origin.Same(target, &r.URL) {
		r.URL.Path, r.URL.RawPath = target.Path, target.RawPath
	}
	r.URL.RawQuery = target.RawQuery
	return &r
}

// key is the same for two requests that ask for the same page.
func (r Request) key() string {
	return r.URL.Path + "?" + r.URL.Query().Encode() + " " + string(r.Body)
}
