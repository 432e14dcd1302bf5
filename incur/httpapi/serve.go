package httpapi

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/transport/webguard"
	"github.com/incurgo/incur-go/output"
)

// Install adds the built-in command serve, which serves the API until it is
// interrupted. It streams one item, {"url":…}, as soon as it listens, and it
// listens beyond loopback only with a token. [incur.App.Check] reports faults in opts.
func Install(app *incur.App, opts Options) {
	server{app: app, opts: opts, listen: net.Listen, cleanUp: cleanUpTimeout}.install()
}

type server struct {
	app     *incur.App
	opts    Options
	listen  func(network, address string) (net.Listener, error)
	cleanUp time.Duration
}

type serveArgs struct {
	Addr        address      `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen; port 0 picks a free one."`
	AllowHost   []hostName   `placeholder:"NAME" help:"A name that clients may call the server by, besides localhost."`
	AllowOrigin []origin     `placeholder:"URL" help:"A site whose pages may call the server."`
	LockGlobals bool         `help:"Keep callers from setting any global flag."`
	Allow       []string     `placeholder:"LIST" jsonschema:"minItems=1" help:"Offer only these: read-only, writes, commands and groups."`
	MustAsk     bool         `help:"Take no caller's yes for a confirmation; a person at an MCP client must give it."`
	Token       incur.Secret `env:"INCUR_HTTP_TOKEN" help:"The bearer token that clients must send. Required beyond loopback."`
}

type listening struct {
	URL string `json:"url"`
}

func (s server) install() {
	s.app.Extend(incur.Extension{
		Name: "serve", Summary: "Serve the commands as an HTTP API", Serves: true,
		Commands: []incur.Definition{incur.Command[serveArgs, listening]{Stream: s.serve, Text: s.announce}},
		Check: func() error {
			commands := s.app.Commands() //nolint:staticcheck // unlike App.List, it keeps no Lazy loaded for later calls
			routesErr := checkRoutes(s.opts, commands, func(string) bool { return false })
			_, guardErr := newGuard(s.opts)
			return errors.Join(routesErr, guardErr, s.opts.checkLimits(), checkKeys(s.opts.chosen(commands)))
		},
	})
}

func (s server) announce(v *output.View, at listening) {
	v.Line("Listening on %s", output.Accent.Paint(at.URL))
	v.Line("  OpenAPI  %s", at.URL+openAPIPath)
	if s.opts.MCP != nil {
		v.Line("  MCP      %s", at.URL+mcpPath)
	}
}

func (s server) serve(c *incur.Context[serveArgs], send func(listening) error) error {
	p := c.Process().Allow(c.Args.Allow...)
	p.MustAsk = p.MustAsk || c.Args.MustAsk
	if err := s.app.List(c.Context(), p).CheckAllowed(); err != nil {
		return err
	}
	h, err := newHandler(c.Context(), s.app, p, c.Args.extend(s.opts))
	if err != nil {
		return &incur.Error{Code: incur.CodeConfig, Cause: err}
	}
	if !c.Args.Addr.isLoopback() && !h.guard.needsToken {
		e := invalid(output.FieldError{
			Path: tokenVariable, Expected: "a token",
			Message: fmt.Sprintf("other machines could reach %s, so it needs a bearer token", c.Args.Addr),
		})
		e.Hint = "Set " + tokenVariable + " to a long random string, or listen on 127.0.0.1."
		return e
	}
	listener, err := s.listen("tcp", string(c.Args.Addr))
	if err != nil {
		return &incur.Error{Code: "LISTEN_FAILED", Hint: "Choose another --addr; port 0 picks a free port.", Cause: err}
	}
	defer listener.Close()
	h.nameOpenGlobals(c.Context(), "add --lock-globals")
	if err := send(listening{URL: urlOf(listener.Addr())}); err != nil {
		return err
	}
	return s.run(c.Call, h, listener)
}

// extend adds the command line's settings to the author's.
func (a serveArgs) extend(opts Options) Options {
	opts.LockGlobals = opts.LockGlobals || a.LockGlobals
	opts.Hosts, opts.Origins = slices.Clone(opts.Hosts), slices.Clone(opts.Origins)
	if name, err := webguard.Strict.ParseHost(a.Addr.host()); err == nil && name != "*" {
		opts.Hosts = append(opts.Hosts, name)
	}
	for _, host := range a.AllowHost {
		opts.Hosts = append(opts.Hosts, string(host))
	}
	for _, site := range a.AllowOrigin {
		opts.Origins = append(opts.Origins, string(site))
	}
	return opts
}
