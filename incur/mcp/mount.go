package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/internal/text/names"
)

// MountOptions configures [Mount]. Set either Command or URL.
type MountOptions struct {
	// Summary is one line for help.
	Summary string

	// Command is a program that serves on stdio, and its arguments. It gets the
	// call's directory and variables, and then the "NAME=value" entries of Env.
	Command, Env []string
	// URL is the address of a server on streamable HTTP, and Client, if set, sends the
	// requests. The flags of package httpclient apply either way.
	URL    string
	Client *http.Client
	// TokenVariable names the secret that the server needs. It is listed and redacted
	// like any other, and sent to URL as a bearer token. If it is the Variable of a
	// login that package oauth has installed, URL gets that login's token, which is refreshed as needed.
	TokenVariable string

	// Include, unless empty, mounts only these tools, by their own names. Exclude then takes some away.
	Include, Exclude []string
	// Effects overrules the hints of the tools that it names.
	Effects map[string]incur.Effect
	// Middleware wraps every mounted command.
	Middleware []incur.Middleware
}

// redact keeps the token, and any password or key in URL, out of the call's errors and logs.
func (o *MountOptions) redact(env incur.Env, who credential) {
	u, _ := url.Parse(o.URL) // It was checked when the group was loaded.
	for _, secret := range append(secretsIn(u), who.token) {
		env.Redact(incur.NewSecret(secret))
	}
}

// The codes of a mounted command's failures. A server that is built on this package keeps its own.
const (
	// CodeToolFailed is an error that the tool or its server has reported.
	CodeToolFailed = "MCP_TOOL_FAILED"
	// CodeUnreachable says that the server did not start, or did not answer.
	CodeUnreachable = "MCP_UNREACHABLE"
)

// Mount returns a group with a command for each tool of an MCP server. With an empty
// name the commands stand in the app or group itself.
//
// A tool's schema gives its flags, and its hints its effect; without them it is destructive.
// The server is started when a call needs it, and stopped before [incur.App.Main] exits.
func Mount(name string, opts MountOptions) incur.Definition {
	m := &mount{MountOptions: opts}
	m.server = connection{opts: &m.MountOptions, turn: make(chan struct{}, 1), byHolder: map[string]*session{}}
	return incur.Lazy{Name: name, Summary: opts.Summary, Middleware: opts.Middleware, Load: m.load}
}

type mount struct {
	MountOptions
	server connection
}

func (m *mount) load(ctx context.Context, env incur.Env) ([]incur.Definition, error) {
	if (len(m.Command) == 0) == (m.URL == "") {
		return nil, &incur.Error{Code: incur.CodeInternal, Message: "mcp.MountOptions needs either Command or URL"}
	}
	if _, err := url.Parse(m.URL); err != nil { // The parser's own words could show a password.
		return nil, &incur.Error{Code: CodeUnreachable, Message: "the MCP server's URL is not valid", Hint: "Percent-encode any /, ?, #, % or space in a password."}
	}
	who, err := m.credentialForLoad(env)
	if err != nil {
		return nil, err
	}
	m.redact(env, who)
	list, isCached := cacheOf(env, &m.MountOptions, who).read()
	if !isCached || list.isOld() {
		switch fresh, err := m.list(ctx, env); {
		case err == nil:
			return m.definitions(fresh, nil)
		case !isCached:
			return nil, err
		}
	}
	defs, err := m.definitions(list, nil)
	if err != nil { // the options may name a tool that is newer than the list
		if list, err = m.list(ctx, env); err != nil {
			return nil, err
		}
		return m.definitions(list, nil)
	}
	return append(defs, m.newcomers(list)...), nil
}

// newcomers has a word that the cached list lacks looked up in a fresh one. A shortcut
// is tried for such a word just before a Lazy with no name is loaded; help tries no word.
func (m *mount) newcomers(cached toolList) []incur.Definition {
	var missed atomic.Bool
	return []incur.Definition{
		incur.Shortcuts(func(word string) []string {
			if word != "help" {
				missed.Store(true)
			}
			return nil
		}),
		incur.Lazy{Load: func(ctx context.Context, env incur.Env) ([]incur.Definition, error) {
			if !missed.Load() {
				return nil, nil
			}
			fresh, err := m.list(ctx, env)
			if err != nil {
				return nil, err
			}
			return m.definitions(fresh, cached.Tools)
		}},
	}
}

// list asks the server, and leaves it running for the call that ctx belongs to.
func (m *mount) list(ctx context.Context, env incur.Env) (toolList, error) {
	who, err := m.credentialForLoad(env)
	if err != nil {
		return toolList{}, err
	}
	if m.URL != "" {
		ctx = withClient(ctx, who.sentBy(httpclient.ForLoad(env, m.Client)))
	}
	s, release, err := m.server.hold(ctx, env, who)
	if err != nil {
		return toolList{}, err
	}
	if context.AfterFunc(ctx, release); ctx.Done() == nil {
		release()
	}
	return s.tools, nil
}

// definitions returns the commands for the tools of list that are not among known.
func (m *mount) definitions(list toolList, known []remoteTool) ([]incur.Definition, error) {
	for _, name := range slices.Concat(m.Include, m.Exclude, slices.Sorted(maps.Keys(m.Effects))) {
		if _, found := findTool(list.Tools, name); !found { // a mistyped exclusion would mount the tool
			return nil, fmt.Errorf("mcp.MountOptions names %q, which is no tool of the server", name)
		}
	}
	var defs []incur.Definition
	names := commandNames(list.Tools)
	isKnown := map[string]bool{}
	for _, t := range known {
		isKnown[t.Name] = true
	}
	for _, t := range list.Tools {
		if !isKnown[t.Name] && (len(m.Include) == 0 || slices.Contains(m.Include, t.Name)) && !slices.Contains(m.Exclude, t.Name) {
			defs = append(defs, m.command(names[t.Name], t, list.UsesEnvelope))
		}
	}
	return append(defs, incur.Shortcuts(func(word string) []string { return strings.Fields(names[word]) })), nil
}

// commandNames gives each tool a name in kebab-case. Where that is another's, a number follows it.
func commandNames(tools []remoteTool) map[string]string {
	commands, taken := map[string]string{}, names.Taken{}
	for _, t := range tools {
		taken.Claim(t.Name)
	}
	for _, t := range tools {
		name := cmp.Or(names.Slug(t.Name), "tool")
		if name != t.Name {
			name = taken.Claim(name)
		}
		commands[t.Name] = name
	}
	return commands
}
