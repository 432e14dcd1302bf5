package openapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/transport/origin"
)

const (
	fetchTimeout = time.Minute
	// A copy in the cache is used if the server takes revalidateTimeout to send the next leastProgress bytes of a file.
	revalidateTimeout = 3 * time.Second
	leastProgress     = 256 << 10
	// freshFor is how long a copy is used unasked if its server is slow or gives no validator.
	freshFor = 10 * time.Minute
)

var errSlow = fmt.Errorf("the server is slow to answer: %w", context.DeadlineExceeded)

// readURL asks the server whether a cached copy is current, and uses that copy if it cannot tell.
func readURL(ctx context.Context, client *http.Client, address string, reader spec.Reader, kept cache) (*spec.API, error) {
	u, err := url.Parse(address)
	if err != nil || !isWebURL(u) {
		return nil, errors.New("it is no http or https address")
	}
	key := "url:" + address
	old, isCached := kept.get(key)
	if isCached && time.Now().Before(old.FreshUntil) {
		return old.api, nil
	}

	s := &site{ctx: ctx, client: client, document: u, hasCopy: isCached}
	raw, header, err := s.fetch(client, u, old)
	var api *spec.API
	if err == nil && raw != nil {
		reader.Previous = cmp.Or(reader.Previous, old.api)
		api, err = reader.Read(raw, s)
	}
	if api != nil {
		index := api.Index() // which fetches the neighbours while ctx lasts
		if err = s.failure; err == nil {
			v := validatorsOf(header, s.hasNeighbours)
			v.MovedTo = s.movedTo
			kept.put(key, v, index)
			indexed, err := spec.Read(index, nil) // It needs no further fetch.
			if err == nil {
				indexed.MovedTo, indexed.IsIndex, indexed.Changes = s.movedTo, api.IsIndex, api.Changes
			}
			return indexed, err
		}
	}
	if !isCached || ctx.Err() != nil {
		return nil, err
	}
	if err == nil && s.movedTo != old.MovedTo {
		old.MovedTo, old.api.MovedTo = s.movedTo, s.movedTo
		kept.put(key, old.validators, old.index)
	}
	if age := maxAge(header); errors.Is(err, errSlow) || err == nil && age > 0 {
		old.FreshUntil = time.Now().Add(cmp.Or(age, freshFor))
		kept.put(key, old.validators, old.index)
	}
	return old.api, nil
}

func validatorsOf(header http.Header, hasNeighbours bool) validators {
	v := validators{ETag: header.Get("ETag"), LastModified: header.Get("Last-Modified")}
	if hasNeighbours { // whose changes these would not show
		v = validators{}
	}
	age := maxAge(header)
	if v.ETag+v.LastModified == "" {
		age = cmp.Or(age, freshFor)
	}
	v.FreshUntil = time.Now().Add(age)
	return v
}

func maxAge(header http.Header) time.Duration {
	const longest = 24 * 60 * 60
	for directive := range strings.SplitSeq(header.Get("Cache-Control"), ",") {
		if text, found := strings.CutPrefix(strings.TrimSpace(directive), "max-age="); found {
			seconds, _ := strconv.Atoi(text)
			return time.Duration(min(max(seconds, 0), longest)) * time.Second
		}
	}
	return 0
}

// site is the origin of a fetched document. No reference leads out of it.
type site struct {
	ctx      context.Context
	client   *http.Client
	document *url.URL
	// hasCopy is set if the cache can stand in for a slow server.
	hasCopy bool

	// movedTo is the document's last address, if it was redirected.
	movedTo       string
	hasNeighbours bool
	// failure is why a neighbour could not be fetched this time.
	failure error
}

func (s *site) Locate(from, ref string) (string, error) {
	base, err := s.document.Parse(from)
	if err != nil {
		return "", err
	}
	target, err := base.Parse(ref)
	switch {
	case err != nil || !origin.Same(target, s.document):
		return "", errors.New("it leads to another host; bundle the document")
	case target.RequestURI() == s.document.RequestURI():
		return "", nil
	}
	return "/" + strings.TrimLeft(target.RequestURI(), "/"), nil
}

func (s *site) Read(name string) ([]byte, error) {
	s.hasNeighbours = true
	u, err := s.document.Parse(name)
	if err != nil || s.failure != nil {
		return nil, cmp.Or(err, s.failure)
	}
	raw, _, err := s.fetch(origin.Confine(s.client), u, cached{})
	if err == nil {
		return raw, nil
	}
	err = fmt.Errorf("%s: %w", name, err)
	if status, answered := errors.AsType[statusError](err); !answered || status >= http.StatusTooManyRequests {
		s.failure = err
	}
	return nil, err
}

type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(s), http.StatusText(int(s)))
}

// fetch returns no text if old is still current.
func (s *site) fetch(client *http.Client, u *url.URL, old cached) ([]byte, http.Header, error) {
	limited, stop := context.WithTimeoutCause(s.ctx, fetchTimeout, errSlow)
	defer stop()
	ctx, giveUp := context.WithCancelCause(limited)
	defer giveUp(nil)
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, nil, err
	}
	r.Header.Set("Accept", "application/json, application/yaml, */*;q=0.5")
	if old.ETag != "" {
		r.Header.Set("If-None-Match", old.ETag)
	} else if old.LastModified != "" {
		r.Header.Set("If-Modified-Since", old.LastModified)
	}
	patience := time.AfterFunc(revalidateTimeout, func() {
		if s.hasCopy {
			giveUp(errSlow)
		}
	})
	defer patience.Stop()
	response, err := client.Do(r)
	if err != nil {
		if e := incur.AsError(err); e.Code == httpclient.CodeTLS { // It fails the load like any other fault of the network.
			err = &incur.Error{Message: e.Message, Hint: e.Hint, Cause: withoutURL(err)}
		}
		return nil, nil, cmp.Or(context.Cause(ctx), withoutURL(err))
	}
	defer response.Body.Close()
	if last := response.Request; u == s.document && last != nil && last.Response != nil {
		s.movedTo = shownURL(last.URL)
	}
	switch {
	case response.StatusCode == http.StatusNotModified && old.api != nil:
		return nil, response.Header, nil
	case response.StatusCode != http.StatusOK:
		return nil, nil, statusError(response.StatusCode)
	}
	raw, err := readLimited(&pacedReader{body: response.Body, patience: patience}, response.ContentLength)
	if err != nil {
		return nil, nil, cmp.Or(context.Cause(ctx), err)
	}
	return raw, response.Header, nil
}

// pacedReader renews patience while a body keeps coming, so that a large document can still replace its copy.
type pacedReader struct {
	body     io.Reader
	patience *time.Timer
	progress int
}

func (r *pacedReader) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	if r.progress += n; r.progress >= leastProgress {
		r.progress = 0
		r.patience.Reset(revalidateTimeout)
	}
	return n, err
}
