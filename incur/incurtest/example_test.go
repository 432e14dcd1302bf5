package incurtest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

// exampleT stands in for the *testing.T that an Example does not get.
type exampleT struct {
	testing.TB
	dir string
}

func (t exampleT) TempDir() string              { return t.dir }
func (exampleT) Context() context.Context       { return context.Background() }
func (exampleT) Logf(string, ...any)            {}
func (exampleT) Helper()                        {}
func (exampleT) Errorf(format string, a ...any) { fmt.Printf(format+"\n", a...) }

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	t := exampleT{dir: dir}

	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, string]{Name: "hello", Run: func(c *incur.Context[incur.None]) (string, error) {
		if c.Agent {
			return "beep", nil
		}
		return c.Input("Name?")
	}})

	sh := incurtest.New(t, app)
	fmt.Println(incurtest.Value[string](t, sh.Agent("hello")))
	sh.Answers = []string{"world"}
	sh.SameData("hello")
	// Output:
	// beep
	// the data of ["hello"] depends on who asks
	// person: "world"
	// agent:  "beep"
}

func ExampleMiddleware() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	t := exampleT{dir: dir}

	needsUser := func(c *incur.Call, next incur.Next) (any, error) {
		if c.Header("X-User") == "" {
			return nil, &incur.Error{Code: incur.CodeUnauthorized}
		}
		return next(c)
	}
	sh := incurtest.Middleware(t, needsUser, func(*incur.Call) (string, error) { return "ran", nil })
	fmt.Println(sh.HTTP("", "").Err.Code)
	sh.Header["X-User"] = "admin"
	fmt.Println(sh.HTTP("", "").Data)
	// Output:
	// UNAUTHORIZED
	// "ran"
}

func ExampleShell_Compatible() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	t := exampleT{dir: dir}

	newApp := func(effect incur.Effect) *incur.App {
		app := incur.New("tool", incur.Options{})
		app.Add(incur.Command[incur.None, string]{Name: "sync", Effect: effect, Run: func(*incur.Context[incur.None]) (string, error) { return "", nil }})
		return app
	}
	released, _ := newApp(incur.Writes).List(t.Context(), incur.Process{}).Manifest() // as "tool manifest" prints it
	path := filepath.Join(dir, "manifest.json")
	_ = os.WriteFile(path, released, 0o644)

	incurtest.New(t, newApp(incur.Destructive)).Compatible(path)
	// Output: BREAKS tool sync: the effect changed from writes to destructive
}
