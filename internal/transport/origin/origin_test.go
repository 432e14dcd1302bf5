package origin

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
)

func TestSameComparesSchemeHostAndPort(t *testing.T) {
	for _, tt := range []struct {
		a, b string
		want bool
	}{
		{"https://a.test/x", "https://user@a.test/y?z", true},
		{"https://a.test", "HTTPS://A.Test", true},
		{"https://a.test", "https://a.test:443", true},
		{"http://[::1]", "http://[::1]:80", true},
		{"https://a.test:8443", "http://a.test:8443", false},
		{"http://a.test", "https://a.test", false},
		{"https://a.test", "https://a.test:80", false},
		{"https://a.test", "https://api.a.test", false},
		{"https://a.test", "https://a.test@b.test", false},
		{"https://aσ.test", "https://aς.test", false},
	} {
		a, _ := url.Parse(tt.a)
		b, _ := url.Parse(tt.b)
		if Same(a, b) != tt.want || Same(b, a) != tt.want {
			t.Errorf("Same(%s, %s) is not %v both ways", a, b, tt.want)
		}
	}
}

func TestConfineFollowsRedirectsWithinTheOriginOnly(t *testing.T) {
	var requests atomic.Int32
	var redirects map[string]string
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if target := redirects[r.URL.Path]; target != "" {
			http.Redirect(w, r, target, http.StatusTemporaryRedirect)
		}
	})
	home, other := httptest.NewServer(handler), httptest.NewServer(handler)
	defer home.Close()
	defer other.Close()
	redirects = map[string]string{"/moved": "/here", "/away": other.URL, "/detour": "/away", "/loop": "/loop"}

	for _, tt := range []struct {
		path             string
		status, requests int
	}{
		{"/moved", 200, 2},
		{"/away", 307, 1},
		{"/detour", 307, 2},
		{"/loop", 307, 10},
	} {
		response, err := Confine(home.Client()).Get(home.URL + tt.path)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if sent := int(requests.Swap(0)); response.StatusCode != tt.status || sent != tt.requests {
			t.Errorf("%s: status %d after %d requests, want %d after %d", tt.path, response.StatusCode, sent, tt.status, tt.requests)
		}
	}
	if home.Client().CheckRedirect != nil {
		t.Error("the caller's client was changed")
	}
}
