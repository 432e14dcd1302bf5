// Package mcp makes an app a Model Context Protocol server, with one tool for
// each command.
//
// A tool call takes the path of a command line: the same binder, middleware and
// confirmation, with Call.Agent true and Call.Transport "mcp". Its result is
// the envelope that --json prints.
package mcp

import (
	"maps"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

const defaultStreamLimit = 1000

// Options configures a [Server]. Every field may be left out.
//
// A fault in them, such as a name that matches no command, is reported by
// [incur.App.Check], and the server refuses to serve.
type Options struct {
	// Include, unless empty, offers only these commands and groups, by their
	// full names, as in "db migrate" or "db". Exclude then takes some away.
	// Hidden and local-only commands are never offered.
	Include, Exclude []string
	// Rename maps a command's full name to its tool's, which is otherwise its
	// words joined by "_". A tool's name is unique, and has at most 64 ASCII
	// letters, digits, "_" and "-".
	Rename map[string]string
	// Instructions tell a model how to use the tools. They default to the app's summary.
	Instructions string
	// Format is that of a result's text: JSON (the default), TOON or YAML. Its
	// structured content is always JSON.
	Format output.Format
	// Progressive lists four fixed tools, with which a model searches, reads
	// about and calls the others. It keeps a large app out of the model's context.
	Progressive bool
	// StreamLimit is the most items that one call of a stream returns, by default 1,000. A stream
	// that sends more, or more than 16 MiB, is cancelled and its result says so.
	StreamLimit int

	// Hosts are the names besides localhost, without a port, by which
	// [Server.Handler] may be reached on a loopback address, as behind a proxy.
	Hosts []string
	// Origins are web origins, such as "https://app.example.com", whose
	// requests [Server.Handler] accepts. It adds no CORS headers.
	Origins []string
}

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
		Commands: []incur.Definition{s.addCommand(), s.removeCommand(), s.doctorCommand(), s.serveCommand()},
		Check: func() error {
			_, err := s.catalog(incur.Process{})
			return err
		},
	})
	return s
}
