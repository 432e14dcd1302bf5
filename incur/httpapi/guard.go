package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const (
	tokenVariable  = "INCUR_HTTP_TOKEN"
	maxHeaderBytes = 32 << 10
)

// guard decides who may reach the API at all.
type guard struct {
	hosts, origins []string
	tokenHash      []byte // nil when no token is needed
}

func newGuard(opts Options) (guard, error) {
	var g guard
	var faults []error
	for _, text := range opts.Hosts {
		var host hostName
		if err := host.UnmarshalText([]byte(text)); err != nil {
			faults = append(faults, fmt.Errorf("httpapi: Hosts has %q: %w", text, err))
		}
		g.hosts = append(g.hosts, string(host))
	}
	for _, text := range opts.Origins {
		var site origin
		if err := site.UnmarshalText([]byte(text)); err != nil {
			faults = append(faults, fmt.Errorf("httpapi: Origins has %q: %w", text, err))
		}
		g.origins = append(g.origins, string(site))
	}
	if token := opts.Token.Reveal(); token != "" {
		if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
			faults = append(faults, errors.New("httpapi: the token may hold only visible ASCII characters; look for a space or a line break in "+tokenVariable+" or Token"))
		}
		g.tokenHash = hash(token)
	}
	return g, errors.Join(faults...)
}

// hash makes tokens one length, so that comparing them hides their lengths too.
func hash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// screen refuses a request that is too large, or that a foreign page may have sent.
func (g guard) screen(r *http.Request, reply http.Header) error {
	if headerSize(r) > maxHeaderBytes {
		return refusal(http.StatusRequestHeaderFieldsTooLarge, "the URL and headers are larger than 32 KiB", "Send the arguments as the JSON body of a POST.")
	}
	if !g.allowsHost(r.Host) {
		return refusal(http.StatusForbidden, fmt.Sprintf("the host %.100q is not allowed", r.Host),
			"Use localhost or an IP address, or allow the name with --allow-host or Options.Hosts.")
	}
	if len(g.origins) > 0 {
		reply.Add("Vary", "Origin")
	}
	const hint = "Allow the page's site with --allow-origin or Options.Origins."
	site := r.Header.Get("Origin")
	_, siteHost, _ := strings.Cut(site, "://")
	switch fetch := r.Header.Get("Sec-Fetch-Site"); {
	case slices.Contains(g.origins, site):
		reply.Set("Access-Control-Allow-Origin", site)
	case site != "" && (siteHost == "" || !strings.EqualFold(siteHost, r.Host)):
		return refusal(http.StatusForbidden, fmt.Sprintf("the origin %.100q is not allowed", site), hint)
	case fetch != "" && fetch != "same-origin" && fetch != "none": // an image or a link sends no Origin
		return refusal(http.StatusForbidden, "a request from another site's page is not allowed", hint)
	}
	return nil
}

func headerSize(r *http.Request) int {
	size := len(r.Host) + len(r.URL.Path) + len(r.URL.RawQuery)
	for name, values := range r.Header {
		for _, value := range values {
			size += len(name) + len(value) + len(": \r\n")
		}
	}
	return size
}

// allowsHost admits every IP address, because DNS rebinding needs a name.
func (g guard) allowsHost(hostPort string) bool {
	name := canonicalHost((&url.URL{Host: hostPort}).Hostname())
	if name == "localhost" || slices.Contains(g.hosts, name) || slices.Contains(g.hosts, "*") {
		return true
	}
	_, err := netip.ParseAddr(name)
	return err == nil
}

func (g guard) authenticate(r *http.Request, reply http.Header) error {
	if g.tokenHash == nil {
		return nil
	}
	const hint = "Send the server's token as 'Authorization: Bearer TOKEN'."
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case !strings.EqualFold(scheme, "Bearer"):
		reply.Set("WWW-Authenticate", "Bearer")
		return refusal(http.StatusUnauthorized, "this server needs a bearer token", hint)
	case subtle.ConstantTimeCompare(hash(strings.TrimSpace(token)), g.tokenHash) != 1:
		reply.Set("WWW-Authenticate", `Bearer error="invalid_token"`)
		return refusal(http.StatusUnauthorized, "the bearer token is wrong", hint)
	}
	return nil
}

// answerPreflight reports whether r was a browser's CORS preflight, which
// carries no token. Its origin has passed screen.
func answerPreflight(w http.ResponseWriter, r *http.Request) bool {
	if r.Method != http.MethodOptions || r.Header.Get("Origin") == "" || r.Header.Get("Access-Control-Request-Method") == "" {
		return false
	}
	w.Header().Set("Access-Control-Allow-Methods", "GET, HEAD, POST, DELETE") // MCP clients send DELETE
	w.Header()["Access-Control-Allow-Headers"] = r.Header.Values("Access-Control-Request-Headers")
	w.Header().Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true
}
