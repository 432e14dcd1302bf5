package incur_test

import (
	"errors"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

type scalars struct {
	N       int           `short:"n" json:"n,omitzero"`
	Name    string        `short:"s" aliases:"title" json:"name,omitzero"`
	Force   bool          `short:"f" json:"force,omitzero"`
	Ratio   float64       `json:"ratio,omitzero"`
	Small   uint8         `json:"small,omitzero"`
	Verbose int           `short:"v" type:"counter" json:"verbose,omitzero"`
	Cache   *bool         `negatable:"" json:"cache,omitzero"`
	Wait    time.Duration `json:"wait,omitzero"`
	Since   time.Time     `json:"since,omitzero"`
	Day     time.Time     `format:"02.01.2006" json:"day,omitzero"`
	Addr    netip.Addr    `json:"addr,omitzero"`
}

func TestFlags(t *testing.T) {
	sh := shellOf(t, echo[scalars](""))
	expect(t, sh, map[string]string{
		"--n -5":                  `{"n":-5}`,
		"--n 010":                 `{"n":10}`,
		"--n 08":                  `{"n":8}`,
		"-n=5 -s=5":               `{"n":5,"name":"5"}`,
		"-n5 -s5":                 `{"n":5,"name":"5"}`,
		"-fvvn -3":                `{"n":-3,"force":true,"verbose":2}`,
		"--n 1 --n 2":             `{"n":2}`,
		"--n 9007199254740993":    `{"n":9007199254740993}`,
		"--title=--json":          `{"name":"--json"}`,
		"--name - --ratio -.5":    `{"name":"-","ratio":-0.5}`,
		"--verbose=3 -v":          `{"verbose":4}`,
		"--no-cache":              `{"cache":false}`,
		"--no-cache=false":        `{"cache":true}`,
		"--force=false":           `{}`,
		"--wait -90s":             `{"wait":"-1m30s"}`,
		"--since 2026-01-31":      `{"since":"2026-01-31T00:00:00Z"}`,
		"--day 31.01.2026":        `{"day":"2026-01-31T00:00:00Z"}`,
		"--addr ::1":              `{"addr":"::1"}`,
		"--name --force":          "VALIDATION_ERROR name",
		"--name":                  "VALIDATION_ERROR name",
		"--ratio NaN":             "VALIDATION_ERROR ratio",
		"--ratio 1e999":           "VALIDATION_ERROR ratio",
		"--n=":                    "VALIDATION_ERROR n",
		"--n 0x10":                "VALIDATION_ERROR n",
		"--small 300":             "VALIDATION_ERROR small",
		"--small -1":              "VALIDATION_ERROR small",
		"--wait 5 --addr x":       "VALIDATION_ERROR wait addr",
		"--dry-run=maybe":         "VALIDATION_ERROR dryRun",
		"--dry-run":               "VALIDATION_ERROR dryRun",
		"--bogus 1 --n x --nme y": "VALIDATION_ERROR bogus nme n",
		"--force true":            "VALIDATION_ERROR force",
		"--format xml":            "VALIDATION_ERROR format",
	})
	e := sh.Agent("--small", "300", "--ratio", "x").Err
	equal(t, e.FieldErrors[0], output.FieldError{Path: "ratio", Message: `--ratio must be a finite number, not "x"`, Expected: "number", Received: "x"})
	equal(t, e.FieldErrors[1].Message, `--small must be an integer from 0 to 255, not "300"`)
	equal(t, sh.Agent("-force").Err.Hint, "Did you mean --force?")

	r := sh.Person("--froce", "--json")
	if !strings.HasPrefix(r.Stdout, `{"ok":false`) || strings.Count(r.Stdout, "\n") != 1 || r.Stderr != "" || r.Err.Hint != "Did you mean --force?" {
		t.Errorf("got %+v", r)
	}
	equal(t, sh.Person("--name=--json").Stdout, "name: --json\n")
}

func TestPositionalArguments(t *testing.T) {
	type add struct {
		A int `arg:""`
		B int `arg:"" default:"1"`
	}
	type lint struct {
		Files []string `arg:""`
		Fix   bool
	}
	type run struct {
		Quiet bool     `short:"q"`
		Words []string `arg:"" passthrough:""`
	}
	type ssh struct {
		Host  string   `arg:""`
		Words []string `arg:"" optional:"" passthrough:"partial"`
	}
	type pick struct {
		Target *string `arg:"" optional:"" enum:"staging,production"`
	}
	sh := shellOf(t, echo[add]("add"), echo[lint]("lint"), echo[run]("exec"), echo[ssh]("ssh"), echo[pick]("pick"))
	expect(t, sh, map[string]string{
		"add -5 3":                 `{"A":-5,"B":3}`,
		"add 2":                    `{"A":2,"B":1}`,
		"add":                      "VALIDATION_ERROR a",
		"add 1 2 3":                "VALIDATION_ERROR",
		"lint a --fix b,c":         `{"Files":["a","b,c"],"Fix":true}`,
		"lint -- --fix":            `{"Files":["--fix"],"Fix":false}`,
		"lint --fix":               "VALIDATION_ERROR files",
		"exec -- ls -la --json":    `{"Quiet":false,"Words":["ls","-la","--json"]}`,
		"exec -q ls -q -- --help":  `{"Quiet":true,"Words":["ls","-q","--","--help"]}`,
		"exec -qla":                `{"Quiet":false,"Words":["-qla"]}`,
		"ssh box uname --json":     `{"Host":"box","Words":["uname","--json"]}`,
		"ssh box --bogus":          "VALIDATION_ERROR bogus",
		"pick":                     `{"Target":null}`,
		"pick staging":             `{"Target":"staging"}`,
		"pick prod":                "VALIDATION_ERROR target",
		"--fix lint a":             "VALIDATION_ERROR fix",
		"--format json pick --yes": `{"Target":null}`,
	})
	equal(t, sh.Agent("pick", "prod").Err.Hint, "Did you mean production?")
	equal(t, sh.Person(words("exec -- ls --json")...).Stdout, "Quiet: false\nWords: ls, --json\n")
	equal(t, incurtest.Value[lint](t, sh.Agent("lint", "caf\xe9")).Files[0], "caf\xe9")
}

type rule struct {
	Port  int    `json:"port" required:"" jsonschema:"minimum=1"`
	Proto string `json:"proto" default:"tcp" enum:"tcp,udp"`
	Next  *rule  `json:"next,omitempty"`
}

type collections struct {
	Tags   []string       `json:"tags,omitempty" jsonschema:"maxItems=3,uniqueItems,maxLength=3"`
	Ports  []int          `json:"ports,omitempty" sep:"none"`
	Labels map[string]int `json:"labels,omitempty"`
	Rule   *rule          `json:"rule,omitempty"`
	Rules  []rule         `json:"rules,omitempty"`
	Extra  any            `json:"extra,omitempty"`
}

func TestCollections(t *testing.T) {
	expect(t, shellOf(t, echo[collections]("")), map[string]string{
		`--tags a,b --tags c\,d`:                     `{"tags":["a","b","c,d"]}`,
		`--tags a,a`:                                 "VALIDATION_ERROR tags",
		`--tags a,b,c,d`:                             "VALIDATION_ERROR tags",
		`--tags a,long`:                              "VALIDATION_ERROR tags[1]",
		`--ports 1,2`:                                "VALIDATION_ERROR ports[0]",
		`--labels a=1;b=2 --labels {"c":3}`:          `{"labels":{"a":1,"b":2,"c":3}}`,
		`--labels a=x`:                               "VALIDATION_ERROR labels.a",
		`--labels a`:                                 "VALIDATION_ERROR labels",
		`--rule {"port":1,"next":{"port":2}}`:        `{"rule":{"port":1,"proto":"tcp","next":{"port":2,"proto":"tcp"}}}`,
		`--rules {"port":1} --rules [{"port":2}]`:    `{"rules":[{"port":1,"proto":"tcp"},{"port":2,"proto":"tcp"}]}`,
		`--rules [{"port":0,"proto":"x"},{"prt":1}]`: "VALIDATION_ERROR rules[0].port rules[0].proto rules[1].prt rules[1].port",
		`--rule {port:1}`:                            "VALIDATION_ERROR rule",
		`--extra [9007199254740993]`:                 `{"extra":[9007199254740993]}`,
	})
}

func TestFlagNames(t *testing.T) {
	type Database struct {
		Host string `env:"HOST"`
	}
	type names struct {
		S3Bucket, URLs, IPv6, HTTPServer, UserIDs, OAuthToken string
		Renamed                                               string `kong:"name='other',help='Uses ${HOME}.'"`
		Skipped                                               func() `kong:"-" json:"-"`
		*Database                                             `prefix:"db-" envprefix:"DB_"`
	}
	sh := shellOf(t, echo[names](""))
	e2e.Contains(t, unaligned(sh.Agent("--help").Stdout), "--s3-bucket ", "--urls ", "--ipv6 ", "--http-server ", "--user-ids ",
		"--oauth-token ", "--other TEXT Uses ${HOME}.", "--db-host TEXT ($DB_HOST)")
	got := incurtest.Value[names](t, sh.Agent("--input-json", `{"s3Bucket":"b","userIds":"u","dbHost":"h"}`))
	alike(t, []string{got.S3Bucket, got.UserIDs, got.Host}, []string{"b", "u", "h"})
}

func TestLimits(t *testing.T) {
	type limited struct {
		N    int     `json:"n,omitzero" jsonschema:"minimum=2,exclusiveMaximum=9007199254740993"`
		Step float64 `json:"step,omitzero" jsonschema:"multipleOf=0.1,exclusiveMinimum=0"`
		Code string  `json:"code,omitzero" jsonschema:"minLength=2,pattern=^[a-zé]{1\\,3}$"`
	}
	expect(t, shellOf(t, echo[limited]("")), map[string]string{
		"--n 9007199254740992 --step 0.3 --code éé": `{"n":9007199254740992,"step":0.3,"code":"éé"}`,
		"--n 9007199254740993 --step 0.35 --code é": "VALIDATION_ERROR n step code",
		"--n 1 --step 0 --code abcd":                "VALIDATION_ERROR n step code",
	})
}

func TestXorAndAnd(t *testing.T) {
	type grouped struct {
		File string `json:"file,omitzero" xor:"source" required:"" env:"FILE"`
		URL  string `json:"url,omitzero" xor:"source" required:""`
		User string `json:"user,omitzero" and:"login"`
		Host string `json:"host,omitzero" and:"login"`
	}
	sh := shellOf(t, echo[grouped](""))
	expect(t, sh, map[string]string{
		"--url u":                   `{"url":"u"}`,
		"":                          "VALIDATION_ERROR file",
		"--url u --file f":          "VALIDATION_ERROR url",
		"--url u --user a":          "VALIDATION_ERROR host",
		"--url u --user a --host h": `{"url":"u","user":"a","host":"h"}`,
	})
	sh.Env["FILE"] = "f"
	expect(t, sh, map[string]string{"": `{"file":"f"}`, "--url u": `{"url":"u"}`})
}

type span struct{ From, To int }

func (s span) Validate() error {
	switch {
	case s.From == 13:
		return &incur.Error{Code: "UNLUCKY"}
	case s.From > s.To:
		return errors.New("--from must not pass --to")
	}
	return nil
}

func TestValidate(t *testing.T) {
	type embedding struct{ span }
	type nesting struct{ Spans []span }
	sh := shellOf(t, echo[span]("own"), echo[embedding]("embedded"), echo[nesting]("nested"))
	expect(t, sh, map[string]string{
		"own --to 1":                     `{"From":0,"To":1}`,
		"own --from 13":                  "UNLUCKY",
		"own --from 2 --to x":            "VALIDATION_ERROR to",
		"embedded --from 2":              "VALIDATION_ERROR",
		`nested --spans [{},{"from":2}]`: "VALIDATION_ERROR spans[1]",
	})
	equal(t, sh.Agent("own", "--from", "2").Err.Message, "--from must not pass --to")
}

func TestPathsResolveAgainstTheCall(t *testing.T) {
	type paths struct {
		Paths []string `arg:"" type:"path"`
	}
	sh := shellOf(t, echo[paths](""))
	sh.Env["HOME"], sh.Env["USERPROFILE"] = "home", "home"
	got := incurtest.Value[paths](t, sh.Agent("missing", "~/x", "-")).Paths
	equal(t, [3]string(got), [3]string{filepath.Join(sh.Dir(), "missing"), filepath.Join("home", "x"), "-"})
}

type existing string

func (e existing) Validate() error {
	if e != "here" {
		return errors.New("does not exist")
	}
	return (*incur.Error)(nil)
}

type prepared struct {
	Dir  existing       `default:"gone"`
	Name *string        `required:""`
	Zone *time.Location `kong:"-"`
}

func (p *prepared) Validate() error {
	if *p.Name != "" {
		p.Zone = time.Local
	}
	return nil
}

func TestValidateSeesOnlyWholeInput(t *testing.T) {
	sh := shellOf(t, incur.Command[prepared, bool]{Run: func(c *incur.Context[prepared]) (bool, error) { return c.Args.Zone == time.Local, nil }})
	expect(t, sh, map[string]string{"--dir here --name x": "true", "--name x": "VALIDATION_ERROR dir", "--dir here --name": "VALIDATION_ERROR name"})
}

func TestADefaultGivesWayToItsRival(t *testing.T) {
	type source struct {
		File string   `xor:"source" default:"-"`
		URL  *url.URL `xor:"source"`
	}
	sh := shellOf(t, echo[source](""))
	equal(t, incurtest.Value[source](t, sh.Agent()).File, "-")
	got := incurtest.Value[source](t, sh.Agent("--url", "https://example.com/x"))
	equal(t, got.File, "")
	equal(t, got.URL.Host, "example.com")
}
