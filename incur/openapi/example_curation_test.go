package openapi_test

import (
	"context"
	"os"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/output"
)

func ExampleOperation() {
	type flags struct {
		Space string `short:"s" default:"home" help:"Where the pets live."`
	}
	var globals incur.Globals[flags]
	options := openapi.Options{
		Document: petsInSpaces, BaseURL: "https://pets.example.com",
		GroupSummaries: map[string]string{"pet": "Look after animals"},
		Operations: map[string]openapi.Operation{
			"listPets": {
				Aliases: []string{"ls"},
				Table:   "result.pets",
				Columns: []output.Column{{Path: "name"}, {Path: "age"}},
				Flags: map[string]openapi.Flag{
					"labelSelector": {Name: "selector"},
					"pretty":        {Value: false},
				},
			},
		},
	}
	options.Parameters = map[string]func(*incur.Call) string{"space": func(c *incur.Call) string { return globals.Get(c).Space }}

	app := incur.New("tool", incur.Options{})
	app.Add(globals, openapi.Mount("", options))
	app.Run(context.Background(), incur.Process{Args: []string{"pet", "ls", "--selector", "cat", "--dry-run", "--filter-output", "url"}, Stdout: os.Stdout})
	// Output: {"ok":true,"data":{"url":"https://pets.example.com/spaces/home/pets?labelSelector=cat&pretty=false"}}
}
