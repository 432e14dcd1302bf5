package incur_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

// generatedTool is a tree of commands with names that are prefixes of each other. ran holds each command that has really run.
type generatedTool struct {
	app     *incur.App
	effects map[string]incur.Effect
	// names are those of the commands and groups, and spellings the ways to call each command.
	names     []string
	spellings map[string][]string
	ran       []string
}

func generateTool(r *rand.Rand) *generatedTool {
	g := &generatedTool{app: incur.New("tool", incur.Options{}), effects: map[string]incur.Effect{}, spellings: map[string][]string{}}
	g.app.Add(g.members(r, "", 2)...)
	return g
}

func (g *generatedTool) members(r *rand.Rand, group string, depth int) (defs []incur.Definition) {
	for _, word := range []string{"a", "a-b", "ab"} {
		name := strings.TrimSpace(group + " " + word)
		g.names = append(g.names, name)
		if depth > 0 && r.IntN(2) == 0 {
			inner := g.members(r, name, depth-1)
			defs = append(defs, incur.Lazy{Name: word, Load: func(context.Context, incur.Env) ([]incur.Definition, error) { return inner, nil }})
			continue
		}
		g.effects[name], g.spellings[name] = incur.Effect(r.IntN(3)), []string{name, name + "-alias"}
		defs = append(defs, incur.Command[forwardArgs, incur.None]{
			Name: word, Aliases: []string{word + "-alias"}, Effect: g.effects[name], DryRun: true, Run: g.run,
		})
	}
	return defs
}

type forwardArgs struct{ Then string }

func (g *generatedTool) run(c *incur.Context[forwardArgs]) (incur.None, error) {
	if !c.DryRun {
		g.ran = append(g.ran, c.Command)
	}
	if c.Args.Then == "" {
		return incur.None{}, nil
	}
	return incur.CallCommand[incur.None](c.Call, c.Args.Then, nil)
}

func (g *generatedTool) isOn(list []string, command string) bool {
	effect, path := g.effects[command], strings.Fields(command)
	isListed := len(list) == 0 || slices.Contains(list, "read-only") && effect == incur.ReadOnly || slices.Contains(list, "writes") && effect != incur.Destructive
	for i := range path {
		isListed = isListed || slices.Contains(list, strings.Join(path[:i+1], " "))
	}
	return isListed
}

func TestNothingOutsideTheListRuns(t *testing.T) {
	allowedRuns, refusals := 0, 0
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		g := generateTool(r)
		entries := append([]string{"read-only", "writes", "read-only", "writes"}, g.names...)
		var lists [3][]string
		for i := range lists {
			for range r.IntN(3) {
				lists[i] = append(lists[i], entries[r.IntN(len(entries))])
			}
		}
		sh := incurtest.New(t, g.app)
		sh.Env["TOOL_ALLOW"], sh.Env["INCUR_ALLOW"] = strings.Join(lists[0], ","), strings.Join(lists[1], ", ")
		served := incur.Process{Env: []string{"TOOL_ALLOW=" + sh.Env["TOOL_ALLOW"], "INCUR_ALLOW=" + sh.Env["INCUR_ALLOW"]}}.Allow(lists[2]...)
		commands := slices.DeleteFunc(slices.Clone(g.names), func(name string) bool { return g.spellings[name] == nil })

		var offered, wantOffered []string
		for _, c := range g.app.List(t.Context(), served).Commands() {
			offered = append(offered, c.Name)
		}
		for _, command := range commands {
			typed, then := g.spellings[command][r.IntN(2)], commands[r.IntN(len(commands))]
			input := fmt.Sprintf(`{"yes":true,"then":%q}`, then)
			for transport, call := range map[string]func(){
				"agent":   func() { sh.Agent(append(words(typed), "--input-json", input)...) },
				"person":  func() { sh.Person(append(words(typed), "--yes", "--then", then)...) },
				"dry run": func() { sh.Agent(append(words(typed), "--dry-run", "--then", then)...) },
				"http":    func() { sh.HTTP(typed, input) },
				"mcp":     func() { sh.MCP(typed, input) },
				"server": func() {
					_, _ = g.app.Invoke(t.Context(), incur.Request{Path: words(typed), Input: json.RawMessage(input), Process: served})
				},
			} {
				isAllowed := func(name string) bool {
					return g.isOn(lists[0], name) && g.isOn(lists[1], name) && (transport != "server" || g.isOn(lists[2], name))
				}
				g.ran = nil
				call()
				if slices.ContainsFunc(g.ran, func(name string) bool { return !isAllowed(name) }) {
					t.Fatalf("seed %d, %s: %q ran under %q", seed, transport, g.ran, lists)
				}
				switch {
				case transport == "dry run":
				case !isAllowed(command):
					refusals++
				case len(g.ran) == 0:
					t.Fatalf("seed %d, %s: %s did not run under %q", seed, transport, command, lists)
				default:
					allowedRuns++
				}
				if transport == "server" && isAllowed(command) {
					wantOffered = append(wantOffered, command)
				}
			}
		}
		alike(t, offered, wantOffered)
	}
	if allowedRuns < 200 || refusals < 200 {
		t.Errorf("only %d calls ran, and %d were refused", allowedRuns, refusals)
	}
}

func TestRefusalByAList(t *testing.T) {
	var log stepLog
	drop := log.step("drop", incur.Destructive, true)
	drop.Aliases = []string{"rm"}
	app := appOf(log.step("read", incur.ReadOnly, false), log.step("write", incur.Writes, false), drop)
	app.Extend(incur.Extension{Name: "tweak", Commands: []incur.Definition{log.step("", incur.Writes, false)}})
	app.Extend(incur.Extension{Name: "listen", Serves: true, Commands: []incur.Definition{log.step("", incur.Writes, false)}})
	sh, variable := incurtest.New(t, app), strings.ToUpper(app.Name())+"_ALLOW"
	for _, c := range []struct{ list, line, code string }{
		{"read-only", "write --no-such-flag", incur.CodeForbidden},
		{"writes", "drop --yes", incur.CodeForbidden},
		{"read-only", "drop --dry-run", ""},
		{"read-only", "write --dry-run", incur.CodeForbidden},
		{"read-only", "drop --help", ""},
		{"rm", "drop --yes", ""},
		{" , ", "read", incur.CodeForbidden},
		{"readonly", "read", incur.CodeConfig},
		{"read-only,wirte", "read", incur.CodeConfig},
		{"read now", "read", incur.CodeConfig},
		{"writes", "tweak", incur.CodeForbidden},
		{"tweak", "tweak", ""},
		{"read", "listen", ""},
		{"read", "completions bash", ""},
	} {
		sh.Env[variable] = c.list
		if got := sh.Agent(words(c.line)...).Err; c.code == "" && got != nil || c.code != "" && (got == nil || got.Code != c.code) {
			t.Errorf("%s under %q: got %v, want %s", c.line, c.list, got, c.code)
		}
	}
	sh.Env[variable] = "read-only"
	equal(t, sh.HTTP("write", "").Err.Code, incur.CodeForbidden)
	equal(t, sh.Agent("write").Err.Message, "write is not allowed, so nothing was run: "+variable+" allows only read-only")

	sh.Env[variable], sh.Env["INCUR_ALLOW"] = "", "read-only,another tool's"
	equal(t, sh.Agent("read").Data, `"read"`)

	log.take()
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		c.DryRun = false
		return next(c)
	})
	equal(t, sh.Agent("drop", "--dry-run", "--yes").Err.Code, incur.CodeForbidden)
	equal(t, log.take(), "")
}

func TestAuthorKeepsTheVariableOfTheList(t *testing.T) {
	type args struct {
		Allow string `env:"TOOL_ALLOW"`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(echo[args]("open"), returning("other", 1))
	sh := incurtest.New(t, app)
	sh.Env["TOOL_ALLOW"] = "10.0.0.0/8"
	equal(t, sh.Agent("open").ExitCode+sh.Agent("other").ExitCode, 0)
}

func TestPluginMustBeNamed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the plugin is a shell script")
	}
	app := incur.New("tool", incur.Options{Plugins: true})
	app.Add(returning("own", 1))
	sh := incurtest.New(t, app)
	sh.Env["PATH"] = sh.Dir()
	if err := os.WriteFile(filepath.Join(sh.Dir(), "tool-extra"), []byte("#!/bin/sh\necho ran\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	sh.Env["TOOL_ALLOW"] = "writes"
	equal(t, sh.Agent("extra", "--help").Err.Code, incur.CodeForbidden)
	sh.Env["TOOL_ALLOW"] = "read-only,extra"
	equal(t, sh.Agent("extra").Stdout, "ran\n")
}
