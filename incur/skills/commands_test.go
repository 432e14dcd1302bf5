package skills_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/skills"
)

const (
	folder   = ".agents/skills/cloud/"
	manifest = folder + ".incur-skill.json"
)

func (u *user) expectFiles(want map[string]string) {
	u.t.Helper()
	if got := u.files(); !maps.Equal(got, want) {
		u.t.Fatalf("the files are %q, want %q, or their text differs", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

func TestAddUpgradeRemove(t *testing.T) {
	u, small, large := newUser(t), newCloud(1, 1), newCloud(6, 12)
	u.expect(small, "add --dry-run", "added")
	u.expectFiles(nil)
	u.expect(small, "list", "absent absent")
	u.expect(small, "add", "added")
	installed := u.files()
	u.expect(small, "add", "unchanged")
	u.expect(small, "list", "current absent")

	if next := u.expect(large, "list", "outdated absent").Meta.CTA.Commands; len(next) != 1 || next[0].Command != "cloud skills add" {
		t.Errorf("list suggests %v", next)
	}
	u.expect(large, "add --dry-run", "updated")
	u.expect(large, "remove --dry-run", "removed")
	u.expectFiles(installed)
	u.expect(large, "add", "updated")
	u.expect(large, "list", "current absent")
	must(t, os.Remove(u.path(folder+"references/group0.md")))
	u.expect(large, "list", "outdated absent")
	u.expect(small, "add", "updated")
	u.expectFiles(installed)

	u.expect(large, "remove", "removed")
	if _, err := os.Stat(u.path(folder)); !os.IsNotExist(err) {
		t.Errorf("the folder remains: %v", err)
	}
	u.expect(large, "remove", "absent")
}

func TestPlaces(t *testing.T) {
	u, app := newUser(t), newCloud(1, 1)
	u.write(".claude/settings.json", "{}")
	u.expect(app, "add", "added added")
	u.expect(app, "add --project", "added added")
	u.expect(app, "add --dir other", "added")
	u.expect(app, "add --dir other --project", "VALIDATION_ERROR")
	u.env = append(u.env, "CLAUDE_CONFIG_DIR="+u.path("claude2"))
	u.expect(app, "add", "unchanged added")
	u.expect(app, "list", "current current current current")
	for _, dir := range []string{".agents/skills", ".claude/skills", "project/.agents/skills", "project/.claude/skills", "project/other", "claude2/skills"} {
		if u.files()[dir+"/cloud/SKILL.md"] == "" {
			t.Errorf("no skill in %s", dir)
		}
	}
	u.env = nil
	u.expect(app, "add", "VALIDATION_ERROR")
	u.expect(app, "list", "current current")
}

func TestEditedAndAddedFilesAreKept(t *testing.T) {
	u, old, next := newUser(t), newCloud(6, 12), newCloud(7, 13)
	u.expect(old, "add", "added")
	theirs := map[string]string{folder + "references/group0.md": "edited", folder + "references/group6.md": "in the way", folder + "scripts/run.sh": "added"}
	for name, text := range theirs {
		u.write(name, text)
	}
	u.expect(old, "list", "current absent")
	e := u.expect(next, "add", "updated").Data.Skills[0]
	if got := fmt.Sprint(e.Edited, e.Added); got != "[references/group0.md references/group6.md] [scripts]" {
		t.Errorf("add reports %s", got)
	}
	u.expect(next, "list", "outdated absent")
	u.expect(next, "remove", "removed")
	theirs[manifest] = u.files()[manifest]
	u.expectFiles(theirs)
	u.expect(next, "remove", "absent")

	must(t, os.Remove(u.path(folder+"references/group0.md")))
	must(t, os.Remove(u.path(folder+"references/group6.md")))
	u.expect(next, "add", "added")
	u.expect(next, "list", "current absent")
}

func TestForeignFoldersAreLeftAlone(t *testing.T) {
	mine := fmt.Sprintf(`["sha256:%x"]`, sha256.Sum256([]byte("mine")))
	marked := func(text string) func(*user) {
		return func(u *user) { u.write(folder+"SKILL.md", "mine"); u.write(manifest, text) }
	}
	for note, arrange := range map[string]func(*user){
		"did not write":      func(u *user) { u.write(folder+"SKILL.md", "mine") },
		"a file or a link":   func(u *user) { u.link(".agents/skills/cloud", "../../dotfiles/cloud") },
		"a symbolic link":    func(u *user) { u.link(".agents/skills", "../dotfiles") },
		"damaged":            marked("<<<<<<< HEAD"),
		"newer":              marked(`{"version":2,"tool":"cloud","files":[]}`),
		`the tool "Cloud"`:   marked(`{"version":1,"tool":"Cloud","files":{"SKILL.md":` + mine + `}}`),
		"no file of a skill": marked(`{"version":1,"tool":"cloud","files":{"references/../../../../dotfiles/cloud/SKILL.md":` + mine + `}}`),
	} {
		t.Run(note, func(t *testing.T) {
			u, app := newUser(t), newCloud(1, 1)
			u.write("dotfiles/cloud/SKILL.md", "mine")
			u.write(".claude/settings.json", "{}")
			arrange(u)
			before := u.files()
			if message := u.expect(app, "add", "skipped added "+skills.CodeConflict).Error.Message; !strings.Contains(message, note) {
				t.Errorf("the message is %q", message)
			}
			u.expect(app, "list", "skipped current absent absent")
			u.expect(app, "remove", "skipped removed")
			u.expectFiles(before)
		})
	}
}

func TestLinkBetweenTheFolders(t *testing.T) {
	for link, target := range map[string]string{".claude/skills": "../.agents/skills", ".claude/skills/cloud": "../../.agents/skills/cloud"} {
		u, app := newUser(t), newCloud(1, 1)
		u.link(link, target)
		before := u.files()
		u.expect(app, "add", "added linked")
		u.expect(app, "remove", "removed linked")
		u.expectFiles(before)
	}
}

func TestLinksInsideAreNotFollowed(t *testing.T) {
	u, large := newUser(t), newCloud(6, 12)
	u.expect(newCloud(1, 1), "add", "added")
	must(t, os.MkdirAll(u.path("dotfiles"), 0o755))
	must(t, os.Rename(u.path(folder+"SKILL.md"), u.path("dotfiles/SKILL.md")))
	u.link(folder+"SKILL.md", "../../../dotfiles/SKILL.md")
	u.link(folder+"references", "../../../dotfiles")
	before := u.files()
	u.expect(large, "add", "unchanged")
	u.expect(large, "remove", "absent")
	u.expectFiles(before)
}

// Every release must read this manifest: version 1, from an update that was
// interrupted, with an unknown key, beside a file that Git gave CRLF.
func TestStoredFormat(t *testing.T) {
	u, app := newUser(t), newCloud(1, 1)
	u.write(folder+"SKILL.md", "old\r\n")
	u.write(manifest, `{"version":1,"tool":"cloud","later":true,"files":{"references/gone.md":["sha256:00"],
		"SKILL.md":["sha256:00","sha256:01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee"]}}`)
	u.expect(app, "list", "outdated absent")
	u.expect(app, "add", "updated")
	files := u.files()
	want := fmt.Sprintf(`{"version":1,"tool":"cloud","files":{"SKILL.md":["sha256:%x"]}}`, sha256.Sum256([]byte(files[folder+"SKILL.md"])))
	if got := strings.Join(strings.Fields(files[manifest]), ""); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAddRemovesWhatAKilledRunLeft(t *testing.T) {
	u, app := newUser(t), newCloud(6, 12)
	u.write(folder+".tmp-3k9x", "the first manifest")
	u.expect(app, "add", "added")
	installed := u.files()
	if installed[folder+".tmp-3k9x"] != "" {
		t.Error("the first run's temporary file is left")
	}
	for _, name := range []string{folder + ".tmp-SKILL.md-3k9x", folder + "references/.tmp-3k9x", ".agents/skills/.cloud.incur-lock"} {
		u.write(name, "half")
	}
	if added := u.expect(app, "list", "current absent").Data.Skills[0].Added; added != nil {
		t.Errorf("%q count as someone else's", added)
	}
	u.expect(app, "add", "unchanged")
	u.expectFiles(installed)
}

func TestInstallersOfOneSkillTakeTurns(t *testing.T) {
	u, small, large := newUser(t), newCloud(1, 1), newCloud(6, 12)
	for range 10 {
		var all sync.WaitGroup
		for _, app := range []*incur.App{small, large, small, large} {
			all.Go(func() {
				var stdout strings.Builder
				if app.Run(t.Context(), incur.Process{Args: []string{"skills", "add"}, Env: u.env, Stdout: &stdout}) != 0 {
					t.Error(&stdout)
				}
			})
		}
		all.Wait()
		u.expect(small, "remove", "removed")
		u.expectFiles(nil)
	}
}
