// Package webguard refuses what a web page could send through a visitor's
// browser: a request from another origin, or one to a name that DNS rebinding
// has pointed at this machine.
package webguard

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Policy says how much a [Guard] lets through.
type Policy uint8

const (
	// Strict checks the Host on every address, and reads Sec-Fetch-Site,
	// because a page can send a GET with no Origin.
	Strict Policy = iota
	// Lenient is for a handler that takes only POST, and may stand behind a
	// proxy that it is not told about. It checks the Host on loopback alone, and
	// takes entries that no browser would send.
	Lenient
)

// Guard holds the hosts and origins that a server allows besides its own.
type Guard struct {
	policy         Policy
	hosts, origins []string
}

// New returns a guard, and a fault for each entry that is malformed.
func New(policy Policy, hosts, origins []string) (Guard, []error) {
	var faults []error
	parseAll := func(option string, entries []string, parse func(string) (string, error)) []string {
		var parsed []string
		for _, entry := range entries {
			if canonical, err := parse(entry); err != nil {
				faults = append(faults, fmt.Errorf("%s has %q: %w", option, entry, err))
			} else {
				parsed = append(parsed, canonical)
			}
		}
		return parsed
	}
	g := Guard{policy, parseAll("Hosts", hosts, policy.ParseHost), parseAll("Origins", origins, policy.ParseOrigin)}
	return g, faults
}

// Refusal says why a request was refused.
type Refusal struct {
	Reason string
	// ForHost is true if allowing the request's host would help, and false if allowing its origin would.
	ForHost bool
}

// Check returns why r must be refused, or nil.
func (g Guard) Check(r *http.Request) *Refusal {
	if IsChecked(r) {
		return nil
	}
	knownHost := g.allowsHost(r.Host)
	if !knownHost && (g.policy == Strict || arrivedOnLoopback(r)) {
		return &Refusal{Reason: fmt.Sprintf("the host %.100q is not allowed", r.Host), ForHost: true}
	}
	origin, fetchSite := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	switch {
	case g.ListsOrigin(origin):
		return nil
	// A rebound name is its own origin, so the host must be known too.
	case origin != "" && (!knownHost || !isOriginOf(origin, r.Host)):
		return &Refusal{Reason: fmt.Sprintf("the origin %.100q is not allowed", origin)}
	case g.policy == Strict && fetchSite != "" && fetchSite != "same-origin" && fetchSite != "none":
		return &Refusal{Reason: "a request from another site's page is not allowed"}
	}
	return nil
}

// ListsOrigin reports whether origin is one of the further sites that are allowed.
func (g Guard) ListsOrigin(origin string) bool {
	if origin == "" {
		return false
	}
	site, err := g.policy.ParseOrigin(origin)
	return err == nil && slices.Contains(g.origins, site)
}

type checkedKey struct{}

// Checked returns a copy of r that any other guard passes, so that a handler
// mounted inside another needs no lists of its own.
func Checked(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), checkedKey{}, true))
}

// IsChecked reports whether r comes from [Checked].
func IsChecked(r *http.Request) bool { return r.Context().Value(checkedKey{}) != nil }

// allowsHost admits every IP address, because DNS rebinding needs a name.
func (g Guard) allowsHost(hostPort string) bool {
	name := CanonicalHost(withoutPort(hostPort))
	if name == "localhost" || slices.Contains(g.hosts, name) || slices.Contains(g.hosts, anyHost) {
		return true
	}
	_, err := netip.ParseAddr(name)
	return err == nil
}

func isOriginOf(origin, host string) bool {
	u, err := url.Parse(origin)
	return err == nil && u.Host != "" && strings.EqualFold(u.Host, host)
}

func arrivedOnLoopback(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if !ok {
		return false
	}
	address, err := netip.ParseAddrPort(local.String())
	return err == nil && address.Addr().IsLoopback()
}
