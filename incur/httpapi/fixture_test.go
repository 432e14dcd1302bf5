package httpapi

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
)

type rule struct {
	Port int `json:"port"`
}

type echoArgs struct {
	Name   string            `arg:"" json:"name" help:"Who is asking."`
	ID     int64             `json:"id,omitempty"`
	Filter string            `json:"filter,omitempty"`
	Tags   []string          `json:"tags,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	Rules  []rule            `json:"rules,omitempty"`
}

type countArgs struct {
	To   int
	Fail bool
}

// fixture is an app with one command of each kind. writes counts the runs of those that write.
type fixture struct {
	*incur.App
	writes atomic.Int32
}

func reading[O any](name string, run func(c *incur.Context[incur.None]) (O, error)) incur.Definition {
	return incur.Command[incur.None, O]{Name: name, Effect: incur.ReadOnly, Run: run}
}

func newFixture() *fixture {
	f := &fixture{App: incur.New("tool", incur.Options{Summary: "A tool", Version: "1.2.3"})}
	write := func(c *incur.Context[incur.None]) (string, error) {
		if c.DryRun {
			return "would", nil
		}
		f.writes.Add(1)
		return "did", nil
	}
	f.Add(
		incur.Command[echoArgs, echoArgs]{Name: "echo", Effect: incur.ReadOnly, Run: func(c *incur.Context[echoArgs]) (echoArgs, error) { return c.Args, nil }},
		incur.Command[countArgs, rule]{Name: "count", Aliases: []string{"seq"}, Effect: incur.ReadOnly, Stream: count},
		incur.Command[incur.None, string]{Name: "hidden", Hidden: true, Run: write},
		incur.Command[incur.None, string]{Name: "local", LocalOnly: true, Run: write},
		reading("rows", func(*incur.Context[incur.None]) ([]rule, error) { return []rule{{1}, {2}, {3}}, nil }),
		reading("größe?", func(*incur.Context[incur.None]) (int, error) { return 7, nil }),
		reading("caller", func(c *incur.Context[incur.None]) ([]any, error) {
			return []any{c.Transport, c.Agent, c.Header("x-user"), c.Env.Get("REGION"), c.Env.Get(tokenVariable)}, nil
		}),
		reading("teapot", func(c *incur.Context[incur.None]) (int, error) {
			c.Suggest("Try this", "rows")
			return 0, &incur.Error{Code: "TEAPOT", Message: "no coffee", Hint: "Ask for tea.", HTTPStatus: 418, Retryable: true, Details: map[string]any{"cups": 0}}
		}),
		reading("plain", func(*incur.Context[incur.None]) (int, error) { return 0, errors.New("disk full") }),
		reading("panic", func(*incur.Context[incur.None]) (int, error) { panic("boom") }),
	)
	f.Group("db", incur.GroupOptions{}).Add(
		incur.Command[incur.None, string]{Name: "migrate", Aliases: []string{"up"}, Run: write},
		incur.Command[incur.None, string]{Name: "drop", Effect: incur.Destructive, DryRun: true, Run: write},
	)
	return f
}

func count(c *incur.Context[countArgs], send func(rule) error) error {
	for i := range c.Args.To {
		if err := send(rule{i + 1}); err != nil {
			return err
		}
	}
	if c.Args.Fail {
		return &incur.Error{Code: "GONE", Message: "it is gone", HTTPStatus: 410}
	}
	return nil
}

func start(t testing.TB, app *incur.App, opts Options, env ...string) string {
	server := httptest.NewServer(Handler(app, incur.Process{Env: env}, opts))
	t.Cleanup(server.Close)
	return server.URL
}

type reply struct {
	status int
	header http.Header
	body   string
}

// fetch sends a request such as "GET /path". A body is JSON unless a "Name: value" header says otherwise.
func fetch(t testing.TB, base, line, body string, headers ...string) reply {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, base+path, strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return reply{}
	}
	if body != "" {
		r.Header.Set("Content-Type", jsonType)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Error(err)
		return reply{}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Error(err)
	}
	return reply{response.StatusCode, response.Header, string(text)}
}

// expect checks the status, and that the body holds part.
func (r reply) expect(t testing.TB, status int, part string) {
	t.Helper()
	if r.status != status || !strings.Contains(r.body, part) {
		t.Errorf("got %d %.500s\nwant %d with %s", r.status, r.body, status, part)
	}
}

func (r reply) expectHeader(t testing.TB, name, want string) {
	t.Helper()
	if got := r.header.Get(name); got != want {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

// failed is how the envelope of a failure begins.
func failed(code string) string { return `{"ok":false,"error":{"code":"` + code + `","message":"` }

func await[T any](t testing.TB, ch <-chan T) T {
	t.Helper()
	select {
	case v := <-ch:
		return v
	case <-time.After(20 * time.Second):
		t.Fatal("still waiting after 20 seconds")
		panic("unreachable")
	}
}
