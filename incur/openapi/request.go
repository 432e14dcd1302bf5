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
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/transport/origin"
	"github.com/incurgo/incur-go/internal/transport/renewal"
	"github.com/incurgo/incur-go/output"
)

// request is one call's request. Its credentials are kept apart until it is sent.
type request struct {
	*command
	call   *incur.Call
	client *http.Client

	values      []value
	url         *url.URL
	header      http.Header
	body        *body // nil for none
	credentials []credential
	// renewal goes with each question for the credentials. The requests for further pages share both.
	renewal  *renewal.Note
	wantsAll bool
	// hasKey is set if it has an idempotency key.
	hasKey bool
	// wasCarriedOut is set once a write has been answered with 303, which leads to its result.
	wasCarriedOut bool
}

func (c *command) newRequest(call *jsonContext) (*request, error) {
	values, err := c.valuesFor(call)
	if err != nil {
		return nil, err
	}
	if c, err = c.withAnswerType(values); err != nil {
		return nil, err
	}
	r := &request{command: c, call: call.Call, header: http.Header{"User-Agent": {call.Env.App()}}}
	if accept := c.op.Result.Accept; accept != "" {
		r.header.Set("Accept", accept)
	}
	if r.client, err = httpclient.Adapt(call.Call, c.opts.Client); err != nil {
		return nil, err
	}
	base, err := c.baseURL(call.Call)
	if err != nil {
		return nil, err
	}
	for i, v := range values {
		if shown := withoutPasswords(call.Env, v.schema, v.json); call.DryRun {
			values[i].json = shown
		}
	}
	r.values = values
	if r.url, err = c.address(base, values); err != nil {
		return nil, err
	}
	for _, v := range values {
		r.wantsAll = r.wantsAll || v.place == inPager && v.json == "true"
		if err := cmp.Or(r.addHeader(v), r.checkEmpty(v)); err != nil {
			return nil, err
		}
	}
	if r.body, err = r.newBody(values); err != nil {
		return nil, err
	}
	if r.body != nil {
		r.header.Set("Content-Type", r.body.contentType)
	}
	r.renewal = new(renewal.Note)
	if r.credentials, err = r.askForCredentials(); err != nil {
		return nil, err
	}
	return r, r.addKey()
}

// withAnswerType returns the command as it is for the media type that the caller has asked for.
func (c *command) withAnswerType(values []value) (*command, error) {
	i := slices.IndexFunc(values, func(v value) bool { return v.place == inAccept && v.json != "null" })
	if i < 0 {
		return c, nil
	}
	chosen, op := *c, *c.op
	chosen.op, op.Result.Accept = &op, values[i].json.Text()
	if spec.IsJSONType(op.Result.Accept) {
		return &chosen, nil
	}
	if slices.ContainsFunc(values, func(v value) bool { return v.place == inPager && v.json == "true" }) {
		return nil, refuse(values[i], "must be a JSON type to fetch all pages, because no others can be joined")
	}
	chosen.plan, chosen.asksForText, op.Result.Schema = nil, true, ""
	return &chosen, nil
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
		if last, err := url.Parse(c.api.MovedTo); err == nil && c.api.MovedTo != "" {
			if origin.Same(last, document) {
				last.User = document.User
			}
			document = last
		}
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
		if hasBaseURLFlag(call) && c.opts.BaseURLFor != nil {
			e.Hint, e.Details = "Give --"+baseURLFlag+", or set "+variable+".", map[string]any{"setting": baseURLFlag}
		}
	}
	return nil, e
}

// baseURLFlag is the global flag that [Options.BaseURLFor] reads in a tool from 'incur new'.
const baseURLFlag = "base-url"

func hasBaseURLFlag(call *incur.Call) bool {
	return !call.Remote && slices.ContainsFunc(incur.SettingsOf(call).Globals(), func(s incur.Setting) bool { return s.Key == baseURLFlag })
}

func (r *request) addHeader(v value) error {
	switch {
	case v.json == "null":
	case v.place == spec.InCookie && v.Style == "cookie" && (hasControl(v.text(verbatim)) || strings.Contains(v.text(verbatim), ";")):
		return refuse(v, "cannot hold a semicolon or a control character, because it is a cookie")
	case v.place == spec.InCookie && v.Style == "cookie": // which is not escaped
		addCookie(r.header, joinPairs(v.pairs(verbatim), "; "))
	case v.place == spec.InCookie:
		addCookie(r.header, joinPairs(v.pairs(escape), "; "))
	case v.place == spec.InHeader && hasControl(v.text(verbatim)):
		return refuse(v, "cannot hold a line break or another control character, because it is a header")
	case v.place == spec.InHeader:
		r.header.Set(v.name, v.text(verbatim))
	}
	return nil
}

// checkEmpty answers an empty list or map that a query or form has no way to write. Without
// a parameter that narrows it, a write could reach everything, so that is refused.
func (r *request) checkEmpty(v value) error {
	isInForm := v.place == inBodyField && (r.op.Body.Kind == spec.FormBody || r.op.Body.Kind == spec.MultipartBody)
	switch isInQuery := v.place == spec.InQuery && r.raw == nil; {
	case !isInQuery && !isInForm, !v.json.IsEmpty(), len(r.styled(v).pairs(verbatim)) > 0:
		return nil
	case isInQuery && (v.required || r.effect() != incur.ReadOnly):
		return refuse(v, "cannot be empty, because the request would be sent as if it were not given")
	}
	incur.Warn(r.call, v.key+" is empty, so the request was made as if it were not given.")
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
