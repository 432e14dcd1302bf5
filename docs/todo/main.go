// Todo is the tool that docs/guide.md builds.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/incurgo/incur-go/incur"
)

func main() { newApp().Main() }

func newApp() *incur.App {
	app := incur.New("todo", incur.Options{Summary: "Keep a list of tasks"})
	app.Add(
		incur.Command[addArgs, task]{Name: "add", Summary: "Add a task", Run: add},
		incur.Command[incur.None, []task]{Name: "list", Summary: "List the tasks", Effect: incur.ReadOnly, Run: list},
		incur.Command[incur.None, incur.None]{Name: "clear", Summary: "Delete every task", Effect: incur.Destructive, Run: clearAll},
	)
	return app
}

type addArgs struct {
	Title    string `arg:"" jsonschema:"pattern=^[^\\t\\n]+$" help:"What to do."`
	Priority string `short:"p" enum:"low,high" default:"low" help:"How urgent it is."`
}

type task struct {
	Title    string `json:"title"`
	Priority string `json:"priority"`
}

func add(c *incur.Context[addArgs]) (task, error) {
	file, err := os.OpenFile(c.Env.Path("todo.txt"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return task{}, err
	}
	_, err = fmt.Fprintf(file, "%s\t%s\n", c.Args.Priority, c.Args.Title)
	c.Suggest("See them all", "list")
	return task{c.Args.Title, c.Args.Priority}, errors.Join(err, file.Close())
}

func list(c *incur.Context[incur.None]) ([]task, error) {
	text, err := os.ReadFile(c.Env.Path("todo.txt"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var tasks []task
	for line := range strings.Lines(string(text)) {
		priority, title, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		tasks = append(tasks, task{title, priority})
	}
	return tasks, nil
}

func clearAll(c *incur.Context[incur.None]) (incur.None, error) {
	err := os.Remove(c.Env.Path("todo.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return incur.None{}, &incur.Error{Code: "NO_TASKS", Message: "there are no tasks", Hint: "Add one first."}
	}
	return incur.None{}, err
}
