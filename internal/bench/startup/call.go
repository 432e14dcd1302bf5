package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/bench/rig"
)

// runCall times one call through "incur api", from an index of GitHub's document to a server on loopback.
func runCall(w *rig.Workspace, o options) error {
	const issues = `[{"number":1,"title":"Found a bug","state":"open"}]`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, issues)
	}))
	defer server.Close()
	index, err := openapi.Compile(context.Background(), openapi.Options{File: o.document})
	if err != nil {
		return err
	}
	if err := w.Write("github.index", index); err != nil {
		return err
	}
	greet, err := w.Build("greet", rig.Module+"/examples/greet")
	if err != nil {
		return err
	}
	incur, err := w.Build("incur", rig.Module+"/incur/cmd/incur")
	if err != nil {
		return err
	}

	newTrial := func(title, want string, argv ...string) *trial {
		return &trial{tool: tool{framework: title, argv: argv}, task: result, check: holds(want)}
	}
	call := []string{incur, "api", w.Path("github.index"), mountedOperation, "octo", "hello", "--state", "open", "--base-url", server.URL}
	trials := []*trial{
		newTrial("`greet world`", "world", greet, "world"),
		newTrial("`incur --version`", "\n", incur, "--version"),
		newTrial("The call with `--dry-run`", "/repos/octo/hello/issues?state=open", append(call, "--dry-run")...),
		newTrial("The call", `{"ok":true,"data":`+issues, call...),
	}
	if err := verify(w, trials); err != nil {
		return err
	}
	if err := measure(w, trials, o.runs); err != nil {
		return err
	}

	rig.Table("One call through `incur api`", "Program", "ms", "× greet", "CPU ms", "× greet", "Peak MB")
	for _, t := range trials {
		wall, cpu := median(t.wall), median(t.cpu)
		rig.Row(t.framework, cell("%.2f", wall), cell("%.2f", wall/median(trials[0].wall)),
			cell("%.2f", cpu), cell("%.2f", cpu/median(trials[0].cpu)), cell("%.1f", t.peak/megabyte))
	}
	return nil
}
