package httpapi

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

// launch runs "serve" with args, and returns its URL and a function that interrupts it and waits.
func launch(t testing.TB, app *incur.App, env []string, args ...string) (url string, stop func()) {
	t.Helper()
	ctx, interrupt := context.WithCancel(context.Background())
	output, stdout := io.Pipe()
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		defer stdout.Close()
		app.Run(ctx, incur.Process{Args: append([]string{"serve"}, args...), Env: env, Stdout: stdout})
	}()
	stop = func() {
		interrupt()
		await(t, exited)
	}
	t.Cleanup(stop)
	var first struct {
		Data  listening
		Error any
	}
	err := json.NewDecoder(output).Decode(&first)
	go func() { _, _ = io.Copy(io.Discard, output) }()
	if first.Data.URL == "" {
		t.Fatalf("serve sent no URL: %v %v", first.Error, err)
	}
	return first.Data.URL, stop
}

func TestServe(t *testing.T) {
	app := newFixture().App
	Install(app, Options{Hosts: []string{"a.test"}})
	if err := app.Check(); err != nil {
		t.Fatal(err)
	}
	url, _ := launch(t, app, []string{"REGION=eu"}, "--addr", "localhost:0", "--allow-host", "b.test", "--allow-origin", "https://c.test")
	for _, header := range []string{"Host: a.test", "Host: b.test", "Origin: https://c.test"} {
		fetch(t, url, "GET /caller", "", header).expect(t, 200, `"eu"`)
	}
	fetch(t, url, "GET /caller", "", "Host: c.test").expect(t, 403, failed("FORBIDDEN"))
	fetch(t, url, "GET /caller", "", "X-Big: "+strings.Repeat("x", 2*maxHeaderBytes)).expect(t, 431, failed("REQUEST_TOO_LARGE"))
	fetch(t, url, "POST /serve", "").expect(t, 404, failed("COMMAND_NOT_FOUND"))

	if e := incurtest.New(t, app).Agent("serve", "--addr", strings.TrimPrefix(url, "http://")).Err; e == nil || e.Code != "LISTEN_FAILED" {
		t.Errorf("a port in use gave %#v", e)
	}
}

// Whatever address is asked for, these tests listen on loopback or not at all.
func TestServeRefusesBeforeItListens(t *testing.T) {
	refused := func(opts Options, code, want string, args ...string) {
		t.Helper()
		app := newFixture().App
		server{app: app, opts: opts, listen: func(_, address string) (net.Listener, error) {
			t.Errorf("%v would have listened on %s", args, address)
			return nil, net.ErrClosed
		}}.install()
		if e := incurtest.New(t, app).Agent(append([]string{"serve"}, args...)...).Err; e == nil || e.Code != code || !strings.Contains(e.Message, want) {
			t.Errorf("%v gave %#v, want %s with %q", args, e, code, want)
		}
	}
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0", "192.0.2.1:0", "api.test:0", "localhost.api.test:0"} {
		refused(Options{}, incur.CodeValidation, "needs a bearer token", "--addr", addr)
	}
	for _, addr := range []string{"8080", "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536", "http://127.0.0.1:80"} {
		refused(Options{}, incur.CodeValidation, "HOST:PORT", "--addr", addr)
	}
	refused(Options{}, incur.CodeValidation, "no scheme or port", "--allow-host", "https://a.test")
	refused(Options{}, incur.CodeValidation, "scheme and host", "--allow-origin", "a.test")
	refused(Options{}, incur.CodeValidation, "--allow", "--addr", "127.0.0.1:0", "--allow", "")
	refused(Options{Exclude: []string{"db dorp"}}, incur.CodeConfig, "db dorp")
}

func TestServeBeyondLoopbackWithAToken(t *testing.T) {
	app := newFixture().App
	server{app: app, listen: func(network, _ string) (net.Listener, error) { return net.Listen(network, "127.0.0.1:0") }}.install()
	url, _ := launch(t, app, []string{tokenVariable + "=sesame"}, "--addr", "api.test:0")
	fetch(t, url, "GET /rows", "").expect(t, 401, failed("UNAUTHORIZED"))
	fetch(t, url, "GET /rows", "", "Authorization: Bearer sesame", "Host: api.test").expect(t, 200, "")
}

func TestURLOf(t *testing.T) {
	for ip, want := range map[string]string{"::1": "http://[::1]:80", "::": "http://localhost:80", "0.0.0.0": "http://localhost:80"} {
		if got := urlOf(&net.TCPAddr{IP: net.ParseIP(ip), Port: 80}); got != want {
			t.Errorf("%s: got %s, want %s", ip, got, want)
		}
	}
}

// inFlight starts a server and a call on it.
func inFlight(t *testing.T, opts Options, line string) (app *slowApp, stop func(), answer chan reply) {
	app, answer = newSlowApp(), make(chan reply, 1)
	Install(app.App, opts)
	url, stop := launch(t, app.App, nil, "--addr", "127.0.0.1:0")
	go func() { answer <- fetch(t, url, line, "") }()
	await(t, app.started)
	return app, stop, answer
}

func TestShutdownLetsCallsFinish(t *testing.T) {
	app, stop, answer := inFlight(t, Options{}, "POST /wait")
	time.AfterFunc(shortTimeout, func() { close(app.release) })
	stop()
	if len(app.ended) == 0 {
		t.Error("serve returned before its call had ended")
	}
	await(t, answer).expect(t, 200, "finished")
}

func TestShutdownCancelsCallsThatTakeTooLong(t *testing.T) {
	for line, status := range map[string]int{"POST /wait": 503, "GET /tail": 200} {
		_, stop, answer := inFlight(t, Options{ShutdownTimeout: shortTimeout}, line)
		stop()
		await(t, answer).expect(t, status, `"ok":false,"error":{"code":"CANCELLED","message":"the server is shutting down"}}`)
	}
}

func TestShutdownFreesACallFromAStalledReader(t *testing.T) {
	t.Parallel()
	app := newSlowApp()
	server{app.App, Options{ShutdownTimeout: 5 * shortTimeout, IOTimeout: time.Hour}, net.Listen, shortTimeout}.install()
	url, stop := launch(t, app.App, nil, "--addr", "127.0.0.1:0")
	dial(t, url, "GET /endless", 0, "")
	await(t, app.started)
	stop()
	if len(app.ended) == 0 {
		t.Error("serve returned before its call had ended")
	}
}
