package cobracli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/cobracli"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// The test binary is the tool when this variable says which build to be.
const buildVariable = "COBRACLI_TEST_BUILD"

func TestMain(m *testing.M) {
	switch os.Getenv(buildVariable) {
	case "plain":
		if newRoot().Execute() != nil {
			os.Exit(1)
		}
	case "hosted":
		newApp().Main()
	case "vm":
		vmTool("http://a.test").Main()
	case "observed":
		app := incur.New("old", incur.Options{})
		cobracli.Install(app, newRoot, cobracli.Options{Observe: true})
		app.Observe(func(o incur.Outcome) {
			fmt.Fprintln(os.Stderr, "seen", o.Call.Command, o.Call.Args, cmp.Or(o.Err, &incur.Error{}).ExitCode)
		})
		app.Main()
	default:
		m.Run()
	}
}

var region string

func newRoot() *cobra.Command {
	root := &cobra.Command{Use: "old", Short: "An old tool", Version: "1.2"}
	root.PersistentFlags().StringVarP(&region, "region", "r", "eu", "where to act")
	root.PersistentFlags().String("endpoint", "", "the service")
	say := func(cmd *cobra.Command, args []string) { fmt.Printf("%s %q in %s\n", cmd.Name(), args, region) }

	show := &cobra.Command{Use: "show NAME [EXTRA...]", Short: "Show its input", Run: func(cmd *cobra.Command, args []string) {
		given := map[string]any{"args": args}
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if given[flag.Name] = flag.Value.String(); flag.Name == "tag" {
				given[flag.Name] = flag.Value.(pflag.SliceValue).GetSlice()
			}
		})
		_ = json.NewEncoder(os.Stdout).Encode(given)
	}}
	show.Flags().StringSlice("tag", nil, "a tag")
	show.Flags().IntP("count", "n", 3, "how many")
	show.Flags().Bool("json", false, "its own flag")
	show.Flags().String("output", "text", "the format")
	show.Flags().String("exec", "", "a program to run")
	show.Flags().String("search", "", "its own flag")

	repo := &cobra.Command{Use: "repo", Short: "Work with repositories"}
	repo.AddCommand(
		&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "The old list", Run: say},
		&cobra.Command{Use: "tags REPO", Short: "List tags", Run: say, ValidArgs: []string{"alpha", "beta"}},
		&cobra.Command{Use: "delete REPO", Short: "Delete one", Run: say},
		&cobra.Command{Use: "prune", Short: "Is not offered", Run: say},
	)
	root.AddCommand(show, repo,
		&cobra.Command{Use: "die", Run: func(*cobra.Command, []string) {
			fmt.Println("half")
			fmt.Fprintln(os.Stderr, "it broke")
			os.Exit(7)
		}},
		&cobra.Command{Use: "raw", DisableFlagParsing: true, Run: say},
		&cobra.Command{Use: "flood", Run: func(*cobra.Command, []string) { _, _ = os.Stdout.Write(make([]byte, 65<<20)) }},
	)
	return root
}

func newApp() *incur.App {
	app := incur.New("old", incur.Options{})
	self, _ := os.Executable()
	cobracli.Install(app, newRoot, cobracli.Options{
		Offer: map[string]incur.Effect{
			"show": incur.ReadOnly, "repo tags": incur.ReadOnly, "repo delete": incur.Destructive,
			"die": incur.Writes, "raw": incur.Writes, "flood": incur.ReadOnly,
		},
		Effects: map[string]incur.Effect{"repo list": incur.ReadOnly},
		JSON:    map[string][]string{"show": {"--output=json"}}, Withhold: []string{"exec"}, Share: []string{"region"}, Program: []string{self},
	})
	app.Group("repo", incur.GroupOptions{Summary: "Work with repositories"}).Add(incur.Command[incur.None, string]{
		Name: "list", Summary: "The new list", Effect: incur.ReadOnly,
		Run: func(*incur.Context[incur.None]) (string, error) { return "moved, in " + region, nil },
	})
	return app
}

func build(t *testing.T, which string) e2e.Program {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return e2e.At(t, self).With(buildVariable+"="+which, "GORACE=atexit_sleep_ms=0")
}
