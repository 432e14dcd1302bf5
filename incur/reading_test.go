package incur_test

import (
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

type ordinary struct {
	Paths     []string            `arg:"" optional:"" json:"paths,omitzero"`
	Name      string              `short:"n" json:"name,omitzero"`
	Force     bool                `short:"f" json:"force,omitzero"`
	Out       string              `short:"o" json:"out,omitzero"`
	Tag       []string            `json:"tag,omitzero"`
	Ports     []int               `env:"PORT" json:"ports,omitzero"`
	Kinds     []string            `enum:"pod,job" json:"kinds,omitzero"`
	Label     map[string]string   `json:"label,omitzero"`
	Sizes     map[string]int      `json:"sizes,omitzero"`
	Header    map[string][]string `json:"header,omitzero"`
	Mode      fs.FileMode         `json:"mode,omitzero"`
	Server    *url.URL            `json:"-"`
	Wait      time.Duration       `json:"wait,omitzero"`
	At        time.Time           `json:"at,omitzero"`
	Data      []byte              `json:"data,omitzero"`
	Color     string              `enum:"auto,always,never" default:"" bare:"always" json:"color,omitzero"`
	PageSize  int                 `json:"pageSize,omitzero"`
	Code      string              `jsonschema:"pattern=^[a-z]+$" json:"code,omitzero"`
	ID        string              `xor:"which" json:"id,omitzero"`
	Slug      string              `xor:"which" json:"slug,omitzero"`
	Rule      *rule               `json:"rule,omitzero"`
	Extra     any                 `json:"extra,omitzero"`
	Recursive bool                `env:"RECURSIVE" json:"recursive,omitzero"`
}

func ordinaryShell(t *testing.T) *incurtest.Shell {
	app := incur.New("tool", incur.Options{Config: &incur.Config{Paths: []string{"tool.yaml"}}})
	app.Add(echo[ordinary](""))
	return incurtest.New(t, app)
}

// expectWords is expect for lines whose words are separated by "|".
func expectWords(t *testing.T, sh *incurtest.Shell, cases map[string]string) {
	each(t, cases, func(t *testing.T, line, want string) { equal(t, outcome(sh.Agent(strings.Split(line, "|")...)), want) })
}

func TestWordsThatWouldBeMisreadAreRefused(t *testing.T) {
	expectWords(t, ordinaryShell(t), map[string]string{
		"old|—dry-run|--yes":                     "VALIDATION_ERROR dryRun",
		"old|–dry–run":                           "VALIDATION_ERROR dryRun",
		"old|−f":                                 "VALIDATION_ERROR f",
		"old|\u200b--dry-run":                    "VALIDATION_ERROR dryRun",
		"old\u00a0--dry-run":                     "VALIDATION_ERROR dryRun",
		"old| --dry-run":                         "VALIDATION_ERROR dryRun",
		"--name|—force":                          "VALIDATION_ERROR force",
		"--name=—force":                          `{"name":"—force"}`,
		"—so|—|é":                                `{"paths":["—so","—","é"]}`,
		"--|—dry-run|-force":                     `{"paths":["—dry-run","-force"]}`,
		"old|--recursive|false":                  "VALIDATION_ERROR recursive",
		"old|-f|True":                            "VALIDATION_ERROR force",
		"false|--recursive":                      `{"paths":["false"],"recursive":true}`,
		"-f|no":                                  `{"paths":["no"],"force":true}`,
		"-name=bob":                              "VALIDATION_ERROR name",
		"-name|bob":                              "VALIDATION_ERROR name",
		"-force":                                 "VALIDATION_ERROR force",
		"-fnamed":                                `{"name":"amed","force":true}`,
		"--color|never":                          "VALIDATION_ERROR color",
		"--server|localhost:8080":                "VALIDATION_ERROR server",
		"--server|127.0.0.1:80/a":                "VALIDATION_ERROR server",
		"--server|http://localhost:8080":         `{}`,
		"--server|tel:911":                       `{}`,
		"--label|type=text/html; charset=utf-8":  "VALIDATION_ERROR label",
		`--label|type=text/html\; charset=utf-8`: `{"label":{"type":"text/html; charset=utf-8"}}`,
	})
}

func TestAWordThatAnArgumentNeedsIsOne(t *testing.T) {
	type set struct {
		Value string `arg:""`
		Force bool
		Color string `enum:"always,never" default:"" bare:"always"`
	}
	type run struct {
		Quiet bool
		Words []string `arg:"" optional:"" passthrough:""`
	}
	expect(t, shellOf(t, echo[set]("set"), echo[run]("run")), map[string]string{
		"set --force false":           `{"Value":"false","Force":true,"Color":""}`,
		"set a --force false":         "VALIDATION_ERROR force",
		"set a --color never":         `{"Value":"a","Force":false,"Color":"never"}`,
		"run --quiet false —quiet -x": `{"Quiet":true,"Words":["false","—quiet","-x"]}`,
	})
}

func TestOrdinaryWordsAreRead(t *testing.T) {
	expectWords(t, ordinaryShell(t), map[string]string{
		`--tag|["a,b","c"]`:               `{"tag":["a,b","c"]}`,
		`--tag|"a,""b",c`:                 `{"tag":["a,\"b","c"]}`,
		`--tag|"a"|--tag|[1]`:             `{"tag":["\"a\"","[1]"]}`,
		`--tag|a,b,`:                      `{"tag":["a","b"]}`,
		`--tag|a, b`:                      `{"tag":["a"," b"]}`,
		`--ports|[80,443]`:                `{"ports":[80,443]}`,
		"--ports|80, 443\r":               `{"ports":[80,443]}`,
		`--kinds|pod, job`:                `{"kinds":["pod","job"]}`,
		`--sizes|a=1; b=2;`:               `{"sizes":{"a":1,"b":2}}`,
		`--force=true `:                   `{"force":true}`,
		`--mode|0644`:                     `{"mode":420}`,
		`--mode|420`:                      `{"mode":420}`,
		`--mode|0648`:                     "VALIDATION_ERROR mode",
		`--wait|1d12h`:                    `{"wait":"36h0m0s"}`,
		`--wait|-2w1.5d`:                  `{"wait":"-372h0m0s"}`,
		`--wait|99999999w`:                "VALIDATION_ERROR wait",
		`--wait|d`:                        "VALIDATION_ERROR wait",
		`--at|2026-03-01 09:30:00+01:00`:  `{"at":"2026-03-01T09:30:00+01:00"}`,
		`--at|2026-03-01T09:30:00+0100`:   `{"at":"2026-03-01T09:30:00+01:00"}`,
		`--at|2026-03-01T09:30Z`:          `{"at":"2026-03-01T09:30:00Z"}`,
		`--at|2026-03-01T09:30:00`:        "VALIDATION_ERROR at",
		`-n|- first point`:                `{"name":"- first point"}`,
		"-n|---\na: b":                    `{"name":"---\na: b"}`,
		`--header|a=1,x|--header|a=2;b=3`: `{"header":{"a":["1,x","2"],"b":["3"]}}`,
		`--header|a=["1","2"]`:            `{"header":{"a":["1","2"]}}`,
		`--data|hello`:                    `{"data":"aGVsbG8="}`,
		`--color|x`:                       `{"paths":["x"],"color":"always"}`,
		`--color=never`:                   `{"color":"never"}`,
		`--rule|{"Port":"80"}`:            `{"rule":{"port":80,"proto":"tcp"}}`,
	})
}

func TestNetworksAndSecrets(t *testing.T) {
	type args struct {
		Net   net.IPNet
		Token incur.Secret `env:"TOKEN"`
	}
	sh := shellOf(t, incur.Command[args, string]{Run: func(c *incur.Context[args]) (string, error) {
		return fmt.Sprintf("%s %q", &c.Args.Net, c.Args.Token.Reveal()), nil
	}})
	sh.Env["TOKEN"] = " s3cret\r\n"
	equal(t, incurtest.Value[string](t, sh.Agent("--net", "10.1.2.3/12")), `10.0.0.0/12 " s3cret"`)
	equal(t, outcome(sh.Agent("--net", "10.1.2.3")), "VALIDATION_ERROR net")
}

func TestJSONIsReadAsModelsSendIt(t *testing.T) {
	sh := ordinaryShell(t)
	each(t, map[string]string{
		`{"pageSize":"2000","force":"true"}`:                     `{"force":true,"pageSize":2000}`,
		`{"ports":"[80,\"443\"]","rule":"{\"port\":1}"}`:         `{"ports":[80,443],"rule":{"port":1,"proto":"tcp"}}`,
		`{"tag":"a,b","header":{"a":"1"}}`:                       `{"tag":["a,b"],"header":{"a":["1"]}}`,
		`{"tag":"[\"a\""}`:                                       "VALIDATION_ERROR tag",
		`{"pageSize":"","at":"","wait":"","color":"","code":""}`: `{}`,
		`{"id":"7","slug":""}`:                                   `{"id":"7"}`,
		`{"force":""}`:                                           "VALIDATION_ERROR force",
		`{"dryRun":""}`:                                          "VALIDATION_ERROR dryRun",
		`{"page_size":1}`:                                        `{"pageSize":1}`,
		`{"page-size":1,"pageSize":1}`:                           "VALIDATION_ERROR pageSize",
		`{"rule":{"Port":1,"port":2}}`:                           "VALIDATION_ERROR rule.Port",
		`{"dry_run":true}`:                                       "VALIDATION_ERROR dryRun",
		`{"pages":1}`:                                            "VALIDATION_ERROR pages",
		`{"name":1.30}`:                                          "VALIDATION_ERROR name",
		`{"extra":"[1]"}`:                                        `{"extra":"[1]"}`,
		`{"data":"aGk="}`:                                        `{"data":"aGk="}`,
		`{"data":"hi!"}`:                                         "VALIDATION_ERROR data",
	}, func(t *testing.T, input, want string) { equal(t, outcome(sh.Agent("--input-json", input)), want) })
}

func TestNothingIsGuessedForYes(t *testing.T) {
	wipe := returning("", "wiped")
	wipe.Effect = incur.Destructive
	sh := shellOf(t, wipe)
	each(t, map[string]bool{
		`{"yes":true}`: true, `{"yes":"true"}`: true,
		`{"yes":"yes"}`: false, `{"yes":"1"}`: false, `{"yes":1}`: false, `{"yes":"True"}`: false, `{"Yes":true}`: false, `{"yes":["true"]}`: false, `{"yes":"false"}`: false,
	}, func(t *testing.T, input string, runs bool) {
		equal(t, sh.Agent("--input-json", input).Err == nil, runs)
	})
}

func TestYAMLIsReadByTheFieldsType(t *testing.T) {
	sh := ordinaryShell(t)
	each(t, map[string]string{
		"options: {name: 1.30, tag: [0123, True, 1_0], label: {PORT: 8080}}":  `{"name":"1.30","tag":["0123","True","1_0"],"label":{"PORT":"8080"}}`,
		`options: {force: yes, recursive: 1, page_size: "8080", wait: 0}`:     `{"force":true,"pageSize":8080,"recursive":true}`,
		"options: {mode: 0644, page-size: 010, extra: {n: 0x1F}, tag: a}":     `{"tag":["a"],"mode":420,"pageSize":10,"extra":{"n":31}}`,
		"# note\n%YAML 1.2\n---\nx-base: &b {name: n}\n.more: 1\noptions: *b": `{"name":"n"}`,
		"options: {force: perhaps}":                                           "CONFIG_ERROR force",
	}, func(t *testing.T, text, want string) {
		sh.WriteFile("tool.yaml", text)
		equal(t, outcome(sh.Agent()), want)
	})
}

func TestALikelySlipGetsAWarning(t *testing.T) {
	sh := ordinaryShell(t)
	each(t, map[string]string{"--label a=1,b=2": `separated by`, "--mode 644": "write 0644"}, func(t *testing.T, line, want string) {
		agent, person := sh.Agent(words(line)...), sh.Person(words(line)...)
		if _, meta, _ := strings.Cut(agent.Stdout, `"meta":{"warnings":[`); !strings.Contains(meta, want) || agent.Stderr != "" || !strings.Contains(person.Stderr, want) {
			t.Errorf("agent: %s%s\nperson: %s", agent.Stdout, agent.Stderr, person.Stderr)
		}
	})
	equal(t, sh.Agent("--label", "a=1,b").Stdout, `{"ok":true,"data":{"label":{"a":"1,b"}}}`+"\n")
}

func TestSuggestedCommandsCarryAwkwardItems(t *testing.T) {
	type flags struct{ Tag []string }
	var globals incur.Globals[flags]
	sh := shellOf(t, globals, incur.Command[incur.None, []string]{Run: func(c *bare) ([]string, error) {
		c.Suggest("Again")
		return globals.Get(c.Call).Tag, nil
	}})
	first := sh.Agent("--input-json", `{"tag":["[\"a\"]","\"b,c\"","d,"]}`)
	equal(t, sh.Agent(first.Suggestions[0].Argv[1:]...).Data, first.Data)
}

func TestAnInputFileMayHaveComments(t *testing.T) {
	type args struct{ Link string }
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[args, string]{Run: func(c *incur.Context[args]) (string, error) { return c.Args.Link, nil }})
	sh := incurtest.New(t, app)
	sh.Stdin = "// mine\r\n{\"link\": \"a//b\", /* last */}"
	sh.WriteFile("input.json", sh.Stdin)
	sh.WriteFile("blank.json", "// nothing\n")
	for source, want := range map[string]string{"@input.json": `"a//b"`, "-": `"a//b"`, "@blank.json": ""} {
		if got := sh.Agent("--input-json", source).Data; got != want {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}
