package cobracli_test

import (
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestListLimitsHostedCommands(t *testing.T) {
	hosted := build(t, "hosted")
	for _, c := range []struct {
		list, line string
		runs       bool
	}{
		{"read-only", "repo tags x", true},
		{"read-only", "flood --help", true},
		{"read-only", "repo prune --help", true},
		{"read-only", "help repo prune", true},
		{"read-only", "repo", true},
		{"read-only", "--version", true},
		{"read-only", "repo ls", true},
		{"repo prune", "-r us repo prune", true},
		{"read-only", "repo delete x", false},
		{"writes", "repo prune", false},
		{"read-only", "repo --endpoint tags prune", false},
		{"read-only", "repo prune --endpoint --help", false},
		{"read-only", "repo prune -- --help", false},
		{"read-only", "raw --help", false},
	} {
		got := hosted.With("OLD_ALLOW=" + c.list).Pipe(strings.Fields(c.line)...)
		if isRefused := strings.Contains(got.Stdout, `"FORBIDDEN"`); isRefused == c.runs {
			t.Errorf("%s under %s: %+v", c.line, c.list, got)
		}
	}
}

func TestObserversSeeHostedCommands(t *testing.T) {
	observed := build(t, "observed")
	for line, want := range map[string]e2e.Result{
		"repo prune":  {Stdout: "prune [] in eu\n", Stderr: "seen repo prune [repo prune] 0\n"},
		"die":         {Stdout: "half\n", Stderr: "it broke\nseen die [die] 7\n", Exit: 7},
		"repo tags x": {Stdout: "tags [\"x\"] in eu\n", Stderr: "seen repo tags [repo tags x] 0\n"},
	} {
		if got := observed.Pipe(strings.Fields(line)...); got != want {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
	e2e.Lacks(t, observed.Pipe("repo", "prune", "--help").Stderr, "seen")
}
