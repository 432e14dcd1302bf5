package incur_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type listArgs struct {
	PageSize int `env:"PAGE_SIZE" default:"10"`
	Tags     []string
}

type profileFlags struct{ Profile string }

func configApp() *incur.App {
	app := incur.New("tool", incur.Options{Config: &incur.Config{
		Paths: []string{"tool.json", "tool.yaml", "~/.toolrc", incur.InConfigDir + "/tool/config.kv"},
		Decoders: map[string]func([]byte) ([]byte, error){".kv": func(text []byte) ([]byte, error) {
			key, value, _ := strings.Cut(strings.TrimSpace(string(text)), "=")
			return json.Marshal(map[string]any{"options": map[string]string{key: value}})
		}},
	}})
	var globals incur.Globals[profileFlags]
	app.Add(globals, echo[scalars]("other"))
	app.Group("db", incur.GroupOptions{}).Add(incur.Command[listArgs, string]{Name: "list", Run: func(c *incur.Context[listArgs]) (string, error) {
		return strings.TrimSpace(fmt.Sprint(c.Args.PageSize, c.Args.Tags, " ", globals.Get(c.Call).Profile)), nil
	}})
	return app
}

const (
	cleanJSON = "{\n\"options\": {\"profile\": \"é\"},\n\"commands\": {\"db\": {\"commands\": {\"list\": {\"options\": {\"page-size\": 20, \"tags\": [\"a,b\"]}}}}}\n}\n"
	cleanYAML = "options:\n  profile: é\ncommands:\n  db:\n    commands:\n      list:\n        options:\n          pageSize: 020\n          tags: ['a,b']\n"
	fromClean = `"20 [a,b] é"`
)

func utf16LE(text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		out = binary.LittleEndian.AppendUint16(out, unit)
	}
	return string(out)
}

func TestOrdinaryFilesReadLikeCleanOnes(t *testing.T) {
	commented := "// mine\n" + strings.Replace(cleanJSON, `]}`, `,], /* last */}`, 1) + "// end"
	merged := "options: {<<: &p {profile: é}}\ncommands: {db: {options: *p, commands: {list: {options: {page-size: 20, tags: ['a,b']}}}}}\n---\n"
	for _, file := range [][2]string{
		{"tool.json", cleanJSON}, {"tool.json", commented}, {"tool.yaml", cleanYAML}, {"tool.yaml", merged}, {".toolrc", cleanYAML}, {".toolrc", commented},
	} {
		windows := strings.ReplaceAll(file[1], "\n", "\r\n")
		for _, content := range []string{file[1], "\ufeff" + windows, utf16LE(windows)} {
			sh := incurtest.New(t, configApp())
			sh.WriteFile(file[0], content)
			expect(t, sh, map[string]string{"db list": fromClean})
		}
	}
	each(t, map[string]string{"tool.json": "// nothing yet", "tool.yaml": "# nothing yet\n", ".toolrc": ""}, func(t *testing.T, name string, empty string) {
		sh := incurtest.New(t, configApp())
		sh.WriteFile(name, empty)
		expect(t, sh, map[string]string{"db list": `"10 []"`})
	})
}

func TestConfigPrecedenceAndChoice(t *testing.T) {
	sh := incurtest.New(t, configApp())
	sh.WriteFile("tool.json", cleanJSON)
	sh.WriteFile("tool.yaml", "not: read")
	sh.WriteFile("deep.yml", "options: {profile: outer}\ncommands: {db: {options: {profile: inner}}}")
	sh.WriteFile("hook.kv", "profile=hooked")
	expect(t, sh, map[string]string{
		"db list --page-size 1":            `"1 [a,b] é"`,
		"db list --no-config":              `"10 []"`,
		"--config deep.yml db list":        `"10 [] inner"`,
		"db list --config hook.kv":         `"10 [] hooked"`,
		"db list --config missing.json":    "CONFIG_ERROR",
		"db list --config x --no-config":   "VALIDATION_ERROR noConfig",
		`db list --input-json {"tags":[]}`: `"20 [] é"`,
	})
	sh.Env["PAGE_SIZE"] = "30"
	expect(t, sh, map[string]string{"db list": `"30 [a,b] é"`})
	expect(t, shellOf(t, returning("", 1)), map[string]string{"--config x": "VALIDATION_ERROR config"})
}

func TestTheUsersConfigDirectory(t *testing.T) {
	app := configApp()
	app.Add(incur.Command[incur.None, string]{Name: "dir", Run: func(c *bare) (string, error) { return filepath.Rel(c.Env.Dir(), c.Env.ConfigDir()) }})
	sh := incurtest.New(t, app)
	sh.WriteFile(filepath.Join(incurtest.Value[string](t, sh.Agent("dir")), "tool", "config.kv"), "profile=user")
	expect(t, sh, map[string]string{"db list": `"10 [] user"`})
}

func TestConfigErrors(t *testing.T) {
	each(t, map[string]string{
		`{"comands":{}}`:                `unknown key "comands" Did you mean commands?`,
		`{"commands":{"bd":{}}}`:        `unknown command "commands.bd"`,
		`{"options":{"profil":1}}`:      `unknown option "options.profil" Did you mean profile?`,
		`{"options":{"yes":true}}`:      "cannot confirm",
		`{"options":[]}`:                "options must be an object",
		"{\n\"options\": nope}":         "line 2",
		"{\"a\":1,\n\"a\":2}":           `line 2, column 1: the key "a" is repeated`,
		"options:\n  a: b\n c: d":       "3",
		"options:\n\tprofile: a":        "line 2 is indented with a tab",
		"options:\n  a:\u00a0b\n  c: d": "line 2 has a no-break space",
		`{"options":{"profile":1.10}}`:  "Put it in quotes.",
		"a: 1\na: 2":                    `line 2: the key "a" is repeated`,
		"options:\n---\noptions:":       "a second document",
		"options: &a {x: *a}":           "",
		"options: caf\xe9":              "line 1",

		`{"commands":{"other":{"options":{"yes":true}}}}`:                                    "cannot confirm",
		`{"commands":{"db":{"commands":{"list":{"options":{"pageSize":"x"}}}}}}`:             `commands.db.commands.list.options.pageSize must be an integer, not "x"`,
		`{"commands":{"db":{"commands":{"list":{"options":{"pageSize":1,"page-size":2}}}}}}`: "repeats pageSize",
		`{"options":` + strings.Repeat("[", 1<<20):                                           "limit",
	}, func(t *testing.T, content string, want string) {
		sh := incurtest.New(t, configApp())
		sh.WriteFile(".toolrc", content)
		r := sh.Agent("db", "list")
		if r.Err == nil || r.Err.Code != incur.CodeConfig || r.ExitCode != 2 {
			t.Errorf("%.80s: %s", content, r.Stdout)
			return
		}
		e2e.Contains(t, r.Err.Message+" "+r.Err.Hint, filepath.Join(sh.Dir(), ".toolrc"), want)
		equal(t, sh.Agent("db", "list", "--help").ExitCode, 0)
		equal(t, sh.Agent("completions", "bash").ExitCode, 0)
	})
}

func TestConfigSchema(t *testing.T) {
	schema := e2e.Schema(t, []byte(incurtest.New(t, configApp()).Agent("config", "schema").Stdout))
	each(t, map[string]bool{
		cleanJSON: true, `{"$schema":"x"}`: true, `{"comands":{}}`: false, `{"options":{"yes":true}}`: false,
		`{"commands":{"db":{"commands":{"list":{"options":{"pageSize":"9"}}}}}}`: false,
	}, func(t *testing.T, text string, valid bool) {
		if err := schema(text); (err == nil) != valid {
			t.Errorf("%s: %v", text, err)
		}
	})
}

func TestConfigSchemaLeavesOutWhatIsHidden(t *testing.T) {
	type flags struct {
		Shown      bool
		HiddenFlag bool `hidden:""`
	}
	app, command := configApp(), named("hidden-command")
	command.Hidden = true
	app.Add(command, echo[flags]("flags"))
	app.Group("hidden-group", incur.GroupOptions{Hidden: true}).Add(named("inner"))
	schema := incurtest.New(t, app).Agent("config", "schema").Stdout
	e2e.Contains(t, schema, `"shown"`)
	e2e.Lacks(t, schema, "hidden")
}
