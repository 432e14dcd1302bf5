package incurtest_test

import (
	"context"
	"fmt"
	"os"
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
