package incur_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

// call stands in for Main: it runs one command line, with both streams on stdout.
func call(app *incur.App, line string, env ...string) {
	app.Run(context.Background(), incur.Process{Args: strings.Fields(line), Env: env, Stdout: os.Stdout, Stderr: os.Stdout})
}

func Example() {
	type args struct {
		Name string `arg:"" help:"Who to greet."`
	}
	type greeting struct {
		Message string `json:"message"`
	}
	app := incur.New("greet", incur.Options{Summary: "Greet someone"})
	app.Add(incur.Command[args, greeting]{Run: func(c *incur.Context[args]) (greeting, error) {
		c.Say("Thinking...")
		return greeting{"Hello, " + c.Args.Name}, nil
	}})

	call(app, "world")
	call(app, "world", "INCUR_AGENT=0") // as a person
	// Output:
	// {"ok":true,"data":{"message":"Hello, world"}}
	// Thinking...
	// message: Hello, world
}

func ExampleApp_Group() {
	app := incur.New("tool", incur.Options{})
	db := app.Group("db", incur.GroupOptions{Summary: "Work with the database"})
	db.Add(incur.Command[incur.None, string]{
		Name: "migrate", Aliases: []string{"m"},
		Run: func(c *incur.Context[incur.None]) (string, error) { return c.Command, nil },
	})

	call(app, "db m")
	// Output: {"ok":true,"data":"db migrate"}
}

func ExampleApp_Check() {
	type args struct {
		Port int `default:"http"`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[args, int]{Name: "listen", Run: func(c *incur.Context[args]) (int, error) { return c.Args.Port, nil }})

	fmt.Println(app.Check())
	// Output: tool listen: args.Port: the default must be an integer, not "http"
}

func ExampleApp_Observe() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, int]{Name: "count", Run: func(*incur.Context[incur.None]) (int, error) { return 3, nil }})
	app.Observe(func(o incur.Outcome) {
		if o.Err != nil {
			fmt.Println(o.Call.Command, "failed with", o.Err.Code)
		}
	})

	app.Run(context.Background(), incur.Process{Args: []string{"count", "--bogus"}})
	// Output: count failed with VALIDATION_ERROR
}

func ExampleApp_Invoke() {
	type args struct{ A, B int }
	app := incur.New("calc", incur.Options{})
	app.Add(incur.Command[args, int]{Name: "add", Run: func(c *incur.Context[args]) (int, error) { return c.Args.A + c.Args.B, nil }})
	ctx, p := context.Background(), incur.CurrentProcess()

	for _, command := range app.List(ctx, p).Commands() {
		schema, _ := command.Schema()
		envelope, _ := app.Invoke(ctx, incur.Request{
			Path: command.Path, Input: json.RawMessage(`{"a":1,"b":2}`), Transport: "queue", Process: p,
		})
		fmt.Printf("%s returns %s: %s\n", command.Name, schema.Output, envelope.Data)
	}
	// Output: add returns {"type":"integer"}: 3
}

func ExampleApp_Extend() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, int]{Name: "count", Summary: "Count", Run: func(*incur.Context[incur.None]) (int, error) { return 3, nil }})
	app.Extend(incur.Extension{Name: "docs", Summary: "Print the index", Commands: []incur.Definition{
		incur.Command[incur.None, output.Raw]{Run: func(c *incur.Context[incur.None]) (output.Raw, error) {
			index, err := app.List(c.Context(), c.Process()).Index()
			return output.Raw(index), err
		}},
	}})

	call(app, "docs")
	// Output:
	// # tool
	//
	// - `tool count`: Count
	//
	// `--help` lists a command's flags.
}

func ExampleCommand_stream() {
	app := incur.New("count", incur.Options{})
	app.Add(incur.Command[incur.None, int]{Stream: func(c *incur.Context[incur.None], send func(int) error) error {
		for n := range 2 {
			if err := send(n); err != nil {
				return err
			}
		}
		return nil
	}})

	call(app, "")
	// Output:
	// {"type":"chunk","data":0}
	// {"type":"chunk","data":1}
	// {"type":"done","ok":true}
}

func ExampleError() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, incur.None]{Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		c.Suggest("Log in", "login")
		return incur.None{}, &incur.Error{Code: "NO_SESSION", Message: "you are not logged in", Hint: "Sessions last a day.", ExitCode: 4}
	}})

	call(app, "", "INCUR_AGENT=0")
	// Output:
	// Error (NO_SESSION): you are not logged in
	// Sessions last a day.
	//
	// Next:
	//   tool login  # Log in
}

func ExampleGlobals() {
	type flags struct {
		Region   string `default:"eu" env:"REGION" help:"Where to act."`
		Endpoint string `local:"" help:"The service's address."`
	}
	var globals incur.Globals[flags]
	app := incur.New("tool", incur.Options{})
	app.Add(globals, incur.Command[incur.None, string]{Name: "where", Run: func(c *incur.Context[incur.None]) (string, error) {
		return globals.Get(c.Call).Region, nil
	}})

	call(app, "--region us where")
	// Output: {"ok":true,"data":"us"}
}

func ExampleConfig() {
	type args struct{ PageSize int }
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	_ = os.WriteFile(filepath.Join(dir, ".tool.yaml"), []byte("options: {page-size: 50}"), 0o644)

	app := incur.New("tool", incur.Options{
		Config: &incur.Config{Paths: []string{"tool.json", "~/.tool.yaml", incur.InConfigDir + "/tool/config.yaml"}},
	})
	app.Add(incur.Command[args, int]{Run: func(c *incur.Context[args]) (int, error) { return c.Args.PageSize, nil }})

	call(app, "", "HOME="+dir, "USERPROFILE="+dir)
	// Output: {"ok":true,"data":50}
}

func ExampleSecret() {
	type args struct {
		Token incur.Secret `env:"API_TOKEN" required:""`
	}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[args, incur.None]{Run: func(c *incur.Context[args]) (incur.None, error) {
		return incur.None{}, fmt.Errorf("GET /?key=%s failed", c.Args.Token.Reveal())
	}})

	call(app, "", "API_TOKEN=hunter2")
	// Output: {"ok":false,"error":{"code":"UNKNOWN","message":"GET /?key=[redacted] failed"}}
}

func ExampleEnvFlag() {
	type args struct{ incur.EnvFlag }
	app := incur.New("setup", incur.Options{})
	app.Add(incur.Command[args, bool]{Run: func(c *incur.Context[args]) (bool, error) {
		return c.Env.Kind() == incur.Server, nil
	}})

	call(app, "--env=local", "SSH_CLIENT=somewhere")
	// Output: {"ok":true,"data":false}
}

func ExampleCall_Select() {
	type args struct {
		Colour *string `enum:"red,blue"`
	}
	app := incur.New("paint", incur.Options{})
	app.Add(incur.Command[args, string]{Run: func(c *incur.Context[args]) (string, error) {
		if c.Args.Colour != nil {
			return *c.Args.Colour, nil
		}
		return c.Select("Which colour?", "red", "blue")
	}})

	call(app, "--format text")
	// Output:
	// Error (INPUT_REQUIRED): there is nobody to ask: Which colour?
	// Call again with the answer (red|blue) as an argument.
}

func ExampleInteract() {
	type form struct{ Run func() error }
	app := incur.New("order", incur.Options{})
	app.Add(incur.Command[incur.None, []string]{Run: func(c *incur.Context[incur.None]) ([]string, error) {
		var toppings []string
		picker := form{Run: func() error { return nil }} // A library such as huh would fill toppings.
		err := incur.Interact(c.Call, "Which toppings?", picker.Run)
		return toppings, err
	}})

	call(app, "")
	// Output:
	// {"ok":false,"error":{"code":"INPUT_REQUIRED","message":"there is nobody to ask: Which toppings?","hint":"Call again with the answer as an argument.","details":{"question":"Which toppings?"}}}
}

func ExampleCall_Progress() {
	files := []string{"a", "b"}
	app := incur.New("upload", incur.Options{})
	app.Add(incur.Command[incur.None, int]{Run: func(c *incur.Context[incur.None]) (int, error) {
		bar := c.Progress("Uploading", int64(len(files)))
		for range files {
			bar.Add(1)
		}
		bar.End(nil)
		return len(files), nil
	}})

	call(app, "", "INCUR_AGENT=0")
	// Output:
	// ✓ Uploading
	// 2
}

func ExampleProgress_Write() {
	app := incur.New("download", incur.Options{})
	app.Add(incur.Command[incur.None, int64]{Run: func(c *incur.Context[incur.None]) (int64, error) {
		body, size := strings.NewReader("cut short"), int64(2000)
		return io.Copy(io.Discard, io.TeeReader(body, c.Progress("Downloading", size)))
	}})

	call(app, "", "INCUR_AGENT=0")
	// Output:
	// ! Downloading: stopped at 9 B of 2.0 kB
	// 9
}

func ExampleProgress_Set() {
	app := incur.New("restore", incur.Options{})
	app.Add(incur.Command[incur.None, incur.None]{Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		bar := c.Progress("Restoring", 5e9).InBytes()
		for _, position := range []int64{1e9, 4e9, 5e9} {
			bar.Set(position)
		}
		return incur.None{}, nil
	}})

	call(app, "", "INCUR_AGENT=0")
	// Output: ✓ Restoring
}

func ExampleCall_Exec() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, incur.None]{LocalOnly: true, Run: func(c *incur.Context[incur.None]) (incur.None, error) {
		return incur.None{}, c.Exec(exec.Command("go", "env", "GOFLAGS"))
	}})

	call(app, "", "INCUR_AGENT=0", "GOFLAGS=-trimpath")
	// Output: -trimpath
}

func ExampleDynamic() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Dynamic{
		Name: "edit", Summary: "Edit an issue", Positionals: []string{"id"},
		Input: json.RawMessage(`{"required": ["id"], "properties": {
			"id": {"type": "integer"}, "title": {"type": "string"}, "due_date": {"type": ["string", "null"]}
		}}`),
		Run: func(c *incur.Context[json.RawMessage]) (json.RawMessage, error) { return c.Args, nil },
	})

	call(app, "edit 7 --due-date 2027-01-31")
	call(app, `edit 7 --input-json {"due_date":null}`)
	// Output:
	// {"ok":true,"data":{"id":7,"due_date":"2027-01-31"}}
	// {"ok":true,"data":{"id":7,"due_date":null}}
}

func ExampleCallForLoad() {
	type flags struct {
		Team string `default:"core"`
	}
	var globals incur.Globals[flags]
	teamOf := func(c *incur.Call) string { return globals.Get(c).Team } // as commands use it too

	app := incur.New("tool", incur.Options{})
	app.Add(globals, incur.Lazy{Name: "job", Load: func(_ context.Context, env incur.Env) ([]incur.Definition, error) {
		c, err := incur.CallForLoad(env)
		if err != nil {
			return nil, err
		}
		return []incur.Definition{incur.Command[incur.None, string]{Name: teamOf(c), Run: func(*incur.Context[incur.None]) (string, error) { return "ran", nil }}}, nil
	}})

	call(app, "job web --team web")
	// Output: {"ok":true,"data":"ran"}
}

func ExampleLazy() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Lazy{Name: "job", Summary: "Run a job", Load: func(_ context.Context, env incur.Env) ([]incur.Definition, error) {
		var jobs []incur.Definition
		for name := range strings.SplitSeq(env.Get("JOBS"), ",") {
			jobs = append(jobs, incur.Command[incur.None, string]{Name: name, Run: func(*incur.Context[incur.None]) (string, error) {
				return "ran " + name, nil
			}})
		}
		return jobs, nil
	}})

	call(app, "job backup", "JOBS=backup,report")
	// Output: {"ok":true,"data":"ran backup"}
}
