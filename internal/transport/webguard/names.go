package webguard

import (
	"errors"
	"net/url"
	"strings"
)

// anyHost in a list of hosts allows every name.
const anyHost = "*"

var (
	errHost   = errors.New("write a name with no scheme or port, as in api.example.com")
	errOrigin = errors.New("write one site's scheme and host, as in https://app.example.com")
)

// CanonicalHost returns the spelling in which host names are compared.
func CanonicalHost(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".") }

// ParseHost returns the canonical spelling of an allowed host, or of "*".
func (p Policy) ParseHost(text string) (string, error) {
	name := CanonicalHost(text)
	isDNSName := name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
	isBare := text != "" && withoutPort(text) == text && !strings.ContainsAny(text, "/*")
	if name == anyHost || isDNSName || p == Lenient && isBare {
		return name, nil
	}
	return "", errHost
}

// ParseOrigin returns a site as a browser spells it in the Origin header.
func (p Policy) ParseOrigin(text string) (string, error) {
	site := strings.TrimSuffix(strings.ToLower(text), "/")
	u, err := url.Parse(site)
	if err != nil || u.Host == "" || site != u.Scheme+"://"+u.Host || p == Strict && strings.Contains(site, "*") {
		return "", errOrigin
	}
	if port := u.Port(); u.Scheme == "http" && port == "80" || u.Scheme == "https" && port == "443" {
		site = strings.TrimSuffix(site, ":"+port)
	}
	return site, nil
}

func withoutPort(hostPort string) string { return (&url.URL{Host: hostPort}).Hostname() }
