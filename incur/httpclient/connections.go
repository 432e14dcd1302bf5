package httpclient

import (
	"cmp"
	"net/http"
	"net/url"
	"sync"

	"golang.org/x/net/http/httpproxy"

	"github.com/incurgo/incur-go/incur"
)

const (
	// maxTransports bounds the kinds of settings for which connections are kept, as certificates are renewed.
	maxTransports = 32
	// idlePerHost lets the parallel calls of a server find connections.
	idlePerHost = 32
)

// settings are all that makes one transport's connections unfit for another.
type settings struct {
	base  *http.Transport
	proxy httpproxy.Config
	// isOwn is set if base is an author's, which keeps its proxy.
	isOwn bool
	files tlsFiles
}

// pool is shared by all apps in the process, as [http.DefaultTransport] is.
var pool struct {
	sync.Mutex
	transports map[settings]*http.Transport
}

// connections returns own, or the default transport, with the call's proxy and certificates.
// With an error it returns one that lacks the certificates at fault.
func connections(env incur.Env, own http.RoundTripper, given flags) (http.RoundTripper, error) {
	files, fault := readTLSFiles(given)
	next := cmp.Or(own, http.DefaultTransport)
	base, isPlain := next.(*http.Transport)
	s := settings{base: base, isOwn: !isPlain || next != http.DefaultTransport, files: files}
	switch {
	case s.isOwn && files == tlsFiles{}:
		return next, fault
	case !isPlain || base.DialTLSContext != nil:
		return next, badFlag(files.firstFlag(), "cannot be applied, because this tool makes these connections in its own way", "Leave it out.")
	case !s.isOwn:
		s.proxy = proxyOf(env)
	}
	t, err := s.shared()
	return t, cmp.Or(fault, err)
}

func proxyOf(env incur.Env) httpproxy.Config {
	return httpproxy.Config{
		HTTPProxy:  cmp.Or(env.Get("HTTP_PROXY"), env.Get("http_proxy")),
		HTTPSProxy: cmp.Or(env.Get("HTTPS_PROXY"), env.Get("https_proxy")),
		NoProxy:    cmp.Or(env.Get("NO_PROXY"), env.Get("no_proxy")),
		CGI:        env.Get("REQUEST_METHOD") != "",
	}
}

func (s settings) shared() (*http.Transport, error) {
	pool.Lock()
	defer pool.Unlock()
	if t := pool.transports[s]; t != nil {
		return t, nil
	}
	t := s.base.Clone()
	if !s.isOwn {
		proxyFor := s.proxy.ProxyFunc()
		t.Proxy = func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) }
		t.MaxIdleConnsPerHost = cmp.Or(t.MaxIdleConnsPerHost, idlePerHost)
	}
	if err := s.files.addTo(t); err != nil {
		return t, err
	}
	if pool.transports == nil || len(pool.transports) == maxTransports {
		for _, old := range pool.transports {
			old.CloseIdleConnections()
		}
		pool.transports = map[settings]*http.Transport{}
	}
	pool.transports[s] = t
	return t, nil
}
