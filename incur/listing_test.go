package incur_test

import (
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func namesOf(commands []incur.CommandInfo) string {
	var names []string
	for _, c := range commands {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

func TestAListingHonoursOffered(t *testing.T) {
	var s source
	app := appOf(named("open"), named("drop"), s.lazy("api", named("ping"), named("drop")))
	app.Group("db", incur.GroupOptions{}).Add(named("drop"))
	listing := app.List(t.Context(), incur.Process{Offered: func(c incur.CommandInfo) bool { return !strings.HasSuffix(c.Name, "drop") }})

	equal(t, namesOf(listing.Declared()), "open")
	topics, _ := listing.Topics()
	alike(t, topics, []string{"open", "api"})
	equal(t, s.loads.Load(), 0)

	equal(t, namesOf(listing.Commands()), "open, api ping")
	index, _ := listing.Index()
	equal(t, index, "# tool\n\n- `tool open`\n- `tool api ping`\n"+indexFooter)
	for _, path := range []string{"drop", "db drop", "api drop"} {
		t.Run(path, func(t *testing.T) {
			_, err := listing.Find(words(path)...)
			equal(t, incur.AsError(err).Code, incur.CodeCommandNotFound)
			_, err = listing.Reference(words(path)...)
			equal(t, incur.AsError(err).Code, incur.CodeCommandNotFound)
		})
	}
}

func TestNarrowLoadsNothingThatItLeavesOut(t *testing.T) {
	for _, tc := range []struct {
		name             string
		include, exclude []string
		want             string
		loads            int32
	}{
		{"nothing named", nil, nil, "open, api ping, api issue list", 2},
		{"excluded", nil, []string{"api"}, "open", 0},
		{"not included", []string{"open"}, nil, "open", 0},
		{"a part excluded", nil, []string{"api issue"}, "open, api ping", 1},
		{"a part included", []string{"api issue list"}, nil, "api issue list", 2},
		{"exclude wins", []string{"api issue list"}, []string{"api"}, "", 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var s source
			app := appOf(named("open"), s.lazy("api", named("ping"), s.lazy("issue", named("list"))))
			p := incur.Process{}.Narrow(tc.include, tc.exclude)
			equal(t, namesOf(app.List(t.Context(), p).Commands()), tc.want)
			envelope, _ := app.Invoke(t.Context(), incur.Request{Path: words("api issue list"), Process: p})
			equal(t, envelope.OK, strings.Contains(tc.want, "list"))
			equal(t, s.loads.Load(), tc.loads)
		})
	}
}

func TestAHiddenOrLocalLazyIsNotServed(t *testing.T) {
	var s source
	hidden, local := s.lazy("", named("secret")), s.lazy("local", named("run"))
	hidden.Hidden, local.LocalOnly = true, true
	app := appOf(hidden, local)
	for _, path := range []string{"secret", "local run"} {
		e2e.Contains(t, invoke(t, app, incur.Request{Path: words(path)}), incur.CodeCommandNotFound)
	}
	equal(t, len(app.Commands()), 0)
	equal(t, s.loads.Load(), 0)
	expect(t, incurtest.New(t, app), map[string]string{"secret": `"secret"`, "local run": `"local run"`})
}

func TestAFaultyCommandIsLeftOutOfListings(t *testing.T) {
	app := configApp()
	app.Add(faulty[struct{ C chan int }]())
	sh := incurtest.New(t, app)
	for _, line := range []string{"--llms", "--llms-full", "--llms-full --json", "--schema", "config schema"} {
		t.Run(line, func(t *testing.T) {
			r := sh.Agent(words(line)...)
			equal(t, r.ExitCode, 0)
			e2e.Contains(t, r.Stdout, "other")
			e2e.Lacks(t, r.Stdout, "bad")
			e2e.Contains(t, r.Stderr, "Warning: 'tool bad' is left out: bad definition: struct.C: chan int cannot be an input")
		})
	}
	expect(t, sh, map[string]string{"bad --llms": "INTERNAL", "bad --schema": "INTERNAL"})
	index, err := app.Index()
	e2e.Contains(t, index, "tool other")
	equal(t, incur.AsError(err).Code, incur.CodeInternal)
}
