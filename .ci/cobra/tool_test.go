//go:build unix

package cobra

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// tool is a built program, with a directory of its own.
type tool struct {
	t         testing.TB
	path, dir string
}

// newTool returns the plain or the hosted build of name, among files.
func newTool(t testing.TB, build, name string, files map[string]string) tool {
	p := tool{t, filepath.Join(os.Getenv("TOOLS"), build, name), t.TempDir()}
	for name, text := range files {
		path := filepath.Join(p.dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return p
}

func (p tool) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.path, args...)
	cmd.Args[0], cmd.Dir, cmd.Env = filepath.Base(p.path), p.dir, []string{"HOME=" + p.dir}
	return cmd
}

type result struct {
	stdout, stderr string
	exit           int
}

var (
	logTime   = regexp.MustCompile(`(?m)^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d `)
	blobLines = regexp.MustCompile(`(?m)(?:^\w+ blob: .*\n)+`)
)

func sortLines(text string) string { return strings.Join(slices.Sorted(strings.Lines(text)), "") }

// run masks what differs between two runs of one build: the directory, the times of
// log lines, and the order of those about blobs, which crane sends several at once.
func (p tool) run(args ...string) result {
	var stdout, stderr bytes.Buffer
	cmd := p.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	mask := func(text string) string { return strings.ReplaceAll(text, p.dir, "DIR") }
	logged := blobLines.ReplaceAllStringFunc(logTime.ReplaceAllString(mask(stderr.String()), ""), sortLines)
	return result{mask(stdout.String()), logged, cmd.ProcessState.ExitCode()}
}

func (p tool) files() map[string]string {
	files, root := map[string]string{}, os.DirFS(p.dir)
	must(p.t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(root, name)
		files[name] = string(text)
		return err
	}))
	return files
}

// call calls a tool of p's MCP server with the official client, and returns the envelope.
func (p tool) call(name string, arguments map[string]any) map[string]any {
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(p.t.Context(), &sdk.CommandTransport{Command: p.command("--mcp")}, nil)
	must(p.t, err)
	defer session.Close()
	answer, err := session.CallTool(p.t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	must(p.t, err)
	return answer.StructuredContent.(map[string]any)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
