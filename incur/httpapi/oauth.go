package httpapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// OAuth makes the server a protected resource: it publishes the metadata of RFC 9728,
// by which an MCP client finds where to log in, and has each access token verified.
type OAuth struct {
	// Resource is the address that clients use, as in "https://api.example.com/mcp".
	Resource string
	// AuthorizationServers are the issuers of the tokens, and Scopes what clients should ask them for.
	AuthorizationServers, Scopes []string
	// Verify checks a token's issuer, audience and expiry, and returns ctx with whatever
	// middleware and Offered should know of its holder. A plain error is a 401, whose text the caller does not see.
	// An error with the code FORBIDDEN, from here or from a call, is challenged with insufficient_scope.
	// Its Details["scope"], a string, names the scopes to ask for in place of Scopes.
	Verify func(ctx context.Context, token string) (context.Context, error)
}

const metadataPath = "/.well-known/oauth-protected-resource"

func (o *OAuth) check() error {
	if o == nil {
		return nil
	}
	isAddress := func(text string) bool {
		u, err := url.Parse(text)
		return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && !strings.ContainsAny(text, "#?\"\\")
	}
	valid := o.Verify != nil && len(o.AuthorizationServers) > 0 && !strings.ContainsAny(strings.Join(o.Scopes, ""), " \"\\")
	for _, address := range append([]string{o.Resource}, o.AuthorizationServers...) {
		valid = valid && isAddress(address)
	}
	if !valid {
		return errors.New("httpapi: OAuth needs Verify, a Resource and AuthorizationServers that are URLs with no query, and Scopes of one word each")
	}
	return nil
}

// metadataURL puts the well-known name between the resource's host and its path.
func (o *OAuth) metadataURL() *url.URL {
	u, _ := url.Parse(o.Resource) // check has parsed it
	u.Path, u.RawPath = metadataPath+strings.TrimSuffix(u.Path, "/"), ""
	return u
}

func (o *OAuth) isMetadata(r *http.Request) bool {
	return o != nil && (r.URL.Path == metadataPath || r.URL.Path == o.metadataURL().Path)
}

func (o *OAuth) serveMetadata(w *response, r *http.Request) error {
	if err := checkMethod(w, r, []string{http.MethodGet, http.MethodHead}); err != nil {
		return err
	}
	body, err := jsonx.Marshal(struct {
		Resource             string   `json:"resource"`
		AuthorizationServers []string `json:"authorization_servers"`
		Scopes               []string `json:"scopes_supported,omitempty"`
		Methods              []string `json:"bearer_methods_supported"`
	}{o.Resource, o.AuthorizationServers, o.Scopes, []string{"header"}})
	if err == nil {
		w.send(http.StatusOK, jsonType, []byte(body))
	}
	return err
}

// challenge returns a WWW-Authenticate header. fault is an error code of RFC 6750 or "", and o may be nil.
func (o *OAuth) challenge(fault, scope string) string {
	var parameters []string
	if fault != "" {
		parameters = append(parameters, `error="`+fault+`"`)
	}
	if o != nil {
		parameters = append(parameters, `resource_metadata="`+o.metadataURL().String()+`"`)
		scope = cmp.Or(scope, strings.Join(o.Scopes, " "))
	}
	if scope != "" {
		parameters = append(parameters, `scope="`+scope+`"`)
	}
	return strings.TrimSpace("Bearer " + strings.Join(parameters, ", "))
}

// askForScope adds the challenge by which a client knows to get a wider token, if failure forbids a call.
func (o *OAuth) askForScope(reply http.Header, failure *output.Failure) {
	if o != nil && failure != nil && failure.Code == incur.CodeForbidden {
		reply.Set("WWW-Authenticate", o.challenge("insufficient_scope", scopeOf(failure)))
	}
}

// scopeOf returns the scopes that a failure names, or "" if a header cannot hold them.
func scopeOf(failure *output.Failure) string {
	scope, _ := failure.Details["scope"].(string)
	if strings.ContainsFunc(scope, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return ""
	}
	return scope
}

// mcpResponse gives a tool's failure the status 403 if it names a missing scope,
// because an MCP client asks for a wider token only then. Its body stays the tool's result.
type mcpResponse struct {
	*response
	forbidden atomic.Pointer[output.Failure]
	hasBegun  bool
}

func (w *mcpResponse) noteFailure(failure *output.Failure) {
	if w.oauth != nil && failure.Code == incur.CodeForbidden && scopeOf(failure) != "" {
		w.forbidden.Store(failure)
	}
}

func (w *mcpResponse) WriteHeader(status int) {
	if failure := w.forbidden.Load(); failure != nil {
		w.oauth.askForScope(w.Header(), failure)
		status = http.StatusForbidden
	}
	w.hasBegun = true
	w.response.WriteHeader(status)
}

func (w *mcpResponse) Write(p []byte) (int, error) {
	if !w.hasBegun {
		w.WriteHeader(http.StatusOK)
	}
	return w.response.Write(p)
}
