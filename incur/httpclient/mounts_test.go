package httpclient_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const document = `{"openapi":"3.0.0","servers":[{"url":"/"}],"paths":{
	"/me":{"get":{"operationId":"me","parameters":[{"name":"to","in":"query","schema":{"type":"string"}}]}},
	"/own":{"get":{"operationId":"own","parameters":[
		{"name":"debug","in":"query","schema":{"type":"integer"}},
		{"name":"header","in":"query","schema":{"type":"string"}},
		{"name":"client_key","in":"query","schema":{"type":"string"}}]}},
	"/enter":{"post":{"operationId":"enter","requestBody":{"content":{"application/json":{"schema":
		{"type":"object","properties":{"word":{"type":"string","format":"password"}}}}}}}}}}`

func service(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch to := r.URL.Query().Get("to"); {
	case r.URL.Path == "/openapi.json" && r.Header.Get("X-Tenant") == "":
		w.WriteHeader(http.StatusForbidden)
	case r.URL.Path == "/openapi.json":
		fmt.Fprint(w, document)
	case to != "":
		http.Redirect(w, r, to, http.StatusFound)
	default:
		fmt.Fprintf(w, `{"said":"tenant=%s;signed=%s;%s"}`, r.Header.Get("X-Tenant"), r.Header.Get("X-Signed"), r.URL.RawQuery)
	}
}

func TestAMountAndItsDocumentFollowTheFlags(t *testing.T) {
	ca := newAuthority(t)
	server := ca.server(service)
	server.StartTLS()
	shell := func() *incurtest.Shell {
		sh := incurtest.New(t, newApp(openapi.Mount("api", openapi.Options{URL: server.URL + "/openapi.json"})))
		sh.WriteFile("ca.pem", ca.certPEM)
		return sh
	}
	wantFailure(t, shell().Agent("api", "me"), incur.CodeLoadFailed, "/openapi.json", "with --ca-file")
	wantFailure(t, shell().Agent("api", "me", "--ca-file", "missing.pem"), incur.CodeValidation, "missing.pem")

	sh := shell()
	r := sh.Agent("api", "me", "--ca-file", "ca.pem", "-H", "X-Tenant: a", "--debug")
	wantData(t, r, "tenant=a;")
	e2e.Contains(t, r.Stderr, "> GET "+server.URL+"/openapi.json", "> GET "+server.URL+"/me", "reused a connection")
	r = sh.Agent("api", "me")
	wantFailure(t, r, openapi.CodeUnreachable, "with --ca-file")
	e2e.Lacks(t, r.Stdout, "retryable")

	sh = shell()
	sh.Env["ACME_CA_FILE"], sh.Env["ACME_HEADER"] = "ca.pem", "X-Tenant: a"
	wantData(t, sh.Agent("api", "own", "--debug", "7", "--client-key", "k"), `tenant=a;signed=;debug=7&client_key=k`)
}

func TestAnOperationKeepsItsOwnFlags(t *testing.T) {
	sh := incurtest.New(t, newApp(openapi.Mount("api", openapi.Options{Document: []byte(document), BaseURL: serve(t, service)})))
	r := sh.Agent("api", "own", "--debug", "7", "--header", "h", "-H", "X-Tenant: a")
	wantData(t, r, "tenant=a;signed=;debug=7&header=h")
	e2e.Lacks(t, r.Stderr, "GET")
}

func TestADryRunShowsTheHeadersButNotTheirValues(t *testing.T) {
	sh := incurtest.New(t, newApp(openapi.Mount("api", openapi.Options{Document: []byte(document), BaseURL: serve(t, service)})))
	r := sh.Agent("api", "me", "--dry-run", "-H", "X-Tenant: a", "-H", "Accept: text/csv")
	wantData(t, r, `"Accept":"text/csv","User-Agent":"acme","X-Tenant":"[redacted]"`)
	wantFailure(t, sh.Agent("api", "me", "--dry-run", "-H", "bad"), incur.CodeValidation)
}

func TestDebugHidesWhatTheDocumentCallsAPassword(t *testing.T) {
	sh := incurtest.New(t, newApp(openapi.Mount("api", openapi.Options{Document: []byte(document), BaseURL: serve(t, service)})))
	e2e.Contains(t, sh.Agent("api", "enter", "--word", "hunter2hunter2", "--debug").Stderr, `{"word":"[redacted]"}`)
}

func TestARefusalKnowsOfTheFlagsCredentials(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	sh := incurtest.New(t, newApp(openapi.Mount("api", openapi.Options{Document: []byte(document), BaseURL: address})))
	wantFailure(t, sh.Agent("api", "me", "-H", "X-Tenant: a"), openapi.CodeAPI, "No credentials were sent")
	wantFailure(t, sh.Agent("api", "me", "-H", "Authorization: Bearer a"), openapi.CodeAPI, "Check the credentials")
}

func TestAWriteThatTimesOutMayHaveTakenEffect(t *testing.T) {
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	sh := incurtest.New(t, newApp(openapi.Mount("api", openapi.Options{Document: []byte(document), BaseURL: address})))
	r := sh.Agent("api", "enter", "--request-timeout", "10ms")
	wantFailure(t, r, openapi.CodeUnreachable, "may have taken effect", "--request-timeout")
	e2e.Lacks(t, r.Stdout, "retryable")
}

type signer struct{}

func (signer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("X-Signed", "yes")
	return http.DefaultTransport.RoundTrip(r)
}

func TestAnAuthorsClientKeepsWorkingUnderTheFlags(t *testing.T) {
	ca := newAuthority(t)
	secure := ca.server(service)
	secure.StartTLS()
	shell := func(address string, own http.RoundTripper) *incurtest.Shell {
		sh := incurtest.New(t, newApp(openapi.Mount("api", openapi.Options{Document: []byte(document), BaseURL: address, Client: &http.Client{Transport: own}})))
		sh.WriteFile("ca.pem", ca.certPEM)
		return sh
	}
	sh := shell(serve(t, service), signer{})
	wantData(t, sh.Agent("api", "me", "-H", "X-Tenant: a"), "tenant=a;signed=yes;")
	wantData(t, sh.Agent("api", "me", "-H", "X-Tenant: a", "--to", serve(t, service)), "tenant=;signed=;")
	wantFailure(t, sh.Agent("api", "me", "--ca-file", "ca.pem"), incur.CodeValidation, "--ca-file cannot be applied")

	sh = shell(secure.URL, &http.Transport{})
	wantData(t, sh.Agent("api", "me", "--ca-file", "ca.pem"), "tenant=;")
	wantFailure(t, sh.Agent("api", "me"), openapi.CodeUnreachable, "with --ca-file") // The author's transport was not changed.
}

func TestAClientThatWasKeptTakesTheNewCallsFlags(t *testing.T) {
	address := serve(t, service)
	sh := incurtest.New(t, newApp(incur.Lazy{Load: func(_ context.Context, env incur.Env) ([]incur.Definition, error) {
		return []incur.Definition{openapi.Mount("api", openapi.Options{Document: []byte(document), BaseURL: address, Client: httpclient.ForLoad(env, nil)})}, nil
	}}))
	wantData(t, sh.Agent("api", "me", "-H", "X-Tenant: a"), "tenant=a;")
	wantData(t, sh.Agent("api", "me"), "tenant=;")
}

func TestAMountedMCPServerFollowsEachCallsFlags(t *testing.T) {
	remote := sdk.NewServer(&sdk.Implementation{Name: "remote"}, nil)
	sdk.AddTool(remote, &sdk.Tool{Name: "me", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}, whoCalls)
	ca := newAuthority(t)
	server := ca.server(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return remote }, nil).ServeHTTP)
	server.StartTLS()
	app := newApp(mcp.Mount("remote", mcp.MountOptions{URL: server.URL}))
	sh := incurtest.New(t, app)
	sh.WriteFile("ca.pem", ca.certPEM)
	wantFailure(t, sh.Agent("remote", "me"), mcp.CodeUnreachable, "with --ca-file")
	r := sh.Agent("remote", "me", "--ca-file", "ca.pem", "-H", "X-Tenant: a", "--debug")
	wantData(t, r, "tenant=a;")
	e2e.Contains(t, r.Stderr, "tools/list", "tools/call")

	for _, tenant := range []string{"b", "c"} { // These share a session.
		p := incur.Process{Dir: sh.Dir(), Env: []string{"ACME_CA_FILE=ca.pem", "ACME_HEADER=X-Tenant: " + tenant}}
		envelope, err := app.Invoke(t.Context(), incur.Request{Path: []string{"remote", "me"}, Process: p})
		e2e.Contains(t, cmp.Or(string(envelope.Data), fmt.Sprint(err)), "tenant="+tenant+";")
	}
}

func whoCalls(_ context.Context, r *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, map[string]string, error) {
	return nil, map[string]string{"said": "tenant=" + r.Extra.Header.Get("X-Tenant") + ";"}, nil
}
