// Package windows drives a built tool as its users on Windows would. The script "run"
// builds these tests and the tool, puts them on the drive D:, and starts them under wine.
package windows

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const oldTool, newTool = `D:\tool-1.0.0.exe`, `D:\tool-1.1.0.exe`

// user has a home of its own on the drive C:, and works in its folder "work".
type user struct {
	*testing.T
	home, dir, program string
	env                []string
}

func newUser(t *testing.T) user {
	// Not t.TempDir, because os.RemoveAll fails under wine 8. The script removes the whole drive.
	home, err := os.MkdirTemp(`C:\`, "Zoë K ")
	must(t, err)
	u := user{T: t, home: home, dir: home + `\work`, program: oldTool, env: []string{
		"USERPROFILE=" + home, "APPDATA=" + home + `\Roaming`, "LOCALAPPDATA=" + home + `\Local`, "PATH=" + os.Getenv("PATH"),
	}}
	must(t, os.Mkdir(u.dir, 0o755))
	return u
}

func (u user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(u.program, args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

// output returns what a call that must succeed has printed.
func (u user) output(stdin string, args ...string) string {
	u.Helper()
	var stderr strings.Builder
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		u.Errorf("%q: %v\n%s%s", args, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (u user) run(args ...string) string {
	u.Helper()
	return u.output("", args...)
}

// expect fails unless the result of a call is the text want.
func (u user) expect(want string, args ...string) {
	u.Helper()
	out := u.run(args...)
	var envelope struct{ Data string }
	if err := json.Unmarshal([]byte(out), &envelope); err != nil || envelope.Data != want {
		u.Errorf("%q printed %s, want %q", args, out, want)
	}
}

// expectFailure fails unless a call does, and says each of the words.
func (u user) expectFailure(args []string, words ...string) {
	u.Helper()
	out, err := u.command(args...).CombinedOutput()
	if err == nil {
		u.Errorf("%q succeeded: %s", args, out)
	}
	u.expectIn(string(out), words...)
}

func (u user) expectIn(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("%q is not in %q", part, text)
		}
	}
}

// stored returns the path of a file in the tool's config directory.
func (u user) stored(name string) string { return u.home + `\Roaming\tool\` + name }

func (u user) write(path, content string) {
	u.Helper()
	must(u.T, os.MkdirAll(filepath.Dir(path), 0o755))
	must(u.T, os.WriteFile(path, []byte(content), 0o644))
}

func (u user) read(path string) string {
	u.Helper()
	content, err := os.ReadFile(path)
	must(u.T, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
