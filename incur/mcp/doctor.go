package mcp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp/internal/mcpconfig"
	"github.com/incurgo/incur-go/internal/process/child"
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
	Warnings []string       `json:"warnings,omitempty" help:"Names and keys that some clients refuse."`
}

type registration struct {
	Client  string          `json:"client"`
	Scope   mcpconfig.Scope `json:"scope"`
	File    string          `json:"file"`
	Warning string          `json:"warning,omitempty"`
	Allow   []string        `json:"allow,omitempty" help:"The entry's own list of what is allowed, which narrows the tools."`
	Missing []string        `json:"missing,omitempty" help:"Secrets, and variables that are set here, which the server would not get from this client."`

	broken bool // the client cannot start the entry
	stale  bool // adding the entry again would pass on more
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
	e := examination{Server: s, probe: probe{c.Call, binary, c.Args.Timeout}, name: cmp.Or(c.Args.Name, s.app.Name())}
	listed, err := e.probe.run(c.Env.Environ(), c.Process().Args)
	if err != nil {
		return checkup{}, err
	}
	if len(listed.load.Failures) > 0 {
		first := listed.load.Failures[0]
		return checkup{}, &incur.Error{
			Code: codeUnhealthy, Message: "the server starts, but " + listed.load.String(), Hint: first.Hint,
			Details: map[string]any{"failures": listed.load.Failures},
		}
	}
	e.toolCount, e.variables = listed.load.Tools, s.variables(c.Call)
	result := checkup{Command: binary, Protocol: listed.protocol, Clients: e.registrations(c.Env), Warnings: listed.refusedByClients(e.name)}
	for _, t := range listed.tools {
		result.Tools = append(result.Tools, t.Name)
	}
	add := []string{"mcp", "add"}
	if c.Args.Name != "" {
		add = append(add, "--name", e.name)
	}
	if len(result.Clients) == 0 {
		c.Suggest("Register it with your clients", add...)
	}
	var broken []string
	for _, r := range result.Clients {
		if r.broken {
			broken = append(broken, r.File+": "+r.Warning)
		}
		if r.broken || r.stale {
			where := []string{r.Client}
			if r.Scope == mcpconfig.Project {
				where = append(where, "--project")
			}
			c.Suggest("Repair the entry", slices.Concat(add, where)...)
		}
	}
	if broken != nil {
		return checkup{}, &incur.Error{
			Code: codeUnhealthy, Message: "the server works, but a client cannot use it: " + strings.Join(broken, "; "),
			Details: map[string]any{"tools": result.Tools, "clients": result.Clients},
		}
	}
	return result, nil
}

// examination checks the clients' entries of one name.
type examination struct {
	*Server
	probe     probe
	name      string
	toolCount int
	variables []variable
}

// registrations never starts an entry's own command: a project's file may have
// come with a checkout, and can name any program.
func (e examination) registrations(env incur.Env) []registration {
	var all []registration
	seen := map[string]bool{} // in the home directory, some clients' two files are one
	for _, client := range mcpconfig.Clients() {
		for _, scope := range []mcpconfig.Scope{mcpconfig.User, mcpconfig.Project} {
			file, err := client.File(clientEnv(env), scope)
			if err != nil || seen[file.Path] {
				continue
			}
			seen[file.Path] = true
			r := registration{Client: client.ID, Scope: scope, File: file.Path}
			switch entry, found, err := file.Read(e.name); {
			case err != nil:
				r.Warning = err.Error()
			case !found:
				continue
			case !e.isOurs(entry) && !sameFile(entry.Command, e.probe.program):
				r.Warning = "the entry is for " + cmp.Or(entry.Command, "a remote server") + ", not this tool's server"
			default:
				e.checkProgram(env, entry.Command, &r)
				e.checkLaunch(env, file, entry, &r)
			}
			all = append(all, r)
		}
	}
	return all
}

func (e examination) checkProgram(env incur.Env, program string, r *registration) {
	if found := child.Find(env.Get("PATH"), program); r.Scope == mcpconfig.Project && found != "" {
		program = found
	}
	switch {
	case !filepath.IsAbs(program):
		r.warn(program + " is not an absolute path, and a client's PATH may lack it")
	case !isProgram(program):
		r.warn(program + " is missing or not executable")
		r.broken = true
	case !sameFile(program, e.probe.program):
		r.warn("the entry starts another copy, " + program)
	}
}

// checkLaunch notes what the entry allows, and starts the server with only the variables that the client would pass.
func (e examination) checkLaunch(env incur.Env, file mcpconfig.File, entry mcpconfig.Entry, r *registration) {
	limits, words := splitLimits(entry.Args)
	r.Allow = limits.Allow
	launch, err := file.Launch(e.name, env.Environ())
	if err != nil {
		r.warn(err.Error())
		return
	}
	for _, s := range e.variables {
		switch {
		case !s.isMissed() || s.isSystems:
			continue
		case !launch.Passes(s.name) && file.Client().CanForward():
			r.warn("the entry does not pass on " + s.name)
			r.stale = true
		case !launch.Passes(s.name):
			r.warn("this client cannot pass on " + s.name + `; if it is needed, put it under "env" by hand`)
		case s.isRequired && !launch.Has(s.name):
			r.warn(s.name + " is not set")
		default:
			continue
		}
		r.Missing = append(r.Missing, s.name)
	}
	// A word of the entry is used only if the person has typed it too.
	typed := slices.DeleteFunc(slices.Clone(e.probe.call.Process().Args), func(word string) bool { return !slices.Contains(entry.Args, word) })
	isWhole := launch.IsWhole && !slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains(typed, word) && !slices.Contains([]string{mcpFlag, "mcp", "serve"}, word)
	})
	switch listed, err := e.probe.run(launch.Env, typed); {
	case err != nil:
		r.warn("with only this client's variables, " + err.Error())
		r.broken = true
	case len(listed.load.Failures) > 0 && isWhole:
		r.warn("with only this client's variables, " + listed.load.String())
		r.broken = true
	case len(listed.load.Failures) > 0:
		r.warn("without the entry's own arguments and values, which were not tried, " + listed.load.String())
	case listed.load.Tools < e.toolCount:
		r.warn(fmt.Sprintf("with only this client's variables it lists %d of %d tools", listed.load.Tools, e.toolCount))
	}
}

func (r *registration) warn(warning string) {
	r.Warning = strings.TrimPrefix(r.Warning+"; "+warning, "; ")
}

func showCheckup(v *output.View, result checkup) {
	v.Line("%s %s %s speaks MCP %s", output.Good.Paint("✓"), result.Command, mcpFlag, result.Protocol)
	v.Line("  Tools (%d): %s", len(result.Tools), strings.Join(result.Tools, ", "))
	for _, warning := range result.Warnings {
		v.Line("%s %s", output.Warn.Paint("!"), warning)
	}
	if len(result.Clients) == 0 {
		v.Line("No client has an entry for it.")
	}
	for _, r := range result.Clients {
		if r.Warning == "" {
			v.Line("%s %s: %s", output.Good.Paint("✓"), r.Client, r.File)
		} else {
			v.Line("%s %s: %s\n  %s", output.Warn.Paint("!"), r.Client, r.File, r.Warning)
		}
		if len(r.Allow) > 0 {
			v.Line("  The entry allows only %s.", strings.Join(r.Allow, ","))
		}
	}
}
