// Package origin decides whether a redirect or a link stays with the service
// that was asked, and so may be given the same credentials.
package origin

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
)

// MaxRequests is the longest chain of requests that redirects may cause, the first included.
const MaxRequests = 10

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Same reports whether two addresses have the same scheme, host and port, as in RFC 6454.
func Same(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && host(a) == host(b) && port(a) == port(b)
}

// HasLeft reports whether any redirect on the way to r has led to another origin, even if a later one has led back.
func HasLeft(r *http.Request) bool {
	for ; r.Response != nil; r = r.Response.Request {
		if before := r.Response.Request; before == nil || !Same(r.URL, before.URL) {
			return true
		}
	}
	return false
}

// Confine returns a copy of client that follows redirects only within the origin
// of each request. Any other redirect is returned as the response.
func Confine(client *http.Client) *http.Client {
	confined := *client
	confined.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if len(via) >= MaxRequests || !Same(next.URL, via[0].URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return &confined
}

// host ignores the case of ASCII letters only. Other letters that Unicode folds
// together, such as σ and ς, can belong to different domains.
func host(u *url.URL) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, u.Hostname())
}

func port(u *url.URL) string { return cmp.Or(u.Port(), defaultPorts[u.Scheme]) }
