package main

import (
	"testing"

	"github.com/incurgo/incur-go/incur/incurtest"
)

func TestTodo(t *testing.T) {
	app := newApp()
	if err := app.Check(); err != nil {
		t.Fatal(err)
	}
	sh := incurtest.New(t, app)
	sh.Agent("add", "Buy milk")
	sh.SameData("list")

	sh.Answers = []string{"n"}
	sh.Person("clear")
	if tasks := incurtest.Value[[]task](t, sh.Agent("list")); len(tasks) != 1 {
		t.Errorf("declining left %v", tasks)
	}
}
