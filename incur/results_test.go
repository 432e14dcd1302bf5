package incur_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/query/tokens"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

type user struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

type directory struct {
	Total int    `json:"total"`
	Users []user `json:"users"`
}

func directoryOf(n int) directory {
	d := directory{Total: n}
	for i := range n {
		d.Users = append(d.Users, user{int64(i), fmt.Sprint("user ", i)})
	}
	return d
}

func TestEveryFormat(t *testing.T) {
	sh := shellOf(t, returning("", []user{{9007199254740993, "no"}, {2, "=1+1"}}))
	each(t, map[string]string{
		"json":  `{"ok":true,"data":[{"id":9007199254740993,"name":"no"},{"id":2,"name":"=1+1"}]}` + "\n",
		"jsonl": `{"id":9007199254740993,"name":"no"}` + "\n" + `{"id":2,"name":"=1+1"}` + "\n",
		"toon":  "[2]{id,name}:\n  9007199254740993,no\n  2,=1+1\n",
		"yaml":  "- id: 9007199254740993\n  name: \"no\"\n- id: 2\n  name: \"=1+1\"\n",
		"csv":   "id,name\n9007199254740993,no\n2,'=1+1\n",
		"md":    "| id | name |\n| --- | --- |\n| 9007199254740993 | no |\n| 2 | =1+1 |\n",
		"text":  "              id  name\n────────────────  ────\n9007199254740993  no\n               2  =1+1\n",
	}, func(t *testing.T, format string, want string) {
		r := sh.Person("--format", format)
		equal(t, r.Stdout+r.Stderr, want)
	})
	equal(t, sh.Agent("--format", "toon", "--json").Stdout, sh.Agent().Stdout)
}

func TestDataKeepsItsShapeBesideNextCommands(t *testing.T) {
	const meta = `,"meta":{"cta":{"commands":[{"command":"tool status 'a b; echo $(id)'","argv":["tool","status","a b; echo $(id)"],"description":"Check it"}]}}}` + "\n"
	each(t, map[string]any{`[1]`: []int{1}, `[]`: []int(nil), `7`: 7, `null`: nil, `{}`: incur.None{}, `"{\"a\":1}"`: `{"a":1}`, `{"a":1}`: json.RawMessage(`{"a": 1}`)}, func(t *testing.T, want string, result any) {
		sh := shellOf(t, incur.Command[incur.None, any]{Run: func(c *bare) (any, error) {
			c.Suggest("Check it", "status", "a b; echo $(id)")
			return result, nil
		}})
		r := sh.Agent()
		equal(t, r.Stdout+r.Stderr, `{"ok":true,"data":`+want+meta)
		equal(t, sh.Agent("--format=toon").Stderr, "Next:\n  tool status 'a b; echo $(id)'  # Check it\n")
	})
	equal(t, shellOf(t, returning("", incur.None{})).Person().Stdout, "")
}

func TestFullOutput(t *testing.T) {
	sh, millis := shellOf(t, returning("one", 1)), regexp.MustCompile(`\d+ms`)
	equal(t, millis.ReplaceAllString(sh.Agent("one", "--full-output").Stdout, "4ms"), `{"ok":true,"data":1,"meta":{"command":"one","duration":"4ms"}}`+"\n")
	equal(t, millis.ReplaceAllString(sh.Agent("one", "--full-output", "--format=toon").Stdout, "4ms"), "ok: true\ndata: 1\nmeta:\n  command: one\n  duration: 4ms\n")
}

func TestTheNearestPolicyAndFormatWin(t *testing.T) {
	app := incur.New("tool", incur.Options{Policy: output.AgentOnly, PipeFormat: output.TOON})
	hidden := returning("hidden", user{1, "a"})
	hidden.Policy, hidden.PipeFormat = output.AgentOnly, output.CSV
	app.Add(returning("top", user{1, "a"}))
	app.Group("open", incur.GroupOptions{Policy: output.All}).Add(returning("shown", user{1, "a"}), hidden)
	sh := incurtest.New(t, app)
	each(t, map[string][2]string{
		"top":         {"", "id: 1\nname: a\n"},
		"open shown":  {"  id: 1\nname: a\n", "id: 1\nname: a\n"},
		"open hidden": {"", "id,name\n1,a\n"},
	}, func(t *testing.T, line string, want [2]string) {
		equal(t, [2]string{sh.Person(words(line)...).Stdout, sh.Agent(words(line)...).Stdout}, want)
	})
	equal(t, sh.Agent("top", "--json").Stdout, `{"ok":true,"data":{"id":1,"name":"a"}}`+"\n")
}

func TestControlCharactersCannotDriveATerminal(t *testing.T) {
	const evil = "a\x1b[2J\r\u009b"
	own := returning("own", evil)
	own.Text = func(v *output.View, s string) { v.Line("%s", output.Good.Paint(s)) }
	sh := shellOf(t, own, returning("data", map[string]string{evil: evil}), incur.Command[incur.None, int]{Name: "fail", Run: func(c *bare) (int, error) {
		c.Say(evil)
		c.Progress(evil, 0)
		c.Suggest(evil, evil)
		return 0, &incur.Error{Code: evil, Message: evil, Hint: evil}
	}})
	for _, args := range [][]string{{"own"}, {"data"}, {"fail"}, {evil}, {"data", "--" + evil}} {
		if r := sh.Person(args...); strings.ContainsAny(r.Stdout+r.Stderr, "\x1b\r\u009b") || !strings.Contains(r.Stdout+r.Stderr, `a\x1b[2J\r\u009b`) {
			t.Errorf("%q printed %q", args, r.Stdout+r.Stderr)
		}
	}
	var envelope struct{ Data string }
	if err := json.Unmarshal([]byte(sh.Agent("own").Stdout), &envelope); err != nil || envelope.Data != evil {
		t.Errorf("JSON gave %q, %v", envelope.Data, err)
	}
}

type panicky struct{}

func (panicky) MarshalJSON() ([]byte, error) { panic("in MarshalJSON") }

func TestWhatCannotBeEncodedIsOneFailure(t *testing.T) {
	cycle := &rule{}
	cycle.Next = cycle
	for _, bad := range []any{math.NaN(), output.Seconds(math.Inf(1)), cycle, make(chan int), panicky{}} {
		sh := shellOf(t, returning("result", []any{"first", bad}), incur.Command[incur.None, int]{Name: "details", Run: func(*bare) (int, error) {
			return 0, &incur.Error{Code: "MINE", Details: map[string]any{"x": bad}}
		}})
		for _, command := range []string{"result", "details"} {
			agent, person := sh.Agent(command), sh.Person(command)
			if !strings.HasPrefix(agent.Stdout, `{"ok":false,"error":{"code":"INTERNAL"`) || person.Stdout != "" || person.ExitCode != 1 {
				t.Errorf("%T in the %s: %.200s; a person saw %q", bad, command, agent.Stdout, person.Stdout)
			}
		}
	}
}

func TestRawResults(t *testing.T) {
	app := appOf(returning("tar", output.Raw("\x00\xff\x1b")), incur.Command[incur.None, output.Raw]{Name: "fail", Run: func(*bare) (output.Raw, error) {
		return nil, errors.New("no archive")
	}})
	sh := incurtest.New(t, app)
	equal(t, sh.Agent("tar").Stdout, "\x00\xff\x1b")
	equal(t, sh.Person("tar").Stdout, "\x00\xff\x1b")
	expect(t, sh, map[string]string{"tar --json": "VALIDATION_ERROR json", "tar --format=yaml": "VALIDATION_ERROR format"})
	r := sh.Agent("fail")
	equal(t, [2]string{r.Stdout, r.Stderr}, [2]string{"", "Error (UNKNOWN): no archive\n"})
	equal(t, len(app.Commands()), 0)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAFailedWriteIsAFailure(t *testing.T) {
	for _, args := range [][]string{nil, {"--help"}} {
		var stderr strings.Builder
		exit := appOf(returning("", 1)).Run(t.Context(), incur.Process{Args: args, Stdout: fullDisk{}, Stderr: &stderr})
		equal(t, exit, 1)
		equal(t, stderr.String(), "Error (UNKNOWN): the output cannot be written: no space left\n")
	}
}

func TestFilter(t *testing.T) {
	runs := 0
	sh := shellOf(t, incur.Command[incur.None, directory]{Run: func(*bare) (directory, error) { runs++; return directoryOf(3), nil }})
	expect(t, sh, map[string]string{
		"--filter-output users[0": "VALIDATION_ERROR filterOutput", "--filter-output users.mail": "VALIDATION_ERROR filterOutput",
		"--token-count": "VALIDATION_ERROR tokenCount", "--token-limit 9": "VALIDATION_ERROR tokenLimit", "--token-offset 0": "VALIDATION_ERROR tokenOffset",
	})
	e2e.Contains(t, sh.Agent("--filter-output", "nope").Err.Message, "total", "users")
	equal(t, runs, 0)
	equal(t, sh.Agent("--filter-output", "users[0,2].name,total").Stdout, `{"ok":true,"data":{"total":3,"users":[{"name":"user 0"},{"name":"user 1"}]}}`+"\n")
	equal(t, sh.Agent("--filter-output", "users[2].id", "--format", "csv").Stdout, "users.id\n2\n")
}

func TestPagesHoldEachRowOnce(t *testing.T) {
	whole := directoryOf(100)
	sh := shellOf(t, returning("list", whole), returning("one", user{1, "a"}))
	for _, limit := range []int{1, 200} {
		var rows []user
		for args := []string{"list", "--token-limit", fmt.Sprint(limit)}; args != nil; {
			var page struct {
				Data directory
				Meta output.Meta
			}
			text := []byte(sh.Agent(args...).Stdout)
			if err := json.Unmarshal(text, &page); err != nil || len(page.Data.Users) == 0 || limit > 1 && tokens.Estimate(text) > limit {
				t.Fatalf("%q: %v: %s", args, err, text)
			}
			if rows, args = append(rows, page.Data.Users...), nil; page.Meta.NextOffset > 0 {
				args = page.Meta.CTA.Commands[0].Argv[1:]
				equal(t, strings.Join(args, " "), fmt.Sprint("list --token-limit ", limit, " --token-offset ", len(rows)))
			}
		}
		if !slices.Equal(rows, whole.Users) {
			t.Errorf("at %d tokens the pages hold %v", limit, rows)
		}
	}
	r := sh.Agent(words("list --format toon --token-limit 1 --token-offset 5")...)
	equal(t, r.Stdout+r.Stderr, "total: 100\nusers[1]{id,name}:\n  5,user 5\nRows 6 to 6 of 100.\nNext:\n  tool list --format toon --token-limit 1 --token-offset 6  # Next page\n")
	equal(t, sh.Agent("one", "--token-limit=1").Stdout, `{"ok":true,"data":{"id":1,"name":"a"},"meta":{"notice":"The result has no list to page, so it is whole."}}`+"\n")
	equal(t, sh.Agent("list", "--token-count", "--format=toon").Stdout, fmt.Sprintln("tokens:", tokens.Estimate([]byte(sh.Agent("list", "--format=toon").Stdout))))
}
