package openapi_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
)

func ExampleMount() {
	document := []byte(`
openapi: 3.0.3
paths:
  /pets/{id}:
    delete:
      operationId: deletePet
      tags: [pet]
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
`)
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", openapi.Options{Document: document, BaseURL: "https://pets.example.com/v1"}))

	app.Run(context.Background(), incur.Process{Args: []string{"api", "pet", "delete", "7", "--dry-run", "--fields", "method,url"}, Stdout: os.Stdout})
	// Output: {"ok":true,"data":{"method":"DELETE","url":"https://pets.example.com/v1/pets/7"}}
}

func ExampleCompile() {
	index, err := openapi.Compile(context.Background(), openapi.Options{Document: []byte("openapi: 3.0.3\npaths: {/pets: {get: {}}}")})
	if err != nil {
		log.Fatal(err)
	}

	// A real tool writes the index to a file, and embeds that.
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", openapi.Options{Document: index}))
	fmt.Println(app.List(context.Background(), incur.Process{}).Commands()[0].Name)
	// Output: api pets list
}

func ExampleCompiler() {
	compile := func(previous []byte, paths string) openapi.Compiled {
		opts := openapi.Options{Document: []byte("openapi: 3.0.3\npaths: " + paths), Naming: openapi.ByResource}
		compiled, err := openapi.Compiler{Previous: previous}.Compile(context.Background(), opts)
		if err != nil {
			log.Fatal(err)
		}
		return compiled
	}

	// The new operation does not get the name of the one that is gone.
	first := compile(nil, "{/v1/pets: {get: {}}}")
	second := compile(first.Index, "{/v2/pets: {get: {}}}")
	fmt.Println("gone:", second.Gone)
	fmt.Println("added:", second.Added)
	// Output:
	// gone: [{pet list GET /v1/pets}]
	// added: [{pet list-v2 GET /v2/pets}]
}

func ExampleReplace() {
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", openapi.Options{
		Document: []byte("openapi: 3.0.3\npaths: {/pets: {get: {}}}"),
		Operations: map[string]openapi.Operation{"GET /pets": {Command: openapi.Replace(incur.Command[incur.None, []string]{
			Run: func(*incur.Context[incur.None]) ([]string, error) { return []string{"cat"}, nil },
		})}},
	}))

	app.Run(context.Background(), incur.Process{Args: []string{"api", "pets", "list"}, Stdout: os.Stdout})
	// Output: {"ok":true,"data":["cat"]}
}
