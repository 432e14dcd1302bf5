package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/output"
)

// request is one call's request. Its credentials are kept apart until it is sent.
type request struct {
	*command
	call *incur.Call

	values      []value
	url         *url.URL
	header      http.Header
	body        *body // nil for none
	credentials []credential
	wantsAll    bool
	// wasCarriedOut is set once a write has been answered with 303, which leads to its result.
	wasCarriedOut bool
}

func (c *command) newRequest(call *jsonContext) (*request, error) {
	r := &request{command: c, call: call.Call, header: http.Header{"User-Agent": {call.Env.App()}}}
	if accept := c.op.Result.Accept; accept != "" {
		r.header.Set("Accept", accept)
	}
	base, err := c.baseURL(call.Call)
	if err != nil {
		return nil, err
	}
	values := c.inputs.values(jsonx.Value(call.Args))
	if call.DryRun {
		for i, v := range values {
			values[i].json = withoutPasswords(v.schema, v.json)
		}
	}
	r.values = values
	if r.url, err = c.address(base, values); err != nil {
		return nil, err
	}
	for _, v := range values {
		r.wantsAll = r.wantsAll || v.place == inPager && v.json == "true"
		if err := r.addHeader(v); err != nil {
			return nil, err
		}
	}
	if r.body, err = r.newBody(values); err != nil {
		return nil, err
	}
	if r.body != nil {
		r.header.Set("Content-Type", r.body.contentType)
	}
	r.credentials, err = c.credentialsFor(call.Call)
	return r, err
}

func (c *command) baseURL(call *incur.Call) (*url.URL, error) {
	variable := c.prefix + "_BASE_URL"
	var chosen string
	if c.opts.BaseURLFor != nil {
		chosen = c.opts.BaseURLFor(call)
	}
	chosen = cmp.Or(chosen, strings.TrimSpace(call.Env.Get(variable)), c.opts.BaseURL)
	base, err := url.Parse(cmp.Or(chosen, c.op.Server))
	if document, _ := url.Parse(c.opts.URL); err == nil && chosen == "" && c.opts.URL != "" {
		base = document.ResolveReference(base)
	} else if err == nil && chosen == "" && base.Host != "" {
		base.Scheme = cmp.Or(base.Scheme, "https")
	}
	if err == nil && isWebURL(base) {
		return base, nil
	}
	e := &incur.Error{Code: incur.CodeConfig, Message: "the service's address is no http or https URL", Hint: "Give it whole, as in https://api.example.com/v1."}
	if chosen == "" {
		e.Message, e.Hint = "the document does not say where the service is", "Set "+variable+"."
	}
	return nil, e
}

// address adds the operation's path and query to base.
func (c *command) address(base *url.URL, values []value) (*url.URL, error) {
	template, _, _ := strings.Cut(c.entry.Path, "#") // some documents tell operations apart by a fragment, or a query
	template, fixedQuery, _ := strings.Cut(template, "?")
	query := []string{base.RawQuery, fill(fixedQuery, values, verbatim)}
	for _, v := range values {
		if v.place == spec.InQuery && v.json != "null" {
			query = append(query, joinPairs(v.pairs(escape), "&"))
		}
	}

	segments := strings.Split(strings.TrimPrefix(template, "/"), "/")
	for i, segment := range segments {
		segments[i] = fill(segment, values, func(fixed string) string { return (&url.URL{Path: fixed}).EscapedPath() })
		for _, v := range values {
			isHere := v.place == spec.InPath && strings.Contains(segment, "{"+v.name+"}")
			if isHere && (scalarText(v.json) == "" || v.json.IsEmpty() || changesPath(segments[i])) {
				return nil, refuse(v, `cannot be empty or hold "." or ".." as a step, because the request would go to another path`)
			}
		}
	}
	u := *base
	u.RawPath = strings.TrimSuffix(base.EscapedPath(), "/") + "/" + strings.Join(segments, "/")
	u.Path, _ = url.PathUnescape(u.RawPath) // every part of it was escaped here
	u.RawQuery = strings.Join(slices.DeleteFunc(query, func(part string) bool { return part == "" }), "&")
	u.Fragment, u.RawFragment = "", ""
	return &u, nil
}

// fill writes the path's values into a piece of its template, and passes the text between them through fixed.
func fill(template string, values []value, fixed func(string) string) string {
	before, rest, _ := strings.Cut(template, "{")
	name, after, found := strings.Cut(rest, "}")
	i := slices.IndexFunc(values, func(v value) bool { return v.place == spec.InPath && v.name == name })
	if !found || i < 0 {
		return fixed(template)
	}
	v := values[i]
	if v.json.Kind() == jsonx.String && v.schema.Get("items") != "" { // see asOneWord
		v.json, _ = jsonx.Marshal(strings.Split(v.json.Text(), ","))
	}
	return fixed(before) + v.text(escape) + fill(after, values, fixed)
}

// changesPath reports a segment that leads elsewhere, also on a server that unescapes it first.
func changesPath(segment string) bool {
	plain, _ := url.PathUnescape(segment)
	steps := strings.FieldsFunc(plain, func(r rune) bool { return r == '/' || r == '\\' })
	return len(steps) == 0 || slices.ContainsFunc(steps, func(step string) bool {
		return step == "." || step == ".." || strings.HasPrefix(step, "..;")
	})
}

func (r *request) addHeader(v value) error {
	switch {
	case v.json == "null":
	case v.place == spec.InCookie:
		addCookie(r.header, joinPairs(v.pairs(escape), "; "))
	case v.place == spec.InHeader && hasControl(v.text(verbatim)):
		return refuse(v, "cannot hold a line break or another control character, because it is a header")
	case v.place == spec.InHeader:
		r.header.Set(v.name, v.text(verbatim))
	}
	return nil
}

func addCookie(header http.Header, cookie string) {
	header.Set("Cookie", strings.Trim(header.Get("Cookie")+"; "+cookie, "; "))
}

func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\t' })
}

func refuse(v value, why string) error {
	message := fmt.Sprintf("%s %s", v.key, why)
	return &incur.Error{
		Code: incur.CodeValidation, Message: message,
		FieldErrors: []output.FieldError{{Path: v.key, Message: message, Received: excerpt.Of(v.json.Text())}},
	}
}
