package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp/internal/mcpconfig"
	"github.com/incurgo/incur-go/internal/files/fileedit"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/output"
)

// The codes of the mcp commands' failures.
const (
	codeNoClient     = "NO_MCP_CLIENT"
	codeNoBinary     = "NO_BINARY"
	codeNameTaken    = "NAME_TAKEN"
	codeClientConfig = "CLIENT_CONFIG_ERROR"
	codeUnhealthy    = "MCP_UNHEALTHY"
)

// kept is the action for an entry that has our name but starts something else.
const kept mcpconfig.Action = "kept"

type removeArgs struct {
	Clients []string `arg:"" optional:"" name:"client" json:"clients" enum:"claude-code,claude-desktop,cursor,vscode,gemini,codex,copilot,opencode" help:"The clients to change; by default all that are found."`
	Project bool     `help:"Change this directory's configuration instead of the user's."`
	Name    string   `help:"The entry's name; by default the tool's."`
	Force   bool     `help:"Change an entry of that name even if it starts another program."`
}

type addArgs struct {
	Entry   removeArgs `embed:""`
	Server  serveArgs  `embed:""`
	Command string     `type:"path" placeholder:"path" help:"The program that clients start; by default this one."`
	Args    []string   `name:"arg" json:"args" sep:"none" placeholder:"word" help:"A word to pass after --mcp, as in --arg=--config=/etc/tool.json."`
}

type edits struct {
	Name    string `json:"name"`
	Clients []edit `json:"clients"`
	DryRun  bool   `json:"dryRun,omitempty"`
}

type edit struct {
	Client    string           `json:"client"`
	Action    mcpconfig.Action `json:"action" help:"created, added, updated, unchanged, removed, absent, or kept for another program's entry."`
	File      string           `json:"file"`
	Starts    []string         `json:"starts,omitempty" help:"The entry's command line."`
	Passes    []string         `json:"passes,omitempty" help:"The variables that the client is to pass on."`
	SetByHand []string         `json:"setByHand,omitempty" help:"Those that this client can only take as values in its file."`

	file mcpconfig.File
	plan mcpconfig.Plan
}

// planner works out the edit of the entry name in file.
type planner func(file mcpconfig.File, name string) (edit, error)

func (s *Server) addCommand() incur.Definition {
	return incur.Command[addArgs, edits]{
		Name: "add", Summary: "Register this tool with MCP clients", DryRun: true, Idempotent: true, Run: s.register, Text: showEdits,
		Description: "Only this tool's entry changes. Restart a client to make it read the file.",
	}
}

func (s *Server) removeCommand() incur.Definition {
	return incur.Command[removeArgs, edits]{
		Name: "remove", Summary: "Remove this tool from MCP clients", DryRun: true, Idempotent: true, Run: s.unregister, Text: showEdits,
	}
}

func (s *Server) register(c *incur.Context[addArgs]) (edits, error) {
	binary, err := s.binary(c.Env, c.Args.Command)
	if err != nil {
		return edits{}, err
	}
	if c.Args.Command == "" && isTemporary(binary) {
		return edits{}, &incur.Error{
			Code: codeNoBinary, Message: binary + " is a temporary build, which clients would soon fail to start",
			Hint: "Install the tool and run that, or give its path with --command.",
		}
	}
	extra := slices.Concat(c.Process().Args, c.Args.Args)
	if err := s.app.List(c.Context(), c.Args.Server.applyTo(c.Process())).CheckAllowed(); err != nil {
		return edits{}, err
	}
	variables := s.variables(c.Call)
	result, err := s.editClients(c.Call, c.Args.Entry, func(file mcpconfig.File, name string) (edit, error) {
		entry := mcpconfig.Entry{Command: binary, Args: append([]string{mcpFlag}, extra...)}
		if c.Args.Entry.Project {
			entry = shareable(c.Env, entry)
		}
		old, found, err := file.Read(name)
		ours := s.isOurs(old) || old.Command == binary && slices.Contains(old.Args, mcpFlag)
		switch {
		case err != nil:
			return edit{}, err
		case ours && len(extra) == 0:
			entry.Args = old.Args // its owner may have added some
		case found && !ours && !c.Args.Entry.Force:
			return edit{}, nameTaken(file, name, old)
		}
		limits, _ := splitLimits(entry.Args)
		if oldLimits, _ := splitLimits(old.Args); ours {
			limits = limits.over(oldLimits)
		}
		entry.Args = c.Args.Server.over(limits).addTo(entry.Args)
		passes, setByHand := namesFor(file.Client(), variables)
		plan, err := file.PlanAdd(name, entry, passes...)
		planned := edit{Action: plan.Action, Starts: commandLine(entry), Passes: passes, SetByHand: setByHand, plan: plan}
		return planned, err
	})
	if err == nil && len(result.Clients) == 0 {
		return edits{}, &incur.Error{
			Code: codeNoClient, Message: "no MCP client was found", Hint: "Name one: " + strings.Join(clientIDs(), ", ") + ".",
			Details: map[string]any{"clients": clientIDs()},
		}
	}
	if err == nil && !c.DryRun {
		argv := []string{"mcp", "doctor"}
		if c.Args.Entry.Name != "" {
			argv = append(argv, "--name", c.Args.Entry.Name)
		}
		c.Suggest("Check the server", argv...)
	}
	return result, err
}

func (s *Server) unregister(c *incur.Context[removeArgs]) (edits, error) {
	return s.editClients(c.Call, c.Args, func(file mcpconfig.File, name string) (edit, error) {
		plan, err := file.PlanRemove(name)
		switch {
		case err != nil || plan.Previous == nil || s.isOurs(*plan.Previous) || c.Args.Force:
			return edit{Action: plan.Action, plan: plan}, err
		case len(c.Args.Clients) > 0:
			return edit{}, nameTaken(file, name, *plan.Previous)
		}
		return edit{Action: kept}, nil
	})
}

// editClients plans every edit before it writes any, so a refusal changes nothing.
func (s *Server) editClients(c *incur.Call, args removeArgs, plan planner) (edits, error) {
	result := edits{Name: cmp.Or(args.Name, s.app.Name()), DryRun: c.DryRun}
	env, scope := clientEnv(c.Env), mcpconfig.User
	if args.Project {
		scope = mcpconfig.Project
	}
	for _, client := range mcpconfig.Clients() {
		named := slices.Contains(args.Clients, client.ID)
		if !named && len(args.Clients) > 0 {
			continue
		}
		file, err := client.File(env, scope)
		switch {
		case !named && (err != nil || !client.Installed(env) && !exists(file.Path)):
			continue
		case errors.Is(err, mcpconfig.ErrNoFile) && args.Project:
			return edits{}, &incur.Error{Code: incur.CodeValidation, Message: client.Name + " has no project configuration", Hint: "Leave out --project."}
		case err != nil:
			return edits{}, clientError(client.ID, err, nil)
		}
		e, err := plan(file, result.Name)
		if err != nil {
			return edits{}, clientError(client.ID, err, nil)
		}
		e.Client, e.File, e.file = client.ID, file.Path, file
		result.Clients = append(result.Clients, e)
	}
	for i, e := range result.Clients {
		if c.DryRun || e.Action == kept {
			continue
		}
		if err := result.Clients[i].apply(c.Context(), result.Name, plan); err != nil {
			return edits{}, clientError(e.Client, err, result.Clients[:i])
		}
	}
	return result, nil
}

// apply plans the edit again under the file's lock, since another tool may have come first, and writes it.
func (e *edit) apply(ctx context.Context, name string, plan planner) error {
	return e.file.Edit(ctx, func(locked mcpconfig.File) (mcpconfig.Plan, error) {
		now, err := plan(locked, name)
		e.Action, e.Starts = now.Action, now.Starts
		return now.plan, err
	})
}

func clientEnv(env incur.Env) mcpconfig.Env {
	dir, _ := filepath.Abs(env.Dir()) // without it there is no project file
	return mcpconfig.Env{Home: env.HomeDir(), ConfigDir: env.ConfigDir(), ProjectDir: dir, Getenv: env.Get}
}

func clientIDs() []string {
	var ids []string
	for _, client := range mcpconfig.Clients() {
		ids = append(ids, client.ID)
	}
	return ids
}

func commandLine(e mcpconfig.Entry) []string { return append([]string{e.Command}, e.Args...) }

// nameTaken leaves out the other entry's arguments, which may hold a key.
func nameTaken(file mcpconfig.File, name string, other mcpconfig.Entry) error {
	return &incur.Error{
		Code: codeNameTaken, Message: fmt.Sprintf("the entry %q in %s is for %s, so nothing was changed", name, file.Path, cmp.Or(other.Command, "a remote server")),
		Hint: "Choose another name with --name, or pass --force.",
	}
}

// clientError explains a failure with one client's file, after the edits done.
func clientError(client string, err error, done []edit) error {
	if _, ok := errors.AsType[*incur.Error](err); ok || errors.Is(err, context.Canceled) {
		return err
	}
	e := &incur.Error{
		Code: codeClientConfig, Message: client + ": " + err.Error(), Hint: "Nothing was changed. To skip this client, name the others.",
		Retryable: errors.Is(err, fileedit.ErrChanged), Cause: err,
	}
	if len(done) > 0 {
		e.Hint, e.Details = "The clients before it are done. It is safe to run this again.", map[string]any{"done": done}
	}
	return e
}

func showEdits(v *output.View, result edits) {
	if len(result.Clients) == 0 {
		v.Line("No MCP client was found, so there is nothing to remove.")
	}
	for _, e := range result.Clients {
		tone, note := output.Good, ""
		switch e.Action {
		case mcpconfig.Unchanged, mcpconfig.Absent:
			tone = output.Muted
		case kept:
			tone, note = output.Warn, " (it starts another program)"
		}
		v.Line("%-14s  %-9s  %s%s", e.Client, tone.Paint(string(e.Action)), e.File, note)
		if e.Starts != nil {
			v.Line("%27s%s", "", output.Muted.Paint("starts "+shellword.Join(e.Starts)))
		}
		if e.Passes != nil {
			v.Line("%27s%s", "", output.Muted.Paint("passes on "+strings.Join(e.Passes, ", ")))
		}
		if e.SetByHand != nil {
			v.Line("%27s%s", "", output.Warn.Paint("cannot pass on "+strings.Join(e.SetByHand, ", ")+`; put what it needs under "env" by hand`))
		}
	}
	if result.DryRun {
		v.Line("This was a dry run: nothing was written.")
	}
}
