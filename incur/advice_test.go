package incur_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

func habitsApp() *incur.App {
	type search struct {
		Text string `arg:""`
		Name string
	}
	wipe := returning("wipe", 0)
	wipe.Effect = incur.Destructive
	logs := usersStream("logs")
	logs.Effect = incur.ReadOnly
	app := incur.New("tool", incur.Options{Config: &incur.Config{}})
	app.Add(echo[search]("search"), wipe, logs)
	app.Group("releases", incur.GroupOptions{}).Add(returning("list", []int{1}))
	return app
}

func TestHintsLeadToTheRightCall(t *testing.T) {
	sh := incurtest.New(t, habitsApp())
	sh.WriteFile("a.toml", "# note\n[options]\nname = \"x\"\n")
	sh.WriteFile(".env", "NAME=x\n")
	sh.WriteFile("two.json", `{"zzz":1,"qqq":2}`)
	each(t, map[string]string{
		"logs|-o|json":                    "Did you mean --json?",
		"logs|--output=yaml":              "Did you mean --format yaml?",
		"wipe|--force":                    "Did you mean --yes?",
		"logs|--force":                    "See 'tool logs --help'.",
		"logs|--tail|3":                   "Did you mean --limit -3?",
		"logs|-n|3":                       "Did you mean --limit 3?",
		"wipe|-n":                         "See 'tool wipe --help'.",
		"version":                         "Did you mean 'tool --version'?",
		`logs|--json|{"a":1}`:             `--json chooses the output. For input, write --input-json '{"a":1}'`,
		"--json|release|list|--where|a>1": "Did you mean `tool --json releases list --where 'a>1'`?",
		"—help":                           `"—help" has a long dash in place of hyphens. Type --help again.`,
		"search|--name|--it's|a":          `For "--it's": If the next word is its value, write --name='--it'\''s'`,
		"search|a|- a b":                  "If it is an argument, put it last, after two dashes: -- '- a b'",
		"logs|--input-json|my file":       "To read a file, write '@my file'",
		"logs|--input-json|{name:a}":      "It has no double quotes, so the shell may have removed them. Send the JSON on stdin, with --input-json -",
		"logs|--filter-output|[0,3]":      "On a stream the filter applies to each item. For the first items use --limit 3, and for the last --limit -3.",
		"logs|--config|two.json":          "Known here: options, commands. Flags go under options.",
	}, func(t *testing.T, line, want string) {
		equal(t, sh.Agent(strings.Split(line, "|")...).Err.Hint, strings.TrimPrefix(want, `For "--it's": `))
	})
	for _, file := range []string{"a.toml", ".env"} {
		if e := sh.Agent("logs", "--config", file).Err; !strings.HasSuffix(e.Message, "are JSON, YAML") {
			t.Error(e.Message)
		}
	}
}

func TestAServersCallerIsToldOfKeysNotFlags(t *testing.T) {
	app := habitsApp()
	app.Add(echo[ordinary]("all"))
	each(t, map[string]string{
		"search":        `{"name":1,"dryRun":true,"_view":{"fields":["nope"],"limit":"x"}}`,
		"all":           `{"id":"a","slug":"b","wait":"x","rule":{}}`,
		"wipe":          `{}`,
		"logs":          `{"_view":{"sort":["id"]}}`,
		"releases":      `{}`,
		"releases zzzz": `{}`,
		"releases list": `[`,
	}, func(t *testing.T, command, input string) {
		e, _ := app.Invoke(t.Context(), incur.Request{Path: words(command), Input: []byte(input), OnItem: func(json.RawMessage) error { return nil }})
		if text, _ := json.Marshal(e.Error); e.OK || strings.Contains(string(text), "--") || strings.Contains(string(text), `\u003c`) {
			t.Errorf("%s", text)
		}
	})
}

func TestGoldenErrors(t *testing.T) {
	app := documentedApp()
	app.Add(incur.Command[incur.None, int]{Name: "sync", Run: func(c *bare) (int, error) {
		c.Suggest("See what is left", "users", "--limit", "5")
		return 0, &incur.Error{
			Code: "RATE_LIMITED", Message: "the service at https://api.example.com/v2/accounts/synchronise takes no more than 100 requests a minute",
			Hint: "A paid plan has a higher limit.", RetryAfter: time.Minute,
		}
	}})
	sh := incurtest.New(t, app)
	var transcript strings.Builder
	for _, sh.Width = range []int{60, 100} {
		for _, line := range []string{"db migrate", "db m prod --mode=safe", "db m prod —dry-run --stpes 2 -o json --wait soon", "db migrat staging --mode safe --wait 1d", "sync"} {
			fmt.Fprintf(&transcript, "=== tool %s, at %d columns\n%s", line, sh.Width, sh.Person(words(line)...).Stderr)
		}
	}
	compareGolden(t, "errors.golden", transcript.String())
}
