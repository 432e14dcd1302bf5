package cobracli_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/cobracli"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestOldLinesAreUntouched(t *testing.T) {
	plain, hosted := build(t, "plain"), build(t, "hosted")
	for _, line := range []string{
		"show a --json -n 2", "show --help", "help show", "-r us show a", "--region show show a", "show --nope", "shwo", "--version", "--nope", "die",
		"repo tags x", "repo tags -h", "repo nope", "repo --endpoint list tags", "raw --help", "show --schema", "completion zsh",
		"__complete repo tags a", "__complete show --t", "show a --search x", "--search x show a", "raw --search x",
	} {
		t.Run(line, func(t *testing.T) {
			if want, got := plain.Pipe(strings.Fields(line)...), hosted.Pipe(strings.Fields(line)...); got != want {
				t.Errorf("got %+v\nwant %+v", got, want)
			}
		})
	}
}

func TestHalfMovedGroup(t *testing.T) {
	hosted := build(t, "hosted")
	for line, wants := range map[string][]string{
		"repo list":                    {`{"ok":true,"data":"moved, in eu"}`},
		"repo ls":                      {"moved, in eu"},
		"-r us repo list":              {"moved, in us"},
		"repo list --region=us":        {"moved, in us"},
		"repo list --endpoint x":       {"VALIDATION_ERROR"},
		"repo --help":                  {"The new list", "List tags", "Is not offered"},
		"--help":                       {"Work with repositories", "Show its input"},
		"--llms":                       {"old repo list", "old repo tags REPO", "old show NAME [EXTRA...]"},
		"--search-commands list tags":  {"old repo tags REPO"},
		"--search repo tags":           {"old repo tags REPO"},
		"__complete fish repo ":        {"list\tThe new list", "tags\tList tags"},
		"__complete fish repo tags a":  {"alpha"},
		"__complete repo ":             {"list\tThe new list", "tags\tList tags", ":4\n"},
		"__complete repo list --token": {"--token-limit"},
	} {
		t.Run(line, func(t *testing.T) {
			got := hosted.Pipe(strings.Split(line, " ")...).Stdout
			e2e.Contains(t, got, wants...)
			e2e.Lacks(t, got, "The old list")
		})
	}
}

func TestOfferedCommands(t *testing.T) {
	app := newApp()
	if err := app.Check(); err != nil {
		t.Fatal(err)
	}
	var wrapped []string
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		wrapped = append(wrapped, c.Command)
		return next(c)
	})
	for _, c := range []struct{ name, command, input, want string }{
		{"text", "repo tags", `{"repo":"a b"}`, `{"output":"tags [\"a b\"] in eu\n"}`},
		{"JSON", "show", `{"name":"a","count":2,"json":true}`, `{"args":["a"],"count":"2","json":"true","output":"json"}`},
		{"values stay values", "show", `{"name":"--exec=x","extra":["-h"],"tag":["--exec","a,\"b"]}`, `{"args":["--exec=x","-h"],"output":"json","tag":["--exec","a,\"b"]}`},
		{"a command that parses for itself", "raw", `{"args":["--exec"]}`, "VALIDATION_ERROR"},
		{"withheld", "show", `{"name":"a","exec":"x"}`, "VALIDATION_ERROR"},
		{"fixed for JSON", "show", `{"name":"a","output":"x"}`, "VALIDATION_ERROR"},
		{"the root's flag", "show", `{"name":"a","endpoint":"x"}`, "VALIDATION_ERROR"},
		{"a shared flag", "repo list", `{"region":"x"}`, "VALIDATION_ERROR"},
		{"missing argument", "show", `{}`, "VALIDATION_ERROR"},
		{"not offered", "repo prune", `{}`, "COMMAND_NOT_FOUND"},
		{"not confirmed", "repo delete", `{"repo":"a"}`, "CONFIRMATION_REQUIRED"},
		{"confirmed", "repo delete", `{"repo":"a","yes":true}`, `{"output":"delete [\"a\"] in eu\n"}`},
		{"os.Exit", "die", `{}`, `COMMAND_FAILED it broke map[exitCode:7 output:half`},
		{"too much output", "flood", `{}`, "COMMAND_FAILED flood printed more than"},
	} {
		t.Run(c.name, func(t *testing.T) {
			envelope, _ := app.Invoke(t.Context(), incur.Request{
				Path: strings.Fields(c.command), Input: json.RawMessage(c.input), Process: incur.Process{Env: build(t, "hosted").Env},
			})
			got := string(envelope.Data)
			if e := envelope.Error; e != nil {
				got = fmt.Sprint(e.Code, " ", e.Message, " ", e.Details)
			}
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("got %.300s\nwant %s", got, c.want)
			}
		})
	}
	if !slices.Contains(wrapped, "repo tags") {
		t.Errorf("middleware saw only %q", wrapped)
	}
}

func TestCheckFindsNamesThatMatchNothing(t *testing.T) {
	app := incur.New("old", incur.Options{})
	cobracli.Install(app, newRoot, cobracli.Options{
		Offer: map[string]incur.Effect{"repo ls": incur.ReadOnly}, JSON: map[string][]string{"show": nil}, Withhold: []string{"exce"}, Share: []string{"tag"},
	})
	e2e.Contains(t, fmt.Sprint(app.Check()), `Offer has "repo ls"`, `JSON has "show"`, `Withhold has "exce"`, `Share has "tag"`)
}
