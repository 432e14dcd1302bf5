package httpclient_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
)

type pingArgs struct {
	URL string `arg:"" help:"The address to ask."`
}

func ping(c *incur.Context[pingArgs]) (string, error) {
	client, err := httpclient.For(c.Call)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(c.Context(), http.MethodGet, c.Args.URL, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

func ExampleFor() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "hello, ", r.Header.Get("X-Tenant"))
	}))
	defer server.Close()

	app := incur.New("acme", incur.Options{})
	app.Add(incur.Command[pingArgs, string]{Name: "ping", Effect: incur.ReadOnly, Run: ping})
	httpclient.Install(app, httpclient.Options{Timeout: time.Minute})

	app.Run(context.Background(), incur.Process{Args: []string{"ping", server.URL, "-H", "X-Tenant: blue"}, Stdout: os.Stdout})
	// Output: {"ok":true,"data":"hello, blue"}
}

func ExampleInstall() {
	app := incur.New("acme", incur.Options{})
	httpclient.Install(app, httpclient.Options{Timeout: time.Minute})
}

func ExampleAdapt() {
	noRedirects := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	clientOf := incur.Once(func(c *incur.Call) (*http.Client, error) { return httpclient.Adapt(c, noRedirects) })
	_ = clientOf // Commands and middleware call it.
}

func ExampleForLoad() {
	app := incur.New("acme", incur.Options{})
	app.Add(incur.Lazy{Name: "jobs", Load: func(ctx context.Context, env incur.Env) ([]incur.Definition, error) {
		return fetchJobs(ctx, httpclient.ForLoad(env, nil))
	}})
}

func fetchJobs(context.Context, *http.Client) ([]incur.Definition, error) { return nil, nil }
