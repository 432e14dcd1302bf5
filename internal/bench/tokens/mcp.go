package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

type object = map[string]any

// recordTools keeps the tools that an MCP client is given over stdio, as they were sent.
func (p *program) recordTools(name, mode string) error {
	cmd := p.Command(slices.Concat(p.argv, []string{"--mcp"})...)
	cmd.Env = append(cmd.Env, "CLOUD_MCP="+mode)
	server, err := startPeer(cmd)
	if err != nil {
		return err
	}
	defer server.stop()
	hello := object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}}
	if err := errors.Join(
		server.call(1, "initialize", hello, new(object)),
		server.Encode(object{"jsonrpc": "2.0", "method": "notifications/initialized"}),
	); err != nil {
		return err
	}
	var tools []string
	for id, params := 2, (object{}); ; id++ {
		var page struct {
			Tools      []json.RawMessage
			NextCursor string
		}
		if err := server.call(id, "tools/list", params, &page); err != nil {
			return err
		}
		for _, tool := range page.Tools {
			tools = append(tools, string(tool))
		}
		if params["cursor"] = page.NextCursor; page.NextCursor == "" {
			break
		}
	}
	if len(tools) == 0 {
		return fmt.Errorf("%s lists no tools", cmd)
	}
	p.texts[name] = "[" + strings.Join(tools, ",") + "]"
	return nil
}

// call makes a JSON-RPC request, and skips notifications until its reply.
func (p *linePeer) call(id int, method string, params object, result any) error {
	if err := p.Encode(object{"jsonrpc": "2.0", "id": id, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var reply struct {
			ID            int
			Result, Error json.RawMessage
		}
		switch err := p.Decode(&reply); {
		case err != nil:
			return fmt.Errorf("%s: %s: %w", p.cmd, method, err)
		case reply.Error != nil:
			return fmt.Errorf("%s: %s: %s", p.cmd, method, reply.Error)
		case reply.ID == id:
			return json.Unmarshal(reply.Result, result)
		}
	}
}
