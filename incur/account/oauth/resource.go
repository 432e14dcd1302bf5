package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/transport/bearer"
)

const resourcePath = "/.well-known/oauth-protected-resource"

// withoutKeys leaves out the parts of a server's address that may hold a secret. It returns "" for one that is not valid.
func withoutKeys(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	u.User, u.RawQuery, u.Fragment = nil, "", ""
	return u.String()
}

// askResource completes opts with what their Resource says, by the discovery of the MCP specification.
func askResource(c *incur.Call, opts Options) (Options, error) {
	address := withoutKeys(opts.Resource)
	if err := checkSecure("the server", address); err != nil {
		return opts, err
	}
	server, _ := url.Parse(address)
	challenge, err := challengeOf(c, address)
	if err != nil {
		return opts, err
	}
	found, err := describeResource(c, server, challenge["resource_metadata"])
	if err != nil {
		return opts, err
	}

	if opts.Issuer == "" && opts.Endpoints.Token == "" {
		// A server of MCP's revision 2025-03-26 has no metadata, and is its own provider.
		opts.Issuer = cmp.Or(cmp.Or(found.AuthorizationServers...), siteOf(server))
		if err := checkNamedBy(server, "the issuer", opts.Issuer); err != nil {
			return opts, err
		}
	}
	if opts.Scopes == nil {
		if opts.Scopes = strings.Fields(challenge["scope"]); len(opts.Scopes) == 0 {
			opts.Scopes = found.ScopesSupported
		}
	}
	params := map[string]string{"resource": cmp.Or(found.Resource, address)}
	maps.Copy(params, opts.Params)
	opts.Params = params
	return opts, nil
}

func siteOf(u *url.URL) string { return u.Scheme + "://" + u.Host }

// checkNamedBy is [checkSecure] for an address that a server has named. One on another machine may not point to this one.
func checkNamedBy(server *url.URL, what, address string) error {
	if u, err := url.Parse(address); err == nil && isLoopback(u) && !isLoopback(server) {
		return &incur.Error{Code: incur.CodeConfig, Message: fmt.Sprintf("%s names %s %s on this machine, so nothing was sent to it", siteOf(server), what, excerpt.UpTo(maxQuoted, address))}
	}
	return checkSecure(what, address)
}

// challengeOf sends a harmless message with no token, and returns the parameters of any bearer challenge in the answer.
func challengeOf(c *incur.Call, address string) (map[string]string, error) {
	asMCP := func(r *http.Request) { r.Header.Set("Accept", "application/json, text/event-stream") }
	return exchange(c, address, asMCP, func(ctx context.Context, sender *http.Client) (map[string]string, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
		if err != nil {
			return nil, err
		}
		request.Header.Set("Content-Type", "application/json")
		response, err := sender.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		return bearer.ChallengeIn(response), nil
	})
}

// describeResource returns the server's metadata, from the place that it has named or else a usual one. That is empty if it has none.
// It does not use oauthex's reader, which cannot tell a missing document from a server that is down.
func describeResource(c *incur.Call, server *url.URL, named string) (none oauthex.ProtectedResourceMetadata, _ error) {
	places := []string{siteOf(server) + resourcePath + strings.TrimSuffix(server.EscapedPath(), "/"), siteOf(server) + resourcePath}
	if named != "" {
		if err := checkNamedBy(server, "the metadata", named); err != nil {
			return none, err
		}
		places = append([]string{named}, places...)
	}
	for _, place := range places {
		body, status, err := send(c, http.MethodGet, place, nil, nil)
		var found oauthex.ProtectedResourceMetadata
		switch {
		case err != nil:
			return none, err
		case isPassing(status):
			return none, unreachable(c, place, fmt.Errorf("its status was %d", status))
		case status != http.StatusOK || json.Unmarshal(body, &found) != nil || found.Resource == "":
		case !oauthex.MatchesResource([]string{server.String(), siteOf(server)}, found.Resource): // It would get a token that is meant for another.
			return none, &incur.Error{
				Code: incur.CodeConfig, Message: fmt.Sprintf("the server at %s calls itself %q", siteOf(server), excerpt.UpTo(maxQuoted, found.Resource)),
				Hint: "Check the server's address.",
			}
		default:
			return found, nil
		}
	}
	return none, nil
}
