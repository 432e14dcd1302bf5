package jq_test

import (
	"context"
	"os"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/jq"
)

func ExampleInstall() {
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, []int]{Run: func(*incur.Context[incur.None]) ([]int, error) { return []int{1, 2, 3}, nil }})
	jq.Install(app, jq.Options{})

	app.Run(context.Background(), incur.Process{Args: []string{"--jq", "add"}, Stdout: os.Stdout})
	// Output: {"ok":true,"data":6}
}
