package incur_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/internal/text/search"
)

type editArgs struct {
	State string `enum:"open,closed" default:"open"`
	Token string `hidden:""`
}

type searchArgs struct {
	Search string `json:"search"`
}

func trackerApp() *incur.App {
	purge := named("purge")
	purge.Hidden = true
	app := appOf(named("status"))
	app.Group("issue", incur.GroupOptions{}).Add(named("list"), echo[editArgs]("edit"), named("delete"), purge, echo[searchArgs]("query"), named("pin"), named("lock"))
	app.Group("label", incur.GroupOptions{}).Add(named("list"), named("delete"))
	return app
}

func TestAServerRanksCommandsAsSearchDoes(t *testing.T) {
	found := seam.Core.Search(trackerApp().List(t.Context(), incur.Process{}).Commands(), "remove labels")
	equal(t, found[0].Name+", "+found[1].Name, "label delete, label list")
}

func TestSearchListsTheBestCommands(t *testing.T) {
	sh := incurtest.New(t, trackerApp())
	for line, want := range map[string]string{
		"--search closed":                       "# tool\n\n- `tool issue edit`: (read-only)\n\n",
		"--search remove label --limit 1":       "matches; `--limit` shows more.\n\n- `tool label delete`\n\n",
		"--search closed issue list --limit 2":  "- `tool issue edit`",
		"label --search rm":                     "# tool label\n\n- `tool label delete`\n\n",
		"--search issues":                       "The best 5 of 6 matches",
		"--search issues --json":                `"meta":{"total":6}`,
		"--search closed --json --fields name":  `"commands":[{"name":"issue edit"}]`,
		"--search closed --llms-full":           "--state <open|closed>",
		"--search shell completion":             "- `tool completions",
		"--search token":                        "No command matches",
		"--search zebra --json":                 `"commands":[]`,
		"--search issues --help --json":         `"usage":"tool <command> [flags]"`,
		"issue --search list --format md":       "- `tool issue list`",
		"issue query --search x":                `{"search":"x"}`,
		"--search-commands closed issue --json": `"commands":[{"name":"issue edit"`,
	} {
		e2e.Contains(t, line+"\n"+sh.Agent(words(line)...).Stdout, want)
	}
	equal(t, strings.Contains(sh.Agent("--search", "purge").Stdout, "purge"), false)
	for _, line := range []string{"--search", "--search=", "issue list --search x", "--search x --schema", "--search x --where a=b", "--search x --limit 0"} {
		equal(t, line+": "+sh.Agent(words(line)...).Err.Code, line+": "+incur.CodeValidation)
	}
	equal(t, shellOf(t, named("")).Agent("--search", "x").Err.Code, incur.CodeValidation)
}

func TestSearchYieldsToAnAuthorsFlag(t *testing.T) {
	var s source
	var globals incur.Globals[searchArgs]
	show := incur.Command[incur.None, string]{Name: "show", Run: func(c *bare) (string, error) { return globals.Get(c.Call).Search, nil }}
	inGroups := appOf(s.lazy("api", globals, show))
	inGroups.Group("db", incur.GroupOptions{}).Add(globals, show)
	expect(t, incurtest.New(t, inGroups), map[string]string{"--search x db show": `"x"`, "--search x api show": `"x"`, "db --search x show": `"x"`})

	sh := shellOf(t, globals, show, s.lazy("api", named("list")))
	expect(t, sh, map[string]string{"--search x show": `"x"`})
	e2e.Contains(t, sh.Agent("--help").Stdout, "Find a command: tool --search-commands WORDS")
	e2e.Contains(t, sh.Agent("--search-commands", "list", "api").Stdout, "- `tool api list`")
	expect(t, shellOf(t, echo[searchArgs](""), named("other")), map[string]string{"--search x": `{"search":"x"}`})
}

func TestSearchAdmitsWhatItCouldNotLoad(t *testing.T) {
	var s source
	s.down.Store(true)
	sh := shellOf(t, named("status"), s.lazy("api", named("list")))
	equal(t, outcome(sh.Agent("--search", "issue status")), incur.CodeLoadFailed)
	e2e.Contains(t, sh.Agent("--search", "status", "--json").Stdout, `"ok":true`, `"warnings":["the commands of 'tool api' cannot be loaded`)
}

func TestAnUnknownNameLeadsToWhatItMeans(t *testing.T) {
	var s, inner source
	app := trackerApp()
	repo := s.lazy("repo", inner.lazy("create-branch-protection", named("")), named("list-branches"))
	repo.Annotations = []incur.Annotation{new(incur.Key[search.CheapToLoad]).Annotate(search.CheapToLoad{})}
	app.Add(repo)
	sh := incurtest.New(t, app)
	suggested := func(line string) string { return fmt.Sprint(sh.Agent(words(line)...).Err.Details["suggestions"]) }
	equal(t, suggested("issue close 7"), "[issue edit]")
	equal(t, suggested("remove label"), "[label delete]")
	equal(t, suggested("issue zebra"), "[]")
	equal(t, suggested("issue the"), "[]")
	equal(t, suggested("protect-branch"), "[]")
	equal(t, s.loads.Load(), 0)
	equal(t, suggested("repo protect-branch"), "[repo create-branch-protection]")
	equal(t, sh.Agent("issue", "close", "7").Err.Hint, "Nearest in meaning: 'issue edit'. See 'tool issue --help'.")
}

func TestMeaningWinsOverANameThatOnlyLooksAlike(t *testing.T) {
	app := appOf(named("mode"), named("edit"), named("delete-all"), named("delete"))
	app.Group("profile", incur.GroupOptions{}).Add(named("list"))
	app.Group("repo", incur.GroupOptions{}).Add(named("merge-pull"), named("list-pulls"))
	sh := incurtest.New(t, app)
	for line, want := range map[string]string{
		"pr merge":  "[repo merge-pull]",
		"pr list":   "[repo list-pulls]",
		"prs list":  "[repo list-pulls]",
		"prof list": "[profile]",
		"del":       "[delete delete-all]",
		"move":      "[mode]",
	} {
		equal(t, fmt.Sprint(sh.Agent(words(line)...).Err.Details["suggestions"]), want)
	}
}

func TestOnlyALargeToolLeadsToSearch(t *testing.T) {
	app := trackerApp()
	sh := incurtest.New(t, app)
	for _, flag := range []string{"--help", "--llms", "zebra"} {
		equal(t, strings.Contains(sh.Agent(flag).Stdout, "tool --search"), false)
	}
	for i := range 30 {
		app.Add(named(fmt.Sprint("job", i)))
	}
	for _, flag := range []string{"--help", "--llms", "zebra"} {
		e2e.Contains(t, sh.Agent(flag).Stdout, "tool --search WORDS")
	}
	equal(t, strings.Contains(sh.Agent("label", "--help").Stdout, "--search"), false)
}
