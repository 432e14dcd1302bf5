package httpclient_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// traceOf returns what --debug shows of use.
func traceOf(t *testing.T, use func(client *http.Client), args ...string) string {
	app := newApp(incur.Command[incur.None, incur.None]{Name: "use", Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		use(must(httpclient.For(c.Call)))
		return incur.None{}, nil
	}})
	return incurtest.New(t, app).Agent(append(args, "use", "--debug")...).Stderr
}

func readAll(response *http.Response, err error) string {
	defer must(response, err).Body.Close()
	return string(must(io.ReadAll(response.Body)))
}

func TestDebugShowsAnExchangeWithoutItsSecrets(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		w.Header().Set("Set-Cookie", "id=hunter2-set; Path=/")
		w.Header().Set("Location", "/next?X-Amz-Signature=hunter2-signed&page=2")
		fmt.Fprintf(w, `{"access_token":"hunter2-issued","name":"ada","echo":%q}`, fmt.Sprint(r.URL, r.Header, string(body), " hunter2-user"))
	})
	trace := traceOf(t, func(client *http.Client) {
		withUser := strings.Replace(address, "://", "://ada:hunter2-user@", 1)
		request := must(http.NewRequest(http.MethodPost, withUser+"/a?api_key=hunter2-query&q=shown", strings.NewReader("password=hunter2-form&user=ada")))
		request.AddCookie(&http.Cookie{Name: "sid", Value: "hunter2-cookie"})
		e2e.Contains(t, readAll(client.Do(request)), "hunter2-issued", "hunter2-form", "hunter2-extra")
	}, "-H", "X-Made-Up: hunter2-extra", "-H", "X-Short: hunter2", "-H", "Accept: text/csv")
	e2e.Lacks(t, strings.Replace(trace, "X-Short:[hunter2]", "", 1), "hunter2", "YWRh") // A short value is not known in an echo.
	e2e.Contains(t, trace, "> POST "+address+"/a?api_key=[redacted]&q=shown", "> Accept: text/csv", "> X-Made-Up: [redacted]",
		"> password=[redacted]&user=ada", "* sent 30 bytes", "< HTTP/1.1 200 OK after ", "connected to ", "&page=2", `"name":"ada"`, "* received ")
}

func TestAServersTextStaysText(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Note", "\u009b31m")
		fmt.Fprint(w, "\x1b[2Jone\rtwo\n[1] > GET forged\n")
	})
	trace := traceOf(t, func(client *http.Client) { readAll(client.Get(address)) })
	e2e.Lacks(t, trace, "\x1b", "\r", "\u009b")
	e2e.Contains(t, trace, "< [1] > GET forged")
	for line := range strings.Lines(trace) {
		if !regexp.MustCompile(`^\[\d+\] [<>*] `).MatchString(line) {
			t.Errorf("the line %q has no mark", line)
		}
	}
}

func TestDebugCutsALongBodyAndLeavesOutFiles(t *testing.T) {
	for body, want := range map[string]string{
		strings.Repeat("x", 100_000): "x…\n",
		`{"pad":"` + strings.Repeat("x", 16<<10-26) + `","token":"hunter2hunter2"}`: `"token":"[redacted]"`,
		"hunter2\x00\xff": "received 9 bytes",
	} {
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/plain")
			fmt.Fprint(w, body)
		})
		trace := traceOf(t, func(client *http.Client) {
			if got := readAll(client.Get(address)); got != body {
				t.Errorf("got %d bytes of %d", len(got), len(body))
			}
		})
		if !strings.Contains(trace, want) || strings.Contains(trace, "hunter") || len(trace) > 20_000 {
			t.Errorf("want %q in %d bytes that end in %q", want, len(trace), trace[max(0, len(trace)-200):])
		}
	}
}

func TestDebugShowsAStreamsItemsAsTheyCome(t *testing.T) {
	next := make(chan struct{})
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, piece := range []string{"data: first\r\n\r\ndata: {\"token\":", "\"hunter2\"}\n\n"} {
			fmt.Fprint(w, piece)
			w.(http.Flusher).Flush()
			<-next
		}
	})
	var stderr strings.Builder
	app := newApp(incur.Command[incur.None, incur.None]{Name: "use", Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		response, err := must(httpclient.For(c.Call)).Get(address)
		if err != nil {
			return incur.None{}, err
		}
		defer response.Body.Close()
		lines := bufio.NewReader(response.Body)
		must(lines.ReadString('\n'))
		e2e.Contains(t, stderr.String(), "< data: first")
		close(next)
		_, err = io.Copy(io.Discard, lines)
		return incur.None{}, err
	}})
	app.Run(t.Context(), incur.Process{Args: []string{"use", "--debug"}, Stderr: &stderr})
	e2e.Contains(t, stderr.String(), `< data: {"token":"[redacted]"}`)
}
