//go:build unix

package update

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func TestAKillJustBeforeTheRenameLeavesTheOldProgram(t *testing.T) {
	f := newForge(t)
	p := f.install(t, "bin")
	// The trial of the new program is the last step before the rename.
	f.publish(archiveName("tool", "2.0.0"), tarOf("tool", "#!/bin/sh\nkill -KILL $PPID\n"))
	cmd := p.Command("update")
	if err := cmd.Run(); cmd.ProcessState.Exited() {
		t.Fatalf("the update was not killed: %v", err)
	}
	f.publish(archiveName("tool", "2.0.0"), tarOf("tool", script("2.0.0")))
	expect(t, p, statusUpdated, "2.0.0", "update")
}

func TestAKillJustAfterTheRenameLeavesTheNewProgram(t *testing.T) {
	p := newForge(t).install(t, "bin")
	old := must(os.Stat(p.Path))
	cmd := p.Command("update")
	cmd.Stdout = fullPipe(t) // The update cannot print its result, so it cannot end before the kill.
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Microsecond) {
		if now, err := os.Stat(p.Path); err != nil || !os.SameFile(old, now) {
			break
		}
	}
	_ = cmd.Process.Kill()
	if err := cmd.Wait(); cmd.ProcessState.Exited() {
		t.Fatalf("the update was not killed: %v", err)
	}
	if got := p.Pipe("--version").Stdout; got != "2.0.0\n" {
		t.Errorf("the version is %q", got)
	}
}

// fullPipe returns a pipe that has no room for another byte.
func fullPipe(t *testing.T) *os.File {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	_ = must(w.SyscallConn()).Write(func(fd uintptr) bool {
		for err == nil {
			_, err = syscall.Write(int(fd), []byte{0})
		}
		return true
	})
	return w
}
