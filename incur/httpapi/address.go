package httpapi

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"

	"github.com/incurgo/incur-go/internal/transport/webguard"
)

// address is the HOST:PORT that serve listens on.
type address string

func (a *address) UnmarshalText(text []byte) error {
	host, port, err := net.SplitHostPort(string(text))
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return errors.New("write HOST:PORT, as in 127.0.0.1:8080")
	}
	if webguard.CanonicalHost(host) == "localhost" { // whatever the resolver would make of it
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
	name, err := webguard.Strict.ParseHost(string(text))
	*h = hostName(name)
	return err
}

// origin is a site, spelled as a browser spells its Origin header.
type origin string

func (o *origin) UnmarshalText(text []byte) error {
	site, err := webguard.Strict.ParseOrigin(string(text))
	*o = origin(site)
	return err
}
