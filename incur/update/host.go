package update

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/internal/transport/origin"
)

// maxSilence is how long a host may send nothing.
const maxSilence = time.Minute

// host fetches the files of releases. It has the user's proxy and CA, and nothing that tells who they are.
type host struct {
	call   *incur.Call
	client *http.Client
}

func newHost(c *incur.Call) (*host, error) {
	client, err := httpclient.For(c.WithContext(origin.Anonymous(c.Context())))
	if err != nil {
		return nil, err
	}
	client.Jar, client.CheckRedirect = nil, stopAtTag
	return &host{c, client}, nil
}

// tagPages is where GitHub and Gitea both redirect a request for the latest release. Unlike GitHub's API, that has no hourly quota.
const tagPages = "/releases/tag/"

func stopAtTag(next *http.Request, via []*http.Request) error {
	if strings.Contains(next.URL.Path, tagPages) || len(via) >= origin.MaxRequests {
		return http.ErrUseLastResponse
	}
	return nil
}

// latestFolder returns the address of the files of a repository's latest release, which is no draft and no pre-release.
func (h *host) latestFolder(repository string) (folder string, err error) {
	err = h.fetch(repository+"/releases/latest", func(response *http.Response) error {
		if page, err := response.Location(); err == nil {
			if _, tag, found := strings.Cut(page.EscapedPath(), tagPages); found {
				folder = repository + "/releases/download/" + tag
				return nil
			}
		}
		if response.StatusCode == http.StatusOK || response.StatusCode == http.StatusNotFound {
			return failed("The repository must be public, and have a release that is no draft or pre-release.", "%s shows no release", repository)
		}
		return refusedBy(response)
	})
	return folder, err
}

// get returns a file of at most limit bytes. With a label, it shows its progress.
func (h *host) get(address string, limit int64, label string) (content []byte, err error) {
	err = h.fetch(address, func(response *http.Response) (err error) {
		if response.StatusCode != http.StatusOK {
			return refusedBy(response)
		}
		body := io.LimitReader(response.Body, limit+1)
		if label != "" {
			progress := h.call.Progress(label, max(response.ContentLength, 0)).InBytes()
			defer func() { progress.End(err) }()
			body = io.TeeReader(body, progress)
		}
		content, err = io.ReadAll(body)
		if int64(len(content)) > limit {
			return failed("Tell the tool's authors.", "%s is over the limit of %d MiB", address, limit>>20)
		}
		return err
	})
	return content, err
}

// fetch gives read the answer to a GET, and ends the request if the host falls silent.
func (h *host) fetch(address string, read func(*http.Response) error) error {
	ctx, cancel := context.WithCancelCause(h.call.Context())
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(fmt.Errorf("nothing came for %v", maxSilence)) })
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept-Encoding", "identity") // Otherwise net/http may unpack an archive before its sum is taken.
	response, err := h.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		response.Body, response.Request = watchedBody{response.Body, silence}, request
		err = read(response)
	}
	if _, isExplained := errors.AsType[*incur.Error](err); err == nil || isExplained || h.call.Context().Err() != nil {
		return err
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	e := failed("Check the network and any proxy, and try again.", "cannot fetch %s: %w", address, cmp.Or(context.Cause(ctx), err))
	e.Retryable = true
	return e
}

// watchedBody restarts a timer whenever something arrives.
type watchedBody struct {
	io.ReadCloser
	silence *time.Timer
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.silence.Reset(maxSilence)
	return b.ReadCloser.Read(p)
}

func refusedBy(response *http.Response) error {
	e := failed("Try again later. If it happens again, tell the tool's authors.", "cannot fetch %s: the answer was %s", response.Request.URL, response.Status)
	e.Retryable = response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests
	return e
}
