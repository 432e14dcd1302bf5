package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const petsDocument = `
openapi: 3.0.0
info: {title: 'The "Pet" Shop API'}
security: [{bearer: []}]
components: {securitySchemes: {bearer: {type: http, scheme: bearer}}}
paths:
  /pets: {get: {operationId: listPets}}
  /pets/{id}: {delete: {parameters: [{name: id, in: path, required: true}]}}
  /completions: {get: {}}
  /me: {get: {responses: {200: {content: {application/json: {schema: {properties: {user: {properties: {userName: {type: string}}}}}}}}}}}
  /health: {get: {security: []}}
  /broken: {get: {parameters: [$ref: '#/nowhere']}}
`

// withGo returns a shell in which go finds its own caches and settings, and the directory of this checkout.
func withGo(t *testing.T) (sh *incurtest.Shell, checkout string) {
	t.Helper()
	sh = incurtest.New(t, newApp())
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		sh.Env[name] = value
	}
	checkout, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	return sh, checkout
}

func runIn(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
	return string(out)
}

func TestANewToolPassesItsTestsAndCanBeReleased(t *testing.T) {
	sh, checkout := withGo(t)
	sh.WriteFile("my-tool/LICENSE", "kept")
	made := incurtest.Value[project](t, sh.Agent("new", "my-tool", "--replace", checkout, "--repository", "https://github.com/example/my-tool"))
	e2e.Contains(t, runIn(t, made.Dir, "go", "list", "-m"), "github.com/example/my-tool")
	if files, _ := os.ReadDir(made.Dir); len(files) != len(made.Files)+1 {
		t.Errorf("it reports %v, and the directory has %v", made.Files, files)
	}
	runIn(t, made.Dir, "go", "test", "./...")
	e2e.Contains(t, runIn(t, made.Dir, "go", "tool", "incur", "diff", "manifest.json", "manifest.json"), `"changes":[]`)

	t.Run("GoReleaser", func(t *testing.T) {
		goreleaser := e2e.Installed(t, "goreleaser").Path
		runIn(t, made.Dir, "git", "init")
		runIn(t, made.Dir, "git", "remote", "add", "origin", "https://github.com/example/my-tool")
		runIn(t, made.Dir, goreleaser, "check")
		runIn(t, made.Dir, goreleaser, "build", "--snapshot", "--single-target")
		for _, name := range []string{"generated/man1/my-tool-greet.1", "generated/my-tool.fish"} {
			if info, err := os.Stat(filepath.Join(made.Dir, name)); err != nil || info.Size() == 0 {
				t.Errorf("%s is missing or empty: %v", name, err)
			}
		}
	})
}

func TestANewClientLogsInAndCallsItsAPI(t *testing.T) {
	server := echoServer(t)
	sh, checkout := withGo(t)
	sh.WriteFile("pets.yaml", petsDocument)
	sh.WriteFile("my fix.yaml", overlayOf("{target: \"$.paths['/completions']\", remove: true}"))
	made := incurtest.Value[project](t, sh.Agent("new", "pets", "--openapi", "pets.yaml", "--overlay", "my fix.yaml", "--login-check", "GET /me", "--replace", checkout))
	if len(made.Excluded) != 1 || !strings.HasPrefix(made.Excluded[0], "broken ") {
		t.Errorf("it left out %q", made.Excluded)
	}
	sh.WriteFile("pets.yaml", "the tool has a copy")
	sh.WriteFile("my fix.yaml", "the tool has a copy")
	runIn(t, made.Dir, "go", "vet")
	runIn(t, made.Dir, "go", "test", "./...")

	sh.WriteFile("pets/overlays/my fix.yaml", overlayOf("{target: $.paths, update: {/toys: {get: {}}}}"))
	test := exec.CommandContext(t.Context(), "go", "test", "./...")
	test.Dir = made.Dir
	said, _ := test.CombinedOutput()
	e2e.Contains(t, string(said), "FAIL", "run 'go generate'", "GET /toys")
	e2e.Contains(t, runIn(t, made.Dir, "go", "generate"), `"path":"/toys"`)
	runIn(t, made.Dir, "go", "test", "./...")
	runIn(t, made.Dir, "go", "build")

	pets := e2e.At(t, filepath.Join(made.Dir, "pets")).With("INCUR_ENV=server")
	e2e.Contains(t, pets.Pipe("api", "listPets").Stdout, "pets config set base-url")
	e2e.Contains(t, pets.Pipe("api", "listPets", "--base-url", server.URL).Stdout, "No credentials were sent. Run 'pets auth login'")
	e2e.Contains(t, pets.Pipe("config", "set", "base-url", "localhost").Stdout, "VALIDATION_ERROR")
	e2e.Contains(t, pets.Pipe("--help").Stdout, `Work with the "Pet" Shop API`)
	pets.Stdin = "not-the-one\n"
	e2e.Contains(t, pets.Pipe("auth", "login", "--base-url", server.URL).Stdout, `"ok":false`, "401")
	pets.Stdin = "open-sesame\n"
	e2e.Contains(t, pets.Pipe("auth", "login", "--base-url", server.URL).Stdout, `"user":"ann"`)
	e2e.Contains(t, pets.Pipe("api", "request", "get", "/other").Stdout, `"data":{"request":"GET /other"}`)
	e2e.Contains(t, pets.Pipe("api", "listPets").Stdout, `"data":{"request":"GET /pets"}`)
}

func TestALoginCheckMustBeAbleToProveALogin(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("pets.yaml", petsDocument+"  /toys/{id}: {get: {}}\n")
	for operation, want := range map[string]string{
		"listPets": `"ok":true`, "listPet": "Did you mean listPets?", "GET /nothing": "no operation", "GET /broken": "no single command",
		"DELETE /pets/{id}": "not read-only", "GET /toys/{id}": "needs input", "GET /health": "no credentials",
	} {
		e2e.Contains(t, sh.Agent("new", "pets", "--openapi", "pets.yaml", "--dry-run", "--login-check", operation).Stdout, want)
	}
}

func TestANewClientsSummaryIsTheDocuments(t *testing.T) {
	for want, document := range map[string]*openapi.Compiled{
		"Work with the tool API":        {},
		"Work with the Rapid API":       {Title: "Rapid"},
		"Work with the GitHub REST API": {Title: "GitHub REST API"},
		"Petstore - OpenAPI 3.0":        {Title: "Petstore - OpenAPI 3.0"},
		"Sell pets":                     {Title: "Shop", Summary: "Sell pets"},
	} {
		if got := summaryOf(*document, "tool"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADocumentOfSeveralFilesStaysWhereItIs(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("spec/api.yaml", "openapi: 3.0.0\npaths: {/pets: {$ref: pets.yaml}}")
	sh.WriteFile("spec/pets.yaml", "get: {}")
	if made := incurtest.Value[project](t, sh.Agent("new", "pets", "--openapi", "spec/api.yaml", "--dry-run")); slices.Contains(made.Files, "openapi.yaml") {
		t.Errorf("the files are %v", made.Files)
	}
	for source, want := range map[*openapi.Options]string{
		{File: filepath.Join(sh.Dir(), "the $API.yaml")}: `"../the ${DOLLAR}API.yaml"`,
		{URL: "https://me:secret@example.com/api.json"}:  "https://example.com/api.json",
	} {
		if got := generateWord(*source, filepath.Join(sh.Dir(), "pets")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOverlaysAreCopiedInUnderNamesOfTheirOwn(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.WriteFile("api.yaml", documentOf("/pets"))
	args := []string{"new", "pets", "--openapi", "api.yaml", "--dry-run"}
	for _, name := range []string{"a/fix.yaml", "b/Fix.yaml", "pets/here.yaml"} {
		sh.WriteFile(name, overlayOf("{target: $}"))
		args = append(args, "--overlay", name)
	}
	files := incurtest.Value[project](t, sh.Agent(args...)).Files
	files = slices.DeleteFunc(files, func(name string) bool { return !strings.HasPrefix(name, "o") })
	if want := []string{"openapi.yaml", "overlays/2-Fix.yaml", "overlays/fix.yaml"}; !slices.Equal(files, want) {
		t.Errorf("got %q, want %q", files, want)
	}
}

func TestTheModuleIsTheRepositoryIfGoCanInstallTheToolFromIt(t *testing.T) {
	for repository, want := range map[string]string{
		"":                                     "example.com/tool",
		"https://www.GitHub.com/Acme/tool.git": "github.com/Acme/tool",
		"https://a.example/git/acme/tool":      "a.example/git/acme/tool",
		"https://github.com/acme/tool-cli":     "example.com/tool",
		"http://localhost:3000/acme/tool":      "example.com/tool",
	} {
		release, err := readRelease(repository, "")
		if got := (starter{Name: "tool", Release: release}).modulePath(); err != nil || got != want {
			t.Errorf("%q gives %q, want %q: %v", repository, got, want, err)
		}
	}
}

func TestNewWarnsIfGoWouldGiveTheProgramAnotherName(t *testing.T) {
	sh := incurtest.New(t, newApp())
	for path, want := range map[string]int{"a.example/tool": 0, "a.example/tool/v2": 0, "a.example/cli": 1} {
		if got := incurtest.Value[project](t, sh.Agent("new", "tool", "--module", path, "--dry-run")).Warnings; len(got) != want {
			t.Errorf("%s: the warnings are %q", path, got)
		}
	}
}

func TestNewWritesNothingAfterARefusal(t *testing.T) {
	for _, tc := range []struct{ name, args, want string }{
		{"a file that is there", "tool", "already has README.md"},
		{"a file in the directory's place", "tool/README", "is a file"},
		{"a name that is none", "9lives", "cannot name a tool"},
		{"no checkout", "fresh --replace tool", "not a checkout"},
		{"no document", "fresh --openapi tool/README.md", codeBadDocument},
		{"no operation", "fresh --openapi tool/empty.yaml", codeBadDocument},
		{"an overlay alone", "fresh --overlay tool/README.md", "needs the document"},
		{"no overlay", "fresh --openapi tool/empty.yaml --overlay tool/README.md", codeBadOverlay},
		{"a check alone", "fresh --login-check me", "needs the document"},
		{"a module that cannot be fetched", "fresh", "give --replace"},
		{"a bad module path", "fresh --module a:b", "Give --module"},
		{"a bad module path in a dry run", "fresh --module a:b --dry-run", "Give --module"},
		{"a bad major version in a dry run", "fresh --module a.example/fresh/v1 --dry-run", "Give --module"},
		{"a dry run", "fresh --dry-run", `"dryRun":true`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			sh, _ := withGo(t)
			sh.Env["GOPROXY"], sh.Env["GONOPROXY"], sh.Env["GOPRIVATE"] = "off", "none", "none"
			sh.WriteFile("tool/README.md", "mine")
			sh.WriteFile("tool/README", "mine")
			sh.WriteFile("tool/empty.yaml", "openapi: 3.0.0\npaths: {}")
			e2e.Contains(t, sh.Agent(append([]string{"new"}, strings.Fields(tc.args)...)...).Stdout, tc.want)
			top, _ := os.ReadDir(sh.Dir())
			inside, _ := os.ReadDir(filepath.Join(sh.Dir(), "tool"))
			if len(top) != 1 || len(inside) != 3 {
				t.Errorf("there are now %v and %v", top, inside)
			}
		})
	}
}

func TestAFileThatAppearsMeanwhileIsKept(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "b"), []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := writeNew(dir, map[string][]byte{"a": nil, "b": nil, "c": nil})
	files, _ := os.ReadDir(dir)
	if kept, _ := os.ReadFile(filepath.Join(dir, "b")); err == nil || len(files) != 1 || string(kept) != "mine" {
		t.Errorf("%v, with the files %v and b as %q", err, files, kept)
	}
}
