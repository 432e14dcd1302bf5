package incur_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type migrateArgs struct {
	Target  string        `arg:"" enum:"staging,production" help:"Where to migrate."`
	Files   []string      `arg:"" optional:"" type:"path" help:"The migrations to apply; by default all that are pending."`
	Steps   int           `short:"n" default:"1" env:"STEPS" jsonschema:"minimum=1" help:"How many to apply."`
	Mode    string        `enum:"safe,fast" required:"" help:"How to lock tables."`
	Backup  bool          `negatable:"" default:"true" group:"Safety" help:"Make a backup first."`
	Wait    time.Duration `xor:"waiting" group:"Safety" help:"How long to wait for a lock."`
	NoWait  bool          `xor:"waiting" group:"Safety" help:"Fail if a table is locked."`
	Rule    *rule         `help:"A firewall rule."`
	Old     bool          `deprecated:"Use --mode." help:"Lock quickly."`
	Debug   bool          `hidden:""`
	Token   incur.Secret  `env:"DB_TOKEN" help:"The database's token."`
	Verbose int           `short:"v" type:"counter" help:"Say more."`
}

type migrated struct {
	Applied []string `json:"applied" help:"The migrations, in order."`
	Last    *user    `json:"last"`
}

func documentedApp() *incur.App {
	secret := named("secret")
	secret.Hidden = true
	app := incur.New("tool", incur.Options{Summary: "Manage the service", Docs: "https://example.com/docs"})
	app.Add(incur.Example{Summary: "See who is there", Args: []string{"users"}})
	app.Add(incur.Globals[profileFlags]{}, usersStream("users"), secret)
	app.Group("db", incur.GroupOptions{Summary: "Work with the database"}).Add(incur.Command[migrateArgs, migrated]{
		Name: "migrate", Aliases: []string{"m"}, Summary: "Apply migrations", Description: "Each runs in its own transaction.",
		Effect: incur.Destructive, DryRun: true,
		Examples: []incur.Example{{Summary: "Try one", Args: []string{"staging", "a b.sql", "--mode=safe", "--dry-run"}}},
		Run:      func(*incur.Context[migrateArgs]) (migrated, error) { return migrated{}, nil },
	})
	return app
}

func TestGolden(t *testing.T) {
	sh := incurtest.New(t, documentedApp())
	var transcript strings.Builder
	for _, width := range []int{40, 80, 160} {
		sh.Width = width
		for _, line := range []string{"--help", "db", "db m --help"} {
			help := sh.Person(words(line)...).Stdout
			fmt.Fprintf(&transcript, "=== tool %s, at %d columns\n%s", line, width, help)
			for text := range strings.Lines(help) {
				if term.Width(strings.TrimSpace(text)) > width && !strings.Contains(text, "--dry-run") {
					t.Errorf("wider than %d: %s", width, text)
				}
			}
		}
	}
	for _, line := range []string{"--help", "help flags", "db m --help", "db m -h --json", "--llms", "db --llms --json", "--llms-full", "db migrate --schema --format yaml"} {
		fmt.Fprintf(&transcript, "=== tool %s, in a pipe\n%s", line, sh.Agent(words(line)...).Stdout)
	}
	delete(sh.Env, "NO_COLOR")
	fmt.Fprintf(&transcript, "=== tool db, in colour\n%s", strings.ReplaceAll(sh.Person("db").Stdout, "\x1b", "␛"))

	compareGolden(t, "manual.golden", transcript.String())
}

func compareGolden(t *testing.T, name, text string) {
	golden := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(golden, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || string(want) != text {
		t.Errorf("the text differs from %s (%v); run with -update and read the diff", golden, err)
	}
}

func TestIndexAndReferenceAreWhatTheFlagsPrint(t *testing.T) {
	app := documentedApp()
	sh := incurtest.New(t, app)
	index, _ := app.Index()
	reference, _ := app.Reference("db")
	equal(t, index, sh.Agent("--llms").Stdout)
	equal(t, reference, sh.Person("db", "--llms-full").Stdout)
	_, err := app.Index("bd")
	equal(t, incur.AsError(err).Code, incur.CodeCommandNotFound)
	alike(t, app.Topics(), []string{"users", "db"})
	equal(t, app.Check(), nil)
	e2e.Contains(t, sh.Agent("--llms-full", "--json").Stdout, `{"ok":true,"data":{"version":"incur.v1","commands":[{"name":"users"`, `"schema":{"input":`)
}

func TestADeprecatedFlagWarnsWhenUsed(t *testing.T) {
	sh := incurtest.New(t, documentedApp())
	equal(t, sh.Agent(words("db m staging --mode=safe --yes")...).Stderr, "")
	equal(t, sh.Agent(words("db m staging --mode=safe --yes --old")...).Stderr, "Warning: --old is deprecated. Use --mode.\n")
}

func TestSchemaIsAResultWhateverThePolicy(t *testing.T) {
	quiet := echo[collections]("")
	quiet.Policy, quiet.Text = output.AgentOnly, func(*output.View, collections) { t.Error("the command's view drew its schema") }
	sh := shellOf(t, quiet)
	e2e.Contains(t, sh.Person("--schema").Stdout, "effect: read-only")
	var result struct {
		Data struct {
			incur.Schema
			Effect incur.Effect
		}
	}
	text := sh.Agent("--schema").Stdout
	if err := json.Unmarshal([]byte(text), &result); err != nil || strings.Contains(text, "$ref") || strings.Contains(text, `"extra":true`) {
		t.Fatalf("%v: %s", err, text)
	}
	equal(t, result.Data.Effect, incur.ReadOnly)
	valid := e2e.Schema(t, result.Data.Input)
	each(t, map[string]bool{
		`{"rule":{"port":1,"next":{"port":2,"next":{}}},"extra":null}`: true, `{"rule":{}}`: false, `{"tags":["long"]}`: false, `{"yes":true}`: false,
	}, func(t *testing.T, input string, want bool) {
		if err := valid(input); (err == nil) != want {
			t.Errorf("%s: %v", input, err)
		}
	})
}
