package main

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur/cmd/incur/internal/overlay"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// signOn is a new tool's single sign-on, as a security scheme of its document describes it.
type signOn struct {
	ClientID string
	// These addresses may be relative to the service's.
	Issuer, Authorization, Token, Device string
	Scopes                               []string
	// Server is the document's address of the service, if it has a whole one.
	Server   string
	warnings []string
}

// Relative names the fields of oauth.Options that must be resolved against the service's address.
func (s signOn) Relative() (fields []string) {
	for field, address := range map[string]string{"Issuer": s.Issuer, "Endpoints.Authorization": s.Authorization, "Endpoints.Token": s.Token, "Endpoints.Device": s.Device} {
		if u, err := url.Parse(address); address != "" && (err != nil || !u.IsAbs()) {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return fields
}

func (s signOn) isForPeople() bool { return s.Issuer != "" || s.Authorization != "" || s.Device != "" }

// readSignOn reads the login from the document in source, as the overlays leave it. m describes its commands.
func readSignOn(ctx context.Context, source openapi.Options, overlays overlays, m surface.Manifest, clientID string) (*signOn, error) {
	var document jsonx.Value
	_, err := openapi.Compiler{Edit: func(original json.RawMessage) (json.RawMessage, error) {
		edited, _, err := overlay.Apply(jsonx.Value(original), overlays)
		document = edited
		return json.RawMessage(edited), err
	}}.Compile(ctx, source)
	if err != nil {
		return nil, compileFailure(err)
	}
	s := signOnIn(document)
	if s == nil {
		return nil, badInput(
			"Leave out --client-id, and the tool asks for a token. Or add such a scheme to the document's own file with --overlay.",
			"--client-id needs a security scheme of type openIdConnect, or oauth2 with the authorization code, device or client credentials flow, and the document has none",
		)
	}
	if !slices.ContainsFunc(secretsOf(m), func(s starterSecret) bool { return s.Name == "TOKEN" }) {
		return nil, badInput("Name the scheme in the document's security, as with --overlay.", "no operation of the document takes the token that --client-id would get")
	}
	s.ClientID, s.Server = clientID, serverOf(m)
	return s, nil
}

// signOnIn returns the first scheme by which a person can log in, or else the first for machines, or nil.
func signOnIn(document jsonx.Value) (found *signOn) {
	schemes := cmp.Or(document.Get("securityDefinitions"), document.Get("components").Get("securitySchemes"))
	for name, scheme := range schemes.Members() {
		if pointer, isRef := strings.CutPrefix(scheme.Get("$ref").Text(), "#"); isRef {
			scheme = jsonschema.Pointers{}.Find(document, pointer)
		}
		switch s := readSignOnScheme(scheme, scopesAskedIn(document, name)); {
		case s.isForPeople():
			return &s
		case s.Token != "" && found == nil:
			s.warnings = append(s.warnings, "The document has only the client credentials flow, so a login needs a client's secret.")
			found = &s
		}
	}
	return found
}

// readSignOnScheme takes the scopes that operations ask for, or if there are none, all that the flow has.
func readSignOnScheme(scheme jsonx.Value, asked []string) (s signOn) {
	switch strings.ToLower(scheme.Get("type").Text()) {
	case "openidconnect":
		if s.Issuer = urlIn(scheme, "openIdConnectUrl"); len(asked) > 0 {
			s.Scopes = sortedOnce(append(asked, "openid", offlineAccess))
		}
		return s
	case "oauth2":
	default:
		return s
	}

	flows := scheme.Get("flows")
	code, device, machine := flows.Get("authorizationCode"), flows.Get("deviceAuthorization"), flows.Get("clientCredentials")
	switch scheme.Get("flow").Text() { // A scheme of Swagger 2.0 is its one flow.
	case "accessCode":
		code = scheme
	case "application":
		machine = scheme
	}
	chosen := cmp.Or(code, device, machine)
	if s.Token = urlIn(chosen, "tokenUrl"); s.Token == "" {
		return s
	}
	s.Authorization = urlIn(code, "authorizationUrl")
	if urlIn(device, "tokenUrl") == s.Token {
		s.Device = urlIn(device, "deviceAuthorizationUrl")
	}
	for _, address := range []string{urlIn(device, "tokenUrl"), urlIn(machine, "tokenUrl"), urlIn(chosen, "refreshUrl")} {
		if address != "" && address != s.Token {
			s.warnings = append(s.warnings, "The login gets and refreshes all tokens at "+s.Token+", and does not use "+address+".")
		}
	}
	s.Scopes = asked
	for scope := range chosen.Get("scopes").Members() {
		if len(asked) == 0 || scope == offlineAccess {
			s.Scopes = append(s.Scopes, scope)
		}
	}
	s.Scopes = sortedOnce(s.Scopes)
	return s
}

// urlIn returns "" for a member that is missing or no string.
func urlIn(holder jsonx.Value, key string) string {
	if member := holder.Get(key); member.Kind() == jsonx.String {
		return member.Text()
	}
	return ""
}

// offlineAccess is the scope for a refresh token, which no operation asks for.
const offlineAccess = "offline_access"

func sortedOnce(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// scopesAskedIn returns the scopes of a scheme that the document or any of its operations requires.
func scopesAskedIn(document jsonx.Value, scheme string) (scopes []string) {
	add := func(holder jsonx.Value) {
		for alternative := range holder.Get("security").Items() {
			for scope := range alternative.Get(scheme).Items() {
				scopes = append(scopes, scope.Text())
			}
		}
	}
	add(document)
	for _, path := range document.Get("paths").Members() {
		for _, operation := range path.Members() {
			add(operation)
		}
	}
	return scopes
}

// serverOf returns the address that most commands have from the document, or "" if that is no whole one.
func serverOf(m surface.Manifest) (usual string) {
	counts := map[string]int{}
	for _, c := range m.Commands {
		if c.Request == nil {
			continue
		}
		if counts[c.Request.Server]++; counts[c.Request.Server] > counts[usual] {
			usual = c.Request.Server
		}
	}
	u, err := url.Parse(usual)
	if err != nil || u.Host == "" {
		return ""
	}
	u.Scheme = cmp.Or(u.Scheme, "https")
	return u.String()
}
