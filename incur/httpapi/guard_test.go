package httpapi

import (
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
)

func TestHostsAndOrigins(t *testing.T) {
	f := newFixture()
	url := start(t, f.App, Options{Hosts: []string{"API.test"}, Origins: []string{"https://App.test:443/"}})
	allowed := []string{
		"Host: localhost:1", "Host: LOCALHOST.", "Host: [::1]:80", "Host: 192.0.2.1", "Host: api.test:8443",
		"Origin: " + url, "Origin: https://app.test|Sec-Fetch-Site: cross-site", "Host: api.test|Origin: https://api.test",
		"Sec-Fetch-Site: none", "Sec-Fetch-Site: same-origin",
	}
	for _, headers := range allowed {
		t.Run(headers, func(t *testing.T) {
			fetch(t, url, "POST /db/migrate", "", strings.Split(headers, "|")...).expect(t, 200, "did")
		})
	}
	for _, headers := range []string{
		"Host: other.test", "Host: localhost.other.test", "Host: 127.0.0.1.other.test", "Host: sub.api.test",
		"Host: other.test|Origin: http://other.test|Sec-Fetch-Site: same-origin", "Host: other.test|X-Forwarded-Host: localhost",
		"Origin: https://other.test", "Origin: null", "Origin: http://127.0.0.1:1", "Origin: http://app.test", "Origin: https://app.test.other.test",
		"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site",
	} {
		t.Run(headers, func(t *testing.T) {
			for _, line := range []string{"POST /db/migrate", "GET /rows", "GET /openapi.json"} {
				got := fetch(t, url, line, "", strings.Split(headers, "|")...)
				got.expect(t, 403, failed("FORBIDDEN"))
				got.expectHeader(t, "Access-Control-Allow-Origin", "")
			}
		})
	}
	if n := int(f.writes.Load()); n != len(allowed) {
		t.Errorf("%d calls ran, want %d", n, len(allowed))
	}
	fetch(t, start(t, f.App, Options{Hosts: []string{"*"}}), "GET /rows", "", "Host: other.test").expect(t, 200, "")
}

func TestCORS(t *testing.T) {
	const site, asks = "https://app.test", "Access-Control-Request-Method: POST"
	url := start(t, newFixture().App, Options{Origins: []string{site}, Token: incur.NewSecret("sesame")})
	preflight := fetch(t, url, "OPTIONS /db/migrate", "", "Origin: "+site, asks, "Access-Control-Request-Headers: authorization,content-type")
	preflight.expect(t, 204, "")
	preflight.expectHeader(t, "Access-Control-Allow-Origin", site)
	preflight.expectHeader(t, "Access-Control-Allow-Headers", "authorization,content-type")
	fetch(t, url, "OPTIONS /db/migrate", "", "Origin: https://other.test", asks).expect(t, 403, failed("FORBIDDEN"))

	refused := fetch(t, url, "GET /rows", "", "Origin: "+site)
	refused.expect(t, 401, failed("UNAUTHORIZED"))
	refused.expectHeader(t, "Access-Control-Allow-Origin", site)
	refused.expectHeader(t, "Vary", "Origin")
}

func TestToken(t *testing.T) {
	app, opts := newFixture().App, Options{Token: incur.NewSecret("sesame")}
	url := start(t, app, opts, tokenVariable+"=")
	fetch(t, url, "GET /rows", "", "Authorization: bearer sesame").expect(t, 200, "")
	for _, given := range []string{"", "sesame", "Basic sesame", "Bearer", "Bearer sesam", "Bearer sesame1", "Bearer SESAME"} {
		for _, path := range []string{"/rows", "/openapi.json", "/nothing"} {
			got := fetch(t, url, "GET "+path, "", "Authorization: "+given)
			got.expect(t, 401, failed("UNAUTHORIZED"))
			if !strings.HasPrefix(got.header.Get("WWW-Authenticate"), "Bearer") {
				t.Errorf("%q got no challenge", given)
			}
		}
	}
	url = start(t, app, opts, tokenVariable+"=newer")
	fetch(t, url, "GET /rows", "", "Authorization: Bearer newer").expect(t, 200, "")
	fetch(t, url, "GET /rows", "", "Authorization: Bearer sesame").expect(t, 401, "")
}
