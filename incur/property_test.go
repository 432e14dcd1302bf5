package incur_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

type everything struct {
	Target string   `arg:"" enum:"a,b"`
	Rest   []string `arg:"" optional:""`
	Name   string   `jsonschema:"maxLength=6"`
	Count  int64    `default:"3"`
	Small  *uint8
	Ratio  float64 `jsonschema:"maximum=1e6"`
	On     bool    `negatable:"" default:"true"`
	Wait   time.Duration
	At     time.Time
	Addr   netip.Addr
	Ports  []int `jsonschema:"minimum=1"`
	Labels map[string]string
	Rules  []rule
}

// draw is one field's value, as words and as JSON.
type draw struct {
	words []string
	json  any
}

func drawInput(r *rand.Rand, spoil func() bool) map[string]draw {
	text := func() string {
		pieces := []string{"-", "--", "=", ",", ";", " ", "é", "\"", "\\", "{", "\n", "5", "a", "日"}
		var out string
		for range r.IntN(4) {
			out += pieces[r.IntN(len(pieces))]
		}
		return out
	}
	pick := func(good, bad any) any {
		if spoil() {
			return bad
		}
		return good
	}
	flag := func(name string, value any) draw { return draw{[]string{fmt.Sprintf("--%s=%v", name, value)}, value} }
	port, other := pick(r.IntN(9)+1, 0), pick(r.IntN(9)+1, -1)
	label := strings.NewReplacer(";", "", `\`, "").Replace(text())
	rules := []any{map[string]any{"port": pick(80, 0), "proto": pick("udp", "ip")}}
	rulesText, _ := json.Marshal(rules)
	all := map[string]draw{
		"name":   flag("name", pick(text(), "1234567")),
		"count":  flag("count", pick(int64(r.Uint64()), 1.5)),
		"small":  flag("small", pick(r.IntN(256), 256)),
		"ratio":  flag("ratio", pick(r.NormFloat64(), 2e6)),
		"on":     flag("on", pick(r.IntN(2) == 0, "perhaps")),
		"wait":   flag("wait", pick(time.Duration(r.Int64()).String(), "soon")),
		"at":     flag("at", pick(time.Unix(r.Int64N(1<<32), 0).UTC().Format(time.RFC3339), "today")),
		"addr":   flag("addr", pick(fmt.Sprint("127.0.0.", r.IntN(256)), "127.0.0.256")),
		"ports":  {[]string{"--ports", fmt.Sprint(port, ",", other)}, []any{port, other}},
		"labels": {[]string{"--labels=k=" + label}, map[string]string{"k": label}},
		"rules":  {[]string{"--rules", string(rulesText)}, rules},
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if r.IntN(3) == 0 {
			delete(all, key)
		}
	}
	rest := []string{text(), text()}[:r.IntN(3)]
	target := pick("a", "c")
	all["target"], all["rest"] = draw{nil, target}, draw{append([]string{"--", fmt.Sprint(target)}, rest...), rest}
	return all
}

func TestArgvAndJSONAgree(t *testing.T) {
	app := appOf(echo[everything](""))
	schema, err := app.Commands()[0].Schema()
	if err != nil {
		t.Fatal(err)
	}
	validInput, validOutput := e2e.Schema(t, schema.Input), e2e.Schema(t, schema.Output)
	sh, r, refused := incurtest.New(t, app), rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		var args []string
		object := map[string]any{}
		drawn := drawInput(r, func() bool { return r.IntN(15) == 0 })
		for key, d := range drawn {
			if object[key] = d.json; key != "rest" {
				args = append(args, d.words...)
			}
		}
		text, _ := json.Marshal(object)
		byArgv, byJSON := sh.Agent(append(args, drawn["rest"].words...)...), sh.Agent("--input-json", string(text))
		switch {
		case outcome(byArgv) != outcome(byJSON):
			t.Fatalf("%s\nargv: %s\nJSON: %s", text, byArgv.Stdout, byJSON.Stdout)
		case byArgv.Err != nil:
			refused++
		case !reflect.DeepEqual(incurtest.Value[everything](t, byArgv), incurtest.Value[everything](t, byJSON)):
			t.Fatalf("%s gives unequal arguments", text)
		case validInput(string(text)) != nil || validOutput(byJSON.Data) != nil:
			t.Fatalf("%s: the schemas disagree: %v, %v", text, validInput(string(text)), validOutput(byJSON.Data))
		}
	}
	if refused < 200 || refused > 800 {
		t.Errorf("%d of 1000 inputs were invalid, which leaves one side hardly tested", refused)
	}
}

// loosen returns v as a careless client would send it: values as strings, and keys in another spelling.
func loosen(r *rand.Rand, v any, respell bool) any {
	text, _ := json.Marshal(v)
	var list []json.RawMessage
	var object map[string]json.RawMessage
	switch {
	case text[0] == '"':
		return v
	case json.Unmarshal(text, &list) == nil:
		items := []any{}
		for _, item := range list {
			items = append(items, loosen(r, item, true))
		}
		v = items
	case json.Unmarshal(text, &object) == nil:
		members := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			spelled := key
			if respell {
				spelled = []string{key, strings.ToUpper(key), key[:1] + "_" + key[1:], key[:1] + "-" + key[1:]}[r.IntN(4)]
			}
			members[spelled] = loosen(r, object[key], key != "labels")
		}
		v = members
	}
	if text, _ = json.Marshal(v); r.IntN(3) > 0 {
		return string(text)
	}
	return v
}

func TestLoosenedInputBindsAlike(t *testing.T) {
	sh, r := shellOf(t, echo[everything]("")), rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		object := map[string]any{}
		for key, d := range drawInput(r, func() bool { return false }) {
			object[key] = d.json
		}
		strict, _ := json.Marshal(object)
		loosened := loosen(r, object, true)
		loose, _ := json.Marshal(loosened)
		if text, isText := loosened.(string); isText {
			loose = []byte(text)
		}
		want, got := sh.Agent("--input-json", string(strict)), sh.Agent("--input-json", string(loose))
		if got.Err != nil || !reflect.DeepEqual(incurtest.Value[everything](t, got), incurtest.Value[everything](t, want)) {
			t.Fatalf("%s\n got: %s\nwant: %s", loose, got.Stdout, want.Stdout)
		}
	}
}
