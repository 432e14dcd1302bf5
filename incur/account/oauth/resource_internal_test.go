package oauth

import (
	"net/url"
	"testing"
)

func TestAServerElsewhereMayNotPointToThisMachine(t *testing.T) {
	server := &url.URL{Scheme: "https", Host: "mcp.example.com"}
	for address, isTaken := range map[string]bool{"https://login.example.com": true, "http://login.example.com": false, "https://localhost": false} {
		if err := checkNamedBy(server, "the issuer", address); (err == nil) != isTaken {
			t.Errorf("%s: %v", address, err)
		}
	}
}
