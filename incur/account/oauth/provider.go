package oauth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// provider is the options of one login, with what discovery has added.
type provider struct {
	client
	endpoints   Endpoints
	issuer      string
	redirectURL string
	// lacksPKCE is set if the provider lists its methods, and S256 is not among them.
	lacksPKCE bool
	// registrationURL is where a login that has no client gets one.
	registrationURL string
}

// metadata is a provider's description of itself, by RFC 8414 and OpenID Connect Discovery.
type metadata struct {
	Issuer           string   `json:"issuer"`
	Authorization    string   `json:"authorization_endpoint"`
	Token            string   `json:"token_endpoint"`
	Device           string   `json:"device_authorization_endpoint"`
	Revocation       string   `json:"revocation_endpoint"`
	Registration     string   `json:"registration_endpoint"`
	Scopes           []string `json:"scopes_supported"`
	AuthMethods      []string `json:"token_endpoint_auth_methods_supported"`
	ChallengeMethods []string `json:"code_challenge_methods_supported"`
}

// personalScopes ask for a person's identity and for a refresh token.
var personalScopes = []string{"openid", offlineAccess}

const offlineAccess = "offline_access"

// withPersonalScopes adds those that the provider offers. Beside a server's own scopes it adds only the one for a refresh token.
func withPersonalScopes(scopes, offered []string) []string {
	wanted := personalScopes
	if len(scopes) > 0 {
		wanted = []string{offlineAccess}
	}
	for _, scope := range wanted {
		if slices.Contains(offered, scope) && !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// options returns the options as they are for this call.
func (m *method) options(c *incur.Call) (Options, error) {
	opts := m.opts
	opts.Scopes, opts.Params = slices.Clone(opts.Scopes), map[string]string{}
	maps.Copy(opts.Params, m.opts.Params)
	if opts.Configure == nil {
		return opts, nil
	}
	err := opts.Configure(c, &opts)
	return opts, err
}

func newProvider(c *incur.Call, opts Options) (p provider, err error) {
	usualScopes := opts.Scopes == nil
	if opts.Resource != "" {
		if opts, err = askResource(c, opts); err != nil {
			return p, err
		}
	} else if opts.ClientID == "" || opts.Issuer == "" && opts.Endpoints.Token == "" {
		return p, &incur.Error{Code: incur.CodeConfig, Message: "this login needs a client ID, and an issuer or a token endpoint", Hint: "See the tool's settings, or use 'auth login --with-token'."}
	}
	var found metadata
	if opts.Issuer != "" {
		if found, err = discover(c, opts.Issuer); err != nil {
			return p, err
		}
	}
	own := opts.Endpoints
	p = provider{
		endpoints: Endpoints{cmp.Or(own.Authorization, found.Authorization), cmp.Or(own.Token, found.Token), cmp.Or(own.Device, found.Device), cmp.Or(own.Revocation, found.Revocation)},
		issuer:    found.Issuer, redirectURL: cmp.Or(opts.RedirectURL, "http://127.0.0.1/callback"),
		lacksPKCE: len(found.ChallengeMethods) > 0 && !slices.Contains(found.ChallengeMethods, "S256"),
	}
	p.client = client{
		Version: formatVersion, ID: opts.ClientID, Secret: opts.ClientSecret.Reveal(), Scopes: opts.Scopes, Params: opts.Params,
		TokenURL: p.endpoints.Token, RevocationURL: p.endpoints.Revocation,
		SecretInBody: len(found.AuthMethods) > 0 && !slices.Contains(found.AuthMethods, "client_secret_basic"),
	}
	if usualScopes {
		p.Scopes = withPersonalScopes(p.Scopes, found.Scopes)
	} else if len(found.Scopes) > 0 && !slices.Contains(found.Scopes, offlineAccess) { // Some would refuse the login for it.
		p.Scopes = slices.DeleteFunc(p.Scopes, func(scope string) bool { return scope == offlineAccess })
	}
	if opts.Resource != "" {
		p.registrationURL = found.Registration
		p.lacksPKCE = own.Authorization == "" && !slices.Contains(found.ChallengeMethods, "S256") // MCP has silence count as no.
	}
	for _, address := range []string{p.endpoints.Authorization, p.endpoints.Token, p.endpoints.Device, p.endpoints.Revocation, p.registrationURL} {
		if address != "" {
			err = cmp.Or(err, checkSecure("the provider's endpoint", address))
		}
	}
	return p, err
}

// checkSecure refuses an address at which others could read or replace what is sent.
func checkSecure(what, address string) error {
	u, err := url.Parse(address)
	if err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http" && isLoopback(u)) {
		return nil
	}
	return &incur.Error{
		Code: incur.CodeConfig, Message: fmt.Sprintf("%s %s is neither HTTPS nor on loopback, so nothing was sent to it", what, excerpt.UpTo(maxQuoted, address)),
		Hint: "Use an address that begins with https://.",
	}
}

func isLoopback(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return ip.IsLoopback() || u.Hostname() == "localhost"
}

const (
	openIDPath = "/.well-known/openid-configuration"
	oauthPath  = "/.well-known/oauth-authorization-server"
)

// discover tries each place that the standards give for an issuer's metadata.
func discover(c *incur.Call, issuer string) (metadata, error) {
	issuer = strings.TrimRight(strings.TrimSuffix(issuer, openIDPath), "/")
	if err := checkSecure("the issuer", issuer); err != nil {
		return metadata{}, err
	}
	u, _ := url.Parse(issuer)
	site := siteOf(u)
	places := []string{issuer + openIDPath, site + oauthPath + u.EscapedPath()}
	if u.Path != "" {
		places = append(places, site+openIDPath+u.EscapedPath())
	}
	fault := &incur.Error{Code: incur.CodeConfig, Message: issuer + " does not describe an OAuth provider", Hint: "Check the issuer's address."}
	for _, place := range places {
		body, status, err := send(c, http.MethodGet, place, nil, nil)
		var found metadata
		switch {
		case err != nil:
			return metadata{}, err
		case isPassing(status):
			return metadata{}, unreachable(c, place, fmt.Errorf("its status was %d", status))
		case status != http.StatusOK || json.Unmarshal(body, &found) != nil || found.Token == "":
		case strings.TrimRight(found.Issuer, "/") != issuer: // It could be another provider's, passed off as this one's.
			fault.Message = fmt.Sprintf("the provider at %s calls itself %q", issuer, excerpt.UpTo(maxQuoted, found.Issuer))
		default:
			return found, nil
		}
	}
	return metadata{}, fault
}

func lacksFlow(flow, other string) error {
	return &incur.Error{Code: incur.CodeValidation, Message: "the provider offers no login " + flow, Hint: "Try 'auth login " + other + "', or --with-token."}
}
