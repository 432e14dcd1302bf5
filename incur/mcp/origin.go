package mcp

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// checkSender refuses what a web page could send through a visitor's browser:
// a request from another origin, or one to a name that was rebound to this machine.
func (o *Options) checkSender(r *http.Request) error {
	host := hostname(r.Host)
	_, notAddress := netip.ParseAddr(host) // rebinding needs a name
	vouched := notAddress == nil || strings.EqualFold(host, "localhost") || containsFold(o.Hosts, host)
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && isLoopback(local) && !vouched {
		return fmt.Errorf("the host %.80q is not allowed; use localhost, or list it in mcp.Options.Hosts", r.Host)
	}
	origin := r.Header.Get("Origin")
	if origin == "" || containsFold(o.Origins, origin) {
		return nil
	}
	// A rebound name is its own origin, so being the same is not enough.
	if u, err := url.Parse(origin); err == nil && strings.EqualFold(u.Host, r.Host) && vouched {
		return nil
	}
	return fmt.Errorf("the origin %.80q is not allowed; list it in mcp.Options.Origins", origin)
}

func hostname(hostport string) string { return (&url.URL{Host: hostport}).Hostname() }

func isLoopback(local net.Addr) bool {
	address, err := netip.ParseAddrPort(local.String())
	return err == nil && address.Addr().IsLoopback()
}

func containsFold(list []string, s string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, s) })
}
