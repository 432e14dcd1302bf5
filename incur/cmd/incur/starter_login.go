package main

import (
	"context"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
)

// loginCheck is the command that a new tool tries a login with.
type loginCheck struct {
	Command string
	// Parent and Key lead to the user's name in its result. Key is empty if the document shows none.
	Parent, Key string
}

// findLoginCheck returns the command of an operation that can prove a login with no input and no effect.
func (a *starterAPI) findLoginCheck(ctx context.Context, operation string) (*loginCheck, error) {
	const hint = "Give --login-check a read that needs a login and no input, by its operationId, or as in 'GET /user'."
	m, err := a.mountOnTrial(ctx, operation)
	if err != nil {
		_, suggestion, _ := strings.Cut(incur.AsError(err).Message, "Did you mean")
		if suggestion != "" {
			return nil, badInput("Did you mean"+suggestion, "the document has no operation %q", operation)
		}
		return nil, badInput(hint, "the document has no operation %q", operation)
	}
	commands := slices.DeleteFunc(m.Commands, func(c surface.Command) bool { return c.Builtin || c.Streams })
	if len(commands) != 1 {
		return nil, badInput(hint, "%q names no single command that returns one result", operation)
	}
	c := commands[0]
	var why string
	switch {
	case c.Effect != incur.ReadOnly.String():
		why = "it is not read-only"
	case slices.ContainsFunc(slices.Concat(c.Arguments, c.Flags), func(p surface.Param) bool { return p.Required }):
		why = "it needs input"
	case len(c.Secrets) == 0:
		why = "it sends no credentials"
	default:
		parent, key := userNameIn(jsonx.Value(c.Output))
		return &loginCheck{c.Name, parent, key}, nil
	}
	return nil, badInput(hint, "%q cannot check a login, since %s", operation, why)
}

// userNameIn finds the text that names a user in a result's schema, or in the user or account that it holds.
func userNameIn(result jsonx.Value) (parent, key string) {
	for _, holder := range []string{"", "user", "account", "data"} {
		schema := jsonschema.NotNull(result)
		if holder != "" {
			schema = jsonschema.NotNull(schema.Get("properties").Get(holder))
		}
		for _, wanted := range []string{"login", "username", "email"} {
			for _, form := range jsonschema.Library(nil).Forms(schema) {
				for name, property := range form.Get("properties").Members() {
					if names.FoldKey(name) == wanted && jsonschema.Type(jsonschema.NotNull(property)) == "string" {
						return holder, name
					}
				}
			}
		}
	}
	return "", ""
}
