package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp/internal/mcpconfig"
	"github.com/incurgo/incur-go/output"
)

type doctorArgs struct {
	Name    string        `help:"The name of this tool's entry in clients; by default the tool's."`
	Command string        `type:"path" placeholder:"path" help:"The program to start; by default this one."`
	Timeout time.Duration `default:"10s" help:"How long the server may take to list its tools."`
}

type checkup struct {
	Command  string         `json:"command"`
	Protocol string         `json:"protocol"`
	Tools    []string       `json:"tools"`
	Clients  []registration `json:"clients" help:"The configurations that have an entry for this tool, or cannot be read."`
}

type registration struct {
	Client  string          `json:"client"`
	Scope   mcpconfig.Scope `json:"scope"`
	File    string          `json:"file"`
	Warning string          `json:"warning,omitempty"`

	broken bool // the client cannot start the entry
}

func (s *Server) doctorCommand() incur.Definition {
	return incur.Command[doctorArgs, checkup]{
		Name: "doctor", Summary: "Start the MCP server, list its tools and check the clients' entries",
		Effect: incur.ReadOnly, Run: s.doctor, Text: showCheckup,
	}
}

func (s *Server) doctor(c *incur.Context[doctorArgs]) (checkup, error) {
	binary, err := s.binary(c.Env, c.Args.Command)
	if err != nil {
		return checkup{}, err
	}
	result := checkup{Command: binary}
	if err := probe(c, &result); err != nil {
		return checkup{}, err
	}
	name := cmp.Or(c.Args.Name, s.app.Name())
	result.Clients = s.registrations(clientEnv(c.Env), name, binary)
	add := []string{"mcp", "add"}
	if c.Args.Name != "" {
		add = append(add, "--name", name)
	}
	if len(result.Clients) == 0 {
		c.Suggest("Register it with your clients", add...)
	}
	var broken []string
	for _, r := range result.Clients {
		if r.broken {
			broken = append(broken, r.File+": "+r.Warning)
			where := []string{r.Client}
			if r.Scope == mcpconfig.Project {
				where = append(where, "--project")
			}
			c.Suggest("Repair the entry", slices.Concat(add, where)...)
		}
	}
	if broken != nil {
		return checkup{}, &incur.Error{
			Code: codeUnhealthy, Message: "the server works, but a client cannot start it: " + strings.Join(broken, "; "),
			Details: map[string]any{"tools": result.Tools, "clients": result.Clients},
		}
	}
	return result, nil
}

// probe starts result.Command as a client would, and fills in what it answers.
func probe(c *incur.Context[doctorArgs], result *checkup) error {
	ctx, cancel := context.WithTimeout(c.Context(), c.Args.Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, result.Command, mcpFlag, lockFlag) // it sets no flag, so it needs no warning about them
	cmd.Env, cmd.Dir, cmd.Stderr = slices.Concat(c.Process().Env, []string{"INCUR_AGENT=1"}), c.Env.Dir(), c.Stderr()
	cmd.WaitDelay = time.Second
	err := listTools(ctx, cmd, result)
	switch {
	case err == nil:
		return nil
	case c.Context().Err() != nil:
		return c.Context().Err()
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("no answer in %s", c.Args.Timeout)
	}
	return &incur.Error{
		Code: codeUnhealthy, Message: fmt.Sprintf("%s %s did not list its tools: %v", result.Command, mcpFlag, err), Cause: err,
		Hint: "Its stderr, if it wrote any, is above. It must print nothing on stdout before App.Main.",
	}
}

func listTools(ctx context.Context, cmd *exec.Cmd, result *checkup) error {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "mcp-doctor", Version: "1"}, nil).Connect(ctx, &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	result.Protocol = session.InitializeResult().ProtocolVersion
	for t, err := range session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		result.Tools = append(result.Tools, t.Name)
	}
	return nil
}

// registrations reads the clients' entries. It starts none of them: a project's
// file may have come with a checkout, and can name any program.
func (s *Server) registrations(env mcpconfig.Env, name, binary string) []registration {
	var all []registration
	seen := map[string]bool{} // in the home directory, some clients' two files are one
	for _, client := range mcpconfig.Clients() {
		for _, scope := range []mcpconfig.Scope{mcpconfig.User, mcpconfig.Project} {
			file, err := client.File(env, scope)
			if err != nil || seen[file.Path] {
				continue
			}
			seen[file.Path] = true
			r := registration{Client: client.ID, Scope: scope, File: file.Path}
			switch entry, found, err := file.Read(name); {
			case err != nil:
				r.Warning = err.Error()
			case !found:
				continue
			case !s.isOurs(entry) && !sameFile(entry.Command, binary):
				r.Warning = "the entry is for " + cmp.Or(entry.Command, "a remote server") + ", not this tool's server"
			case !filepath.IsAbs(entry.Command):
				r.Warning = entry.Command + " is not an absolute path, and a client's PATH may lack it"
			case !isProgram(entry.Command):
				r.Warning, r.broken = entry.Command+" is missing or not executable", true
			case !sameFile(entry.Command, binary):
				r.Warning = "the entry starts another copy, " + entry.Command
			}
			all = append(all, r)
		}
	}
	return all
}

func showCheckup(v *output.View, result checkup) {
	v.Line("%s %s %s speaks MCP %s", output.Good.Paint("✓"), result.Command, mcpFlag, result.Protocol)
	v.Line("  Tools (%d): %s", len(result.Tools), strings.Join(result.Tools, ", "))
	if len(result.Clients) == 0 {
		v.Line("No client has an entry for it.")
	}
	for _, r := range result.Clients {
		if r.Warning == "" {
			v.Line("%s %s: %s", output.Good.Paint("✓"), r.Client, r.File)
		} else {
			v.Line("%s %s: %s\n  %s", output.Warn.Paint("!"), r.Client, r.File, r.Warning)
		}
	}
}
