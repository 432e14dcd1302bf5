package httpapi

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// address is the HOST:PORT that serve listens on.
type address string

func (a *address) UnmarshalText(text []byte) error {
	host, port, err := net.SplitHostPort(string(text))
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return errors.New("write HOST:PORT, as in 127.0.0.1:8080")
	}
	if canonicalHost(host) == "localhost" { // whatever the resolver would make of it
		host = "127.0.0.1"
	}
	*a = address(net.JoinHostPort(host, port))
	return nil
}

func (a address) host() string {
	host, _, _ := net.SplitHostPort(string(a))
	return host
}

// isLoopback looks up no name: where one leads can change.
func (a address) isLoopback() bool {
	ip, err := netip.ParseAddr(a.host())
	return err == nil && ip.IsLoopback()
}

// urlOf returns where a client on this machine finds a listener.
func urlOf(listening net.Addr) string {
	host := listening.String()
	if at, err := netip.ParseAddrPort(host); err == nil && at.Addr().IsUnspecified() {
		host = "localhost:" + strconv.Itoa(int(at.Port()))
	}
	return (&url.URL{Scheme: "http", Host: host}).String()
}

// hostName is a name that a request may have as its Host, or "*".
type hostName string

func (h *hostName) UnmarshalText(text []byte) error {
	name := canonicalHost(string(text))
	if name != "*" && !isHostName(name) {
		return errors.New("write a name with no scheme or port, as in api.example.com")
	}
	*h = hostName(name)
	return nil
}

func canonicalHost(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".") }

func isHostName(canonical string) bool {
	return canonical != "" && strings.Trim(canonical, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

// origin is a site, spelled as a browser spells its Origin header.
type origin string

func (o *origin) UnmarshalText(text []byte) error {
	site := strings.TrimSuffix(strings.ToLower(string(text)), "/")
	u, err := url.Parse(site)
	if err != nil || u.Host == "" || site != u.Scheme+"://"+u.Host || strings.Contains(site, "*") {
		return errors.New("write one site's scheme and host, as in https://app.example.com")
	}
	if port := u.Port(); u.Scheme == "http" && port == "80" || u.Scheme == "https" && port == "443" {
		site = strings.TrimSuffix(site, ":"+port)
	}
	*o = origin(site)
	return nil
}
