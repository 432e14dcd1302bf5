package httpapi

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
)

const shortTimeout = 100 * time.Millisecond

// slowApp has commands that last. It reports when one starts and how each call ends.
type slowApp struct {
	*incur.App
	started, release chan struct{}
	ended            chan *incur.Error
}

func newSlowApp() *slowApp {
	a := &slowApp{incur.New("slow", incur.Options{}), make(chan struct{}, 9), make(chan struct{}), make(chan *incur.Error, 9)}
	wait := func(c *incur.Context[incur.None]) (string, error) {
		a.started <- struct{}{}
		select {
		case <-a.release:
			return "finished", nil
		case <-c.Context().Done():
			return "", c.Context().Err()
		}
	}
	stream := func(name string, run func(*incur.Context[incur.None], func(string) error) error) incur.Definition {
		return incur.Command[incur.None, string]{Name: name, Effect: incur.ReadOnly, Stream: run}
	}
	a.Add(reading("wait", wait),
		stream("tail", func(c *incur.Context[incur.None], send func(string) error) error {
			if err := send("first"); err != nil {
				return err
			}
			last, err := wait(c)
			if err != nil {
				return err
			}
			return send(last)
		}),
		stream("endless", func(_ *incur.Context[incur.None], send func(string) error) error {
			a.started <- struct{}{}
			for item := strings.Repeat("x", 1<<16); ; {
				if err := send(item); err != nil {
					return err
				}
			}
		}),
	)
	a.Observe(func(o incur.Outcome) {
		if o.Call.Transport == "http" {
			a.ended <- o.Err
		}
	})
	return a
}

func (a *slowApp) expectCancelled(t *testing.T) {
	t.Helper()
	if e := await(t, a.ended); e == nil || e.Code != incur.CodeCancelled {
		t.Errorf("the call ended with %#v, want CANCELLED", e)
	}
}

// dial sends a request by hand, with length as its Content-Length, and reads nothing.
func dial(t *testing.T, url, line string, length int, body string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
	fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", line, length, body)
	return conn
}

func TestHangingUpCancelsTheCall(t *testing.T) {
	for line, body := range map[string]string{"GET /wait": "", "POST /wait": "{}", "GET /tail": ""} {
		t.Run(line, func(t *testing.T) {
			app := newSlowApp()
			conn := dial(t, start(t, app.App, Options{}), line, len(body), body)
			await(t, app.started)
			conn.Close()
			app.expectCancelled(t)
		})
	}
}

func TestStalledReaderEndsTheCall(t *testing.T) {
	app := newSlowApp()
	dial(t, start(t, app.App, Options{IOTimeout: shortTimeout}), "GET /endless", 0, "")
	app.expectCancelled(t)
}

func TestStalledSenderIsAnsweredAndDropped(t *testing.T) {
	url := start(t, newSlowApp().App, Options{IOTimeout: 3 * shortTimeout})
	for line, want := range map[string]string{"POST /wait": failed("TIMEOUT"), "PUT /wait": failed("METHOD_NOT_ALLOWED")} {
		if text, err := io.ReadAll(dial(t, url, line, 10, "{")); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s: got %q, %v; want %s", line, text, err, want)
		}
	}
}

// The first item must arrive while the command runs, and a pause is no stall.
func TestStreamIsLiveAndOutlastsTheTimeouts(t *testing.T) {
	for _, major := range []int{1, 2} {
		t.Run(fmt.Sprint("HTTP ", major), func(t *testing.T) {
			t.Parallel()
			app := newSlowApp()
			server := httptest.NewUnstartedServer(Handler(app.App, incur.Process{}, Options{IOTimeout: 3 * shortTimeout}))
			server.EnableHTTP2 = major == 2
			server.StartTLS()
			defer server.Close()
			response, err := server.Client().Post(server.URL+"/tail", jsonType, strings.NewReader("{}"))
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			lines := bufio.NewReader(response.Body)
			first, _ := lines.ReadString('\n')
			time.Sleep(7 * shortTimeout)
			close(app.release)
			rest, err := io.ReadAll(lines)
			const want = `{"type":"chunk","data":"first"}` + "\n" + `{"type":"chunk","data":"finished"}` + "\n" + `{"type":"done","ok":true}` + "\n"
			if got := first + string(rest); got != want || err != nil || response.ProtoMajor != major || response.StatusCode != http.StatusOK {
				t.Errorf("got %s %s, %q, %v", response.Proto, response.Status, got, err)
			}
		})
	}
}
