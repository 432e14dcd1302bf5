package openapi_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
)

func ExamplePaging() {
	document := []byte(`{"openapi":"3.1.0","paths":{"/pets/search":{"post":{"operationId":"searchPets",
		"requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{"window":{"type":"object"}}}}}}}}}}`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"resume":"b"`) {
			fmt.Fprint(w, `{"found":{"hits":["Bo"]}}`)
		} else {
			fmt.Fprint(w, `{"found":{"hits":["Al"],"resume":"b"}}`)
		}
	}))
	defer server.Close()

	search := openapi.Operation{
		Effect: new(incur.ReadOnly), // It is a POST that only reads.
		Paging: openapi.Paging{Rows: "found.hits", Next: "found.resume", Cursor: "window.resume"},
	}
	opts := openapi.Options{Document: document, Operations: map[string]openapi.Operation{"searchPets": search}}
	opts.BaseURL = server.URL

	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", opts))
	app.Run(context.Background(), incur.Process{Args: []string{"api", "searchPets", "--all"}, Stdout: os.Stdout})
	// Output: {"ok":true,"data":{"found":{"hits":["Al","Bo"]}}}
}
