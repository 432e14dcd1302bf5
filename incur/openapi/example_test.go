package openapi_test

import (
	"context"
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
