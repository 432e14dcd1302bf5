package mcp

import (
	"maps"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// secret is a variable that a command on offer reads as an [incur.Secret].
type secret struct {
	name     string
	required bool
}

// secrets returns them in the order of their names.
func (s *Server) secrets(c *incur.Call) []secret {
	required := map[string]bool{}
	for _, command := range s.app.List(c.Context(), s.narrow(c.Process())).Commands() {
		schema, _ := command.Schema() // one with a fault reads nothing
		variables := jsonx.Value(schema.Env)
		for name, variable := range variables.Get("properties").Members() {
			if variable.Get("writeOnly") == "true" {
				required[name] = required[name] || slices.Contains(jsonschema.Strings(variables.Get("required")), name)
			}
		}
	}
	var all []secret
	for _, name := range slices.Sorted(maps.Keys(required)) {
		all = append(all, secret{name, required[name]})
	}
	return all
}

func namesOf(secrets []secret) []string {
	var names []string
	for _, s := range secrets {
		names = append(names, s.name)
	}
	return names
}
