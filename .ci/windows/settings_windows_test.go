package windows

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

func TestSixLoopsOfSettingsAreAllKept(t *testing.T) {
	const loops, rounds = 6, 12
	u := newUser(t)
	name := func(loop, round int) string { return fmt.Sprintf("p%d-%02d", loop, round) }
	var all sync.WaitGroup
	for loop := range loops {
		all.Go(func() {
			for round := range rounds { // Each write makes a profile, so no later one hides its loss.
				u.run("config", "set", "region", "north", "--profile", name(loop, round))
			}
		})
	}
	all.Wait()
	profiles := u.run("profile", "list")
	for i := range loops * rounds {
		u.expectIn(profiles, name(i/rounds, i%rounds))
	}
	if left, _ := filepath.Glob(u.stored(".*")); len(left) > 0 {
		t.Errorf("%q is left", left)
	}
}

// hold opens a file as a virus scanner might, and lets others do only what share allows.
func (u user) hold(path string, share uint32) (release func()) {
	u.Helper()
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ, share, nil, windows.OPEN_ALWAYS, 0, 0)
	must(u.T, err)
	return func() { _ = windows.CloseHandle(handle) }
}

var heldFiles = []struct {
	what, name string
	share      uint32
}{
	{"the file against all", "config.yaml", 0},
	{"the file against a rename", "config.yaml", windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE},
	{"the lock", ".config.yaml.incur-lock", 0},
}

func TestAFileThatIsHeldBrieflyIsWaitedFor(t *testing.T) {
	for _, held := range heldFiles {
		t.Run(held.what, func(t *testing.T) {
			u := newUser(t)
			u.run("config", "set", "region", "north")
			time.AfterFunc(time.Second, u.hold(u.stored(held.name), held.share))
			u.run("config", "set", "region", "south")
			u.expect("south", "region")
		})
	}
}

func TestAFileThatStaysHeldIsAFailure(t *testing.T) {
	for _, held := range heldFiles {
		t.Run(held.what, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.run("config", "set", "region", "north")
			release := u.hold(u.stored(held.name), held.share)
			u.expectFailure([]string{"config", "set", "region", "south"}, held.name)
			release()
			u.expect("north", "region")
			if left, _ := filepath.Glob(u.stored(".tmp-*")); len(left) > 0 {
				t.Errorf("%q is left", left)
			}
		})
	}
}

func TestAnEditKeepsWindowsLineEnds(t *testing.T) {
	u := newUser(t)
	u.write(u.stored("config.yaml"), "\ufeff# Mine\r\noptions:\r\n  region: north\r\n")
	u.run("config", "set", "region", "south")
	if got := u.read(u.stored("config.yaml")); got != "\ufeff# Mine\r\noptions:\r\n  region: south\r\n" {
		t.Errorf("the file has %q", got)
	}
}

func TestASkillIsAddedAndRemoved(t *testing.T) {
	u := newUser(t)
	skill := u.home + `\.agents\skills\tool`
	u.run("skills", "add")
	u.expectIn(u.read(skill+`\SKILL.md`), "name: tool")
	u.run("skills", "remove")
	if _, err := os.Stat(skill); err == nil {
		t.Error("the skill is still there")
	}
}
