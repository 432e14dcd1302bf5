package surface_test

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

type none = incur.None

// takes returns the command "run" with the arguments A.
func takes[A any]() incur.Definition { return typed[A, none](incur.Command[A, none]{}) }

// gives returns the command "run" with the result O.
func gives[O any]() incur.Definition { return typed[none, O](incur.Command[none, O]{}) }

func typed[A, O any](c incur.Command[A, O]) incur.Definition {
	c.Name = cmp.Or(c.Name, "run")
	if c.Stream == nil {
		c.Run = func(*incur.Context[A]) (zero O, _ error) { return zero, nil }
	}
	return c
}

type plain = incur.Command[none, none]

// dynamic returns the command "run" with the one property v as its input, and with output.
func dynamic(v, output string) incur.Definition {
	return incur.Dynamic{
		Name: "run", Input: json.RawMessage(`{"type":"object","properties":{"v":` + v + `}}`), Output: json.RawMessage(output),
		Run: func(*incur.Context[json.RawMessage]) (json.RawMessage, error) { return nil, nil },
	}
}

func group(name string, aliases []string, defs ...incur.Definition) incur.Definition {
	return incur.Lazy{Name: name, Aliases: aliases, Load: func(context.Context, incur.Env) ([]incur.Definition, error) { return defs, nil }}
}

func manifestOf(t *testing.T, opts incur.Options, defs ...incur.Definition) surface.Manifest {
	t.Helper()
	app := incur.New("tool", opts)
	app.Add(defs...)
	text, err := app.List(t.Context(), incur.Process{}).Manifest()
	if err != nil {
		t.Fatal(err)
	}
	return readBothForms(t, text)
}

// lines writes a break with "!" before it, and leaves out "tool run: " and "tool things run: ".
func lines(changes []surface.Change) string {
	var all []string
	for _, c := range changes {
		line := strings.TrimPrefix(c.Command+": "+c.What, "tool run: ")
		line = strings.TrimPrefix(line, "tool things run: ")
		if c.Breaks {
			line = "!" + line
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

// change is a pair of definitions, with what Diff says of it in each direction.
type change struct {
	name          string
	before, after incur.Definition
	forth, back   string
}

func check(t *testing.T, changes []change) {
	t.Helper()
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			before, after := manifestOf(t, incur.Options{}, c.before), manifestOf(t, incur.Options{}, c.after)
			if got := lines(surface.Diff(before, after)); got != c.forth {
				t.Errorf("forth: %s\nwant:  %s", got, c.forth)
			}
			if got := lines(surface.Diff(after, before)); got != c.back {
				t.Errorf("back: %s\nwant: %s", got, c.back)
			}
			if got := lines(surface.Diff(after, after)); got != "" {
				t.Errorf("from itself: %s", got)
			}
		})
	}
}

func TestChangesToCommands(t *testing.T) {
	run, other := typed(plain{}), typed(plain{Name: "other"})
	type verbose struct{ Verbose bool }
	check(t, []change{
		{"help", run, typed(plain{Summary: "Run", Description: "Now."}), "", ""},
		{"replaced", run, other, "!the command is gone; tool other: the command is new", "!tool other: the command is gone; the command is new"},
		{"hidden", run, typed(plain{Hidden: true}), "!the command is gone", "the command is new"},
		{"alias", run, typed(plain{Aliases: []string{"r"}}), "the alias r is new", "!the alias r is gone"},
		{"renamed with an alias", run, typed(plain{Name: "go", Aliases: []string{"run"}}),
			"it is renamed go, and the old name is an alias", "!tool go: the command is gone; the command is new"},
		{"group renamed with an alias", group("db", nil, run), group("data", []string{"db"}, run),
			"tool db: it is renamed data, and the old name is an alias", "!tool data run: the command is gone; tool db run: the command is new"},
		{"alias of a group", group("db", nil, run), group("db", []string{"d"}, run), "tool db: the alias d is new", "!tool db: the alias d is gone"},
		{"effect", run, typed(plain{Effect: incur.ReadOnly}), "!the effect changed from writes to read-only", "!the effect changed from read-only to writes"},
		{"dry run", run, typed(plain{DryRun: true}), "--dry-run is now supported", "!--dry-run is no longer supported"},
		{"idempotent", run, typed(plain{Idempotent: true}), "it is now safe to run twice", "!it is no longer safe to run twice"},
		{"local", run, typed(plain{LocalOnly: true}), "!servers no longer offer it", "servers now offer it"},
		{"deprecated", run, typed(plain{Deprecated: "use go"}), "it is deprecated: use go", ""},
		{"stream", run, typed(plain{Stream: func(*incur.Context[none], func(none) error) error { return nil }}),
			"!the output changed from one result to a stream", "!the output changed from a stream to one result"},
		{"pipe format", run, typed(plain{PipeFormat: output.TOON}), "!the format in a pipe changed from json to toon", "!the format in a pipe changed from toon to json"},
		{"a global flag is reported once", group("db", nil, run, other), group("db", nil, run, other, incur.Globals[verbose]{}),
			"tool: the flag --verbose is new", "!tool: the flag --verbose is gone"},
		{"a flag made global", group("db", nil, takes[verbose](), other), group("db", nil, run, other, incur.Globals[verbose]{}),
			"tool db other: the flag --verbose is new", "!tool db other: the flag --verbose is gone"},
		{"a global flag of a Lazy with no name", group("", nil, run), group("", nil, run, incur.Globals[verbose]{}), "the flag --verbose is new", "!the flag --verbose is gone"},
	})
}

func TestLosingTheConfigFileBreaks(t *testing.T) {
	with := manifestOf(t, incur.Options{Version: "1", Config: &incur.Config{Paths: []string{"tool.json"}}}, takes[none]())
	got := lines(surface.Diff(with, manifestOf(t, incur.Options{Version: "2"}, takes[none]())))
	e2e.Contains(t, got, "!tool: the config file tool.json is gone", "!tool: the built-in flag --config is gone", "!tool config schema: the command is gone")
}
