package incur_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// mergedApp has the hand-written groups "deploy" and "deploy log" over a mount that has the same two.
type mergedApp struct {
	*incur.App
	mount  source
	deploy *incur.Group
	// prefix is the mount's name and a space, or empty.
	prefix string
	// wrapped names the middleware that has run.
	wrapped []string
}

func (m *mergedApp) note(name string) incur.Middleware {
	return func(c *incur.Call, next incur.Next) (any, error) {
		m.wrapped = append(m.wrapped, name)
		return next(c)
	}
}

// eachMerge runs test for each way to add a mount beside hand-written groups. opts are those of "deploy".
func eachMerge(t *testing.T, opts incur.GroupOptions, test func(t *testing.T, m *mergedApp)) {
	t.Helper()
	for _, way := range []string{"no name", "inside a Lazy", "mount first", "group first"} {
		t.Run(way, func(t *testing.T) {
			m, inner := &mergedApp{App: configApp()}, new(source)
			mount := m.mount.lazy("", named("ping"),
				inner.lazy("deploy", inner.lazy("list", named("")), returning("both", "mounted"), inner.lazy("log", named("tail"))),
				incur.Shortcuts(func(word string) []string {
					return map[string][]string{"listDeploys": {"deploy", "list"}, "getBoth": {"deploy", "both"}}[word]
				}))
			mount.Middleware = []incur.Middleware{m.note("mount")}
			group := m.Group
			switch way {
			case "no name":
				m.Add(mount)
			case "inside a Lazy":
				m.Add(inner.lazy("", mount))
			case "mount first":
				mount.Name, m.prefix = "api", "api "
				m.Add(mount)
				group = m.Group("api", incur.GroupOptions{}).Group
			case "group first":
				mount.Name, m.prefix = "api", "api "
				group = m.Group("api", incur.GroupOptions{}).Group
				m.Add(mount)
			}
			m.deploy = group("deploy", opts)
			m.deploy.Add(named("rollout"), returning("both", "written"))
			m.deploy.Group("log", incur.GroupOptions{}).Add(named("follow"))
			test(t, m)
		})
	}
}

func (m *mergedApp) line(line string) []string { return words(m.prefix + line) }

// served returns the names of what a transport offers to p.
func (m *mergedApp) served(t *testing.T, p incur.Process) string {
	var names []string
	for _, c := range m.List(t.Context(), p).Commands() {
		if name, isOurs := strings.CutPrefix(c.Name, m.prefix+"deploy "); isOurs {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

func TestEveryReaderSeesOneMergedGroup(t *testing.T) {
	eachMerge(t, incur.GroupOptions{Aliases: []string{"d"}}, func(t *testing.T, m *mergedApp) {
		m.Add(incur.Shortcuts(func(word string) []string { return map[string][]string{"tail": m.line("deploy log tail")}[word] }))
		equal(t, m.Check(), nil)
		sh, p := incurtest.New(t, m.App), m.prefix
		expect(t, sh, map[string]string{
			p + "deploy rollout":    `"` + p + `deploy rollout"`,
			p + "d list":            `"` + p + `deploy list"`,
			p + "listDeploys":       `"` + p + `deploy list"`,
			p + "deploy log follow": `"` + p + `deploy log follow"`,
			p + "deploy log tail":   `"` + p + `deploy log tail"`,
			"tail":                  `"` + p + `deploy log tail"`,
			p + "deploy both":       `"written"`,
			p + "getBoth":           `"mounted"`,
		})
		equal(t, m.served(t, incur.Process{}), "rollout, both, log follow, log tail, list")
		equal(t, m.served(t, incur.Process{}.Narrow([]string{p + "deploy log"}, []string{p + "deploy log follow"})), "log tail")
		e2e.Contains(t, invoke(t, m.App, incur.Request{Path: m.line("deploy log tail")}), `"ok":true`)
		equal(t, sh.Agent(m.line("deploy lsit")...).Err.Hint, "Did you mean 'tool "+p+"deploy list'?")

		manifest, err := m.List(t.Context(), incur.Process{}).Manifest()
		equal(t, err, nil)
		e2e.Contains(t, string(manifest), "deploy rollout", "deploy log tail", "Loaded deploy")
		equal(t, strings.Count(sh.Agent(m.line("--help")...).Stdout, "Loaded deploy"), 1)
		for _, line := range []string{p + "deploy --help", p + "deploy --schema", "--llms", "config schema"} {
			e2e.Contains(t, sh.Agent(words(line)...).Stdout, "rollout", "list")
		}
		e2e.Contains(t, sh.Agent(append(words("__complete fish "+p+"deploy log"), "")...).Stdout, "follow", "tail")
	})
}

func TestAHandWrittenCommandNeedsNoMount(t *testing.T) {
	eachMerge(t, incur.GroupOptions{}, func(t *testing.T, m *mergedApp) {
		m.mount.down.Store(true)
		sh := incurtest.New(t, m.App)
		for _, line := range []string{"deploy rollout", "deploy --json log follow", "deploy rollout --help", "deploy both --schema"} {
			equal(t, sh.Agent(m.line(line)...).Err, nil)
		}
		e2e.Contains(t, invoke(t, m.App, incur.Request{Path: m.line("deploy log follow")}), `"ok":true`)
		e2e.Contains(t, fmt.Sprint(m.List(t.Context(), incur.Process{}).Declared()), "deploy rollout")
		equal(t, m.mount.loads.Load(), 0)

		equal(t, outcome(sh.Agent(m.line("deploy log tail")...)), incur.CodeLoadFailed)
		help := sh.Agent(m.line("deploy --help")...)
		e2e.Contains(t, help.Stdout, "rollout")
		e2e.Contains(t, help.Stderr, "no route to host")
	})
}

func TestAGroupWrapsWhatIsMergedIntoIt(t *testing.T) {
	eachMerge(t, incur.GroupOptions{}, func(t *testing.T, m *mergedApp) {
		sh := incurtest.New(t, m.App)
		sh.Agent(m.line("deploy list")...) // the order in which things are loaded and added does not matter
		m.deploy.Use(m.note("group"))
		m.Use(m.note("app"))
		for line, want := range map[string]string{
			"deploy list": "app group mount", "listDeploys": "app group mount", "getBoth": "app group mount", "deploy log tail": "app group mount",
			"deploy rollout": "app group", "ping": "app mount",
		} {
			m.wrapped = nil
			sh.Agent(m.line(line)...)
			equal(t, line+": "+strings.Join(m.wrapped, " "), line+": "+want)
		}
	})
}

func TestAGroupKeepsWhatIsMergedIntoItFromServers(t *testing.T) {
	for _, opts := range []incur.GroupOptions{{Hidden: true}, {LocalOnly: true}} {
		eachMerge(t, opts, func(t *testing.T, m *mergedApp) {
			sh := incurtest.New(t, m.App)
			for _, line := range []string{"deploy list", "listDeploys", "getBoth", "deploy log tail"} {
				equal(t, sh.Agent(m.line(line)...).Err, nil)
				e2e.Contains(t, invoke(t, m.App, incur.Request{Path: m.line(line)}), incur.CodeCommandNotFound)
			}
			equal(t, m.served(t, incur.Process{}), "")
			equal(t, strings.Contains(sh.Agent("--llms").Stdout, "deploy"), opts.LocalOnly)
		})
	}
}

func TestAMergedGroupHasOneSectionAndOneSetOfGlobals(t *testing.T) {
	type cloud struct{ Region string }
	eachMerge(t, incur.GroupOptions{}, func(t *testing.T, m *mergedApp) {
		var clouds incur.Globals[cloud]
		m.deploy.Add(clouds, echo[struct{ Wide bool }](""))
		m.deploy.Use(func(c *incur.Call, _ incur.Next) (any, error) {
			return nil, &incur.Error{Code: "IN_" + clouds.Get(c).Region}
		})
		section := "commands: {deploy: {options: {region: EU, wide: true}, commands: {rollout: {}, list: {options: {region: US}}, log: {commands: {tail: {}, follow: {}}}}}}"
		if m.prefix != "" {
			section = "commands: {api: {" + section + "}}"
		}
		sh, p := incurtest.New(t, m.App), m.prefix
		sh.WriteFile("c.yaml", section)
		expect(t, sh, map[string]string{
			p + "deploy --region AU list":         "IN_AU",
			p + "listDeploys --region AU":         "IN_AU",
			p + "deploy list --config c.yaml":     "IN_US",
			p + "deploy log tail --config c.yaml": "IN_EU",
			p + "deploy rollout --config c.yaml":  "IN_EU",
		})
	})
}

func TestALazyKeepsItsOwnSettingsBesideAGroup(t *testing.T) {
	type cloud struct{ Region string }
	type zone struct{ Zone string }
	var s source
	var clouds incur.Globals[cloud]
	where := incur.Command[incur.None, string]{Name: "where", Run: func(c *bare) (string, error) { return clouds.Get(c.Call).Region, nil }}
	api := s.lazy("api", clouds, incur.Globals[zone]{}, where)
	api.Aliases, api.LocalOnly = []string{"a"}, true
	app := configApp()
	app.Add(api)
	where.Name = "mine"
	app.Group("api", incur.GroupOptions{}).Add(where, incur.Globals[zone]{})
	equal(t, app.Check(), nil)

	sh := incurtest.New(t, app)
	sh.WriteFile("c.yaml", "commands: {api: {options: {region: eu}}}")
	expect(t, sh, map[string]string{"a where --config c.yaml": `"eu"`, "a mine --config c.yaml": `""`, "api --region us where": `"us"`})
	e2e.Contains(t, invoke(t, app, incur.Request{Path: words("api where")}), incur.CodeCommandNotFound)
	e2e.Contains(t, invoke(t, app, incur.Request{Path: words("api mine")}), `"ok":true`)
}

func TestAGroupWithNoCommandsGuardsAMountedOne(t *testing.T) {
	type cloud struct{ Region string }
	var s source
	var scope incur.Key[string]
	mount := s.lazy("", s.lazy("admin", named("drop")))
	mount.Annotations = []incur.Annotation{scope.Annotate("read")}
	app := appOf(mount)
	admin := app.Group("admin", incur.GroupOptions{Annotations: []incur.Annotation{scope.Annotate("admin")}})
	admin.Use(deny)
	admin.Add(incur.Globals[cloud]{})
	equal(t, app.Check(), nil)
	e2e.Contains(t, invoke(t, app, incur.Request{Path: words("admin drop"), Input: json.RawMessage("{}")}), "DENIED")

	listing := app.List(t.Context(), incur.Process{})
	alike(t, listing.OpenGlobals(), []string{"--region"})
	needed, _ := scope.Of(listing.Commands()[0])
	equal(t, needed, "admin")

	app.Group("amdin", incur.GroupOptions{}).Use(deny)
	e2e.Contains(t, fmt.Sprint(app.Check()), "tool amdin: there are no commands")
}

func TestAGroupThatIsOnlyACommand(t *testing.T) {
	type withArgument struct {
		Name string `arg:"" json:"name"`
	}
	var s source
	app := appOf(s.lazy("", s.lazy("get", named("list")), s.lazy("status", named("list"))))
	app.Group("get", incur.GroupOptions{}).Add(echo[withArgument](""))
	app.Group("status", incur.GroupOptions{}).Add(named(""))
	app.Group("alone", incur.GroupOptions{}).Add(named(""))
	sh := incurtest.New(t, app)
	expect(t, sh, map[string]string{"get list": `{"name":"list"}`, "status": `"status"`})
	equal(t, s.loads.Load(), 0)
	expect(t, sh, map[string]string{"status list": `"status list"`, "status lsit": incur.CodeCommandNotFound, "alone x": incur.CodeValidation})
	equal(t, fmt.Sprint(app.Check()), "tool: 'tool get' hides the 'tool get' that a Lazy supplies; rename one of them, or leave that one out of the Lazy")
}

func TestCheckReportsWhatIsHiddenButNotAReplacedCommand(t *testing.T) {
	var s source
	app := appOf(s.lazy("", named("ping"), s.lazy("pong", named("")), s.lazy("issue", named("list")), s.lazy("user", named("list")), named("me")), named("me"))
	equal(t, app.Check(), nil)
	app.Group("ping", incur.GroupOptions{}).Add(named("all"))
	app.Group("pong", incur.GroupOptions{}).Add(named("all"))
	app.Group("ticket", incur.GroupOptions{Aliases: []string{"issue"}}).Add(named("all"))
	app.Add(named("user"))
	e2e.Contains(t, fmt.Sprint(app.Check()), "hides the 'tool ping'", "hides the 'tool pong'", "'tool ticket' hides the 'tool issue'", "hides the 'tool user'")
	expect(t, incurtest.New(t, app), map[string]string{"ping all": `"ping all"`, "pong all": `"pong all"`})
}
