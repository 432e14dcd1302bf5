package incur_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

// server is a row as an SDK gives it: wide, nested, and with no tags of ours.
type server struct {
	ID      int       `json:"id"`
	Name    string    `json:"name"`
	Status  string    `json:"status"`
	Created time.Time `json:"created"`
	Net     struct {
		IPv4 struct {
			IP  string `json:"ip"`
			DNS string `json:"dns_ptr"`
		} `json:"ipv4"`
	} `json:"net"`
	Disk    int64   `json:"disk"`
	Backup  *string `json:"backup_window"`
	SelfURL string  `json:"self_url"`
	Notes   string  `json:"notes"`
	Volumes []maker `json:"volumes"`
}

func servers() []server {
	all := make([]server, 3)
	for i := range all {
		s := &all[i]
		s.ID, s.Name, s.Status = 101+i, []string{"web", "database", "queue"}[i], []string{"running", "off", "running"}[i]
		s.Created, s.Disk = time.Now().Add(-time.Duration(3+50*i)*time.Hour), int64(20e9*(i+1))
		s.Net.IPv4.IP, s.Net.IPv4.DNS = fmt.Sprint("10.0.0.", 9+i), fmt.Sprintf("static.%d.clients.example.com", i)
		s.SelfURL, s.Notes, s.Volumes = fmt.Sprint("https://api.example.com/servers/", s.ID), strings.Repeat(fmt.Sprint("line ", i, "\n"), 30), []maker{{i, "data"}}
	}
	return all
}

func withColumns(columns ...output.Column) incur.Command[incur.None, []server] {
	command := returning("", servers())
	command.Columns = columns
	return command
}

var serverColumns = []output.Column{
	{Path: "name"},
	{Path: "status", Tones: map[string]output.Tone{"running": output.Good}},
	{Path: "net.ipv4.ip", Title: "ip"},
	{Path: "disk", As: output.AsSize},
	{Path: "created", Title: "age", As: output.AsAge},
	{Path: "backup_window", Title: "backup"},
}

func TestColumnsAreTheTable(t *testing.T) {
	sh := shellOf(t, withColumns(serverColumns...))
	equal(t, "\n"+sh.Person().Stdout, `
name      status   ip            disk  age     backup
────────  ───────  ─────────  ───────  ──────  ──────
web       running  10.0.0.9   20.0 GB  3h ago       -
database  off      10.0.0.10  40.0 GB  2d ago       -
queue     running  10.0.0.11  60.0 GB  4d ago       -
`)
	equal(t, sh.Person("--fields", "disk,id", "--no-header", "--limit", "1").Stdout, "20.0 GB  101\n")
	e2e.Lacks(t, sh.Agent("--format", "text").Stdout, "ago", "notes")
	e2e.Contains(t, sh.Agent("--brief").Stdout, `[{"name":"web","status":"running","net":{"ipv4":{"ip":"10.0.0.9"}},"disk":20000000000,"created":"`)
	e2e.Contains(t, sh.Agent("--brief", "--format", "csv").Stdout, "name,status,net.ipv4.ip,disk,created,backup_window\n")
	e2e.Contains(t, sh.Agent().Stdout, `"notes"`)
	sh.SameData()

	sh.Width = 30
	e2e.Contains(t, sh.Person().Stdout, "web       running  10.0.0.9\n", "Left out: 3 fields.")
	sh.Width, sh.Env["NO_COLOR"] = 80, ""
	e2e.Contains(t, sh.Person().Stdout, "\x1b[32mrunning")
}

func TestCheckVerifiesColumns(t *testing.T) {
	for want, columns := range map[string][]output.Column{
		`the column "net.ipv4.pi": net.ipv4 has no field "pi"`: {{Path: "name"}, {Path: "net.ipv4.pi"}},
		`the column "name": a size or a length of time needs`:  {{Path: "name", As: output.AsSize}},
		`the column "net": an age needs a time`:                {{Path: "net", As: output.AsAge}},
		`the column "id": the title "name" is used twice`:      {{Path: "name"}, {Path: "id", Title: "name"}},
		`the column "a..b": a field's name is missing`:         {{Path: "a..b"}},
	} {
		e2e.Contains(t, fmt.Sprint(appOf(withColumns(columns...)).Check()), want)
	}
	equal(t, appOf(withColumns(serverColumns...)).Check(), nil)
}

func TestATerminalGetsTheMostTellingColumnsThatFit(t *testing.T) {
	sh := shellOf(t, returning("list", servers()), streaming("stream", servers()...))
	sh.Width = 60
	equal(t, "\n"+sh.Person("list").Stdout, `
 id  name      status   created  net.ipv4.ip  volumes.name
───  ────────  ───────  ───────  ───────────  ────────────
101  web       running  3h ago   10.0.0.9     data
102  database  off      2d ago   10.0.0.10    data
103  queue     running  4d ago   10.0.0.11    data
Left out: disk +5. Use --fields or --format yaml.
`)
	stream := sh.Person("stream").Stdout
	e2e.Contains(t, stream, "Left out", "queue")
	equal(t, strings.Count(stream, "\n"), 6)
	e2e.Contains(t, sh.Agent("list", "--format", "text").Stdout, "self_url", "dns_ptr", "backup_window: null")
}

func TestBriefDoesNotDependOnTheTerminalOrTheRowsKept(t *testing.T) {
	sh := shellOf(t, returning("", servers()))
	for _, flags := range []string{"", "--limit 1", "--where id=102"} {
		header, _, _ := strings.Cut(sh.Agent(words("--brief --format csv "+flags)...).Stdout, "\n")
		equal(t, header, "id,name,status,created,net.ipv4.ip")
	}
	sh.Width = 200
	header, _, _ := strings.Cut(sh.Person("--brief").Stdout, "\n")
	equal(t, strings.Join(strings.Fields(header), ","), "id,name,status,created,net.ipv4.ip")
}

func TestAnyRowsFitOneLineEach(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	word := func() string {
		return strings.Repeat([]string{"界", "a b", "x\n", "\x1b[2J", "é\t"}[random.IntN(5)], random.IntN(25))
	}
	for range 200 {
		all, keys := make([]map[string]any, 1+random.IntN(4)), []string{"name", "id", word(), word(), word()}
		for i := range all {
			all[i] = map[string]any{"n": i}
			for _, key := range keys[:1+random.IntN(len(keys))] {
				all[i][key] = []any{word(), nil, []string{word(), word()}, map[string]string{word(): word()}, []map[string]int{{"a": 1}}}[random.IntN(5)]
			}
		}
		sh := shellOf(t, returning("", all))
		sh.Width = 40 + random.IntN(80)
		table, _, _ := strings.Cut(sh.Person().Stdout, "\nL") // as both notes begin
		lines := strings.Split(strings.TrimSuffix(table, "\n"), "\n")
		for _, line := range lines {
			if term.Width(line) > sh.Width || strings.Contains(line, "\x1b") || len(lines) != len(all)+2 {
				t.Fatalf("%d rows at %d columns:\n%s", len(all), sh.Width, table)
			}
		}
	}
}

func TestCellsKeepTheirLooks(t *testing.T) {
	type row struct {
		State   output.Styled `json:"state"`
		Version string        `json:"version"`
		Count   *int          `json:"count"`
	}
	sh := shellOf(t, returning("", []row{{output.Bad.Paint("down"), "1.2.3", new(5)}, {output.Good.Paint("up"), "10.20.30", nil}}))
	equal(t, sh.Person("--no-header").Stdout, "down   1.2.3         5\nup     10.20.30      -\n")
	equal(t, sh.Agent("--format", "csv", "--no-header").Stdout, "down,1.2.3,5\nup,10.20.30,\n")
	sh.Env["NO_COLOR"] = ""
	e2e.Contains(t, sh.Person().Stdout, "\x1b[32mup")
	e2e.Contains(t, sh.Person("--fields", "state").Stdout, "\x1b[32mup")
}
