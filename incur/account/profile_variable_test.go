package account_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/incurtest"
)

func TestSpellingsOfTheProfileVariable(t *testing.T) {
	type ownArgs struct {
		File string `env:"MY_TOOL_PROFILE"`
	}
	type variables = map[string]string
	for _, tt := range []struct {
		name, app, line string
		env             variables
		want            string
	}{
		{"plain", "myTool", "show", variables{"MYTOOL_PROFILE": "a"}, `no profile \"a\"`},
		{"regular", "myTool", "show", variables{"MY_TOOL_PROFILE": "b"}, `no profile \"b\"`},
		{"with a hyphen", "my-tool", "show", variables{"MY_TOOL_PROFILE": "b", "MYTOOL_PROFILE": "a"}, `no profile \"b\"`},
		{"plain wins", "myTool", "show", variables{"MYTOOL_PROFILE": "a", "MY_TOOL_PROFILE": "b"}, `no profile \"a\"`},
		{"the author's field wins", "myTool", "own", variables{"MY_TOOL_PROFILE": "b"}, `"data":"b"`},
		{"help shows the regular one", "myTool", "--help", nil, "MY_TOOL_PROFILE"},
		{"no ASCII", "工具", "show", variables{"工具_PROFILE": "a"}, `no profile \"a\"`},
		{"never without a prefix", "工具", "show", variables{"PROFILE": "a", "_PROFILE": "a"}, `"data":"shown"`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			app := incur.New(tt.app, incur.Options{})
			account.Install(app, account.Options{})
			app.Add(
				incur.Command[incur.None, string]{Name: "show", Run: func(*incur.Context[incur.None]) (string, error) { return "shown", nil }},
				incur.Command[ownArgs, string]{Name: "own", Run: func(c *incur.Context[ownArgs]) (string, error) { return c.Args.File, nil }},
			)
			sh := incurtest.New(t, app)
			for name, value := range tt.env {
				sh.Env[name] = value
			}
			if got := sh.Agent(tt.line).Stdout; !strings.Contains(got, tt.want) {
				t.Errorf("got %s, want %s in it", got, tt.want)
			}
		})
	}
}

func TestACommandsOwnProfileFlagWarnsOfAProfilesName(t *testing.T) {
	app := newApp()
	app.Add(incur.Dynamic{
		Name: "restart", Input: json.RawMessage(`{"properties":{"profile":{"type":"string"}}}`),
		Run: func(c *incur.Context[json.RawMessage]) (json.RawMessage, error) { return c.Args, nil },
	})
	sh := shell{incurtest.New(t, app), t}
	sh.expect(
		"config set region us --profile prod", `"ok":true`,
		"restart --profile prod", "has used the profile default. To use prod, set TOOL_PROFILE.",
		"restart --profile fast", `{"ok":true,"data":{"profile":"fast"}}`,
	)
	sh.Env["TOOL_PROFILE"] = "prod"
	sh.expect("restart --profile prod", `{"ok":true,"data":{"profile":"prod"}}`)
}
