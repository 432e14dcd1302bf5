// Package openapi checks ship's HTTP API with an independent validator. It is a
// module of its own, so that the validator stays out of users' go.sum.
package openapi

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pb33f/libopenapi"
	validator "github.com/pb33f/libopenapi-validator"
	"github.com/pb33f/libopenapi-validator/errors"
)

const token = "sesame"

// serve starts ship in a scratch directory, and returns its URL.
func serve(t *testing.T, env ...string) string {
	ship, dir := os.Getenv("SHIP"), t.TempDir()
	if ship == "" {
		t.Fatal("SHIP must name the built binary; use ./run")
	}
	must(t, os.WriteFile(filepath.Join(dir, "index.html"), []byte("hello"), 0o644))
	cmd := exec.CommandContext(t.Context(), ship, "serve", "--addr", "127.0.0.1:0")
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(env, "HOME="+dir), os.Stderr
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	var first struct{ Data struct{ URL string } }
	must(t, json.NewDecoder(stdout).Decode(&first))
	return first.Data.URL
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func request(t *testing.T, url, line, body string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	r, err := http.NewRequest(method, url+path, strings.NewReader(body))
	must(t, err)
	r.Header.Set("Authorization", "Bearer "+token)
	if method == http.MethodPost {
		r.Header.Set("Content-Type", "application/json")
	}
	return r
}

// send returns a response whose body is in memory, and that body.
func send(t *testing.T, r *http.Request) (*http.Response, []byte) {
	response, err := http.DefaultClient.Do(r)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return withBody(response, body), body
}

func withBody(response *http.Response, body []byte) *http.Response {
	copied := *response
	copied.Body = io.NopCloser(bytes.NewReader(body))
	return &copied
}

func load(t *testing.T, text []byte) validator.Validator {
	document, err := libopenapi.NewDocument(text)
	must(t, err)
	v, faults := validator.NewValidator(document)
	if len(faults) > 0 {
		t.Fatal(faults)
	}
	return v
}

// verdict returns a function that fails the test unless a validation turns out as wanted.
func verdict(t *testing.T, what string, want bool) func(bool, []*errors.ValidationError) {
	return func(valid bool, faults []*errors.ValidationError) {
		t.Helper()
		if valid != want {
			t.Errorf("%s: valid is %t, want %t: %v", what, valid, want, faults)
		}
	}
}

func TestDocument(t *testing.T) {
	for _, env := range []string{"INCUR_HTTP_TOKEN=", "INCUR_HTTP_TOKEN=" + token} {
		_, text := send(t, request(t, serve(t, env), "GET /openapi.json", ""))
		verdict(t, "the document with "+env, true)(load(t, text).ValidateDocument())
		damaged := bytes.Replace(text, []byte(`"in":"query"`), []byte(`"in":"body"`), 1)
		verdict(t, "a damaged document", false)(load(t, damaged).ValidateDocument())
	}
}

func TestTraffic(t *testing.T) {
	url := serve(t, "INCUR_HTTP_TOKEN="+token)
	_, text := send(t, request(t, url, "GET /openapi.json", ""))
	v := load(t, text)
	for _, c := range []struct {
		line, body string
		wellFormed bool
		status     int
	}{
		{"GET /status", "", true, 200},
		{"POST /build", `{"exclude":["*.log"]}`, true, 200},
		{"POST /deploy", `{"target":"staging"}`, true, 200},
		{"POST /deploy", `{}`, true, 400},
		{"POST /deploy", `{"target":"prod"}`, false, 400},
		{"GET /status?_tokenLimit=10", "", true, 200},
		{"GET /status?_tokenLimit=many", "", false, 400},
		{"GET /releases/list?log=false", "", true, 200},
		{"POST /releases/prune", `{"keep":1}`, true, 400},
		{"POST /releases/prune", `{"keep":1,"yes":true}`, true, 200},
		{"POST /releases/prune", `{"keep":-1}`, false, 400},
	} {
		what := c.line + " " + c.body
		verdict(t, what, c.wellFormed)(v.ValidateHttpRequestSync(request(t, url, c.line, c.body)))
		response, body := send(t, request(t, url, c.line, c.body))
		if response.StatusCode != c.status {
			t.Errorf("%s: got %d %s, want %d", what, response.StatusCode, body, c.status)
		}
		verdict(t, "the response to "+what, true)(v.ValidateHttpResponse(response.Request, response))
		damaged := withBody(response, bytes.Replace(body, []byte(`"ok"`), []byte(`"okay"`), 1))
		verdict(t, "a damaged response to "+what, false)(v.ValidateHttpResponse(response.Request, damaged))
	}
}
