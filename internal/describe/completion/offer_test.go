package completion_test

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/describe/completion"
	"github.com/incurgo/incur-go/internal/term"
)

type globalFlags struct {
	Profile string `enum:"home,work" default:"home" help:"Whose settings."`
}

type deployArgs struct {
	Target  string   `arg:"" enum:"staging,production"`
	Extra   []string `arg:"" optional:"" type:"path"`
	Release string   `short:"r" aliases:"build"`
	Zones   []string `enum:"a,b"`
	Wait    bool     `negatable:""`
	Debug   bool     `hidden:""`
	Broken  string
}

func newCloud(t *testing.T) *incur.App {
	type context = incur.Context[deployArgs]
	var globals incur.Globals[globalFlags]
	command := func(name string, hidden bool, aliases ...string) incur.Definition {
		return incur.Command[deployArgs, incur.None]{
			Name: name, Summary: "About " + name, Hidden: hidden, Aliases: aliases,
			Run: func(*context) (incur.None, error) { t.Error("a command ran"); return incur.None{}, nil },
			Complete: map[string]func(*context, string) []string{
				"release": func(c *context, _ string) []string {
					return []string{c.Args.Target + "-" + globals.Get(c.Call).Profile, "twice", "twice", "two\nlines", "\x1b[2J", ""}
				},
				"broken": func(*context, string) []string { panic("broken") },
			},
		}
	}
	app := incur.New("cloud", incur.Options{})
	app.Use(func(*incur.Call, incur.Next) (any, error) { t.Error("middleware ran"); return nil, nil })
	app.Observe(func(o incur.Outcome) { t.Error("an observer saw a call") })
	app.Add(globals, command("deploy", false, "dep", "push"), command("debug", true, "dbg"))
	app.Group("db", incur.GroupOptions{Summary: "About db", Aliases: []string{"store"}}).Add(command("migrate", false))
	app.Group("dev", incur.GroupOptions{Hidden: true}).Add(command("seed", false))
	return app
}

func TestWhatIsOffered(t *testing.T) {
	shell := incurtest.New(t, newCloud(t))
	for line, want := range map[string]string{
		"":                                   "deploy db completions",
		"d":                                  "deploy db",
		"pu":                                 "push",
		"store ":                             "migrate",
		"help d":                             "deploy db",
		"nothing ":                           "",
		"completions ":                       "bash zsh fish powershell nushell",
		"--pro":                              "--profile",
		"--profile ":                         "home work",
		"--profile work d":                   "deploy db",
		"--format t":                         "toon text",
		"push ":                              "staging production",
		"db migrate --wait p":                "production",
		"deploy --pro":                       "--profile",
		"deploy --profile=w":                 "--profile=work",
		"deploy --d":                         "", // --debug is hidden, and there is no dry run
		"deploy --bu":                        "--build",
		"deploy -r":                          "-r",
		"deploy --no-w":                      "--no-wait",
		"deploy --wait --wa":                 "",
		"deploy --wait=":                     "--wait=true --wait=false",
		"deploy --zones a --zo":              "--zones",
		"deploy --zones=a,":                  "--zones=a,a --zones=a,b",
		"deploy --bogus=":                    "",
		"deploy staging ":                    "FILES",
		"deploy staging -- --w":              "FILES",
		"deploy staging --input-json @":      "FILES",
		"deploy staging -r ":                 "staging-home twice",
		"--profile work deploy staging -r s": "staging-work",
		"deploy --broken ":                   "",
	} {
		r := shell.Agent(append([]string{"__complete", "fish"}, strings.Split(line, " ")...)...)
		lines := strings.Split(strings.TrimSuffix(r.Stdout, "\n"), "\n")
		kind, lead, _ := strings.Cut(lines[0], "\t")
		var got []string
		for _, entry := range lines[1:] {
			value, _, _ := strings.Cut(entry, "\t")
			got = append(got, lead+value)
		}
		if kind == "files" {
			got = append(got, "FILES")
		}
		if strings.Join(got, " ") != want || r.ExitCode != 0 {
			t.Errorf("%q offers %q and exits %d, want %q", line, got, r.ExitCode, want)
		}
	}
}

// Saved scripts depend on these replies.
func TestProtocol(t *testing.T) {
	shell := incurtest.New(t, newCloud(t))
	shell.WriteFile("a dir/x", "")
	shell.WriteFile(".hidden", "")
	const breaks = " \t\n\"'@><=;|&(:"
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"zsh", "d"}, "values\t\ndeploy\tAbout deploy\ndb\tAbout db\n"},
		{[]string{"zsh", "deploy", "--input-json=@"}, "files\t--input-json=@\n"},
		{[]string{"bash", "cloud --profile=w", breaks, "9"}, "space\nwork\n"},
		{[]string{"bash", "cloud --profile=w", " ", "9"}, "space\n--profile=work\n"},
		{[]string{"bash", "cloud d", breaks, "63"}, "space\ndeploy  -- About deploy\ndb      -- About db\n"},
		{[]string{"bash", "cloud d", breaks, ""}, "space\ndeploy\ndb\n"},
		{[]string{"bash", "cloud deploy staging ", breaks, "9"}, "nospace\na\\ dir/\n"},
		{[]string{"bash", "cloud deploy staging .h", breaks, "9"}, "space\n.hidden\n"},
		{[]string{"bash", "cloud db > a", breaks, "9"}, "nospace\na\\ dir/\n"},
		{[]string{"bash", "cloud --profile $(a (b) c) pu", breaks, "9"}, "space\npush\n"},
		{[]string{"powershell", "wdeploy", "wstaging", "wa%20"}, "%27a%20dir" + escapedSeparator + "%27\ta%20dir" + escapedSeparator + "\ta%20dir" + escapedSeparator + "\n"},
	} {
		if r := shell.Agent(append([]string{"__complete"}, c.args...)...); r.Stdout != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.args, r.Stdout, c.want)
		}
	}
	for _, args := range [][]string{{}, {"fish"}, {"bash", "cloud "}, {"tcsh", ""}, {"powershell", "w%"}} {
		if r := shell.Agent(append([]string{"__complete"}, args...)...); r.ExitCode != 2 || r.Stdout != "" || r.Stderr == "" {
			t.Errorf("%q was not refused: %+v", args, r)
		}
	}
}

var escapedSeparator = url.PathEscape(string(filepath.Separator))

func FuzzBashLine(f *testing.F) {
	for _, seed := range []string{`t "a b"c 'd`, `t ~/"$HOME/x"y/`, "t a\\", "t $(a `b` ${c", `t a@b="c/"'/'`, "t 2>&1 >"} {
		f.Add(seed)
	}
	host := completion.Host{Lookup: func(name string) (string, bool) { return "/x y", name == "HOME" }, Path: func(string) string { return "" }}
	f.Fuzz(func(t *testing.T, line string) {
		// Whatever was typed, what continues it can be inserted.
		var current string
		reply, err := completion.Answer([]string{"bash", "t " + line, "\"'@=:", "9"}, host, func(_ []string, word string) (r completion.Reply) {
			current = word + "END"
			r.Add(current, "")
			return r
		})
		if err != nil || current != "" && term.SafeLine(current) == current && !strings.Contains(string(reply), "END") {
			t.Errorf("%q gave %q, %v", line, reply, err)
		}
	})
}
