package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/transport/selection"
	"github.com/incurgo/incur-go/internal/transport/webguard"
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
	// Offered, if set, decides for each request to [Server.Handler] which commands its caller is offered.
	Offered func(r *http.Request, command incur.CommandInfo) bool
	// LockGlobals keeps callers from setting any global flag.
	LockGlobals bool
	// Rename maps a command's full name to its tool's, which is otherwise its
	// words joined by "_", and cut to fit. A tool's name is unique, and has at
	// most 64 ASCII letters, digits, "_" and "-".
	Rename map[string]string
	// Instructions tell a model how to use the tools. They default to the app's summary.
	Instructions string
	// Format is that of a result's text: JSON (the default), TOON or YAML. Its
	// structured content is always JSON.
	Format output.Format
	// TextOnly leaves out structured content and output schemas. Most clients show the
	// model structured content in place of the text, so only then does TOON reach it.
	TextOnly bool
	// MustAsk has a destructive command run only when the person at the client has
	// confirmed it. A model's "yes" does not count, and a client with no elicitation cannot run it.
	MustAsk bool
	// Configure is given the SDK's server, to add resources and prompts. No middleware of the app wraps those.
	Configure func(server *sdk.Server)
	// Progressive lists four fixed tools, with which a model searches, reads
	// about and calls the others. It keeps a large app out of the model's context.
	Progressive bool
	// DestructiveTool, with Progressive, runs destructive commands by a fifth tool. Clients grant
	// approval by a tool's name, so without it whoever approves a comment also approves a deletion.
	DestructiveTool bool
	// PageBytes, if set, cuts the result of a read-only command into pages of about that
	// size, in whole rows. Agents cut or drop a larger result than 10,000 bytes or so.
	PageBytes int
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

func (o *Options) streamLimit() int { return cmp.Or(o.StreamLimit, defaultStreamLimit) }

// faults are fatal because a mistyped exclusion would expose a command. A name that
// matches none of commands passes if mayExist says so.
func (o *Options) faults(commands []incur.CommandInfo, mayExist func(name string) bool) []error {
	var faults []error
	fault := func(format string, a ...any) { faults = append(faults, fmt.Errorf("mcp.Options."+format, a...)) }
	mustMatch := func(option string, names []string, matches func(name, command string) bool) {
		for _, name := range names {
			matched := slices.ContainsFunc(commands, func(c incur.CommandInfo) bool { return matches(name, c.Name) })
			isKnownGroup := slices.ContainsFunc(commands, func(c incur.CommandInfo) bool { return selection.Covers(name, c.Name) })
			if !matched && (isKnownGroup || !mayExist(name)) {
				fault("%s has %q, which is not the full name of a command that can be a tool", option, name)
			}
		}
	}
	mustMatch("Include", o.Include, selection.Covers)
	mustMatch("Exclude", o.Exclude, selection.Covers)
	mustMatch("Rename", slices.Sorted(maps.Keys(o.Rename)), func(name, command string) bool { return command == name })
	if !slices.Contains([]output.Format{"", output.JSON, output.TOON, output.YAML}, o.Format) {
		fault("Format is %q; use JSON, TOON or YAML", o.Format)
	}
	if o.StreamLimit < 0 {
		fault("StreamLimit is %d; use a positive number, or 0 for %d", o.StreamLimit, defaultStreamLimit)
	}
	if o.PageBytes < 0 {
		fault("PageBytes is %d; use a positive number, or 0 for whole results", o.PageBytes)
	}
	_, malformed := webguard.New(webguard.Lenient, o.Hosts, o.Origins)
	for _, err := range malformed {
		fault("%w", err)
	}
	return faults
}
