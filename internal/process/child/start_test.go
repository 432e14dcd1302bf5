//go:build unix

package child

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestOnlyABareNameIsFoundAndOnlyInAnAbsoluteFolder(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	program := filepath.Join(dir, "bin", "sh")
	if err := os.Mkdir("bin", 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(program, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct{ searchPath, name, want string }{
		{"/missing:" + dir + "/bin", "sh", program},
		{"bin", "sh", ""},
		{dir, "bin/sh", ""},
		{dir, "bin", ""},
	} {
		if got := Find(tt.searchPath, tt.name); got != tt.want {
			t.Errorf("Find(%q, %q) = %q, want %q", tt.searchPath, tt.name, got, tt.want)
		}
	}
	if got := Command(dir+"/bin", "sh").Path; got != program {
		t.Errorf("Command starts %s, want %s", got, program)
	}
}

func TestACallWithoutVariablesPassesNone(t *testing.T) {
	cmd := exec.Command("env")
	Inherit(cmd, t.TempDir(), nil)
	if out, err := cmd.Output(); err != nil || len(out) > 0 {
		t.Errorf("the child got %d bytes of variables, %v", len(out), err)
	}
}

func TestWhatAServerStartedEndsWithIt(t *testing.T) {
	for name, end := range map[string]string{"stopped": "cat", "crashed": "exit 3", "killed": "kill -9 $$"} {
		t.Run(name, func(t *testing.T) {
			held, holder, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer held.Close()
			cmd := exec.Command("sh", "-c", "(sleep 20 3>&-; echo survived >&3) & echo ready; "+end)
			cmd.ExtraFiles = []*os.File{holder}
			server, err := StartServer(cmd)
			if err != nil {
				t.Fatal(err)
			}
			_ = holder.Close()
			if _, err := bufio.NewReader(server.Stdout).ReadString('\n'); err != nil {
				t.Fatal(err)
			}
			if name != "stopped" {
				_, _ = io.ReadAll(server.Stdout) // The grandchild holds this pipe too.
			}
			server.Stop()
			if said, _ := io.ReadAll(held); len(said) > 0 {
				t.Errorf("a grandchild %s", said)
			}
		})
	}
}
