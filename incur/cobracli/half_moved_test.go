package cobracli_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/cobracli"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// cloudRoot is a tool with contexts, sections and aliases. context is what its flag sets.
func cloudRoot(context *string) func() *cobra.Command {
	return func() *cobra.Command {
		say := func(cmd *cobra.Command, _ []string) { cmd.Println("old", cmd.Name(), "in", *context) }
		root := &cobra.Command{Use: "cloud", Long: "All about the cloud."}
		root.PersistentFlags().StringVar(context, "context", "", "the account")
		root.AddGroup(&cobra.Group{ID: "res", Title: "Resources:"})
		create := &cobra.Command{Use: "create [options] --name <name> <type>", Short: "Create one", Run: say, DisableFlagsInUseLine: true}
		create.Flags().String("name", "", "Its name (required)")
		_ = create.MarkFlagRequired("name")
		server := &cobra.Command{Use: "server", Aliases: []string{"servers"}, Short: "Manage servers", GroupID: "res"}
		remove := &cobra.Command{Use: "delete <server>", Aliases: []string{"rm"}, Short: "Delete one", Run: say}
		remove.Flags().StringP("output", "o", "", "The format")
		server.AddCommand(create, remove, &cobra.Command{Use: "list", Run: say})
		root.AddCommand(server, &cobra.Command{Use: "config", Short: "Old settings", Run: say})
		return root
	}
}

type cloudFlags struct {
	Context string       `env:"CLOUD_USE" default:"none"`
	Output  string       `short:"o"`
	Token   incur.Secret `env:"CLOUD_TOKEN"`
}

type serverArgs struct {
	ID int `arg:""`
}

func cloud(opts cobracli.Options) *incur.App {
	var context string
	var globals incur.Globals[cloudFlags]
	app := incur.New("cloud", incur.Options{})
	opts.Share = []string{"context"}
	cobracli.Install(app, cloudRoot(&context), opts)
	app.Add(globals)
	app.Group("server", incur.GroupOptions{}).Add(incur.Command[serverArgs, string]{Name: "delete", Effect: incur.Destructive, Run: func(c *incur.Context[serverArgs]) (string, error) {
		g := globals.Get(c.Call)
		return strings.TrimSpace(fmt.Sprintln("new", g.Context, context, g.Token.Reveal())), nil
	}})
	return app
}

func TestOldAliasReachesTheMovedCommand(t *testing.T) {
	sh := incurtest.New(t, cloud(cobracli.Options{}))
	lines := []string{"servers delete 1", "server rm 1", "--context x servers rm 1", "-o json servers rm 1", "servers --output json rm 1", "--json servers rm 1"}
	cobra.EnablePrefixMatching, cobra.EnableCaseInsensitive = true, true
	defer func() { cobra.EnablePrefixMatching, cobra.EnableCaseInsensitive = false, false }()
	for _, line := range append(lines, "server del 1", "SERVER delete 1") {
		e2e.Contains(t, sh.Agent(strings.Fields(line)...).Stdout, incur.CodeConfirmationRequired)
	}
	for _, line := range [][]string{{"server", "", "delete", "1"}, {"", "server", "delete", "1"}, {"server", "-", "delete", "1"}, {"server", "-o", "list", "delete", "1"}} {
		e2e.Contains(t, sh.Agent(line...).Stdout, `"ok":false`)
	}
	// cobra would refuse --json, so "list" is not that flag's value.
	e2e.Contains(t, sh.Agent("server", "--json", "list", "delete").Stderr, "unknown flag: --json")
	e2e.Contains(t, sh.Agent("servers", "list").Stdout, "old list")
	e2e.Contains(t, sh.Agent("__complete", "fish", "servers", "rm", "--y").Stdout, "--yes")
}

func TestFlagThatIsSharedAndGlobal(t *testing.T) {
	app := cloud(cobracli.Options{})
	if err := app.Check(); err != nil {
		t.Fatal(err)
	}
	sh := incurtest.New(t, app)
	e2e.Contains(t, sh.Agent("server", "delete", "1", "--yes", "--context", "prod").Data, `"new prod prod"`)
	e2e.Contains(t, sh.HTTP("server delete", `{"id":1,"yes":true,"context":"other"}`).Stdout, "only by whoever runs the server")
}

func TestOldSettingsAreTheOneSource(t *testing.T) {
	app := cloud(cobracli.Options{ProfileFlag: "context", Profiles: oldContext})
	if err := app.Check(); err != nil {
		t.Fatal(err)
	}
	sh := incurtest.New(t, app)
	sh.WriteFile("cloud.json", `{"active":"prod","contexts":{"prod":{"token":"t-prod"},"test":{"token":"t-test"}}}`)
	e2e.Contains(t, sh.Agent("server", "delete", "1", "--yes").Data, "t-prod")
	e2e.Contains(t, sh.Agent("server", "delete", "1", "--yes", "--context", "test").Data, "t-test")
	e2e.Contains(t, sh.Agent("server", "delete", "1", "--yes", "--context", "nope").Stdout, `no context \"nope\"`)
	e2e.Contains(t, sh.Agent("server", "delete", "1", "--yes", "--profile", "test").Stdout, incur.CodeValidation)
	e2e.Contains(t, sh.Agent("server", "delete", "1", "--yes", "--input-json", `{"context":"test"}`).Data, "new test test t-test")
	sh.WriteFile("rows.jsonl", `{"id":1,"context":"test"}`)
	e2e.Contains(t, sh.Agent("server", "delete", "--yes", "--each", "rows.jsonl").Stdout, "context cannot differ from row to row")
	sh.Env["CLOUD_USE"] = "test"
	e2e.Contains(t, sh.Agent("server", "delete", "1", "--yes").Data, "new test test t-test")
	e2e.Contains(t, sh.Agent("server", "delete", "1", "--yes", "--context", "prod").Data, "new prod prod t-prod")
	sh.WriteFile("cloud.json", "broken")
	e2e.Contains(t, sh.Agent("config").Stdout, "old config")

	app = cloud(cobracli.Options{})
	account.Install(app, account.Options{})
	e2e.Contains(t, fmt.Sprint(app.Check()), "the flag --context, so the two could act on different accounts", `the hosted command "config" hides the built-in one`)
	e2e.Contains(t, fmt.Sprint(cloud(cobracli.Options{ProfileFlag: "ctx", Profiles: oldContext}).Check()), `the ProfileFlag "ctx"`)
}

func TestAppHasOneGuest(t *testing.T) {
	defer func() { e2e.Contains(t, fmt.Sprint(recover()), "an app can have one Guest") }()
	cloud(cobracli.Options{}).Extend(incur.Extension{Name: "other", Guest: &incur.Guest{}})
}

func TestHelpOfAHalfMovedTool(t *testing.T) {
	app := cloud(cobracli.Options{})
	sh := incurtest.New(t, app)
	for _, line := range [][]string{{"--help"}, {"help", "server"}, {"server"}} {
		var before strings.Builder
		root := cloudRoot(new(string))()
		root.SetOut(&before)
		root.SetArgs(line)
		if err := root.Execute(); err != nil {
			t.Fatal(err)
		}
		if got := sh.Agent(line...).Stdout; got != before.String() {
			t.Errorf("%q gave\n%s\nand before the move\n%s", line, got, &before)
		}
	}

	app.Add(incur.Command[incur.None, int]{Name: "volume", Summary: "Count volumes", Section: "Resources", Run: func(*incur.Context[incur.None]) (int, error) { return 0, nil }})
	e2e.Contains(t, strings.Join(strings.Fields(sh.Agent("--help").Stdout), " "), "Resources: server Manage servers volume Count volumes")
	if page := sh.Agent("server", "--help", "--json").Stdout; !json.Valid([]byte(page)) {
		t.Errorf("no JSON: %s", page)
	}

	reference := sh.Agent("--llms-full").Stdout
	e2e.Contains(t, reference, "cloud server create [options] --name <name> <type>")
	e2e.Contains(t, sh.Agent("--llms").Stdout, "cloud server create [options] --name <name> <type>")
	e2e.Lacks(t, reference, "(required) (required)")
}

func TestSharedFlagsAreSetBeforeTheOldSettingsAreRead(t *testing.T) {
	var file, context, seen string
	var scopes []string
	app := incur.New("cloud", incur.Options{Config: &incur.Config{Paths: []string{"~/new.json"}}})
	cobracli.Install(app, func() *cobra.Command {
		root := cloudRoot(&context)()
		root.PersistentFlags().StringVar(&file, "settings-file", "", "")
		root.PersistentFlags().StringSliceVar(&scopes, "scope", []string{"all"}, "")
		return root
	}, cobracli.Options{Share: []string{"context", "settings-file", "scope"}, ProfileFlag: "context", Profiles: func(_ incur.Env, name string) (incur.Profile, error) {
		seen = fmt.Sprint(name, " ", file, " ", scopes)
		return incur.Profile{Name: name}, nil
	}})
	app.Add(incur.Command[incur.None, string]{Name: "where", Run: func(*incur.Context[incur.None]) (string, error) {
		return fmt.Sprint(seen, ", ", context, " ", file, " ", scopes), nil
	}})
	sh := incurtest.New(t, app)
	sh.WriteFile("new.json", `{"options":{"context":"test"}}`)
	e2e.Contains(t, sh.Agent("where", "--settings-file", "a", "--scope", "x,y").Data, "test a [x y], test a [x y]")
	e2e.Contains(t, sh.Agent("where", "--settings-file", "b", "--scope", "z").Data, "test b [z], test b [z]")
}

// A server reads the profile for one call while the command of another is using the variable.
func TestReadingAProfileLeavesItsSharedValuesInPlace(t *testing.T) {
	var context string
	var seen []string
	app := incur.New("cloud", incur.Options{})
	cobracli.Install(app, cloudRoot(&context), cobracli.Options{Share: []string{"context"}, Profiles: func(incur.Env, string) (incur.Profile, error) {
		seen = append(seen, context)
		return incur.Profile{Values: json.RawMessage(`{"options":{"context":"stored"}}`)}, nil
	}})
	app.Add(incur.Command[incur.None, string]{Name: "show", Run: func(*incur.Context[incur.None]) (string, error) { return context, nil }})
	sh := incurtest.New(t, app)
	e2e.Contains(t, sh.Agent("show").Data, "stored")
	seen = nil
	sh.Agent("show")
	if len(seen) == 0 || slices.Contains(seen, "") {
		t.Errorf("the variable was %q", seen)
	}
}
