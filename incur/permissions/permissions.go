// Package permissions gives a tool the command "permissions CLIENT". It prints rules with which a
// coding agent runs the tool's read-only commands freely and asks its user before any other. It edits no file.
package permissions

import (
	"cmp"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/output"
)

// Install adds the command to app. Its rules cover all of app's commands, and
// the tools of its MCP server if it has one, whenever those are added.
func Install(app *incur.App) {
	app.Extend(incur.Extension{
		Name: "permissions", Summary: "Print rules that let an agent read freely and ask before the rest",
		Commands: []incur.Definition{incur.Command[args, result]{
			Description: "It edits no file. Print the rules again when the commands change.",
			Examples:    []incur.Example{{Summary: "Print them as they go into the file", Args: []string{"gemini", "--format", "text"}}},
			Effect:      incur.ReadOnly, Text: show,
			Run: func(c *incur.Context[args]) (result, error) { return rulesFor(c, app) },
		}},
	})
}

type args struct {
	Client string `arg:"" enum:"claude-code,codex,gemini,opencode" help:"The agent to write rules for."`
	For    string `enum:"all,shell,mcp" default:"all" help:"Print only the rules for command lines, or for MCP tools."`
	Name   string `jsonschema:"pattern=^[A-Za-z0-9_-]*$" help:"The MCP server's entry in the client; by default the tool's name."`
}

type result struct {
	Client string `json:"client"`
	Files  []file `json:"files"`
}

// file holds rules, and says where they go.
type file struct {
	Path    string `json:"path"`
	How     string `json:"how" help:"How the content goes into that file."`
	Content string `json:"content"`

	// comment begins a comment in the file's language.
	comment string
}

func rulesFor(c *incur.Context[args], app *incur.App) (result, error) {
	p := c.Process()
	p.Stderr = nil // What a listing warns of is the error here.
	r := rules{app: app.Name(), server: cmp.Or(c.Args.Name, app.Name())}
	if c.Args.For != "mcp" {
		prefixes, err := seam.Core.Prefixes(app.List(c.Context(), p))
		if err != nil {
			return result{}, err
		}
		r.shell = newShellRules(app.Name(), prefixes)
	}
	listTools := seam.MCPTools.Of(app)
	switch {
	case c.Args.For == "mcp" && listTools == nil:
		return result{}, &incur.Error{Code: incur.CodeValidation, Message: app.Name() + " has no MCP server", Hint: "Leave out --for."}
	case c.Args.For != "shell" && listTools != nil:
		effects, err := listTools(c.Context(), p)
		if err != nil {
			return result{}, err
		}
		r.setTools(effects)
	}
	write := map[string]func(rules) []file{"claude-code": forClaudeCode, "codex": forCodex, "gemini": forGemini, "opencode": forOpenCode}
	return result{c.Args.Client, write[c.Args.Client](r)}, nil
}

// show says where each text goes in a comment, so that the output can go there as it is.
func show(v *output.View, r result) {
	for i, f := range r.Files {
		if i > 0 {
			v.Line("")
		}
		v.Line("%s", output.Muted.Paint(f.comment+" "+f.Path+": "+f.How))
		v.Line("%s", strings.TrimSpace(f.Content))
	}
}
