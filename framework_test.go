//go:build unix

// These tests run built binaries, in pipes and on a real pseudo-terminal.
package incurgo_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func fixture(t *testing.T) e2e.Program { return e2e.Build(t, "internal/testkit/fixture") }

const buildEnvelope = `{"ok":true,"data":{"files":42,"duration":3.2}}` + "\n"

func TestAPersonSeesMessagesAndText(t *testing.T) {
	s := fixture(t).Terminal("all", "build")
	if exit := s.Wait(); exit != 0 {
		t.Errorf("exit %d", exit)
	}
	e2e.Contains(t, s.Text(), "[all build] Starting...\n", "Building...\n", "✓ Compiling\n", "[all build] Done", "files: 42\n", "duration: 3.2s\n")
}

func TestAnAgentGetsTheEnvelopeAlone(t *testing.T) {
	for _, group := range []string{"all", "quiet"} {
		if got := fixture(t).Pipe(group, "build"); got != (e2e.Result{Stdout: buildEnvelope}) {
			t.Errorf("%s, in a pipe: %+v", group, got)
		}
		s := fixture(t).Terminal(group, "build", "--json")
		if exit := s.Wait(); exit != 0 || strings.ReplaceAll(s.Raw(), "\r", "") != buildEnvelope {
			t.Errorf("%s, with --json on a terminal: exit %d, %q", group, exit, s.Raw())
		}
	}
}

func TestAgentOnlyHidesDataFromAPerson(t *testing.T) {
	s := fixture(t).Terminal("quiet", "build")
	if s.Wait(); strings.Contains(s.Text(), "42") && strings.Contains(s.Text(), "files") || !strings.Contains(s.Text(), "Building...") {
		t.Errorf("a person saw:\n%s", s.Text())
	}
}

func TestWhoIsCalling(t *testing.T) {
	const agentJSON = `{"ok":true,"data":true}` + "\n"
	for _, tc := range []struct {
		env, flag string
		terminal  bool
		want      string
	}{
		{terminal: true, want: "false\n"},
		{want: agentJSON},
		{env: "INCUR_AGENT=1", terminal: true, want: agentJSON},
		{env: "INCUR_AGENT=0", want: "false\n"},
		{env: "INCUR_AGENT=0", flag: "--json", terminal: true, want: agentJSON},
		{flag: "--format=text", terminal: true, want: "true\n"},
		{env: "SSH_CONNECTION=a", terminal: true, want: "false\n"},
		{env: "CODEX_THREAD_ID=1", terminal: true, want: "false\n"},
		{env: "CI=true", terminal: true, want: "false\n"},
	} {
		p, args := fixture(t).With(strings.Fields(tc.env)...), strings.Fields("agent "+tc.flag)
		got := p.Pipe(args...).Stdout
		if tc.terminal {
			s := p.Terminal(args...)
			s.Wait()
			got = s.Text()
		}
		if got != tc.want {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestAFailureIsVisibleInEveryMode(t *testing.T) {
	for _, tc := range []struct {
		args, code string
		exit       int
	}{
		{"fail own", "NO_DISK", 7},
		{"fail plain", "UNKNOWN", 1},
		{"fail panic", "INTERNAL", 1},
		{"fail", "VALIDATION_ERROR", 2},
		{"fial", "COMMAND_NOT_FOUND", 2},
	} {
		for _, group := range []string{"all", "quiet"} {
			t.Run(group+" "+tc.args, func(t *testing.T) {
				t.Parallel()
				p, args, line := fixture(t), strings.Fields(group+" "+tc.args), "Error ("+tc.code+"): "
				check := func(mode string, exit int, text, want string) {
					if exit != tc.exit || !strings.Contains(text, want) {
						t.Errorf("%s: exit %d, and %q should hold %q", mode, exit, text, want)
					}
				}
				s := p.Terminal(args...)
				check("terminal", s.Wait(), s.Text(), line)

				var piped bytes.Buffer
				cmd := p.Command(args...)
				cmd.Stdout = &piped
				s = e2e.OnTerminal(t, cmd, 80)
				check("terminal beside a pipe", s.Wait(), s.Text(), line)
				check("pipe", tc.exit, piped.String(), `{"ok":false,"error":{"code":"`+tc.code+`"`)

				for _, format := range []string{"json", "jsonl", "toon", "yaml"} {
					r := p.Pipe(append(args, "--format", format)...)
					check(format, r.Exit, r.Stdout, tc.code)
				}
				for _, format := range []string{"md", "csv", "text"} {
					r := p.Pipe(append(args, "--format", format)...)
					if check(format, r.Exit, r.Stderr, line); r.Stdout != "" {
						t.Errorf("%s: stdout is %q", format, r.Stdout)
					}
				}
			})
		}
	}
}

func TestAPanicsStackGoesToStderrAlone(t *testing.T) {
	r := fixture(t).Pipe("all", "fail", "panic")
	if e2e.Contains(t, r.Stderr, "panic: boom", "main.fail"); strings.Contains(r.Stdout, "main.fail") {
		t.Errorf("stdout is %s", r.Stdout)
	}
}

func TestColour(t *testing.T) {
	coloured := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for env, want := range map[string]bool{"A=b": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		s := fixture(t).With(env).Terminal("all", "build")
		if s.Wait(); coloured.MatchString(s.Raw()) != want {
			t.Errorf("with %s the terminal got %q", env, s.Raw())
		}
	}
	forced := fixture(t).With("CLICOLOR_FORCE=1")
	if r := forced.Pipe("all", "build", "--format=text"); !coloured.MatchString(r.Stdout) {
		t.Errorf("forced colour gave %q", r.Stdout)
	}
	if r := forced.Pipe("all", "build"); r.Stdout != buildEnvelope {
		t.Errorf("forced colour reached JSON: %q", r.Stdout)
	}
}

func TestNothingQueriesTheTerminal(t *testing.T) {
	query := regexp.MustCompile("\x1b\\]|\x1b\\[[0-9;?>]*[nctp]")
	for _, args := range [][]string{{"--help"}, {"all", "build"}, {"all", "fail", "own"}} {
		s := fixture(t).With("TERM=xterm-256color", "PAGER=cat").Terminal(args...)
		if s.Wait(); query.MatchString(s.Raw()) || s.Raw() == "" {
			t.Errorf("%q sent %q", args, s.Raw())
		}
	}
}

func TestStrayPrintsStayOutOfAnAgentsStdout(t *testing.T) {
	want := e2e.Result{Stdout: `{"ok":true,"data":"result"}` + "\n", Stderr: "stray print\nstray child\n"}
	if got := fixture(t).Pipe("stray"); got != want {
		t.Errorf("got %+v", got)
	}
	if got := fixture(t).With("INCUR_AGENT=0").Pipe("stray"); got.Stdout != "stray print\nstray child\nresult\n" {
		t.Errorf("a person got %+v", got)
	}
}

func TestWhatALazyPrintsStaysOutOfStdout(t *testing.T) {
	if got := fixture(t).Pipe("noisy"); got.Stdout != `{"ok":true,"data":"result"}`+"\n" {
		t.Errorf("an agent got %+v", got)
	}
	want := e2e.Result{Stdout: "stray print\nstray child\nresult\n", Stderr: "loading\n"}
	if got := fixture(t).With("INCUR_AGENT=0").Pipe("noisy"); got != want {
		t.Errorf("a person got %+v", got)
	}
}

func TestAnyExtensionCanOwnStdio(t *testing.T) {
	p := fixture(t)
	p.Stdin = "hello\n"
	for _, arg := range []string{"--lines", "lines"} {
		if got := p.Pipe(arg); got != (e2e.Result{Stdout: "hello\n"}) {
			t.Errorf("%s: %+v", arg, got)
		}
	}
}

func TestAHugeErrorArrivesWhole(t *testing.T) {
	p := fixture(t)
	p.Path = "sh"
	var envelope output.Envelope
	r := p.Pipe("-c", "fixture all fail huge | { sleep 0.2; cat; }")
	if err := json.Unmarshal([]byte(r.Stdout), &envelope); err != nil || len(envelope.Error.Message) != 300_003 {
		t.Errorf("got %d bytes: %v", len(r.Stdout), err)
	}
}

func TestArgumentsReachABinaryByteForByte(t *testing.T) {
	r := fixture(t).Pipe("exec", "--", "printf", "%s|", "caf\xe9", "-la", "--json", "-5")
	if r.Stderr != "caf\xe9|-la|--json|-5|" || r.Exit != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestGreet(t *testing.T) {
	greet := e2e.Build(t, "examples/greet")
	if r := greet.Pipe("world"); r != (e2e.Result{Stdout: `{"ok":true,"data":{"message":"Hello, world!"}}` + "\n"}) {
		t.Errorf("got %+v", r)
	}
	greet.Conform("", `{"name":"you"}`)
	s := greet.With("GREETING=Hi").Terminal("completions")
	if s.Wait(); s.Text() != "message: Hi, completions!\n" {
		t.Errorf("got %q", s.Text())
	}
	source, err := os.ReadFile("examples/greet/main.go")
	if lines := bytes.Count(source, []byte("\n")); err != nil || lines >= 30 {
		t.Errorf("greet has %d lines: %v", lines, err)
	}
}

func TestTheReadmesProgram(t *testing.T) {
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	program := regexp.MustCompile("(?s)```go\n(package main\n.*?)```").FindSubmatch(readme)
	if program == nil {
		t.Fatal("the README has no program")
	}
	ship := e2e.At(t, filepath.Join(t.TempDir(), "ship")).With("INCUR_ENV=local")
	ship.WriteFile("main.go", string(program[1]))
	if out, err := exec.Command("go", "build", "-o", ship.Path, filepath.Join(ship.Dir, "main.go")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	s := ship.Terminal("deploy", "staging")
	s.Wait()
	person := regexp.MustCompile(`Done in \S+`).ReplaceAllString(s.Text(), "Done in 41µs")
	e2e.Contains(t, string(readme),
		"$ ship deploy staging\n"+person+"```",
		"$ ship deploy staging --json\n"+ship.Pipe("deploy", "staging", "--json").Stdout+"```")
}

func TestTheCoreLinksNoServer(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "./incur", "./middleware", "./output").Output()
	if err != nil {
		t.Fatal(err)
	}
	e2e.Contains(t, string(out), "github.com/alecthomas/kong\n")
	if heavy := regexp.MustCompile(`(?m)^(net/http|crypto|testing|github.com/gofrs/flock|github.com/modelcontextprotocol/.*)$`).FindAll(out, -1); heavy != nil {
		t.Errorf("the core imports %s", heavy)
	}
	if out, err = exec.Command("go", "list", "-deps", "./output").Output(); err != nil || bytes.Contains(out, []byte("incur-go/incur\n")) {
		t.Errorf("output imports incur (%v)", err)
	}
}

func TestOnlyTheDevelopersToolLinksJSONPath(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{range .Deps}}{{if eq . "github.com/theory/jsonpath"}}{{$.ImportPath}}{{end}}{{end}}`, "./...").Output()
	packages := strings.Fields(string(out))
	if err != nil || len(packages) == 0 {
		t.Fatalf("no package links it (%v)", err)
	}
	for _, name := range packages {
		if !strings.Contains(name, "/incur/cmd/incur") {
			t.Errorf("%s links it", name)
		}
	}
}
