package httpclient

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/text/redact"
)

// exchanges numbers the traced requests of the process, whose lines may interleave on one stderr.
var exchanges atomic.Int64

// tracer writes each exchange to stderr.
type tracer struct {
	next   http.RoundTripper
	stderr io.Writer
	// extra holds the headers of --header as they are shown.
	extra http.Header
	// seen holds the secrets that have been sent or received, in case one comes again under another name.
	seen redact.Secrets
}

func newTracer(next http.RoundTripper, stderr io.Writer, extra http.Header) *tracer {
	t := &tracer{next: next, stderr: stderr, extra: masked(extra)}
	for name, values := range extra {
		if slices.Contains(t.extra[name], redact.Mark) {
			t.seen.Add(slices.DeleteFunc(slices.Clone(values), redact.IsTooShort)...)
		}
	}
	return t
}

func (t *tracer) RoundTrip(r *http.Request) (*http.Response, error) {
	x := &exchange{tracer: t, number: exchanges.Add(1), started: time.Now()}
	address := *r.URL
	address.User, address.Fragment = nil, ""
	x.print(">", append([]string{r.Method + " " + address.String()}, t.headerLines(r.Header, t.extra)...)...)

	out := r.WithContext(httptrace.WithClientTrace(r.Context(), x.timeSteps()))
	var upload *tracedBody
	if r.Body != nil && r.Body != http.NoBody {
		upload = newTracedBody(x, ">", r.Body, r.Header)
		out.Body = upload
	}
	response, err := t.next.RoundTrip(out)
	if upload != nil {
		upload.flush()
	}
	if err != nil {
		x.print("*", fmt.Sprintf("failed after %v: %v", x.elapsed(), cmp.Or(context.Cause(r.Context()), err)))
		return nil, err
	}
	status := cmp.Or(response.Status, fmt.Sprint(response.StatusCode))
	first := strings.TrimSpace(fmt.Sprintf("%s %s after %v %s", response.Proto, status, x.elapsed(), x.stepsTaken()))
	x.print("<", append([]string{first}, t.headerLines(response.Header, nil)...)...)
	if response.Body != nil && response.StatusCode != http.StatusSwitchingProtocols {
		response.Body = newTracedBody(x, "<", response.Body, response.Header)
	}
	return response, nil
}

func (t *tracer) CloseIdleConnections() { (&http.Client{Transport: t.next}).CloseIdleConnections() }

// headerLines shows header without its secrets, and those of extra as extra has them.
func (t *tracer) headerLines(header, extra http.Header) (lines []string) {
	t.seen.Add(secretsIn(header)...)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if redact.NamesSecret(name) || slices.Contains(extra[name], redact.Mark) {
				value = redact.Mark
			}
			lines = append(lines, name+": "+value)
		}
	}
	return lines
}

// exchange is one request and its answer.
type exchange struct {
	*tracer
	number  int64
	started time.Time

	mu    sync.Mutex
	steps []string
}

// print writes texts at once, without secrets or control characters. Every line
// begins with the exchange's number and mark, so a server cannot forge one.
func (x *exchange) print(mark string, texts ...string) {
	var out strings.Builder
	for _, text := range texts {
		for line := range strings.Lines(x.seen.Guess(text)) {
			fmt.Fprintf(&out, "[%d] %s %s\n", x.number, mark, term.Safe(strings.TrimRight(line, "\r\n")))
		}
	}
	_, _ = io.WriteString(x.stderr, out.String()) // There is nowhere to report to.
}

func (x *exchange) elapsed() time.Duration {
	return time.Since(x.started).Round(100 * time.Microsecond)
}

// timeSteps notes when each step toward a connection ended, counted from the request's start.
func (x *exchange) timeSteps() *httptrace.ClientTrace {
	note := func(step string, err error) {
		x.mu.Lock()
		defer x.mu.Unlock()
		if err == nil {
			x.steps = append(x.steps, fmt.Sprint(step, " at ", x.elapsed()))
		}
	}
	return &httptrace.ClientTrace{
		DNSDone:          func(info httptrace.DNSDoneInfo) { note("resolved", info.Err) },
		ConnectDone:      func(_, address string, err error) { note("connected to "+address, err) },
		TLSHandshakeDone: func(state tls.ConnectionState, err error) { note(tls.VersionName(state.Version), err) },
		GotConn: func(info httptrace.GotConnInfo) {
			if info.Reused {
				note("reused a connection", nil)
			}
		},
	}
}

func (x *exchange) stepsTaken() string {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.steps) == 0 {
		return ""
	}
	return "(" + strings.Join(x.steps, ", ") + ")"
}
