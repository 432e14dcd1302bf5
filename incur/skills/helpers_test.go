package skills_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/skills"
)

type itemArgs struct {
	ID     string `arg:"" help:"The item to work on."`
	Region string `enum:"eu,us" default:"eu" help:"Where the item is kept."`
}

func command(name string) incur.Command[itemArgs, incur.None] {
	return incur.Command[itemArgs, incur.None]{
		Name: name, Summary: "Do " + name + " to an item",
		Run: func(*incur.Context[itemArgs]) (incur.None, error) { return incur.None{}, nil },
	}
}

// newCloud returns an app with that many groups of that many commands.
func newCloud(groups, commands int) *incur.App {
	app := incur.New("cloud", incur.Options{Summary: "Run a cloud"})
	skills.Install(app, skills.Options{})
	for g := range groups {
		group := app.Group(fmt.Sprint("group", g), incur.GroupOptions{Summary: "Manage some items"})
		for c := range commands {
			group.Add(command(fmt.Sprint("verb", c)))
		}
	}
	return app
}

// user runs releases of a tool in one home directory, with a project inside it.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	home := t.TempDir()
	return &user{t, home, []string{"HOME=" + home, "USERPROFILE=" + home}}
}

type entry struct {
	Path, Status, Note string
	Edited, Added      []string
}

type outcome struct {
	Data  struct{ Skills []entry }
	Error struct {
		Code, Message string
		Details       struct{ Skills []entry }
	}
	Meta struct {
		CTA struct{ Commands []struct{ Command string } }
	}
}

// expect runs "skills ARGS", and compares each entry's status and then any error's code with want.
func (u *user) expect(app *incur.App, args, want string) outcome {
	u.t.Helper()
	var stdout strings.Builder
	app.Run(u.t.Context(), incur.Process{Args: strings.Fields("skills " + args), Env: u.env, Dir: u.path("project"), Stdout: &stdout})
	var o outcome
	must(u.t, json.Unmarshal([]byte(stdout.String()), &o))
	var got []string
	for _, e := range append(o.Data.Skills, o.Error.Details.Skills...) {
		got = append(got, e.Status)
	}
	if strings.TrimSpace(strings.Join(append(got, o.Error.Code), " ")) != want {
		u.t.Fatalf("skills %s: want %s, got %s", args, want, &stdout)
	}
	return o
}

func (u *user) path(name string) string { return filepath.Join(u.home, filepath.FromSlash(name)) }

func (u *user) write(name, text string) {
	u.t.Helper()
	must(u.t, os.MkdirAll(filepath.Dir(u.path(name)), 0o755))
	must(u.t, os.WriteFile(u.path(name), []byte(text), 0o644))
}

func (u *user) link(name, target string) {
	u.t.Helper()
	must(u.t, os.MkdirAll(filepath.Dir(u.path(name)), 0o755))
	if err := os.Symlink(filepath.FromSlash(target), u.path(name)); err != nil {
		u.t.Skipf("no symbolic links here: %v", err)
	}
}

func (u *user) files() map[string]string { return filesIn(u.t, u.home) }

// filesIn returns each file's text and each link's target.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, root := map[string]string{}, os.DirFS(dir)
	must(t, fs.WalkDir(root, ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || e.IsDir():
		case e.Type().IsRegular():
			var text []byte
			text, err = fs.ReadFile(root, name)
			files[name] = string(text)
		default:
			files[name], err = fs.ReadLink(root, name)
		}
		return err
	}))
	return files
}

// generated installs app's skill, and returns its folder's name and files.
func generated(t *testing.T, app *incur.App) (name string, files map[string]string) {
	t.Helper()
	shell := incurtest.New(t, app)
	if r := shell.Agent("skills", "add", "--dir", "."); r.Err != nil {
		t.Fatal(r.Err)
	}
	found, err := filepath.Glob(filepath.Join(shell.Dir(), "*", "SKILL.md"))
	if err != nil || len(found) != 1 {
		t.Fatalf("found %q, %v", found, err)
	}
	return filepath.Base(filepath.Dir(found[0])), filesIn(t, filepath.Dir(found[0]))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
