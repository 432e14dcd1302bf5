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
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
)

// Mount returns a group with a command for each operation, to add to an app or
// group. With an empty name the API's groups stand there directly.
func Mount(name string, opts Options) incur.Definition {
	opts.Client = cmp.Or(opts.Client, http.DefaultClient)
	return incur.Lazy{
		Name: name, Summary: cmp.Or(opts.Summary, "Call the API"), Description: opts.Description, Middleware: opts.Middleware,
		Load: func(ctx context.Context, env incur.Env) ([]incur.Definition, error) {
			api, err := load(ctx, env, opts)
			if err != nil {
				return nil, err
			}
			m := &mount{opts: opts, api: api, prefix: cmp.Or(opts.EnvPrefix, variableName(env.App()+"_"+name))}
			if err := m.checkCredentials(); err != nil {
				return nil, err
			}
			if m.entries, err = choose(api.Entries, opts); err != nil {
				return nil, err
			}
			return m.definitions(), nil
		},
	}
}

// mount is an API whose outline has been read.
type mount struct {
	opts    Options
	api     *spec.API
	prefix  string
	entries entries
}

func (m *mount) definitions() []incur.Definition {
	members := map[string][]int{}
	for i := range m.entries.list {
		group := m.entries.list[i].Group
		members[group] = append(members[group], i)
	}
	defs := []incur.Definition{incur.Shortcuts(m.pathOf)}
	for _, group := range slices.Sorted(maps.Keys(members)) {
		if group == "" {
			defs = append(defs, m.commands(members[group])...)
			continue
		}
		defs = append(defs, incur.Lazy{
			Name: group, Summary: m.groupSummary(group, members[group]),
			Load: func(context.Context, incur.Env) ([]incur.Definition, error) { return m.commands(members[group]), nil },
		})
	}
	return defs
}

// pathOf returns the words of the command whose operationId is id.
func (m *mount) pathOf(id string) []string {
	for i := range m.entries.list {
		if e := &m.entries.list[i]; e.ID == id && id != "" {
			return strings.Fields(e.Group + " " + e.Name)
		}
	}
	return nil
}

// groupSummary names the first commands of a group that the document does not describe.
func (m *mount) groupSummary(group string, members []int) string {
	const shown = 3
	for old, renamed := range m.opts.Groups {
		if renamed == group && m.api.Groups[old] != "" {
			group = old
		}
	}
	if summary := m.api.Groups[group]; summary != "" {
		return summary
	}
	var names []string
	for _, i := range members[:min(shown, len(members))] {
		names = append(names, m.entries.list[i].Name)
	}
	if len(members) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(members)-shown)
	}
	return strings.Join(names, ", ")
}

// commands gives each operation a Lazy of its own, so that only the one that is called is read.
func (m *mount) commands(members []int) []incur.Definition {
	defs := make([]incur.Definition, len(members))
	for n, i := range members {
		e := &m.entries.list[i]
		if define := m.entries.changes[i].Command.define; define != nil {
			defs[n] = define(e.Name, e.Summary)
			continue
		}
		defs[n] = incur.Lazy{Name: e.Name, Summary: e.Summary, Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
			c, err := newCommand(m, *e, m.entries.changes[i])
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
