package incur_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/output"
)

type oldOutputFlag struct {
	Output string `short:"o" local:"" enum:"table,json,wide,noheader" default:"table"`
}

var oldFlags incur.Globals[oldOutputFlag]

func keepOldOutput(c *incur.Call, next incur.Next) (any, error) {
	var chosen incur.Output
	switch oldFlags.Get(c).Output {
	case "json":
		chosen.Text = func(v *output.View, result any) error { return json.NewEncoder(v).Encode(result) }
	case "wide":
		chosen.Columns = []output.Column{{Path: "name"}, {Path: "size"}}
	case "noheader":
		chosen.NoHeader = true
	}
	if err := incur.SetOutput(c, chosen); err != nil {
		return nil, err
	}
	return next(c)
}

type disk struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

func diskTool() *incur.App {
	app := incur.New("tool", incur.Options{PipeFormat: output.Text})
	app.Use(keepOldOutput)
	columns := []output.Column{{Path: "name"}}
	app.Add(oldFlags,
		incur.Command[incur.None, []disk]{Name: "list", Columns: columns, Run: func(*incur.Context[incur.None]) ([]disk, error) { return []disk{{"a", 1}, {"b", 2}}, nil }},
		incur.Command[incur.None, disk]{Name: "watch", Columns: columns, Stream: func(_ *incur.Context[incur.None], send func(disk) error) error { return send(disk{"a", 1}) }},
	)
	return app
}

func ExampleSetOutput() {
	call(diskTool(), "list -o json")
	call(diskTool(), "list -o noheader")
	// Output:
	// [{"name":"a","size":1},{"name":"b","size":2}]
	// a
	// b
}

func TestAuthorChoosesTheOutput(t *testing.T) {
	sh := incurtest.New(t, diskTool())
	for line, want := range map[string]string{
		"list":                "name a b",
		"list -o wide":        "name size a 1 b 2",
		"watch -o wide":       "name size a 1",
		"watch -o json":       `{"name":"a","size":1}`,
		"list -o wide --json": `{"ok":true,"data":[{"name":"a","size":1},{"name":"b","size":2}]}`,
	} {
		equal(t, strings.Join(strings.Fields(strings.ReplaceAll(sh.Agent(words(line)...).Stdout, "─", "")), " "), want)
	}
}

func TestTextOfACallCanFail(t *testing.T) {
	drawing := func(text func(*output.View, any) error) incurtest.Result {
		return shellOf(t, flow(incur.ReadOnly, func(c *incur.Call) (int, error) {
			return 1, incur.SetOutput(c, incur.Output{Text: text})
		})).Agent("flow")
	}
	r := drawing(func(*output.View, any) error { return errors.New("bad template") })
	equal(t, fmt.Sprint(r.ExitCode, r.Stdout, " ", r.Err.Message), "1 bad template")

	r = drawing(func(v *output.View, _ any) error {
		_, _ = v.Write([]byte("a\t\xc3"))
		_, err := v.Write([]byte("\xa9\x1b[0m"))
		return err
	})
	equal(t, r.Stdout, "a\té\\x1b[0m")
}

func TestFailedTextSaysThatAWriteHasRun(t *testing.T) {
	r := shellOf(t, flow(incur.Writes, func(c *incur.Call) (int, error) {
		return 1, incur.SetOutput(c, incur.Output{Text: func(*output.View, any) error { return errors.New("bad template") }})
	})).Agent("flow")
	equal(t, r.Err.Message, "the command has run, but its result cannot be shown: bad template")
}

func TestOutputThatACallerHasMistyped(t *testing.T) {
	for _, chosen := range []incur.Output{{Format: "xml"}, {Columns: []output.Column{{Path: "a..b"}}}, {Columns: []output.Column{{Path: "colour"}}}} {
		app := diskTool()
		app.Use(func(c *incur.Call, _ incur.Next) (any, error) { return []disk{}, incur.SetOutput(c, chosen) })
		equal(t, incurtest.New(t, app).Agent("list").ExitCode, 2)
	}
}

func TestOutputOfOneRowIsNotTheBatchs(t *testing.T) {
	sh := incurtest.New(t, diskTool())
	sh.WriteFile("rows.jsonl", "{}\n")
	equal(t, sh.Agent(words("list --each rows.jsonl -o noheader")...).Stdout, sh.Agent(words("list --each rows.jsonl")...).Stdout)
}

func TestUnitsOfAColumnThatLeadsIntoAList(t *testing.T) {
	type machine struct {
		Disks []disk `json:"disks"`
	}
	app := incur.New("tool", incur.Options{PipeFormat: output.Text})
	app.Add(incur.Command[incur.None, machine]{
		Columns: []output.Column{{Path: "disks.size", Title: "sizes", As: output.AsSize}},
		Run:     func(*incur.Context[incur.None]) (machine, error) { return machine{[]disk{{"a", 1e9}, {"b", 5e8}}}, nil },
	})
	equal(t, incurtest.New(t, app).Agent().Stdout, "sizes: 1.0 GB, 500.0 MB\n")
}

func TestOutputStaysWhereItCannotChange(t *testing.T) {
	yaml := incur.Output{Format: output.YAML}
	app := incur.New("tool", incur.Options{PipeFormat: output.JSONL})
	app.Add(incur.Command[incur.None, int]{Name: "late", Stream: func(c *incur.Context[incur.None], send func(int) error) error {
		return errors.Join(send(1), incur.SetOutput(c.Call, yaml), send(2))
	}}, incur.Command[incur.None, int]{Name: "plain", Stream: func(_ *incur.Context[incur.None], send func(int) error) error {
		return errors.Join(send(1), send(2))
	}}, incur.Command[incur.None, output.Raw]{Name: "raw", Run: func(c *incur.Context[incur.None]) (output.Raw, error) {
		return output.Raw("bytes"), incur.SetOutput(c.Call, incur.Output{Columns: []output.Column{{Path: "name"}}})
	}})
	sh := incurtest.New(t, app)
	equal(t, sh.Agent("late").Stdout, sh.Agent("plain").Stdout)
	equal(t, sh.Agent("raw").Stdout, "bytes")
}
