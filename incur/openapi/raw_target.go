package openapi

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/transport/origin"
	"github.com/incurgo/incur-go/internal/transport/rawquery"
)

// rawTarget is where a raw request goes. It always lies below the service's address.
type rawTarget struct {
	url *url.URL
	// path is the part below that address, escaped and with no slash before it.
	path string
	// fixedQuery holds the parameters that do not come from --query.
	fixedQuery url.Values
	// described is the result of the operation that has this method and path, if there is one.
	described spec.Result
}

var hasScheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:[/\\]`) })

// newRawTarget adds given to base. The parameters in query replace those of the same name in either.
func newRawTarget(base *url.URL, given value, query jsonx.Value) (*rawTarget, error) {
	path, ownQuery, _ := strings.Cut(given.json.Text(), "?")
	switch text := given.json.Text(); {
	case strings.TrimSpace(path) == "":
		return nil, refuse(given, "cannot be empty; write / for the service's address itself")
	case hasControl(text) || text != strings.TrimSpace(text):
		return nil, refuse(given, "cannot hold a control character, or begin or end with a space")
	case strings.Contains(text, "#"):
		return nil, refuse(given, "cannot hold #, after which nothing would be sent; write %23")
	case strings.ContainsAny(path, "{}"):
		return nil, refuse(given, "has a placeholder; put its value there, or write a brace as %7B or %7D")
	case strings.HasPrefix(strings.ReplaceAll(path, `\`, "/"), "//"):
		return nil, refuse(given, "cannot begin with two slashes, as the name of a host does")
	}
	if _, err := url.PathUnescape(given.json.Text()); err != nil {
		return nil, refuse(given, "has a % that begins no escape; write %25")
	}
	root := strings.TrimSuffix(base.EscapedPath(), "/")
	path = escapeUnfit(path)
	if hasScheme().MatchString(given.json.Text()) {
		var isBelow bool
		if path, isBelow = pathBelow(base, root, path); !isBelow {
			given.json = "" // A whole address may hold a password.
			return nil, refuse(given, "must be a path, or an address that begins with the service's, "+shownURL(base))
		}
	}
	t := &rawTarget{url: new(*base), path: strings.TrimPrefix(path, "/")}
	if slices.ContainsFunc(strings.Split(t.path, "/"), func(segment string) bool { return segment != "" && changesPath(segment) }) {
		return nil, refuse(given, `cannot hold "." or ".." as a step, because the request could leave the service's address`)
	}
	t.url.RawPath = root + "/" + t.path
	t.url.Path, _ = url.PathUnescape(t.url.RawPath) // It was checked above.
	t.url.RawQuery = strings.Trim(base.RawQuery+"&"+escapeUnfit(ownQuery), "&")
	t.url.Fragment, t.url.RawFragment = "", ""
	t.fixedQuery = t.url.Query()
	for name, values := range query.Members() {
		t.setParam(name, values)
	}
	return t, nil
}

// setParam replaces a parameter of the query with a list of values.
func (t *rawTarget) setParam(name string, values jsonx.Value) {
	t.url.RawQuery = rawquery.Without(t.url.RawQuery, name)
	for item := range values.Items() {
		t.url.RawQuery = strings.TrimPrefix(t.url.RawQuery+"&"+escape(name)+"="+escape(item.Text()), "&")
	}
}

// pathBelow returns what follows root, the path of base, in a whole address such as a result may hold.
func pathBelow(base *url.URL, root, address string) (path string, isBelow bool) {
	u, err := url.Parse(address)
	if err != nil || u.User != nil || !origin.Same(u, base) {
		return "", false
	}
	path, isBelow = strings.CutPrefix(u.EscapedPath(), root)
	return path, isBelow && (path == "" || path[0] == '/')
}

// escapeUnfit escapes only what cannot stand in an address, so that the caller's own escapes stay.
func escapeUnfit(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// entryIn returns the operation whose path fits the target's with the fewest placeholders.
func (t *rawTarget) entryIn(api *spec.API, method string) (best spec.Entry, found bool) {
	segments := strings.Split(strings.Trim(t.path, "/"), "/")
	fits := func(template, segment string) bool { return template == segment || strings.Contains(template, "{") }
	for _, e := range api.All() {
		isMatch := e.Method == method && slices.EqualFunc(segmentsOf(strings.Trim(e.Path, "/")), segments, fits)
		if isMatch && (!found || strings.Count(e.Path, "{") < strings.Count(best.Path, "{")) {
			best, found = e, true
		}
	}
	return best, found
}
