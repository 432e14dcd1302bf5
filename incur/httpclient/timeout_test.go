package httpclient

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

// slowReader takes pause for each byte, unless ctx has ended.
type slowReader struct {
	ctx   context.Context
	pause time.Duration
	text  io.Reader
}

func (r slowReader) Read(p []byte) (int, error) {
	select {
	case <-time.After(r.pause):
		return iotest.OneByteReader(r.text).Read(p)
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}

// slowServer echoes a request's body, with a pause for each byte that it takes, before it answers, and for each byte that it gives.
type slowServer struct{ take, think, give time.Duration }

func (s slowServer) RoundTrip(r *http.Request) (*http.Response, error) {
	text, err := io.ReadAll(slowReader{r.Context(), s.take, r.Body})
	if err == nil {
		_, err = io.ReadAll(slowReader{r.Context(), s.think, http.NoBody})
	}
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(slowReader{r.Context(), s.give, strings.NewReader(string(text))})}, nil
}

func TestTheLimitCountsOnlyASilentServer(t *testing.T) {
	const limit, short, long = time.Minute, 50 * time.Second, time.Hour
	for name, test := range map[string]struct {
		source time.Duration
		server slowServer
		isCut  bool
	}{
		"a slow download":  {server: slowServer{think: short, give: long}},
		"a slow upload":    {server: slowServer{take: short, think: short}},
		"a slow source":    {source: long},
		"a late answer":    {server: slowServer{think: long}, isCut: true},
		"a stalled upload": {server: slowServer{take: long}, isCut: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://service.test", slowReader{t.Context(), test.source, strings.NewReader("hello")})
			var text []byte
			response, err := sendWithin(limit, test.server, request)
			if err == nil {
				defer response.Body.Close()
				text, err = io.ReadAll(response.Body)
			}
			timeout, _ := errors.AsType[net.Error](err)
			if test.isCut && (timeout == nil || !timeout.Timeout() || !errors.Is(err, context.DeadlineExceeded)) || !test.isCut && string(text) != "hello" {
				t.Errorf("%s gave %q, %v", name, text, err)
			}
		})
	}
}
