package incur_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type podMeta struct {
	Name         string            `json:"name" required:"" help:"What it is called."`
	GenerateName string            `json:"generateName,omitempty"`
	Labels       map[string]string `json:"labels,omitempty"`
	Replicas     int               `json:"replicas,omitzero" jsonschema:"maximum=9"`
	Paused       bool              `json:"paused,omitzero"`
	Tier         string            `json:"tier,omitempty" enum:"web,db"`
	Args         []string          `json:"args,omitempty"`
	Wait         time.Duration     `json:"wait,omitzero"`
	Mode         fs.FileMode       `json:"mode,omitzero"`
}

type podPort struct {
	Port int    `json:"port" required:""`
	Name string `json:"name,omitempty"`
}

type podArgs struct {
	Note   string             `json:"note,omitempty" arg:"" optional:""`
	Meta   *podMeta           `json:"meta,omitempty" aliases:"metadata"`
	Labels map[string]string  `json:"labels,omitempty" env:"LABELS"`
	Ports  []podPort          `json:"ports,omitempty"`
	ByHost map[string]podPort `json:"byHost,omitempty"`
	Extra  any                `json:"extra,omitempty"`
	Body   string             `json:"body,omitempty"`
	Tags   []string           `json:"tags,omitempty"`
	Blob   []byte             `json:"blob,omitempty"`
	Count  int                `json:"count,omitzero"`
}

func TestDottedFlagsSetPartsByTheirTypes(t *testing.T) {
	sh := shellOf(t, echo[podArgs](""))
	expect(t, sh, map[string]string{
		"--meta.name demo --meta.replicas=3 --meta.paused":                 `{"meta":{"name":"demo","replicas":3,"paused":true}}`,
		"--metadata.name 1 --meta.generate-name x --meta.name 2":           `{"meta":{"name":"2","generateName":"x"}}`,
		"--meta.name a --meta.args x,y --meta.args z --meta.wait 1m":       `{"meta":{"name":"a","args":["x","y","z"],"wait":"1m0s"}}`,
		"--meta.name a --meta.labels.c=3 --meta.labels a=1;b=2":            `{"meta":{"name":"a","labels":{"a":"1","b":"2","c":"3"}}}`,
		"--labels.version=1 --labels.on true --labels.x=a;b=c":             `{"labels":{"on":"true","version":"1","x":"a;b=c"}}`,
		"--labels.app.kubernetes.io/name=web --labels.config.yaml x":       `{"labels":{"app.kubernetes.io/name":"web","config.yaml":"x"}}`,
		`--labels[a.b]=1 --labels."c.d"=2 --labels..env=3 --labels.8080=4`: `{"labels":{".env":"3","8080":"4","a.b":"1","c.d":"2"}}`,
		"--ports.1.port 443 --ports[0].port 80 --ports.0.name http":        `{"ports":[{"port":80,"name":"http"},{"port":443}]}`,
		"--by-host.example.com.port 80 --by-host[a.port].port 1":           `{"byHost":{"a.port":{"port":1},"example.com":{"port":80}}}`,
		`--extra.a.b=1.10 --extra.c=x --extra.d.0=true --extra.e="1"`:      `{"extra":{"a":{"b":1.10},"c":"x","d":[true],"e":"1"}}`,
		"--meta.replicas 3": "VALIDATION_ERROR meta.name",
		"--meta.name a --meta.replicas 10 --meta.tier x --ports.0.port x":     "VALIDATION_ERROR meta.replicas meta.tier ports[0].port",
		"--meta.name a --meta.paused false":                                   "VALIDATION_ERROR meta.paused",
		"--meta.name":                                                         "VALIDATION_ERROR meta.name",
		"--ports.0.port 1 --ports.2000000000.port 2":                          "VALIDATION_ERROR ports[1]",
		"--extra 1 --extra.a=1":                                               "VALIDATION_ERROR extra",
		"--extra.a=1 --extra.0=1":                                             "VALIDATION_ERROR extra",
		"--labels.a=\xff":                                                     "VALIDATION_ERROR labels.a",
		`--labels.=1 --labels[a=1 --labels.a\.b=1 --labels."a"b=1 --meta..a=`: "VALIDATION_ERROR labels labels labels labels meta",
		"--extra" + strings.Repeat(".0", 129) + "=1":                          "VALIDATION_ERROR extra" + strings.Repeat("[0]", 128),
	})
	equal(t, sh.Agent("--meta.name=a", "--meta.mode=0644").Stdout, `{"ok":true,"data":{"meta":{"name":"a","mode":420}}}`+"\n")
}

func TestAMistypedPartGetsTheWholeFlag(t *testing.T) {
	sh := shellOf(t, echo[podArgs](""))
	each(t, map[string]string{
		"--meta.nmae=x":            "Did you mean --meta.name?",
		"--meta.lables.a.b=x":      "Did you mean --meta.labels.a.b?",
		"--mtea.name=x":            "Did you mean --meta.name?",
		"--replicas=1":             "Did you mean --meta.replicas?",
		"--meta-name=x":            "Did you mean --meta.name?",
		"--ports.port=1":           "Did you mean --ports.0.port?",
		"--by-host.a.com.prot=1":   "Did you mean",
		"--meta.zzz=1":             "Known here: name, generateName, labels",
		"--meta.name.first=1":      "--meta.name=VALUE",
		"-meta.name=x":             "Did you mean --meta.name=x?",
		"--from-file=bdoy=a":       "Did you mean body?",
		"--from-file=labels=a":     "--from-file labels.KEY=PATH",
		"--from-file=meta=a.yaml":  "--meta @a.yaml",
		"--from-file=meta.nmae=a":  "Did you mean --meta.name?",
		"--from-file=notes.md":     "KEY is the name",
		"--from-file=generateName": "KEY is the name",
	}, func(t *testing.T, word, want string) {
		e := sh.Agent(word).Err
		e2e.Contains(t, e.Hint, want)
		equal(t, len(e.FieldErrors), 1)
	})
}

func TestPartsLieOverTheValueThatWins(t *testing.T) {
	app := incur.New("tool", incur.Options{Config: &incur.Config{Paths: []string{"tool.yaml"}}})
	app.Add(echo[podArgs](""))
	sh := incurtest.New(t, app)
	sh.WriteFile("tool.yaml", "options:\n  labels: {from: config, a: 0}\n")
	expect(t, sh, map[string]string{
		"--labels.a=1":                    `{"labels":{"a":"1","from":"config"}}`,
		"--labels.a=1 --labels from=flag": `{"labels":{"a":"1","from":"flag"}}`,
		"--labels a=1":                    `{"labels":{"a":"1"}}`,
		`--labels.a=1 --input-json {"labels":{"a":"0","b":"2"}}`:                        `{"labels":{"a":"1","b":"2"}}`,
		`--labels.a=1 --labels c=3 --input-json {"labels":{"b":"2"}}`:                   `{"labels":{"a":"1","c":"3"}}`,
		`--no-config --meta.name a --meta {"replicas":2}`:                               `{"meta":{"name":"a","replicas":2}}`,
		`--no-config --ports [{"port":1},{"port":2}] --ports.1.name b --ports.2.port 3`: `{"ports":[{"port":1},{"port":2,"name":"b"},{"port":3}]}`,
	})
	sh.Env["LABELS"] = "from=env"
	expect(t, sh, map[string]string{"--labels.a=1": `{"labels":{"a":"1","from":"env"}}`})
	sh.Env["LABELS"] = "broken"
	equal(t, sh.Agent("--labels.a=1").Err.Message, `$LABELS must be KEY=VALUE, not "broken"`)

	type limits struct {
		Of map[string]int `default:"cpu=1;disk=2" jsonschema:"minProperties=2"`
	}
	expect(t, shellOf(t, echo[limits]("")), map[string]string{
		"--of.cpu 4":          `{"Of":{"cpu":4,"disk":2}}`,
		"--of a=1 --of.b 2":   `{"Of":{"a":1,"b":2}}`,
		"--of a=1 --of.a 2":   "VALIDATION_ERROR of",
		"--of.cpu 1 --of a=x": "VALIDATION_ERROR of.a",
	})
}

func TestPartsOfASchemaLookIntoItsAlternatives(t *testing.T) {
	sh := shellOf(t, dynamicEcho("", `{"properties": {
		"metadata": {"anyOf": [{"type": "object", "additionalProperties": {"type": "string"}}, {"type": "string", "enum": [""]}]},
		"items":    {"anyOf": [{"type": "array", "items": {"properties": {"zip": {"type": "string"}}}}, {"type": "string"}]},
		"source":   {"oneOf": [{"properties": {"iban": {"type": "string"}}}, {"properties": {"n": {"type": "integer"}}}]},
		"user":     {"properties": {"odata": {"type": "object"}, "odata.type": {"type": "string"}, "age": {"type": ["integer", "null"]}}},
		"closed":   {"properties": {"a": {"type": "string"}}, "additionalProperties": false},
		"keys":     {"type": "object", "additionalProperties": {"type": "string", "format": "byte"}}
	}}`))
	sh.WriteFile("m.json", `{"a":"1"}`)
	expect(t, sh, map[string]string{
		"--metadata.order.id 6735":            `{"metadata":{"order.id":"6735"}}`,
		"--metadata @m.json --metadata.b 2":   `{"metadata":{"a":"1","b":"2"}}`,
		"--items @m.json.txt":                 `{"items":"@m.json.txt"}`,
		"--items.0.zip 12345":                 `{"items":[{"zip":"12345"}]}`,
		"--source.iban 1 --source.n 007":      `{"source":{"iban":"1","n":7}}`,
		"--user.odata.type 1 --user.age null": `{"user":{"odata.type":"1","age":null}}`,
		`--user."new" 1`:                      `{"user":{"new":1}}`,
		"--user.new=1":                        "VALIDATION_ERROR user.new",
		`--closed."new"=1`:                    "VALIDATION_ERROR closed.new",
		"--from-file keys.m.json=m.json":      `{"keys":{"m.json":"eyJhIjoiMSJ9"}}`,
	})
}

func TestPartsAndJSONGiveTheSameArguments(t *testing.T) {
	sh, random := shellOf(t, echo[podArgs]("")), rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "1", ".", "/", " ", "é", "null", ",", ";", "@", "{", "-"}
	text := func() string {
		return pieces[random.IntN(2)] + pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))]
	}
	for range 100 {
		want := podArgs{Meta: &podMeta{Name: text(), Labels: map[string]string{text(): text()[1:] + "=x"}}}
		line := []string{"--meta.name=" + want.Meta.Name}
		for key, value := range want.Meta.Labels {
			line = append(line, "--meta.labels."+key+"="+value)
		}
		for i := range random.IntN(3) {
			want.Ports = append(want.Ports, podPort{Port: i, Name: text()})
			line = append(line, fmt.Sprintf("--ports.%d.port=%d", i, i), fmt.Sprintf("--ports[%d].name=%s", i, want.Ports[i].Name))
		}
		random.Shuffle(len(line), func(i, j int) { line[i], line[j] = line[j], line[i] })
		alike(t, incurtest.Value[podArgs](t, sh.Agent(line...)), want)
	}
}

func TestNewSpellingsYieldToReleasedOnes(t *testing.T) {
	type own struct {
		DB       map[string]string `json:"db,omitempty"`
		Host     string            `json:"host,omitempty" name:"db.host"`
		FromFile string            `json:"fromFile,omitempty"`
		Rest     []string          `json:"rest,omitempty" arg:"" optional:"" passthrough:""`
	}
	expect(t, shellOf(t, echo[own]("")), map[string]string{
		"--db.host h":       `{"host":"h"}`,
		"--from-file a=b":   `{"fromFile":"a=b"}`,
		"--db.port 1":       `{"rest":["--db.port","1"]}`,
		"--db @type=person": `{"db":{"@type":"person"}}`,
	})
	type taken struct{ FromFile, Body string }
	sh := shellOf(t, echo[taken](""))
	sh.WriteFile("b", "text")
	expect(t, sh, map[string]string{"--input-from-file body=b": `{"FromFile":"","Body":"text"}`})
	e2e.Contains(t, sh.Agent("--help").Stdout, "--input-from-file")
}

func TestFlagsReadFiles(t *testing.T) {
	sh := shellOf(t, echo[podArgs](""))
	for name, content := range map[string]string{
		"meta.yaml": "name: 1.10\nlabels:\n  on: yes\n", "meta.json": "// a comment\r\n{\"name\":\"a\",\r\n}\r\n",
		"ports.yml": "- port: 1\n- port: 2\n", "port.json": `{"port":3}`, "all.yaml": "---\nbody: 007\ncount: 010\n",
		"note.md": "\ufeff[\"a\"]\r\n", "null": "null", "blank": " \n", "empty": "", "binary": "\xff\xd8\xff", "broken": "{name: a}",
		"two.yaml": "body: a\n---\nbody: b\n",
	} {
		sh.WriteFile(name, content)
	}
	sh.Stdin = "name: piped\n"
	expect(t, sh, map[string]string{
		"--meta @meta.yaml":                     `{"meta":{"name":"1.10","labels":{"on":"yes"}}}`,
		"--meta @meta.json --meta.replicas 2":   `{"meta":{"name":"a","replicas":2}}`,
		"--meta @-":                             `{"meta":{"name":"piped"}}`,
		"--ports @ports.yml --ports @port.json": `{"ports":[{"port":1},{"port":2},{"port":3}]}`,
		"--ports.0 @port.json":                  `{"ports":[{"port":3}]}`,
		"--input-json @all.yaml":                `{"body":"007","count":10}`,
		"@null --body @null --tags @null --labels.a @null --extra.a @null": `{"note":"@null","labels":{"a":"@null"},"extra":{"a":"@null"},"body":"@null","tags":["@null"]}`,

		"--from-file body=note.md --from-file note=null":      `{"note":"null","body":"[\"a\"]\r\n"}`,
		"--from-file tags=note.md --from-file tags=empty":     `{"tags":["[\"a\"]\r\n",""]}`,
		"--from-file labels.a.yaml=- --labels b=1":            `{"labels":{"a.yaml":"name: piped\n","b":"1"}}`,
		"--from-file extra.a=null --from-file blob=binary":    `{"extra":{"a":"null"},"blob":"/9j/"}`,
		"--from-file body=binary --from-file note=absent":     "VALIDATION_ERROR body note",
		"--from-file body=null --body x":                      "VALIDATION_ERROR body",
		"--from-file labels.a=null --labels.a x":              "VALIDATION_ERROR labels.a",
		"--from-file count=null":                              "VALIDATION_ERROR fromFile",
		"--from-file body=- --meta @-":                        "VALIDATION_ERROR body",
		"--meta @broken --labels @ports.yml --ports @null":    "VALIDATION_ERROR meta labels ports",
		"--meta @ --labels @blank --ports @. --extra @binary": "VALIDATION_ERROR meta labels ports extra",
		"--input-json @two.yaml":                              "VALIDATION_ERROR",
	})
	equal(t, sh.Agent("--input-json", "body: 1.0\ntags: [a]").Data, `{"body":"1.0","tags":["a"]}`)
	e2e.Contains(t, sh.Agent("--body", "@note.md").Stdout, "For that file's content, write --from-file body=note.md")
	sh.Stdin = ""
	e2e.Contains(t, sh.Agent("--from-file", "body=-").Err.Message, "stdin: it is empty")
}

func TestOnlyTheCommandLineNamesAFile(t *testing.T) {
	app := incur.New("tool", incur.Options{Config: &incur.Config{Paths: []string{"tool.json"}}})
	app.Add(echo[podArgs]("get"))
	sh := incurtest.New(t, app)
	sh.WriteFile("labels.json", `{"a":"private"}`)
	for _, input := range []string{`{"labels":"@labels.json"}`, `{"fromFile":["body=labels.json"]}`, `{"labels.a":"1"}`} {
		for _, r := range []incurtest.Result{sh.MCP("get", input), sh.HTTP("get", input), sh.Agent("get", "--input-json", input)} {
			e2e.Contains(t, outcome(r), "VALIDATION_ERROR")
		}
	}
	query := map[string][]string{"labels": {"@labels.json"}}
	e2e.Contains(t, invoke(t, app, incur.Request{Path: []string{"get"}, Query: query, Local: true, Process: incur.Process{Dir: sh.Dir()}}), "VALIDATION_ERROR")
	sh.Env["LABELS"] = "@labels.json"
	equal(t, outcome(sh.Agent("get", "--labels.b=1")), "VALIDATION_ERROR labels")
}

func TestGlobalPartsAndFilesArePassedOnAsTheyWereTyped(t *testing.T) {
	type flags struct {
		Header map[string]string `env:"HEADER"`
		Policy map[string]int
		Note   string
	}
	var globals incur.Globals[flags]
	sh := shellOf(t, globals, incur.Command[incur.None, flags]{Name: "get", Run: func(c *bare) (flags, error) {
		c.Suggest("Again", "get")
		return globals.Get(c.Call), nil
	}})
	sh.Env["HEADER"] = "auth=private"
	sh.WriteFile("p.yaml", "a: 1")
	r := sh.Agent(words("--header.x.y get get --policy @p.yaml --policy.b 2 --from-file note=p.yaml")...)
	equal(t, r.Data, `{"Header":{"auth":"private","x.y":"get"},"Policy":{"a":1,"b":2},"Note":"a: 1"}`)
	next := r.Suggestions[0].Argv[1:]
	equal(t, strings.Join(next, " "), `--header."x.y"=get --policy=@p.yaml --policy.b=2 --input-from-file=note=p.yaml get`)
	equal(t, sh.Agent(next...).Data, r.Data)
}

func TestYAMLOnStdinIsCarriedByTheNextCommand(t *testing.T) {
	remove := echo[podArgs]("rm")
	remove.Effect = incur.Destructive
	sh := shellOf(t, remove)
	sh.Stdin = "---\nbody: 1.10\n"
	next := sh.Agent("rm", "--input-json", "-").Suggestions[0].Argv[1:]
	equal(t, sh.Agent(next...).Data, `{"body":"1.10"}`)
}

func TestHelpAndTabShowParts(t *testing.T) {
	command := echo[podArgs]("run")
	command.Examples = []incur.Example{{Args: words("--meta @absent.yaml --meta.tier web --from-file body=absent")}}
	equal(t, appOf(command).Check(), nil)
	sh := shellOf(t, command)
	help := sh.Agent("run", "--help").Stdout
	e2e.Contains(t, help, "or --labels.KEY=VALUE, or @file")
	e2e.Contains(t, help, "or --ports.0.KEY=VALUE, or @file")
	each(t, map[string]string{
		"--meta.na":          "values\t\n--meta.name\tWhat it is called.\n",
		"--ports.":           "values\t\n--ports.0\n--ports.0.port\n--ports.0.name\n",
		"--ports.3.p":        "values\t\n--ports.3.port\n",
		"--meta.tier=w":      "values\t--meta.tier=\nweb\n",
		"--meta=@":           "files\t--meta=@\n",
		"--from-file=body=x": "files\t--from-file=body=\n",
	}, func(t *testing.T, word, want string) {
		equal(t, sh.Agent("__complete", "zsh", "run", "--meta.replicas=1", word).Stdout, want)
	})
}
