package httpapi

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/transport/webguard"
)

const (
	tokenVariable  = "INCUR_HTTP_TOKEN"
	maxHeaderBytes = 32 << 10
)

// guard decides who may reach the API at all.
type guard struct {
	web        webguard.Guard
	hasOrigins bool
	needsToken bool
	tokenHash  []byte
	oauth      *OAuth
}

func newGuard(opts Options) (guard, error) {
	web, faults := webguard.New(webguard.Strict, opts.Hosts, opts.Origins)
	for i, fault := range faults {
		faults[i] = fmt.Errorf("httpapi: %w", fault)
	}
	token := opts.Token.Reveal()
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		faults = append(faults, errors.New("httpapi: the token may hold only visible ASCII characters; look for a space or a line break in "+tokenVariable+" or Token"))
	}
	return guard{web: web, hasOrigins: len(opts.Origins) > 0, needsToken: token != "" || opts.OAuth != nil, tokenHash: hash(token), oauth: opts.OAuth}, errors.Join(append(faults, opts.OAuth.check())...)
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
	refused := g.web.Check(r)
	if refused != nil && refused.ForHost {
		return refusal(http.StatusForbidden, refused.Reason, "Use localhost or an IP address, or allow the name with --allow-host or Options.Hosts.")
	}
	if g.hasOrigins {
		reply.Add("Vary", "Origin")
	}
	if refused != nil {
		return refusal(http.StatusForbidden, refused.Reason, "Allow the page's site with --allow-origin or Options.Origins.")
	}
	if site := r.Header.Get("Origin"); g.web.ListsOrigin(site) {
		reply.Set("Access-Control-Allow-Origin", site)
		reply.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, Retry-After, WWW-Authenticate")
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

// authenticate returns r with what OAuth has learned of its caller.
func (g guard) authenticate(r *http.Request, reply http.Header) (*http.Request, error) {
	const hint = "Send a token of this server as 'Authorization: Bearer TOKEN'."
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch token = strings.TrimSpace(token); {
	case !g.needsToken:
		return r, nil
	case !strings.EqualFold(scheme, "Bearer"):
		return nil, refusal(http.StatusUnauthorized, "this server needs a bearer token", hint)
	case token == "":
	case subtle.ConstantTimeCompare(hash(token), g.tokenHash) == 1:
		return r, nil
	case g.oauth != nil:
		ctx, err := g.oauth.Verify(r.Context(), token)
		if err == nil {
			return r.WithContext(cmp.Or(ctx, r.Context())), nil
		}
		if own, _ := errors.AsType[*incur.Error](err); own != nil && own.Code != incur.CodeUnauthorized {
			g.oauth.askForScope(reply, own.Failure())
			return nil, err
		}
	}
	reply.Set("WWW-Authenticate", g.oauth.challenge("invalid_token", ""))
	return nil, refusal(http.StatusUnauthorized, "the bearer token is wrong", hint)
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
