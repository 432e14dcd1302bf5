package incur_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

var serverFields = []output.Column{
	{Path: "name", Tone: output.Strong},
	{Path: "status", Tones: map[string]output.Tone{"running": output.Good}},
	{Path: "created", Title: "age", As: output.AsAge},
	{Title: "login", Text: output.Computed(func(s server) string { return "root@" + s.Net.IPv4.IP })},
	{Section: "Network", Path: "net.ipv4.dns_ptr", Title: "name"},
	{Section: "Storage", Path: "disk", As: output.AsSize},
	{Section: "Network", Path: "self_url", Title: "url"},
	{Section: "Storage", Path: "backup_window", Title: "backup"},
	{Section: "Storage", Path: "volumes"},
	{Path: "notes", Title: "lines", OnRequest: true, Text: output.Computed(func(notes string) string { return fmt.Sprint(strings.Count(notes, "\n")) })},
}

func serverShell(t *testing.T) *incurtest.Shell {
	type wrapper struct {
		Server server `json:"server"`
	}
	get, list, wrapped := returning("get", servers()[0]), returning("list", servers()), returning("wrapped", wrapper{servers()[0]})
	get.Columns, list.Columns, wrapped.Columns, wrapped.Table = serverFields, serverFields, serverFields, "server"
	watch := incur.Command[incur.None, server]{Name: "watch", Columns: serverFields, Stream: func(_ *bare, send func(server) error) error { return send(servers()[0]) }}
	remove := incur.Command[incur.None, []server]{Name: "delete", Columns: serverFields[:2], Run: func(*bare) ([]server, error) {
		return incur.Partial(servers()[:1], fmt.Errorf("deleting database: %w", errLocked), errors.New("deleting queue: connection reset"))
	}}
	app := appOf(get, list, wrapped, watch, remove)
	if err := app.Check(); err != nil {
		t.Fatal(err)
	}
	return incurtest.New(t, app)
}

func TestGoldenTerminal(t *testing.T) {
	sh := serverShell(t)
	delete(sh.Env, "NO_COLOR")
	var transcript strings.Builder
	for _, sh.Width = range []int{80, 140} {
		for _, line := range []string{"get", "list", "list --fields name,lines,self_url", "delete"} {
			r := sh.Person(words(line)...)
			fmt.Fprintf(&transcript, "=== tool %s, at %d columns\n%s", line, sh.Width, strings.ReplaceAll(r.Stdout+r.Stderr, "\x1b", "␛"))
		}
	}
	compareGolden(t, "terminal.golden", transcript.String())
}

func TestColumnsLeadIntoAWrappedObject(t *testing.T) {
	sh := serverShell(t)
	equal(t, sh.Person("wrapped").Stdout, sh.Person("get").Stdout)
	equal(t, sh.Person("wrapped", "--fields", "lines,login").Stdout, "lines: 30\nlogin: root@10.0.0.9\n")
}

func TestComputedColumnsAreForTextAlone(t *testing.T) {
	sh := serverShell(t)
	r := sh.Agent("watch", "--format", "text", "--fields", "login,lines")
	equal(t, r.Stdout+r.Stderr, "login          lines\n─────────────  ─────\nroot@10.0.0.9     30\n")
	equal(t, outcome(sh.Agent("list", "--fields", "login")), "VALIDATION_ERROR fields")
	if brief := sh.Agent("get", "--brief").Stdout; strings.Contains(brief, "notes") || strings.Contains(brief, "login") || !strings.Contains(brief, "self_url") {
		t.Error(brief)
	}
	e2e.Contains(t, sh.Person("get", "--fields", "notes").Stdout, "line 0")

	equal(t, sh.Person("get", "--fields", "age,url").Stdout, "age: 3h ago\nurl: https://api.example.com/servers/101\n")

	wrong := withColumns(output.Column{Title: "n", Text: output.Computed(func(int) string { return "" })})
	e2e.Contains(t, shellOf(t, wrong).Agent("--format", "text").Stdout, "(not computed: ")
}

func TestColumnsThatWouldHideEachOtherAreFaults(t *testing.T) {
	for _, columns := range [][]output.Column{
		{{Path: "net"}, {Path: "id", Section: "net"}},
		{{Path: "id", Section: "a"}, {Path: "id", Section: "a"}},
		{{Text: output.Computed(func(server) string { return "" })}},
		{{Title: "no path"}},
	} {
		if appOf(withColumns(columns...)).Check() == nil {
			t.Errorf("%+v passed", columns)
		}
	}
}

func TestAnEmptyValueIsADashOnATerminal(t *testing.T) {
	row := map[string]any{"a": nil, "b": "", "c": []int{}, "d": map[string]int{}, "e": server{}.Created}
	sh := shellOf(t, returning("one", row), returning("rows", []any{row, map[string]int{"f": 1}}))
	equal(t, sh.Person("one").Stdout, "a: -\nb: -\nc: -\nd: -\ne: -\n")
	equal(t, sh.Person("rows", "--no-header").Stdout, "-  -  -  -  -  -\n-  -  -  -  -  1\n")
	equal(t, sh.Agent("one", "--format", "text").Stdout, "a: null\nb: \"\"\nc: (none)\nd: (empty)\ne: 0001-01-01 00:00:00 UTC\n")
}

func TestAURLIsWholeOrLeftOut(t *testing.T) {
	random, begun := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`https:\S*`)
	for range 60 {
		url := "https://example.com/" + strings.Repeat("a|", random.IntN(50)) + "end"
		text := strings.Repeat([]string{"word ", "語"}[random.IntN(2)], random.IntN(12)) + url + " and more"
		row := map[string]any{"name": "web", "url": url, "text": text, "urls": []string{url, url}}
		sh := shellOf(t, returning("one", row), returning("rows", []any{row, row}), incur.Command[incur.None, any]{
			Name: "stream", Stream: func(_ *bare, send func(any) error) error {
				return errors.Join(send(map[string]any{"name": "a", "url": "none", "text": strings.Repeat("x", 200)}), send(row))
			},
		})
		sh.Width = 30 + random.IntN(120)
		for _, line := range []string{"one", "rows", "rows --fields name,url,text", "stream", "stream --fields url,text"} {
			shown := sh.Person(words(line)...).Stdout
			for _, found := range begun.FindAllString(shown, -1) {
				if strings.TrimSuffix(found, ",") != url {
					t.Fatalf("%s at %d columns:\n%s", line, sh.Width, shown)
				}
			}
		}
		e2e.Contains(t, sh.Person("one").Stdout, url)
	}
}
