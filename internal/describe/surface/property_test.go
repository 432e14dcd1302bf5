package surface_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/describe/surface"
)

var seeds = flag.Int("seeds", 300, "how many tools each property test makes")

// tool has the one command "run".
type tool struct {
	*incurtest.Shell
	manifest surface.Manifest
	command  surface.Command
}

// newTool reports false for a definition with a fault.
func newTool(t *testing.T, def incur.Definition) (tool, bool) {
	app := incur.New("tool", incur.Options{})
	app.Add(def)
	text, err := app.List(t.Context(), incur.Process{}).Manifest()
	if err != nil {
		return tool{}, false
	}
	m := readBothForms(t, text)
	return tool{incurtest.New(t, app), m, m.Commands[slices.IndexFunc(m.Commands, func(c surface.Command) bool { return !c.Builtin })]}, true
}

// deliver makes a call, and returns each value that came through with its place, or nil after a refusal.
func (p tool) deliver(args []string) []string {
	r := p.Agent(slices.Concat(strings.Fields(p.command.Name), args)...)
	if r.Err != nil {
		return nil
	}
	delivered := []string{"accepted"}
	for place, value := range decode[object]([]byte(r.Data)) {
		delivered = append(delivered, fmt.Sprint(place, ": ", value))
	}
	slices.Sort(delivered)
	return delivered
}

// echo answers with the parts of a request.
func echo(w http.ResponseWriter, r *http.Request) {
	parts := object{"request": r.Method + " " + r.URL.EscapedPath()}
	add := func(place string, values map[string][]string) {
		for name, value := range values {
			parts[place+" "+name] = value
		}
	}
	body, _ := io.ReadAll(r.Body)
	var fields object
	switch {
	case r.Header.Get("Content-Type") == formType:
		form, _ := url.ParseQuery(string(body))
		add("form", form)
	case json.Unmarshal(body, &fields) == nil:
		for name, value := range fields {
			parts["body "+name] = value
		}
	case len(body) > 0:
		parts["body"] = decode[any](body)
	}
	for _, cookie := range r.Cookies() {
		parts["cookie "+cookie.Name+" "+cookie.Value] = true
	}
	for _, name := range []string{"Content-Type", "Content-Length", "Cookie"} {
		r.Header.Del(name)
	}
	add("query", r.URL.Query())
	add("header", r.Header)
	w.Header().Set("Content-Type", jsonType)
	_, _ = w.Write(encode(parts))
}

func (op operation) mount(address string) incur.Definition {
	return openapi.Mount("api", openapi.Options{Operations: map[string]openapi.Operation{"op": {Name: "things run"}}, Document: encode(object{
		"openapi": "3.1.0", "servers": []any{object{"url": address + op.Server}}, "components": object{"schemas": op.Definitions},
		"paths": object{op.Path: object{op.Method: object{
			"operationId": "op", "parameters": op.Params,
			"requestBody": object{"required": op.BodyRequired, "content": object{op.MediaType: object{"schema": op.Body}}},
		}}},
	})})
}

func (op operation) dynamic() incur.Definition {
	input := maps.Clone(op.Body)
	input["$defs"] = op.Definitions
	return incur.Dynamic{
		Name: "run", Input: bytes.ReplaceAll(encode(input), []byte("components/schemas"), []byte("$defs")),
		Run: func(c *incur.Context[json.RawMessage]) (json.RawMessage, error) { return c.Args, nil },
	}
}

// input returns the schema that p publishes, and a test of values against it. A slip that p forgives need not stay forgiven.
func (p tool) input() (input object, fits func(any) bool) {
	input = decode[struct{ Data struct{ Input object } }]([]byte(p.Agent(append(strings.Fields(p.command.Name), "--schema")...).Stdout)).Data.Input
	compiler := validator.NewCompiler()
	_ = compiler.AddResource("input", input)
	published, err := compiler.Compile("input")
	return input, func(v any) bool { return err == nil && published.Validate(v) == nil }
}

// calls returns calls that fit what p publishes, each as JSON and as words.
func (d dice) calls(p tool) (calls [][]string) {
	input, fits := p.input()
	for range 24 {
		members := decode[object](encode(d.members(input)))
		delete(members, "dryRun") // a dry run delivers nothing
		if !fits(members) {
			continue
		}
		var words []string
		for _, param := range slices.Concat(p.command.Arguments, p.command.Flags) {
			value, isGiven := members[param.Key]
			word, isText := value.(string)
			if !isText {
				word = string(encode(value))
			}
			switch {
			case !isGiven || value == nil: // the word null is text to some flags
			case param.Name[0] == '<':
				words = append(words, word)
			case value == true && strings.Contains(string(param.Schema), `"type":"boolean"`):
				words = append(words, param.Name)
			default:
				words = append(words, param.Name+"="+word)
			}
		}
		calls = append(calls, []string{"--input-json", string(encode(members))}, words)
	}
	return calls[:min(len(calls), 12)]
}

func TestWithNoBreakEachCallStillGoesToTheSamePlace(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(echo))
	defer service.Close()
	for name, define := range map[string]func(operation) incur.Definition{
		"mounted": func(op operation) incur.Definition { return op.mount(service.URL) },
		"dynamic": operation.dynamic,
	} {
		t.Run(name, func(t *testing.T) {
			var broken, safe, calls int
			for seed := range uint64(*seeds) {
				d := dice{rand.New(rand.NewPCG(seed, 0))}
				old := d.operation()
				now := d.changed(old)
				if d.oneIn(2) {
					old, now = now, old
				}
				before, isSound := newTool(t, define(old))
				after, isStillSound := newTool(t, define(now))
				if !isSound || !isStillSound || bytes.Equal(encode(before.manifest), encode(after.manifest)) {
					continue
				}
				if changes := surface.Diff(before.manifest, before.manifest); len(changes) > 0 {
					t.Errorf("seed %d: from itself: %s", seed, lines(changes))
				}
				changes := surface.Diff(before.manifest, after.manifest)
				if len(changes) > 0 && changes[0].Breaks {
					broken++
					continue
				}
				safe++
				for _, args := range d.calls(before) {
					was := before.deliver(args)
					if was == nil {
						continue
					}
					calls++
					if is := after.deliver(args); !isAmong(was, is) {
						t.Errorf("seed %d: %q\nwas %q\nis  %q\nold %s\nnew %s\ndiff %s", seed, args, was, is, encode(old), encode(now), lines(changes))
						break
					}
				}
			}
			t.Logf("%d changes break and %d do not, which %d calls confirm", broken, safe, calls)
			if safe < broken/2 || broken < safe/3 || calls < 4*safe {
				t.Error("too few cases of one kind prove nothing")
			}
		})
	}
}

func isAmong(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

func echoes[A any]() incur.Definition {
	return incur.Command[A, A]{Name: "run", Run: func(c *incur.Context[A]) (A, error) { return c.Args, nil }}
}

// flagOf returns a command whose one flag has the type T.
func flagOf[T any]() incur.Definition {
	return echoes[struct{ V T }]()
}

// Go makes no types with methods at run time, so typed commands are not generated. Each of these is changed into each other one.
func TestWithNoBreakATypedCommandStillTakesEachValue(t *testing.T) {
	defs := []incur.Definition{
		flagOf[int8](), flagOf[int16](), flagOf[int32](), flagOf[int64](), flagOf[int](), flagOf[uint8](), flagOf[uint32](), flagOf[uint64](),
		flagOf[float32](), flagOf[float64](), flagOf[bool](), flagOf[string](), flagOf[any](), flagOf[[]byte](),
		flagOf[time.Duration](), flagOf[time.Time](), flagOf[netip.Addr](), flagOf[netip.Prefix](),
		flagOf[[]int32](), flagOf[[]int64](), flagOf[[]string](), flagOf[[]any](), flagOf[map[string]int32](), flagOf[map[string]int64](),
		flagOf[struct{ N int32 }](), flagOf[struct{ N int64 }](), flagOf[struct{ N string }](), flagOf[struct{ N time.Duration }](), flagOf[struct{ N *int64 }](),
		flagOf[[]*int64](),
		echoes[struct {
			V int64 `jsonschema:"minimum=0,maximum=100"`
		}](),
		echoes[struct {
			V uint64 `jsonschema:"maximum=3000000000"`
		}](),
		echoes[struct {
			V int32 `jsonschema:"minimum=0,maximum=3000000000"`
		}](),
		echoes[struct {
			V int `default:"0"`
		}](),
		echoes[struct {
			V int `type:"counter"`
		}](),
	}
	calls := [][]string{{"--v"}}
	for _, word := range strings.Fields(`0 1 -1 1.5 200 70000 2500000000 5000000000 -5000000000 10000000000000000000 1e39 true x 1m 2020-01-02T03:04:05Z
		10.0.0.1 10.0.0.0/8 1,2 a=1 a=5000000000 [1] [5000000000] [null] ["x"] {"a":1} {"n":1} {"n":null} {"n":5000000000} {"n":"x"} {"n":"1m"}`) {
		value := word
		if !json.Valid([]byte(word)) {
			value = string(encode(word))
		}
		calls = append(calls, []string{"--v=" + word}, []string{"--input-json", `{"v":` + value + `}`})
	}
	tools, accepts := make([]tool, len(defs)), make([][]bool, len(defs))
	for i, def := range defs {
		tools[i], _ = newTool(t, def)
		tools[i].manifest.Commands[0].Output = nil // it mirrors the input, and would hide a wider one
		_, fits := tools[i].input()
		for _, args := range calls {
			accepts[i] = append(accepts[i], tools[i].deliver(args) != nil && (len(args) == 1 || fits(decode[any]([]byte(args[1])))))
		}
	}
	safe := 0
	for i, before := range tools {
		for j, after := range tools {
			if changes := surface.Diff(before.manifest, after.manifest); i == j || len(changes) > 0 && changes[0].Breaks {
				continue
			}
			safe++
			for k, args := range calls {
				if accepts[i][k] && !accepts[j][k] && after.deliver(args) == nil {
					t.Errorf("%T\n%T\nno break, but %q is now refused", defs[i], defs[j], args)
					break
				}
			}
		}
	}
	if t.Logf("%d changes are safe", safe); safe < 2*len(defs) {
		t.Error("too few safe changes prove nothing")
	}
}
