// Package openapi turns the operations of an HTTP API into commands.
//
// They get middleware, help, completion, formats, skills, MCP and HTTP like any
// other. The document is read only when a call goes into the mount, and then
// only as far as that call needs.
package openapi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/search"
)

// Mount returns a group with a command for each operation, to add to an app or
// group. With an empty name the API's groups stand there directly.
func Mount(name string, opts Options) incur.Definition {
	return incur.Lazy{
		Name: name, Summary: cmp.Or(opts.Summary, "Call the API"), Description: opts.Description, Middleware: opts.Middleware,
		Annotations: []incur.Annotation{new(incur.Key[search.CheapToLoad]).Annotate(search.CheapToLoad{})},
		Load: func(ctx context.Context, env incur.Env) ([]incur.Definition, error) {
			api, err := load(ctx, env, opts)
			if err != nil {
				return nil, err
			}
			m := &mount{opts: opts, api: api, prefix: cmp.Or(opts.EnvPrefix, names.Variable(env.App()+"_"+name))}
			if err := m.checkCredentials(); err != nil {
				return nil, err
			}
			if m.layout, err = newLayout(api, opts); err != nil {
				return nil, err
			}
			return append(append(m.members(""), m.rawGroup()...), incur.Shortcuts(m.layout.pathOf)), nil
		},
	}
}

// mount is an API whose outline has been read.
type mount struct {
	opts   Options
	api    *spec.API
	prefix string
	layout *layout
}

// members returns the commands and groups in the group of that name.
func (m *mount) members(name string) []incur.Definition {
	g := m.layout.groups[name]
	defs := m.commands(g)
	slices.Sort(g.children)
	for _, child := range g.children {
		_, word := spec.SplitLast(child)
		defs = append(defs, incur.Lazy{
			Name: word, Summary: m.layout.summaryOf(child),
			Load: func(context.Context, incur.Env) ([]incur.Definition, error) { return m.members(child), nil },
		})
	}
	return defs
}

// commands gives each operation a Lazy of its own, so that only the one that is called is read.
func (m *mount) commands(g *group) []incur.Definition {
	entries := m.layout.members(g)
	defs := make([]incur.Definition, len(entries))
	for i := range entries {
		e := &entries[i]
		change := m.layout.changeOf(*e)
		if define := change.Command.define; define != nil {
			defs[i] = define(e.Name, e.Summary)
			continue
		}
		defs[i] = incur.Lazy{Name: e.Name, Summary: e.Summary, Aliases: change.Aliases, Hidden: change.Hidden, Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
			c, err := newCommand(m, *e, m.layout.changeOf(*e))
			if err != nil {
				return nil, fmt.Errorf("%s in %s: %w", strings.TrimSpace(e.Method+" "+e.Path), m.opts.documentName(), err)
			}
			return []incur.Definition{c.definition()}, nil
		}}
	}
	return defs
}

func optionsError(format string, a ...any) error {
	return &incur.Error{
		Code: incur.CodeInternal, Message: "openapi.Options: " + fmt.Sprintf(format, a...),
		Hint: "This is a fault in the tool, not in the call. App.Check finds such faults in tests.",
	}
}
