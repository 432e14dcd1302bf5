//go:build unix

package mount

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"

	"github.com/incurgo/incur-go/incur"
)

const mostTokens = 200

// question is asked by flags and by "_view". Its answer must hold want.
type question struct {
	name  string
	flags []string
	view  object
	want  string
}

func ask(t *testing.T, questions []question, byFlags func([]string) string, byView func(object) string) {
	o200k := must(tokenizer.Get(tokenizer.O200kBase))
	for _, q := range questions {
		for transport, answer := range map[string]string{"cli": byFlags(q.flags), "mcp": byView(q.view)} {
			tokens := must(o200k.Count(answer))
			bare := strings.ReplaceAll(answer, "}\n"+`{"type":"chunk","data":`, ",") // a stream's items, as in a list
			if t.Logf("%s, %s: %d tokens", q.name, transport, tokens); tokens >= mostTokens || !strings.Contains(bare, q.want) || strings.Contains(answer, `"ok":false`) {
				t.Errorf("%s, %s: want %s in %.1000s", q.name, transport, q.want, answer)
			}
		}
	}
}

func TestQuestionsAboutAThousandIssues(t *testing.T) {
	forge := newTool(t, "forge", sharedGitea()...)
	callTool := forge.connect()
	inRepo := func(tool, name string, input object) string {
		maps.Copy(input, object{"owner": owner, "repo": "big"})
		return callTool(tool, object{"name": name, "arguments": input})
	}
	data[object](t, forge.run("repo create --name big"))
	for n := 1; n <= 1000; n++ {
		inRepo("call_write_tool", "issue_create", object{"title": fmt.Sprint("Issue ", n, map[bool]string{true: ": a crash"}[n%300 == 0])})
	}
	for _, n := range []int{77, 77, 77, 500} {
		inRepo("call_write_tool", "issue_create-comment", object{"index": n, "body": "Me too"})
	}

	ask(t, []question{
		{"how many", []string{"--view-limit", "0"}, object{"limit": 0}, `"total":1000`},
		{"which is largest", []string{"--sort", "-comments", "--view-limit", "1", "--brief"}, object{"sort": []string{"-comments"}, "limit": 1, "brief": true}, `"number":77,`},
		{
			"the last three", []string{"--sort", "number", "--view-limit", "-3", "--fields", "number"},
			object{"sort": []string{"number"}, "limit": -3, "fields": []string{"number"}}, `{"number":998},{"number":999},{"number":1000}`,
		},
		{"all that match", []string{"--where", "title~crash", "--fields", "number,title"}, object{"where": []string{"title~crash"}, "fields": []string{"number", "title"}}, `"total":3`},
		{"one field of one", []string{"--where", "number=42", "--fields", "title"}, object{"where": []string{"number=42"}, "fields": []string{"title"}}, `[{"title":"Issue 42"}]`},
		{"a sum", []string{"--jq", "map(.comments) | add"}, object{"jq": "map(.comments) | add"}, `"data":4`},
	}, func(flags []string) string {
		return forge.stdout(append([]string{"issue", "list", owner, "big", "--all"}, flags...)...)
	}, func(view object) string {
		return inRepo("call_read_tool", "issue_list", object{"all": true, "_view": view})
	})
}

func TestQuestionsAboutFiveThousandEvents(t *testing.T) {
	ship, total := newTool(t, "ship"), 0
	var log []byte
	for n := 1; n <= 5000; n++ {
		event := object{"time": "2026-01-31T10:00:00Z", "action": "build", "release": fmt.Sprintf("r%d", n), "size": n % 4000}
		if total += n % 4000; n%2000 == 0 {
			event["action"] = "prune"
		}
		log = append(append(log, must(json.Marshal(event))...), '\n')
	}
	state := filepath.Join(ship.dir, ".ship")
	if err := errors.Join(os.Mkdir(state, 0o755), os.WriteFile(filepath.Join(state, "events.jsonl"), log, 0o644)); err != nil {
		t.Fatal(err)
	}

	callTool := ship.connect()
	ask(t, []question{
		{"how many", []string{"--limit", "0"}, object{"limit": 0}, `"total":5000`},
		{"which is largest", []string{"--sort", "-size", "--limit", "1"}, object{"sort": []string{"-size"}, "limit": 1}, `"release":"r3999"`},
		{"the last three", []string{"--limit", "-3", "--fields", "release"}, object{"limit": -3, "fields": []string{"release"}}, `{"release":"r4998"},{"release":"r4999"},{"release":"r5000"}`},
		{"all that match", []string{"--where", "action=prune"}, object{"where": []string{"action=prune"}}, `"total":2`},
		{"one field of one", []string{"--where", "release=r42", "--fields", "size"}, object{"where": []string{"release=r42"}, "fields": []string{"size"}}, `{"size":42}`},
		{"a sum", []string{"--jq", "[inputs.size] | add"}, object{"jq": "[inputs.size] | add"}, fmt.Sprint(total)},
	}, func(flags []string) string {
		return ship.stdout(append([]string{"logs"}, flags...)...)
	}, func(view object) string { return callTool("logs", object{"_view": view}) })
}

func TestTheViewKeyCostsAToolAtMostFortyTokens(t *testing.T) {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, int]{Run: func(*incur.Context[incur.None]) (int, error) { return 0, nil }})
	schema := decode[struct{ Properties json.RawMessage }](t, must(app.List(context.Background(), incur.Process{}).Commands()[0].Schema()).Input)
	tokens := must(must(tokenizer.Get(tokenizer.O200kBase)).Count(string(schema.Properties)))
	if t.Logf("%d tokens", tokens); tokens > 40 || !strings.Contains(string(schema.Properties), `"_view"`) {
		t.Errorf("%s", schema.Properties)
	}
}
