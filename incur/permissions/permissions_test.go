package permissions_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/cobracli"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/incur/permissions"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// vocabulary has few words, of which some begin others, so that names clash and lines hit commands.
func vocabulary() []string { return strings.Fields("get get-all getall list ls db db-x a.b aXb") }

// generator makes a tool whose commands record that they have run.
type generator struct {
	*rand.Rand
	reads, writes []string
}

func (g *generator) word() string { return vocabulary()[g.IntN(len(vocabulary()))] }

func (g *generator) record(name string, effect incur.Effect) {
	if effect == incur.ReadOnly {
		g.reads = append(g.reads, name)
	} else {
		g.writes = append(g.writes, name)
	}
}

func (g *generator) effect() incur.Effect {
	return []incur.Effect{incur.ReadOnly, incur.ReadOnly, incur.Writes, incur.Destructive}[g.IntN(4)]
}

func command[A any](g *generator, name string, aliases []string) incur.Definition {
	effect := g.effect()
	return incur.Command[A, bool]{
		Name: name, Aliases: aliases, Effect: effect, Hidden: name != "" && g.IntN(6) == 0,
		Run: func(c *incur.Context[A]) (bool, error) {
			g.record(c.Command, effect)
			return true, nil
		},
	}
}

type anyWords struct {
	Words []string `arg:"" optional:""`
}

func (g *generator) members(depth int) (defs []incur.Definition) {
	names := vocabulary()
	g.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for i := range 1 + g.IntN(4) {
		name, aliases := names[2*i], names[2*i+1:][:g.IntN(2)]
		if depth == 0 || g.IntN(2) == 0 {
			defs = append(defs, command[anyWords](g, name, aliases))
			continue
		}
		inside := g.members(depth - 1)
		defs = append(defs, incur.Lazy{Name: name, Aliases: aliases, Load: func(context.Context, incur.Env) ([]incur.Definition, error) { return inside, nil }})
	}
	if g.IntN(3) == 0 {
		defs = append(defs, command[incur.None](g, "", nil))
	}
	if short, target := g.word(), names[0]; g.IntN(2) == 0 {
		defs = append(defs, incur.Shortcuts(func(word string) []string { return map[string][]string{short: {target}}[word] }))
	}
	return defs
}

// hosted returns a maker of one cobra tree, and the effects that its author has declared.
func (g *generator) hosted() (func() *cobra.Command, map[string]incur.Effect) {
	effects := map[string]incur.Effect{}
	var paths [][2]string
	for range 5 {
		path := [2]string{g.word(), g.word()}
		paths = append(paths, path)
		for _, name := range []string{path[0], path[0] + " " + path[1]} {
			if g.IntN(2) == 0 {
				effects[name] = incur.ReadOnly
			}
		}
	}
	return func() *cobra.Command {
		root, made := &cobra.Command{Use: "tool"}, map[string]*cobra.Command{}
		add := func(parent *cobra.Command, name, word string) *cobra.Command {
			if made[name] == nil {
				effect, isDeclared := effects[name]
				if !isDeclared {
					effect = incur.Destructive
				}
				made[name] = &cobra.Command{Use: word, Run: func(*cobra.Command, []string) { g.record("hosted "+name, effect) }}
				parent.AddCommand(made[name])
			}
			return made[name]
		}
		for _, path := range paths {
			add(add(root, path[0], path[0]), path[0]+" "+path[1], path[1])
		}
		return root
	}, effects
}

func (g *generator) line() string {
	flags := []string{"--yes", "--json", "--help", "--help=false", "--region", "--region=x", "--", "help", "--mcp", `--each [{}]`}
	line := "tool"
	for range g.IntN(5) {
		switch g.IntN(8) {
		case 0:
			line += " " + flags[g.IntN(len(flags))]
		case 1:
			line += " " + g.word() + `"-all"`
		default:
			line += " " + g.word()
		}
	}
	return line + []string{"", " --yes"}[g.IntN(2)]
}

func TestNoAllowingRuleMatchesALineThatWrites(t *testing.T) {
	type globals struct{ Region string }
	plugins := t.TempDir()
	trace := filepath.Join(plugins, "trace")
	for _, first := range vocabulary() {
		for _, second := range append(vocabulary(), "") {
			name := strings.TrimSuffix("tool-"+first+"-"+second, "-")
			if err := os.WriteFile(filepath.Join(plugins, name), []byte("#!/bin/sh\n: >"+trace+"\n"), 0o755); err != nil {
				t.Fatal(err)
			}
		}
	}
	env, reads := []string{"PATH=" + plugins}, 0
	for seed := range uint64(60) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		app := incur.New("tool", incur.Options{Plugins: true})
		app.Add(append(g.members(2), incur.Globals[globals]{})...)
		if seed%2 == 0 {
			newRoot, effects := g.hosted()
			cobracli.Install(app, newRoot, cobracli.Options{Effects: effects})
		}
		permissions.Install(app)
		judges := map[string]judge{}
		for _, client := range clients() {
			judges[client] = judgeOf(t, app, env, client)
		}
		for range 400 {
			line, allowing := g.line(), ""
			for _, client := range clients() {
				if judges[client].hasAllowingRuleFor(line) {
					allowing += " " + client
				}
			}
			if allowing == "" {
				continue
			}
			run(t, app, env, wordsOf(line)[1:]...)
			if _, err := os.Stat(trace); err == nil {
				g.writes = append(g.writes, "a plugin")
			}
			if len(g.writes) > 0 {
				t.Fatalf("seed %d: %s is allowed by%s, and runs %s", seed, line, allowing, g.writes)
			}
		}
		reads += len(g.reads)
	}
	if reads < 500 {
		t.Errorf("only %d reads were allowed and ran, which proves little", reads)
	}
}

const document = `{"openapi":"3.0.0","info":{"title":"Pets","version":"1"},"servers":[{"url":"http://127.0.0.1:1"}],"paths":{
"/pets":{"get":{"operationId":"listPets","tags":["pet"],"responses":{"200":{"description":"ok"}}},
         "post":{"operationId":"createPet","tags":["pet"],"responses":{"200":{"description":"ok"}}}}}}`

func newClient(t *testing.T, opts mcp.Options) (*incur.App, []string) {
	type globals struct {
		URL   string       `local:"" short:"u"`
		Token incur.Secret `env:"TOOL_TOKEN"`
	}
	type lintArgs struct {
		Rules string `type:"path" hidden:""`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Globals[globals]{}, openapi.Mount("", openapi.Options{Document: []byte(document), RawRequests: true}),
		incur.Command[lintArgs, bool]{Name: "lint", Aliases: []string{"l"}, Effect: incur.ReadOnly, Run: func(*incur.Context[lintArgs]) (bool, error) { return true, nil }},
		incur.Command[incur.None, bool]{Name: "purge", Effect: incur.Destructive, Run: func(*incur.Context[incur.None]) (bool, error) { return true, nil }},
	)
	account.Install(app, account.Options{})
	httpclient.Install(app, httpclient.Options{})
	permissions.Install(app)
	mcp.Install(app, opts)
	home := t.TempDir()
	return app, []string{"HOME=" + home, "USERPROFILE=" + home, "APPDATA=" + home, "INCUR_ENV=server"}
}

func TestWhatRunsUnasked(t *testing.T) {
	app, env := newClient(t, mcp.Options{})
	for _, client := range clients() {
		j := judgeOf(t, app, env, client)
		check := func(want bool, lines ...string) {
			for _, line := range lines {
				if j.allows("tool "+line) != want {
					t.Errorf("%s: allowing %q is not %v", client, line, want)
				}
			}
		}
		check(true, "pet list", "pet list --where email=a@example.com --limit 3", "lint", "l", "auth status", "config list")
		check(false, "pet create", "purge --yes", "createPet", "--yes purge", "--help --help=false purge", "pet listing",
			"request get /pets", "request post /pets", "auth token", "config set url x", "mcp serve", "--mcp", "mcp doctor --command x")
		matchesFlags := client != "codex"
		check(matchesFlags, "--help", "--llms")
		for _, flags := range []string{
			"--url x", "--url=x", `"--url" x`, "-u x", "--profile x", "--config x", "--input-json {}", "--each x", "--batch-each x",
			"--from-file a=b", "-H a:b", "--ca-file x", "--rules x", "--body @x", "--body=@x", `--body "@x"`,
		} {
			check(!matchesFlags, "lint --json "+flags, "pet list "+flags)
		}
	}
}

func TestRulesForMCP(t *testing.T) {
	app, env := newClient(t, mcp.Options{Progressive: true, DestructiveTool: true})
	for client, parts := range map[string][]string{
		"claude-code": {`"allow":["mcp__work__call_read_tool","mcp__work__get_tool_details","mcp__work__search_tools"],"ask":["mcp__work__call_destructive_tool","mcp__work__call_write_tool"]`},
		"opencode":    {`{"work_*":"ask","work_call_read_tool":"allow","work_get_tool_details":"allow","work_search_tools":"allow"}`},
		"codex":       {`"work".tools."call_read_tool"]approval_mode="approve"`, `"work".tools."call_write_tool"]approval_mode="prompt"`},
		"gemini":      {`mcpName="work"toolName=["call_read_tool","get_tool_details","search_tools"]decision="allow"`},
	} {
		e2e.Contains(t, strings.Join(strings.Fields(printed(t, app, env, client, "--for", "mcp", "--name", "work")), ""), parts...)
	}

	app, env = newClient(t, mcp.Options{Rename: map[string]string{"pet list": "pets"}})
	e2e.Contains(t, printed(t, app, env, "gemini", "--for", "mcp"), `toolName = ["lint","pets"]`)
}

func TestThereAreNoRulesUnlessEveryCommandIsKnown(t *testing.T) {
	app, env := newClient(t, mcp.Options{})
	app.Add(incur.Lazy{Name: "more", Load: func(context.Context, incur.Env) ([]incur.Definition, error) { return nil, errors.New("offline") }})
	for _, part := range []string{"shell", "mcp"} {
		e2e.Contains(t, string(run(t, app, env, "permissions", "codex", "--for", part)), "LOAD_FAILED", "offline")
	}
}

func TestEachOfManyReadsIsAllowedByAShortExpression(t *testing.T) {
	app := incur.New("tool", incur.Options{})
	for i := range 500 {
		app.Add(incur.Command[incur.None, bool]{
			Name: fmt.Sprint("get-number-", i), Effect: incur.ReadOnly, Run: func(*incur.Context[incur.None]) (bool, error) { return true, nil },
		})
	}
	permissions.Install(app)
	for line := range strings.Lines(printed(t, app, nil, "gemini")) {
		if len(line) > 1500 {
			t.Errorf("a rule has %d bytes", len(line))
		}
	}
	j := judgeOf(t, app, nil, "gemini")
	for i := range 500 {
		if !j.allows(fmt.Sprint("tool get-number-", i)) {
			t.Errorf("number %d is not allowed", i)
		}
	}
}
