package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestALoginIsReadFromADocumentsScheme(t *testing.T) {
	const code = `"authorizationUrl":"/a","tokenUrl":"/t","scopes":{"write":"","read":"","offline_access":""}`
	const asksToRead = `,"paths":{"/x":{"parameters":[],"get":{"security":[{"key":[]},{"s":["read"]}]}}}`
	in3 := func(scheme, rest string) string {
		return `{"components":{"securitySchemes":{"key":{"type":"apiKey"},` + scheme + `}}` + rest + `}`
	}
	all := []string{"offline_access", "read", "write"}
	for document, want := range map[string]*signOn{
		in3(`"s":{"type":"oauth2","flows":{"authorizationCode":{`+code+`}}}`, ""):              {Authorization: "/a", Token: "/t", Scopes: all},
		in3(`"s":{"type":"oauth2","flows":{"authorizationCode":{`+code+`}}}`, asksToRead):      {Authorization: "/a", Token: "/t", Scopes: all[:2]},
		in3(`"s":{"type":"openIdConnect","openIdConnectUrl":"/o"}`, ""):                        {Issuer: "/o"},
		in3(`"s":{"type":"openIdConnect","openIdConnectUrl":"/o"}`, asksToRead):                {Issuer: "/o", Scopes: []string{"offline_access", "openid", "read"}},
		in3(`"s":{"$ref":"#/x-s"}`, `,"x-s":{"type":"openIdConnect","openIdConnectUrl":"/o"}`): {Issuer: "/o"},
		in3(`"s":{"type":"oauth2","flows":{"implicit":{`+code+`},"password":{`+code+`}}}`, ""): nil,
		in3(`"m":{"type":"oauth2","flows":{"clientCredentials":{"tokenUrl":"/m"}}},`+
			`"s":{"type":"oauth2","flows":{"deviceAuthorization":{"deviceAuthorizationUrl":"/d","tokenUrl":"/t"}}}`, ""): {Device: "/d", Token: "/t"},
		`{"securityDefinitions":{"s":{"type":"oauth2","flow":"accessCode",` + code + `}}}`: {Authorization: "/a", Token: "/t", Scopes: all},
		`{"securityDefinitions":{"s":{"type":"oauth2","flow":"implicit",` + code + `}}}`:   nil,
		`{"securityDefinitions":{"s":{"type":"oauth2","flow":"application","tokenUrl":"/t"}}}`: {
			Token: "/t", warnings: []string{"The document has only the client credentials flow, so a login needs a client's secret."},
		},
	} {
		if got := signOnIn(jsonx.Value(document)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s\n got: %+v\nwant: %+v", document, got, want)
		}
	}
}

func TestAClientIDNeedsASchemeToLogInBy(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("pets.yaml", petsDocument)
	e2e.Contains(t, sh.Agent("new", "pets", "--client-id", "cli").Stdout, "--openapi")
	e2e.Contains(t, sh.Agent("new", "pets", "--client-id", "cli", "--openapi", "pets.yaml").Stdout, "VALIDATION_ERROR", "the document has none")
	if _, err := os.Stat(filepath.Join(sh.Dir(), "pets")); err == nil {
		t.Error("something was written")
	}
}

func TestANewClientLogsInAtItsServicesProvider(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch r.URL.Path {
		case "/oauth/device":
			fmt.Fprintf(w, `{"device_code":"device-secret","user_code":%q,"verification_uri":"http://%s/enter","interval":1}`, r.FormValue("client_id")+" "+r.FormValue("scope"), r.Host)
		case "/oauth/token":
			fmt.Fprint(w, `{"access_token":"open-sesame"}`)
		default:
			fmt.Fprintf(w, `{"isLoggedIn":%t}`, r.Header.Get("Authorization") == "Bearer open-sesame")
		}
	}))
	defer server.Close()
	sh, checkout := withGo(t)
	sh.WriteFile("pets.yaml", strings.ReplaceAll(`
openapi: 3.2.0
info: {title: Pets}
servers: [{url: "SERVER/v1"}]
security: [{sso: [pets], key: []}, {sso: [pets]}]
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Token}
    sso: {type: oauth2, flows: {deviceAuthorization: {deviceAuthorizationUrl: /oauth/device, tokenUrl: /oauth/token}}}
paths: {/pets: {get: {operationId: listPets}}}
`, "SERVER", server.URL))
	made := incurtest.Value[project](t, sh.Agent("new", "pets", "--openapi", "pets.yaml", "--client-id", "pets-cli", "--replace", checkout))
	runIn(t, made.Dir, "go", "build")

	pets := e2e.At(t, filepath.Join(made.Dir, "pets")).With("INCUR_ENV=server")
	e2e.Contains(t, pets.Pipe("auth", "login").Stdout, "LOGIN_PENDING", `"code":"pets-cli pets"`)
	e2e.Contains(t, pets.Pipe("auth", "login", "--resume").Stdout, `"loggedIn":true`)
	e2e.Contains(t, pets.Pipe("api", "listPets").Stdout, `"isLoggedIn":true`)
}
