package openapi_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const schemes = `"components":{"securitySchemes":{
	"oauth":{"type":"oauth2"},"login":{"type":"http","scheme":"Basic"},
	"head":{"type":"apiKey","in":"header","name":"X-Key"},"query":{"type":"apiKey","in":"query","name":"key"},
	"jar":{"type":"apiKey","in":"cookie","name":"id"},"raw":{"type":"apiKey","in":"header","name":"authorization"}}}`

func secured(security string) []byte {
	return document(`"/v":{"get":{"operationId":"op","parameters":[{"name":"page","in":"query"}],"security":`+security+`},
		"post":{"operationId":"write","security":`+security+`}}`, schemes,
		`"security":[{"oauth":[],"login":[],"head":[],"query":[],"jar":[],"raw":[]}]`)
}

func credentialsIn(r received) string {
	return strings.Join(strings.Fields(fmt.Sprint(r.Header["Authorization"], r.Header["X-Key"], r.Header["Cookie"], r.Header["Referer"], r.URL.Query()["key"])), " ")
}

const noCredentials = "[] [] [] [] []"

func TestCredentialsComeFromVariables(t *testing.T) {
	for name, tc := range map[string]struct{ security, variables, want string }{
		"bearer":               {`[{"oauth":[]}]`, "TOKEN=t", "[Bearer t] [] [] [] []"},
		"basic":                {`[{"login":[]}]`, "USERNAME=a PASSWORD=b", "[Basic YTpi] [] [] [] []"},
		"three keys together":  {`[{"head":[],"query":[],"jar":[]}]`, "KEY_HEAD=h KEY_QUERY=q& KEY_JAR=j", "[] [h] [id=j] [] [q&]"},
		"the first whole set":  {`[{"head":[],"jar":[]},{"oauth":[]},{"query":[]}]`, "KEY_HEAD=h TOKEN=t KEY_QUERY=q", "[Bearer t] [] [] [] []"},
		"part of a set":        {`[{"login":[]},{"head":[],"jar":[]}]`, "KEY_HEAD=h", "[] [h] [] [] []"},
		"a token as a key":     {`[{"raw":[]}]`, "TOKEN=t", "[Bearer t] [] [] [] []"},
		"that key as it is":    {`[{"raw":[]}]`, "KEY_RAW=k", "[k] [] [] [] []"},
		"an open operation":    {`[]`, "TOKEN=t", noCredentials},
		"none that it can use": {`[{"login":[]}]`, "TOKEN=t", noCredentials},
	} {
		t.Run(name, func(t *testing.T) {
			sh, s := mounted(t, secured(tc.security), nil)
			for entry := range strings.FieldsSeq(tc.variables) {
				name, value, _ := strings.Cut(entry, "=")
				sh.Env["TOOL_API_"+name] = value
			}
			equal(t, credentialsIn(s.only(t, call(sh, "op"))), tc.want)
		})
	}
}

func TestHelpAndARefusalNameTheVariables(t *testing.T) {
	sh, _ := mounted(t, secured(`[{"oauth":[]}]`), answer(http.StatusUnauthorized, "text/plain", ""))
	for _, line := range []string{"op", "op --help", "op --schema"} {
		e2e.Contains(t, call(sh, line).Stdout, "TOOL_API_TOKEN")
	}
}

func TestTheAppsNameIsSpelledAsWordsInAVariable(t *testing.T) {
	for _, name := range []string{"myTool", "my-tool"} {
		s := newService(t, nil)
		app := incur.New(name, incur.Options{})
		app.Add(openapi.Mount("api", openapi.Options{Document: secured(`[{"oauth":[]}]`), BaseURL: s.URL}))
		sh := incurtest.New(t, app)
		sh.Env["MY_TOOL_API_TOKEN"] = "t"
		equal(t, credentialsIn(s.only(t, call(sh, "op"))), "[Bearer t] [] [] [] []")
	}
}

func TestTheAuthorsCredentialIsUsedAndRedacted(t *testing.T) {
	s := newService(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "refused: "+r.Header.Get("Authorization")+" hunter22", http.StatusForbidden)
	})
	asked := 0
	password := func(*incur.Call) (incur.Secret, error) {
		asked++
		return incur.NewSecret("hunter22"), nil
	}
	opts := openapi.Options{Document: secured(`[{"login":[]}]`), BaseURL: s.URL, Credentials: map[string]func(*incur.Call) (incur.Secret, error){"PASSWORD": password}}
	sh := incurtest.New(t, appOf(opts))
	e2e.Contains(t, call(sh, "op --dry-run").Data, "Basic [redacted]")
	equal(t, call(sh, "op").Err.Message, "403 Forbidden: refused: Basic [redacted] [redacted]")
	equal(t, asked, 2)

	opts.Credentials = map[string]func(*incur.Call) (incur.Secret, error){"PASWORD": password}
	e2e.Contains(t, fmt.Sprint(appOf(opts).Check()), `Credentials has "PASWORD"`)
}

// signing is a transport that adds a credential to whatever it sends.
type signing struct{}

func (signing) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "signed")
	return http.DefaultTransport.RoundTrip(r)
}

func withEveryKey(t *testing.T, s *service) *incurtest.Shell {
	doc := secured(`[{"head":[],"query":[],"jar":[]}]`)
	sh := incurtest.New(t, appOf(openapi.Options{Document: doc, BaseURL: s.URL, Client: &http.Client{Transport: signing{}}}))
	for _, name := range []string{"HEAD", "QUERY", "JAR"} {
		sh.Env["TOOL_API_KEY_"+name] = "secret"
	}
	return sh
}

const everyKey = "[signed] [secret] [id=secret] [] [secret]"

func TestCredentialsFollowARedirectOnlyWithinTheOrigin(t *testing.T) {
	var s *service
	other := newService(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, s.URL+"/back", http.StatusFound) })
	s = newService(t, func(w http.ResponseWriter, r *http.Request) {
		if next := map[string]string{"/v": "/moved", "/moved": other.URL + "/?" + r.URL.RawQuery}[r.URL.Path]; next != "" {
			http.Redirect(w, r, next, http.StatusTemporaryRedirect)
		}
	})
	sh := withEveryKey(t, s)
	r := call(sh, "op")
	equal(t, credentialsIn(other.only(t, r)), noCredentials)
	own := s.take()
	equal(t, credentialsIn(own[1]), everyKey)
	equal(t, credentialsIn(own[2]), noCredentials)

	equal(t, outcome(call(sh, "write")), openapi.CodeAPI)
	equal(t, len(other.take()), 0)
}

func TestARedirectDoesNotTurnAWriteIntoARead(t *testing.T) {
	for status, want := range map[int]string{http.StatusMovedPermanently: openapi.CodeAPI, http.StatusFound: openapi.CodeAPI, http.StatusSeeOther: "{}"} {
		sh, _ := mounted(t, operation("post", "/v"), func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v" {
				http.Redirect(w, r, "/new", status)
			}
		})
		equal(t, outcome(call(sh, "op")), want)
	}
}

func TestAPagingLinkLeadsToNoOtherOrigin(t *testing.T) {
	other := newService(t, nil)
	s := newService(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", "<"+other.URL+`/steal?page=2&key=secret>; rel="next"`)
		fmt.Fprintf(w, "[%q]", r.URL.Query().Get("page"))
	})
	sh := withEveryKey(t, s)
	e2e.Contains(t, call(sh, "op").Stdout, "tool api op --page=2")
	s.take()
	equal(t, outcome(call(sh, "op --all")), `["","2"]`)
	equal(t, len(other.take()), 0)
	second := s.take()[1]
	equal(t, second.URL.Path+" "+credentialsIn(second), "/v "+everyKey)
}

func TestATokenIsSentHoweverTheDocumentAsksForIt(t *testing.T) {
	const bearer = `"b":{"type":"http","scheme":"bearer"}`
	for name, tc := range map[string]struct{ schemes, security, want string }{
		"never named":          {bearer, `"tags":[]`, "Bearer t"},
		"another is named":     {bearer + `,"k":{"type":"apiKey","in":"query","name":"k"}`, `"security":[{"k":[]}]`, "Bearer t"},
		"an open operation":    {bearer, `"security":[]`, ""},
		"another word":         {`"b":{"type":"http","scheme":"token"}`, `"security":[{"b":[]}]`, "token t"},
		"a secret to prove":    {`"b":{"type":"http","scheme":"Digest"}`, `"security":[{"b":[]}]`, ""},
		"beside a certificate": {bearer + `,"m":{"type":"mutualTLS"}`, `"security":[{"m":[]},{"m":[],"b":[]}]`, "Bearer t"},
	} {
		t.Run(name, func(t *testing.T) {
			doc := document(`"/v":{"get":{"operationId":"op",`+tc.security+`}}`, `"components":{"securitySchemes":{`+tc.schemes+`}}`)
			sh, s := compiled(t, doc)
			sh.Env["TOOL_API_TOKEN"] = "t"
			equal(t, s.only(t, call(sh, "op")).Header.Get("Authorization"), tc.want)
		})
	}
}

func TestAParameterOutlivesASchemeThatIsNeverNamed(t *testing.T) {
	sh, s := mounted(t, document(`"/v":{"get":{"operationId":"op","parameters":[{"name":"key","in":"query"}]}}`, schemes), nil)
	equal(t, s.only(t, call(sh, "op --key 1")).RequestURI, "/v?key=1")
}

func TestADryRunShowsNoCredentialThatWouldNotBeSent(t *testing.T) {
	for _, failure := range []error{nil, errors.New("log in first")} {
		sh := incurtest.New(t, appOf(openapi.Options{
			Document: secured(`[{"oauth":[]}]`), BaseURL: "http://127.0.0.1",
			Credentials: map[string]func(*incur.Call) (incur.Secret, error){"TOKEN": func(*incur.Call) (incur.Secret, error) { return incur.Secret{}, failure }},
		}))
		r := call(sh, "op --dry-run")
		equal(t, outcome(r), `{"method":"GET","url":"http://127.0.0.1/v","headers":{"User-Agent":"tool"}}`)
		equal(t, strings.Contains(r.Stdout+r.Stderr, "log in first"), failure != nil)
	}
}

func TestADryRunShowsNoPassword(t *testing.T) {
	const password = `{"type":"string","format":"password"}`
	sh, s := mounted(t, operation("post", "/v", `"parameters":[{"name":"pin","in":"query","schema":`+password+`}]`,
		`"requestBody":{"content":{"application/json":{"schema":{"additionalProperties":`+password+`,"properties":{"name":{},
		"users":{"type":"array","items":{"oneOf":[{"type":"string"},{"properties":{"word":`+password+`}}]}}}}}}}`), nil)
	const line = `op --input-json {"pin":"hunter","name":"a","users":["b",{"word":"hunter"}],"more":"hunter"}`
	preview := call(sh, line+" --dry-run").Stdout
	e2e.Lacks(t, preview, "hunter")
	e2e.Contains(t, preview, `{"name":"a","users":["b",{"word":"[redacted]"}],"more":"[redacted]"}`)
	r := s.only(t, call(sh, line))
	equal(t, strings.Count(r.RequestURI+r.body, "hunter"), 3)
}
