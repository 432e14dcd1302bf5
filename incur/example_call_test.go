package incur_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

func ExampleOnce() {
	client := incur.Once(func(c *incur.Call) (string, error) {
		fmt.Println("connecting")
		return "client of " + c.Env.Get("HOST"), nil
	})
	app := incur.New("tool", incur.Options{})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		if _, err := client(c); err != nil {
			return nil, err
		}
		return next(c)
	})
	app.Add(incur.Command[incur.None, string]{Run: func(c *incur.Context[incur.None]) (string, error) { return client(c.Call) }})

	call(app, "", "HOST=db")
	// Output:
	// connecting
	// {"ok":true,"data":"client of db"}
}

func ExampleWrap() {
	err := incur.AsError(incur.Wrap(&incur.Error{Code: "NOT_FOUND", Message: "no such server"}, "deleting %s", "web"))
	fmt.Println(err.Code, err.Message)
	// Output: NOT_FOUND deleting web: no such server
}

func ExampleSourceOf() {
	type args struct {
		Size int `env:"SIZE" default:"1"`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[args, incur.Source]{Run: func(c *incur.Context[args]) (incur.Source, error) {
		return incur.SourceOf(c.Call, "size"), nil
	}})

	call(app, "--size 1")
	call(app, "", "SIZE=1")
	call(app, "")
	// Output:
	// {"ok":true,"data":"flag"}
	// {"ok":true,"data":"env"}
	// {"ok":true,"data":""}
}

func ExampleHasMore() {
	type args struct {
		Page int `default:"1"`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[args, []string]{Effect: incur.ReadOnly, Run: func(c *incur.Context[args]) ([]string, error) {
		incur.HasMore(c.Call, map[string]string{"page": strconv.Itoa(c.Args.Page + 1)})
		return []string{"first"}, nil
	}})

	call(app, "")
	// Output: {"ok":true,"data":["first"],"meta":{"more":true,"cta":{"commands":[{"command":"tool --page=2","argv":["tool","--page=2"],"description":"Get more"}]}}}
}

func ExampleSetExtent() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, []string]{Effect: incur.ReadOnly, Run: func(c *incur.Context[incur.None]) ([]string, error) {
		incur.SetExtent(c.Call, incur.Extent{More: true, Total: new(103)})
		return []string{"first", "second"}, nil
	}})

	call(app, "--limit 0")
	call(app, "--where .~sec")
	// Output:
	// {"ok":true,"data":[],"meta":{"total":103,"more":true}}
	// {"ok":true,"data":["second"],"meta":{"total":1,"more":true,"notice":"This covers only one page of a longer list."}}
}

func ExampleWarn() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, int]{Run: func(c *incur.Context[incur.None]) (int, error) {
		incur.Warn(c.Call, "The certificate expires in 3 days.")
		return 200, nil
	}})

	call(app, "")
	// Output: {"ok":true,"data":200,"meta":{"warnings":["The certificate expires in 3 days."]}}
}

func ExampleSetUpstream() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, incur.None]{Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		accepted := output.Upstream{Status: 202, Headers: map[string]string{"location": "/jobs/7"}}
		incur.SetUpstream(c.Call, accepted, accepted)
		return incur.None{}, nil
	}})

	call(app, "")
	// Output: {"ok":true,"data":{},"meta":{"upstream":{"status":202,"headers":{"location":"/jobs/7"}}}}
}

func ExampleFile() {
	type args struct {
		Notes incur.File `arg:""`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[args, int64]{Run: func(c *incur.Context[args]) (int64, error) {
		notes, err := c.Args.Notes.Open(c.Call)
		if err != nil {
			return 0, err
		}
		defer notes.Close()
		return io.Copy(io.Discard, notes)
	}})

	app.Run(context.Background(), incur.Process{Args: []string{"-"}, Stdin: strings.NewReader("hello"), Stdout: os.Stdout})
	// Output: {"ok":true,"data":5}
}

func ExampleCommand_columns() {
	type server struct {
		Name  string `json:"name"`
		Disk  int    `json:"disk"`
		Image string `json:"image"`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, []server]{
		Effect:  incur.ReadOnly,
		Columns: []output.Column{{Path: "name"}, {Path: "disk", As: output.AsSize}},
		Run: func(*incur.Context[incur.None]) ([]server, error) {
			return []server{{"web", 2e9, "debian"}, {"db", 8e9, "alpine"}}, nil
		},
	})

	call(app, "--brief --sort -disk --limit 1")
	// Output: {"ok":true,"data":[{"name":"db","disk":8000000000}],"meta":{"total":2}}
}

func ExampleTransform() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, string]{Run: func(*incur.Context[incur.None]) (string, error) { return "hello", nil }})
	app.Extend(incur.Extension{Name: "under", Transform: &incur.Transform{
		Help: "Put the data under this key.",
		Compile: func(key string) (incur.Transformer, error) {
			return incur.Transformer{Apply: func(_ context.Context, data json.RawMessage) ([]json.RawMessage, error) {
				wrapped, err := json.Marshal(map[string]json.RawMessage{key: data})
				return []json.RawMessage{wrapped}, err
			}}, nil
		},
	}})

	call(app, "--under text")
	// Output: {"ok":true,"data":{"text":"hello"}}
}

func ExampleShortcuts() {
	app := incur.New("tool", incur.Options{})
	app.Group("db", incur.GroupOptions{}).Add(incur.Command[incur.None, string]{
		Name: "migrate", Run: func(c *incur.Context[incur.None]) (string, error) { return c.Command, nil },
	})
	shortcuts := map[string][]string{"up": {"db", "migrate"}}
	app.Add(incur.Shortcuts(func(word string) []string { return shortcuts[word] }))

	call(app, "up")
	// Output: {"ok":true,"data":"db migrate"}
}

func ExampleCompleters() {
	type flags struct{ Region string }
	app := incur.New("tool", incur.Options{Completions: true})
	app.Add(
		incur.Globals[flags]{},
		incur.Completers{"region": func(*incur.Call, string) []string { return []string{"eu-west", "us-east"} }},
		incur.Command[incur.None, incur.None]{Run: func(*incur.Context[incur.None]) (incur.None, error) { return incur.None{}, nil }},
	)

	var reply strings.Builder // to what a shell's script asks at Tab
	app.Run(context.Background(), incur.Process{Args: []string{"__complete", "fish", "--region", "eu"}, Stdout: &reply})
	_, candidates, _ := strings.Cut(reply.String(), "\n")
	fmt.Print(candidates)
	// Output: eu-west
}

func ExampleCallCommand() {
	type createArgs struct {
		Title string `arg:""`
	}
	type issue struct {
		Number int `json:"number"`
	}
	app := incur.New("tool", incur.Options{})
	app.Group("issue", incur.GroupOptions{}).Add(incur.Command[createArgs, issue]{
		Name: "create", Run: func(*incur.Context[createArgs]) (issue, error) { return issue{7}, nil },
	})
	app.Add(incur.Command[incur.None, string]{Name: "report", Run: func(c *incur.Context[incur.None]) (string, error) {
		made, err := incur.CallCommand[issue](c.Call, "issue create", createArgs{Title: "It broke"})
		if err != nil {
			return "", err
		}
		return fmt.Sprint("Reported as #", made.Number), nil
	}})

	call(app, "report")
	// Output: {"ok":true,"data":"Reported as #7"}
}

func ExamplePartial() {
	type args struct {
		Names []string `arg:""`
	}
	remove := func(name string) error {
		if name == "db" {
			return &incur.Error{Code: "LOCKED", Message: "it is locked"}
		}
		return nil
	}
	app := incur.New("delete", incur.Options{})
	app.Add(incur.Command[args, []string]{Run: func(c *incur.Context[args]) ([]string, error) {
		var deleted []string
		var failures []error
		for _, name := range c.Args.Names {
			if err := remove(name); err != nil {
				failures = append(failures, fmt.Errorf("deleting %s: %w", name, err))
				continue
			}
			deleted = append(deleted, name)
		}
		return incur.Partial(deleted, failures...)
	}})

	call(app, "web db")
	// Output:
	// {"ok":false,"data":["web"],"error":{"code":"LOCKED","message":"it is locked","details":{"failures":[{"code":"LOCKED","message":"deleting db: it is locked"}]}}}
}
