package httpapi

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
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

// challenge returns the WWW-Authenticate header of a 401. o may be nil.
func (o *OAuth) challenge(tokenWasWrong bool) string {
	var parameters []string
	if tokenWasWrong {
		parameters = append(parameters, `error="invalid_token"`)
	}
	if o != nil {
		parameters = append(parameters, `resource_metadata="`+o.metadataURL().String()+`"`)
	}
	if o != nil && len(o.Scopes) > 0 {
		parameters = append(parameters, `scope="`+strings.Join(o.Scopes, " ")+`"`)
	}
	return strings.TrimSpace("Bearer " + strings.Join(parameters, ", "))
}
