package skills_test

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/skills"
	"github.com/incurgo/incur-go/internal/query/tokens"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// valid checks app's skill against the specification, and returns its description and files.
func valid(t *testing.T, app *incur.App) (description string, files map[string]string) {
	t.Helper()
	name, files := generated(t, app)
	parts := strings.SplitN(files["SKILL.md"], "---", 3) // as the reference parser does
	var front map[string]any
	must(t, yaml.Unmarshal([]byte(parts[1]), &front))
	description, _ = front["description"].(string)
	if parts[0] != "" || len(front) != 2 || front["name"] != name || len(name) > 64 || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(name) ||
		description == "" || utf8.RuneCountInString(description) > 1024 {
		t.Errorf("bad front matter in %s: %s", name, parts[1])
	}
	// A margin, because the count is an estimate.
	if lines, size := strings.Count(files["SKILL.md"], "\n"), tokens.Estimate([]byte(parts[2])); lines >= 500 || size > 4200 {
		t.Errorf("the body has %d lines and %d tokens", lines, size)
	}
	linked := map[string]bool{"SKILL.md": true, ".incur-skill.json": true}
	links := regexp.MustCompile(`\]\((.*?)\)`)
	for file, text := range files {
		for _, link := range links.FindAllStringSubmatch(text, -1) {
			linked[path.Join(path.Dir(file), link[1])] = true
		}
	}
	for file := range linked {
		if files[file] == "" {
			t.Errorf("%s is linked to but missing", file)
		}
	}
	if len(files) != len(linked) {
		t.Errorf("of %d files only %d are linked to", len(files), len(linked))
	}
	return description, files
}

func TestEverySizeIsValidAndComplete(t *testing.T) {
	for _, c := range []struct {
		groups, commands, files int
		inBody                  string
	}{
		{2, 2, 2, "--region"},
		{6, 12, 9, "cloud group5 verb11 <id>"},
		{20, 50, 24, "(references/group19.md): Manage some items"},
		{250, 4, 254, "(references/index.md)"},
		{250, 4, 254, " --search WORDS` first"},
	} {
		t.Run(fmt.Sprint(c.groups, "x", c.commands), func(t *testing.T) {
			t.Parallel()
			_, files := valid(t, newCloud(c.groups, c.commands))
			for _, want := range []string{c.inBody, `{"ok":true`, "--format toon", "--filter-output", "--yes", "--dry-run"} {
				if !strings.Contains(files["SKILL.md"], want) {
					t.Errorf("no %q in:\n%s", want, files["SKILL.md"])
				}
			}
			described := 0
			for _, text := range files {
				described += strings.Count(text, "Where the item is kept")
			}
			if len(files) != c.files || described != c.groups*c.commands {
				t.Errorf("%d files describe %d commands", len(files), described)
			}
		})
	}
}

func TestLargeToolWithAwkwardCommands(t *testing.T) {
	app := newCloud(6, 12)
	hidden := command("secret")
	hidden.Hidden = true
	app.Add(hidden, command("index"), command("Overview"), command("a:b"), command("a-b"), command("nul"), command("日本"), incur.Command[incur.None, incur.None]{
		Summary: "Greet the operator", Run: func(*incur.Context[incur.None]) (incur.None, error) { return incur.None{}, nil },
	})
	_, files := valid(t, app)
	for file, want := range map[string]string{
		"overview": "Greet the operator", "index-2": "cloud index", "overview-2": "cloud Overview",
		"a-b": "cloud a:b", "a-b-2": "cloud a-b", "command-nul": "cloud nul", "command": "日本",
	} {
		if text := files["references/"+file+".md"]; !strings.Contains(text, want) || strings.Contains(text, "verb0") {
			t.Errorf("%s.md should describe only %q:\n%s", file, want, text)
		}
	}
	if strings.Contains(fmt.Sprint(files), "secret") {
		t.Error("a hidden command is described")
	}
}

func TestFrontMatter(t *testing.T) {
	newApp := func(name, summary string, opts skills.Options) *incur.App {
		app := incur.New(name, incur.Options{Summary: summary})
		app.Add(command("get"))
		skills.Install(app, opts)
		return app
	}
	for _, text := range []string{"Deploy: fast", "a #b", "a --- b ------", `"quoted" \ 'x'`, "- item", "ends:", "null", "1e3", "日本語", "bell\a", "[a]", "@a"} {
		if got, _ := valid(t, newApp("tool", "", skills.Options{Description: text})); got != text {
			t.Errorf("%q reads back as %q", text, got)
		}
	}
	for summary, want := range map[string]string{
		"":                 "Use when a task needs the tool CLI (get).",
		"Fetch: a\nb \xff": "Fetch: a b \uFFFD. Use when a task needs the tool CLI (get).",
	} {
		if got, _ := valid(t, newApp("tool", summary, skills.Options{})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, name := range []string{"My_Tool.v2", "123", "no", "-a--b-", strings.Repeat("abc-", 30)} {
		valid(t, newApp(name, strings.Repeat("long ", 500), skills.Options{}))
	}
	if _, files := valid(t, newApp("日本", "", skills.Options{Name: "nihon", Instructions: "Log in first."})); !strings.Contains(files["SKILL.md"], "\nLog in first.\n") {
		t.Errorf("no instructions in:\n%s", files["SKILL.md"])
	}

	for want, app := range map[string]*incur.App{
		`"日本" cannot name`:     newApp("日本", "", skills.Options{}),
		`"../up" cannot name`:  newApp("tool", "", skills.Options{Name: "../up"}),
		"Options.Description":  newApp("tool", "", skills.Options{Description: strings.Repeat("é", 1025)}),
		"Options.Instructions": newApp("tool", "", skills.Options{Instructions: strings.Repeat("word ", 3000)}),
	} {
		if err := app.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Check gave %v, want %s", err, want)
		}
		for _, verb := range []string{"add", "list", "remove"} {
			if r := incurtest.New(t, app).Agent("skills", verb); r.Err == nil || !strings.Contains(r.Err.Message, want) {
				t.Errorf("%s gave %v, want %s", verb, r.Err, want)
			}
		}
	}
	must(t, newApp("tool", "", skills.Options{}).Check())
}

func TestTheSkillHoldsWhatCanBeLoadedAndDescribed(t *testing.T) {
	type faultyArgs struct{ C chan int }
	for name, groups := range map[string]int{"in one file": 1, "with reference files": 20} {
		t.Run(name, func(t *testing.T) {
			app := newCloud(groups, 5)
			app.Add(
				incur.Command[faultyArgs, int]{Name: "faulty", Run: func(*incur.Context[faultyArgs]) (int, error) { return 0, nil }},
				incur.Lazy{Name: "down", Load: func(context.Context, incur.Env) ([]incur.Definition, error) { return nil, errors.New("no route") }},
				incur.Lazy{Name: "api", Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
					return []incur.Definition{command("ping")}, nil
				}},
			)
			_, files := generated(t, app)
			e2e.Contains(t, fmt.Sprint(files), "cloud group0 verb4", "cloud api ping")
			e2e.Lacks(t, fmt.Sprint(files), "cloud faulty", "cloud down")
			warnings := incurtest.New(t, app).Agent("skills", "add").Stderr
			e2e.Contains(t, warnings, "Warning: 'cloud faulty' is left out", "Warning: the commands of 'cloud down' cannot be loaded")
		})
	}
}

func TestASkillIsNotUpdatedWhileAGroupCannotBeLoaded(t *testing.T) {
	release := func(failure error) *incur.App {
		app := newCloud(1, 1)
		app.Add(incur.Lazy{Name: "api", Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
			return []incur.Definition{command("ping")}, failure
		}})
		return app
	}
	u := newUser(t)
	u.expect(release(nil), "add", "added")
	u.expect(release(errors.New("no route")), "add", incur.CodeLoadFailed)
	e2e.Contains(t, fmt.Sprint(u.files()), "cloud api ping")
}
