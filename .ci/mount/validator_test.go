package mount

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// validator is a service that judges one request at a time.
type validator struct {
	route *routers.Route
	// expected are the parameters that were given. The validator would not miss an optional one.
	expected []expectation
	body     map[string]any

	verdict error
	// neededHelp is set if the request had brackets that kin-openapi cannot read.
	neededHelp bool
}

type expectation struct {
	*openapi3.Parameter
	value any
}

func (v *validator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	v.verdict = v.check(r)
	w.WriteHeader(http.StatusNoContent)
}

var placeholder = regexp.MustCompile(`\\\{(.*?)\\\}`)

func (v *validator) check(r *http.Request) error {
	template, _, _ := strings.Cut(v.route.Path, "?")
	quoted := regexp.QuoteMeta(strings.NewReplacer("<", "%3C", ">", "%3E").Replace(template))
	pattern := quoted
	for _, p := range v.expected {
		if p.Extensions["x-multi-segment"] == true && strings.Contains(fmt.Sprint(p.value), "/") { // Its slashes must not be escaped.
			pattern = strings.ReplaceAll(pattern, regexp.QuoteMeta("{"+p.Name+"}"), "([^/]+/[^/]+)")
		}
	}
	found := regexp.MustCompile("^" + placeholder.ReplaceAllString(pattern, "([^/]+)") + "$").FindStringSubmatch(r.URL.EscapedPath())
	if found == nil || r.Method != v.route.Method {
		return fmt.Errorf("the request is %s %s", r.Method, r.URL)
	}
	inPath := map[string]string{}
	for i, name := range placeholder.FindAllStringSubmatch(quoted, -1) {
		inPath[strings.ReplaceAll(name[1], `\`, "")] = must(url.PathUnescape(found[i+1]))
	}
	for _, p := range v.expected {
		got := map[string]string{"path": inPath[p.Name], "query": r.URL.Query().Get(p.Name), "header": r.Header.Get(p.Name)}[p.In]
		switch want := p.value.(type) {
		case string, bool, float64:
			if got != fmt.Sprint(want) && got != string(must(json.Marshal(want))) {
				return fmt.Errorf("%s came as %q, not %v", p.Name, got, want)
			}
		}
	}
	route, err := v.withoutBrackets(r)
	if err != nil {
		return err
	}
	return openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
		Request: r, PathParams: inPath, Route: route,
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true},
	})
}

// withoutBrackets checks what kin-openapi refuses to decode, which is a list in the style
// deepObject and a form that nests, against the input. It returns the route less those parts.
func (v *validator) withoutBrackets(r *http.Request) (*routers.Route, error) {
	route, operation := *v.route, *v.route.Operation
	route.Operation = &operation
	isBracketList := func(p *openapi3.Parameter) bool { return p.Style == "deepObject" && p.Schema.Value.Type.Is("array") }
	operation.Parameters = slices.DeleteFunc(slices.Clone(operation.Parameters), func(ref *openapi3.ParameterRef) bool { return isBracketList(ref.Value) })
	for _, p := range v.expected {
		if isBracketList(p.Parameter) {
			v.neededHelp = true
			if err := holds(r.URL.Query(), p.Name, p.value); err != nil {
				return nil, err
			}
		}
	}
	if r.Header.Get("Content-Type") != formType {
		return &route, nil
	}
	text := must(io.ReadAll(r.Body))
	r.Body = io.NopCloser(bytes.NewReader(text))
	probe := r.Clone(r.Context())
	probe.Body = io.NopCloser(bytes.NewReader(text))
	input := &openapi3filter.RequestValidationInput{Request: probe, Options: &openapi3filter.Options{SkipSettingDefaults: true}}
	if openapi3filter.ValidateRequestBody(r.Context(), input, operation.RequestBody.Value) == nil {
		return &route, nil
	}
	v.neededHelp, operation.RequestBody, r.Body, r.ContentLength = true, nil, http.NoBody, 0
	for name, value := range v.body {
		if err := holds(must(url.ParseQuery(string(text))), name, value); err != nil {
			return nil, err
		}
	}
	return &route, nil
}

const formType = "application/x-www-form-urlencoded"

// holds checks that each scalar in value is in form, under key and its path in brackets.
func holds(form url.Values, key string, value any) error {
	var faults []error
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			faults = append(faults, holds(form, key+"["+name+"]", member))
		}
	case []any:
		for i, item := range value {
			faults = append(faults, holds(form, fmt.Sprintf("%s[%d]", key, i), item))
		}
	default:
		if got := form[key]; len(got) != 1 || got[0] != fmt.Sprint(value) {
			return fmt.Errorf("%s came as %q, not %v", key, got, value)
		}
	}
	return errors.Join(faults...)
}
