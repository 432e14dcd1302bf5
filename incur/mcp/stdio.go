package mcp

import (
	"bufio"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

func (s *Server) serveCommand() incur.Definition {
	return incur.Command[serveArgs, output.Raw]{
		Name: "serve", Summary: "Serve the commands as MCP tools on stdin and stdout", Stream: s.serve,
	}
}

func (s *Server) serve(c *incur.Context[serveArgs], send func(output.Raw) error) error {
	p := c.Args.applyTo(c.Process())
	if err := s.app.List(c.Context(), p).CheckAllowed(); err != nil {
		return err
	}
	server, err := s.newProtocol(c.Context(), p, false)
	if err != nil {
		return err
	}
	s.nameOpenGlobals(c.Context(), p, "add "+lockFlag)
	c.Say("Waiting for an MCP client on stdin; Ctrl-C stops. To set a client up, run '%s mcp add'.", s.app.Name())
	conn := &lineConn{in: bufio.NewReader(c.Stdin()), send: send, unanswered: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1), stop: c.Context().Done()}
	return server.Run(withLifetime(c.Context(), lifetime{all: c.Context(), reads: c.Context()}), conn)
}
