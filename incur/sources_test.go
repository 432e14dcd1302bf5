package incur_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestVariables(t *testing.T) {
	type server struct {
		Port int    `env:"PORT,HTTP_PORT" default:"80"`
		Host string `env:"HOST" required:""`
	}
	t.Setenv("PORT", "1234") // the real environment is not the call's
	sh := shellOf(t, echo[server](""))
	sh.Env["HOST"], sh.Env["PORT"] = "", ""
	equal(t, sh.Agent().Err.Message, "--host or $HOST is required")
	sh.Env["HOST"] = "h"
	expect(t, sh, map[string]string{"": `{"Port":80,"Host":"h"}`})
	sh.Env["HTTP_PORT"] = "81"
	expect(t, sh, map[string]string{"": `{"Port":81,"Host":"h"}`})
	sh.Env["PORT"] = "bad"
	expect(t, sh, map[string]string{"--port 1": `{"Port":1,"Host":"h"}`, `--input-json {"port":2}`: `{"Port":2,"Host":"h"}`})
	equal(t, sh.Agent().Err.Message, `$PORT must be an integer, not "bad"`)
}

func TestJSONInput(t *testing.T) {
	type job struct {
		Name  string   `json:"name" arg:""`
		Tags  []string `json:"tags,omitempty"`
		N     int      `json:"n,omitzero"`
		Local string   `json:"-"`
	}
	sh := shellOf(t, echo[job](""))
	sh.WriteFile("job.json", "\xff\xfe{\x00\"\x00n\x00a\x00m\x00e\x00\"\x00:\x00\"\x00f\x00\"\x00}\x00\r\x00\n\x00")
	sh.Stdin = "\ufeff{\"name\":\"stdin\"}\r\n"
	expect(t, sh, map[string]string{
		`--input-json {"name":"--force","tags":["a,b"]}`:        `{"name":"--force","tags":["a,b"]}`,
		`--input-json {"name":"a","n":1} --n 2 b`:               `{"name":"b","n":2}`,
		`--input-json {"name":"a","n":1e3,"tags":null}`:         `{"name":"a","n":1000}`,
		`--input-json @job.json`:                                `{"name":"f"}`,
		`--input-json -`:                                        `{"name":"stdin"}`,
		`--input-json {"name":1,"n":"x","tags":{}}`:             "VALIDATION_ERROR name tags n",
		`--input-json {"name":"a","n":1.5,"tags":[null]}`:       "VALIDATION_ERROR tags[0] n",
		`--input-json {"name":"a","dry-run":true,"local":"x"}`:  "VALIDATION_ERROR local dryRun",
		`--input-json {"name":"a","dryRun":true}`:               "VALIDATION_ERROR dryRun",
		`--input-json {"name":"a","Name":"b","format":"yaml"}`:  "VALIDATION_ERROR name format",
		`--input-json {"name":"a","n":1e-999999,"yes":"maybe"}`: "VALIDATION_ERROR n yes",
	})
	each(t, map[string]string{
		`{"name":"a","name":"b"}`: `the key "name" is repeated`,
		`{"dryRun":true,}`:        "line 1, column 1",
		`[]`:                      "must be an object, not an array",
		`@missing.json`:           "missing.json",
		``:                        "--input-json cannot be empty",
		strings.Repeat("[", 200):  "deeper than the limit of 128",
	}, func(t *testing.T, input string, want string) {
		e2e.Contains(t, sh.Agent("--input-json", input).Err.Message, want)
	})
	sh.Stdin = `{"name":"` + strings.Repeat("x", 16<<20) + `"}`
	e2e.Contains(t, sh.Agent("--input-json", "-").Err.Message, "16 MiB")
}

func TestManyProblemsMakeASmallError(t *testing.T) {
	type numbers struct {
		N []int `arg:""`
	}
	r := shellOf(t, echo[numbers]("")).Agent(words(strings.Repeat(strings.Repeat("x", 1000)+" ", 5000))...)
	if len(r.Err.FieldErrors) != 100 || len(r.Stdout) > 100_000 || !strings.HasSuffix(r.Err.Message, "and 95 more") {
		t.Errorf("%d field errors in %d bytes", len(r.Err.FieldErrors), len(r.Stdout))
	}
}

func TestGlobalFlags(t *testing.T) {
	type top struct {
		Profile string `short:"p" default:"main"`
	}
	type cloud struct{ Region, Schema string }
	var tops incur.Globals[top]
	var clouds incur.Globals[cloud]
	app := appOf(tops)
	where := incur.Command[incur.None, string]{Name: "where", Run: func(c *bare) (string, error) {
		return tops.Get(c.Call).Profile + "/" + clouds.Get(c.Call).Region, nil
	}}
	app.Add(where)
	app.Group("db", incur.GroupOptions{}).Add(where, clouds)
	expect(t, incurtest.New(t, app), map[string]string{
		"where":                                `"main/"`,
		"-p db where":                          `"db/"`,
		"--region where db -p x where":         `"x/where"`,
		"--schema public db where":             `"main/"`,
		"db where --region eu":                 `"main/eu"`,
		`db where --input-json {"region":"j"}`: `"main/j"`,
		"where --region eu":                    "VALIDATION_ERROR region",
		"--region eu where":                    "VALIDATION_ERROR region",
	})
}

type login struct {
	Token incur.Secret `env:"TOKEN" required:"" jsonschema:"minLength=6" help:"The API token."`
}

func TestGlobalsThatWereNeverAddedFailLoudly(t *testing.T) {
	sh := shellOf(t, incur.Command[incur.None, string]{Run: func(c *bare) (string, error) { return incur.Globals[profileFlags]{}.Get(c.Call).Profile, nil }})
	e2e.Contains(t, sh.Agent().Err.Message, "never added")
}

func TestASecretIsNeverShown(t *testing.T) {
	const token = `s3cr"et/&@$`
	var logged string
	app := appOf(
		incur.Command[login, incur.None]{Name: "fail", Run: func(c *incur.Context[login]) (incur.None, error) {
			value := c.Args.Token.Reveal()
			escaped, _ := json.Marshal(value)
			c.Say("using %s, %s or %s", value, escaped, url.UserPassword("u", value))
			c.Progress("sending "+value, 0)
			c.Suggest("Again", "fail", value)
			return incur.None{}, fmt.Errorf("outer: %w", &incur.Error{
				Code: "DENIED", Message: fmt.Sprintf("%s or %[1]q", value), Hint: value, Details: map[string]any{"sent": []string{value}},
			})
		}},
		incur.Command[login, incur.None]{Name: "panic", Run: func(c *incur.Context[login]) (incur.None, error) { panic(c.Args.Token.Reveal()) }},
		echo[login]("echo"),
	)
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		result, err := next(c)
		logged += fmt.Sprintf("%v %+v %#v", err, c, c)
		return result, err
	})
	sh := incurtest.New(t, app)
	equal(t, sh.Agent("echo").Err.Message, "$TOKEN is required")
	sh.Env["TOKEN"] = "s3cr"
	shown := sh.Agent("echo").Stdout
	e2e.Contains(t, shown, "$TOKEN must be at least 6 characters")
	sh.Env["TOKEN"] = token
	for _, line := range []string{"fail", "panic", "echo", "echo --help", "echo --schema", "--llms-full"} {
		person, agent := sh.Person(words(line)...), sh.Agent(words(line)...)
		shown += person.Stdout + person.Stderr + agent.Stdout + agent.Stderr
	}
	if strings.Contains(shown+logged, "s3cr") {
		t.Errorf("the secret leaked:\n%s\n%s", shown, logged)
	}
	e2e.Contains(t, shown, `Error (DENIED): outer: [redacted] or "[redacted]"`, "TOKEN  The API token. (required; at least 6 characters)")
	equal(t, incurtest.Value[login](t, sh.Agent("echo")).Token.Reveal(), token)
	expect(t, sh, map[string]string{"echo --token=x": "VALIDATION_ERROR token", `echo --input-json {"token":"x"}`: "VALIDATION_ERROR token"})
}

func TestSecretRedactsItself(t *testing.T) {
	secret := incur.NewSecret("s3cret")
	hidden := struct{ secret incur.Secret }{secret}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%v %s %q %#v %x %+v %#v", secret, &secret, secret, secret, secret, hidden, hidden)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "a", secret, "b", login{secret})
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "a", secret, "b", login{secret})
	if err := json.NewEncoder(&out).Encode(secret); err != nil || strings.Contains(out.String(), "s3cret") || strings.Count(out.String(), "[redacted]") != 10 {
		t.Errorf("%v: %s", err, &out)
	}
}

func TestMachineKind(t *testing.T) {
	type args struct {
		Machine incur.EnvFlag `embed:""`
	}
	sh := shellOf(t, incur.Command[args, []any]{Run: func(c *incur.Context[args]) ([]any, error) {
		report := c.Env.Report()
		return []any{c.Env.Kind(), report.Source, len(report.Signals), report.CI, report.CodingAgent}, nil
	}})
	sh.Env["SSH_CLIENT"] = "somewhere"
	expect(t, sh, map[string]string{"": `["local","INCUR_ENV",5,false,""]`, "--env auto": `["local","INCUR_ENV",5,false,""]`, "--env server": `["server","--env",5,false,""]`})
	sh.Env["INCUR_ENV"], sh.Env["CI"], sh.Env["AI_AGENT"] = "auto", "1", "mine"
	expect(t, sh, map[string]string{"": `["server","detected",5,true,"mine"]`, "--env local": `["local","--env",5,true,"mine"]`})
	sh.Env["INCUR_ENV"], sh.Env["INCUR_AGENT"] = "cloud", "perhaps"
	expect(t, sh, map[string]string{"": "VALIDATION_ERROR INCUR_AGENT INCUR_ENV"})
}

func TestASuggestionKeepsTheCallersGlobalFlags(t *testing.T) {
	type top struct {
		Dir   string `short:"C" env:"DIR"`
		Tags  []string
		Loud  bool
		Level int `short:"v" type:"counter"`
	}
	var tops incur.Globals[top]
	app := incur.New("tool", incur.Options{Config: &incur.Config{}})
	app.Add(tops, incur.Command[incur.None, top]{Name: "rm", Run: func(c *bare) (top, error) { return tops.Get(c.Call), nil }})
	app.Group("g", incur.GroupOptions{}).Add(incur.Globals[profileFlags]{}, incur.Command[incur.None, top]{Name: "show", Run: func(c *bare) (top, error) {
		c.Suggest("", "rm")
		c.Suggest("", "rm", "-C", "own")
		return tops.Get(c.Call), nil
	}})
	sh := incurtest.New(t, app)
	sh.Env["DIR"] = "inherited anyway"
	equal(t, sh.Agent("g", "show").Suggestions[0].Command, "tool rm")
	for _, line := range []string{`-C x --tags a\,b,c --loud -vv --profile p`, `--input-json {"dir":"x","tags":["a,b","c"],"loud":true,"level":2}`} {
		r := sh.Agent(words("g show --no-config --yes " + line)...)
		equal(t, r.Suggestions[0].Command, `tool --dir=x '--tags=a\,b' --tags=c --loud --level=2 --no-config rm`)
		equal(t, sh.Agent(r.Suggestions[0].Argv[1:]...).Data, r.Data)
		equal(t, strings.Contains(r.Suggestions[1].Command, "--dir"), false)
	}
}

func TestHintsForLikelySlips(t *testing.T) {
	app := appOf(echo[login]("login"))
	app.Group("tag", incur.GroupOptions{}).Add(named("delete"))
	sh := incurtest.New(t, app)
	sh.Env["TOKEN"] = "long enough"
	each(t, map[string]string{
		"login --token x":                  "only from the variable TOKEN",
		`login --input-json {"token":"x"}`: "only from the variable TOKEN",
		"login --input-json in.json":       "write @in.json",
		"login --filter-output data.Token": "leave that word out",
		"delete":                           "Did you mean 'tool tag delete'?",
	}, func(t *testing.T, line string, want string) {
		e2e.Contains(t, sh.Agent(words(line)...).Err.Hint, want)
	})
}

func TestASecretThatBeginsAnotherLeavesNoRest(t *testing.T) {
	type pair struct {
		Short incur.Secret `env:"SHORT"`
		Long  incur.Secret `env:"LONG"`
	}
	sh := shellOf(t, incur.Command[pair, int]{Run: func(c *incur.Context[pair]) (int, error) {
		return 0, fmt.Errorf("sent %s", c.Args.Long.Reveal())
	}})
	sh.Env["SHORT"], sh.Env["LONG"] = "s3cret", "s3cret-and-more"
	equal(t, sh.Agent().Err.Message, "sent [redacted]")
}
