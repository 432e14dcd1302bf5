package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// outline makes a document of operations written as "METHOD PATH [ID [TAG]]", each on a path of its own.
func outline(operations ...string) []byte {
	var paths []string
	for _, op := range operations {
		part := append(strings.SplitN(op, " ", 4), "", "")
		paths = append(paths, fmt.Sprintf(`%q:{%q:{"operationId":%q,"tags":[%q]}}`, part[1], part[0], part[2], part[3]))
	}
	return document(strings.Join(paths, ","))
}

func TestNames(t *testing.T) {
	for want, operations := range map[string][]string{
		"issue list, issue get-comments":                  {"get /a issueListIssues issue", "get /b issueGetComments issue"},
		"repository get, repository list-tags":            {"get /a repoGet repository", "get /b repoListTags repository"},
		"repos list-for-org":                              {"get /a repos/list-for-org repos"},
		"users list-followers-for-user":                   {"get /a users/list-followers-for-user users"},
		"core-v1 list-pod":                                {"get /a listCoreV1Pod core_v1"},
		"vector-stores get":                               {"get /a getVectorStore Vector stores"},
		"settings set-theme, settings set-font":           {"put /a setTheme settings", "put /b setFont settings"},
		"items read":                                      {"get /items/{item_id} read_item_items__item_id__get"},
		"pets list, pets get, pets create-toy, pets feed": {"get /api/v1/pets", "get /api/v1/pets/{id}", "post /api/v1/pets/{id}/toys", "post /api/v1/pets/{id}/feed"},
		"cards update":                                    {"post /v1/cards/{card} PostCardsCard"},
		"pet get, pet get-pet, pet get-pet-2":             {"get /a petGet pet", "get /b getPet pet", "get /c get_pet pet"},
		"health":                                          {"get /health health"},
		"search-2 search, search-2 users":                 {"get /a search search", "get /b searchUsers search"},
		"root get":                                        {"get /"},
	} {
		equal(t, commands(appOf(openapi.Options{Document: outline(operations...)})), want)
	}
}

var shop = outline("get /pets pets/list pet", "get /pets/{id} getPet pet", "post /search findPets pet", "get /users listUsers user", "get /admin dump admin")

func TestAnOperationIDIsTheSameCommand(t *testing.T) {
	var called []string
	note := func(c *incur.Call, next incur.Next) (any, error) {
		called = append(called, c.Command)
		return next(c)
	}
	for _, name := range []string{"api", ""} {
		app := incur.New("tool", incur.Options{})
		app.Add(openapi.Mount(name, openapi.Options{Document: shop, BaseURL: newService(t, nil).URL, Middleware: []incur.Middleware{note}}))
		for _, line := range []string{" pet list", " pets/list"} {
			equal(t, outcome(incurtest.New(t, app).Agent(strings.Fields(name+line)...)), "{}")
		}
	}
	equal(t, strings.Join(called, ", "), "api pet list, api pet list, pet list, pet list")
}

func TestAuthorsChooseAndChangeOperations(t *testing.T) {
	type petArgs struct {
		ID int `arg:""`
	}
	app := appOf(openapi.Options{
		Document: shop, Include: []string{"pet", "GET /users"}, Exclude: []string{"pet list"}, Groups: map[string]string{"pet": "animal"},
		Operations: map[string]openapi.Operation{
			"findPets":  {Name: "search", Effect: new(incur.ReadOnly)},
			"listUsers": {Name: "animal owners", Summary: "List the owners"},
			"getPet":    {Command: openapi.Replace(incur.Command[petArgs, int]{Run: func(c *incur.Context[petArgs]) (int, error) { return 2 * c.Args.ID, nil }})},
		},
	})
	equal(t, app.Check(), nil)
	equal(t, commands(app), "animal get, animal search, animal owners")
	sh := incurtest.New(t, app)
	for line, want := range map[string]string{"getPet 4": "8", "animal get 5": "10", "pets/list": incur.CodeCommandNotFound, "dump": incur.CodeCommandNotFound} {
		equal(t, outcome(call(sh, line)), want)
	}
	e2e.Contains(t, call(sh, "--llms").Stdout, "search`: Search (POST /search) (read-only)", "owners`: List the owners")
}

func TestAMistypedOptionMountsNothing(t *testing.T) {
	for want, opts := range map[string]openapi.Options{
		`has "dumb", which is no operation or group of the document. Did you mean dump?`: {Document: shop, Exclude: []string{"dumb"}},
		`Groups has "pets"`:                 {Document: shop, Groups: map[string]string{"pets": "a"}},
		`Operations has "pet"`:              {Document: shop, Operations: map[string]openapi.Operation{"pet": {}}},
		`set one of Document, File and URL`: {Document: shop, File: "a.json"},
	} {
		app := appOf(opts)
		e2e.Contains(t, fmt.Sprint(app.Check()), want)
		equal(t, outcome(call(incurtest.New(t, app), "dump")), incur.CodeInternal)
	}
}

func TestDescriptionsLoseTheirHTML(t *testing.T) {
	sh, _ := mounted(t, operation("get", "/v",
		`"description":"<p>Lists <a href=\"x\">pets</a> &amp; toys. Then more.</p><ul><li>Use <code>a</code>, <owner> and `+"`<b>`"+` at ?a&copy=1</li></ul>"`,
		`"parameters":[{"name":"q","in":"query","description":"A <em>word</em>\u001b[2J","schema":{"type":"string"}}]`), nil)
	help := call(sh, "op --help").Stdout
	e2e.Contains(t, help, "Lists pets & toys\n", "Then more.", "- Use 'a', <owner> and '<b>' at ?a&copy=1", "A word")
	e2e.Lacks(t, help, "<p>", "href", "\x1b")
}
