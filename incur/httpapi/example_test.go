package httpapi_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpapi"
)

type greetArgs struct {
	Name string `arg:"" help:"Whom to greet."`
}

func newApp() *incur.App {
	app := incur.New("hello", incur.Options{})
	app.Add(incur.Command[greetArgs, string]{
		Name: "greet", Effect: incur.ReadOnly,
		Run: func(c *incur.Context[greetArgs]) (string, error) { return "Hello, " + c.Args.Name, nil },
	})
	return app
}

func ExampleInstall() {
	app := newApp()
	httpapi.Install(app, httpapi.Options{})

	// A real tool calls app.Main, and "hello serve" then runs until it is interrupted.
	fmt.Println(app.Check(), app.Run(context.Background(), incur.Process{Args: []string{"serve", "--help"}}))
	// Output: <nil> 0
}

func ExampleHandler() {
	app := newApp()
	mux := http.NewServeMux()
	api := httpapi.Handler(app, incur.CurrentProcess(), httpapi.Options{Hosts: []string{"api.example.com"}, LockGlobals: true})
	mux.Handle("/v1/", http.StripPrefix("/v1", api))

	server := httptest.NewServer(mux)
	defer server.Close()
	response, err := http.Get(server.URL + "/v1/greet?name=Ada")
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	_, _ = io.Copy(os.Stdout, response.Body)
	// Output: {"ok":true,"data":"Hello, Ada"}
}
