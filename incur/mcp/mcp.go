// Package mcp makes an app a Model Context Protocol server, with one tool for
// each command.
//
// A tool call takes the path of a command line: the same binder, middleware and
// confirmation, with Call.Agent true and Call.Transport "mcp". Its result is
// the envelope that --json prints.
//
// [Mount] goes the other way, and makes commands of any server's tools.
package mcp

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/transport/selection"
)

// Server offers an app's commands as tools.
type Server struct {
	app  *incur.App
	opts Options
}

// Install gives app the flag --mcp, which serves on stdin and stdout, and the
// commands "mcp serve", "mcp add", "mcp remove" and "mcp doctor". The app's own
// commands may be added before or after.
func Install(app *incur.App, opts Options) *Server {
	opts.Include, opts.Exclude, opts.Rename = slices.Clone(opts.Include), slices.Clone(opts.Exclude), maps.Clone(opts.Rename)
	opts.Hosts, opts.Origins = slices.Clone(opts.Hosts), slices.Clone(opts.Origins)
	s := &Server{app: app, opts: opts}
	app.Extend(incur.Extension{
		Name: "mcp", Summary: "Serve the commands to MCP clients",
		Commands: []incur.Definition{s.addCommand(), s.removeCommand(), s.doctorCommand()},
		Stdio:    s.serveCommand(),
		Check:    s.check,
	})
	seam.MCPTools.Set(app, s.effectsOfTools)
	return s
}

// effectsOfTools serves [seam.MCPTools]. It leaves out the tools that [Options.Configure] adds.
func (s *Server) effectsOfTools(ctx context.Context, p incur.Process) (map[string]incur.Effect, error) {
	effects := map[string]incur.Effect{}
	if s.opts.Progressive {
		effects = map[string]incur.Effect{searchTool: incur.ReadOnly, detailsTool: incur.ReadOnly, readTool: incur.ReadOnly, writeTool: incur.Destructive}
		if s.opts.DestructiveTool {
			effects[writeTool], effects[destructiveTool] = incur.Writes, incur.Destructive
		}
		return effects, nil
	}
	listing := s.app.List(ctx, s.narrow(p))
	tools, misnamed := newCatalog(s.opts.Rename, nil).add(listing.Commands())
	for _, t := range tools {
		effects[t.name] = t.command.Effect
	}
	return effects, errors.Join(append(misnamed, listing.CheckAllowed(), listing.Err())...)
}

func (s *Server) check() error {
	commands := s.app.Commands() //nolint:staticcheck // unlike App.List, it keeps no Lazy loaded for later calls
	faults := s.opts.faults(commands, func(string) bool { return false })
	selected := selection.Selection{Include: s.opts.Include, Exclude: s.opts.Exclude}
	_, misnamed := newCatalog(s.opts.Rename, (&service{Server: s}).describe).add(slices.DeleteFunc(commands, func(c incur.CommandInfo) bool { return !selected.Has(c.Name) }))
	return errors.Join(append(faults, misnamed...)...)
}
