package mount

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
)

// eachPublicDocument runs check with the path of each unpacked document.
func eachPublicDocument(t *testing.T, check func(t *testing.T, path string)) {
	archives := must(filepath.Glob(filepath.Join(os.Getenv("PUBLIC_DOCUMENTS"), "*.gz")))
	if len(archives) == 0 {
		t.Fatal("PUBLIC_DOCUMENTS holds no documents")
	}
	for _, archive := range append(archives, os.Getenv("GITHUB_PACKAGE")) {
		name := strings.TrimSuffix(filepath.Base(archive), ".gz")
		switch {
		case name == "digitalocean.tar":
			name = "digitalocean/DigitalOcean-public.v2.yaml"
		case strings.HasSuffix(name, ".tgz"):
			name = "package/generated/api.github.com.json"
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			check(t, unpack(t, archive, name))
		})
	}
}

// row is a command in an index.
type row struct{ words, id, method, path, summary string }

// rowsOf reads the text of an index. A listing would build every schema, and leave out uploads and downloads.
func rowsOf(index []byte) (rows []row) {
	for line := range strings.Lines(strings.SplitN(string(index), "\n\n", 3)[1]) {
		f := strings.Split(line, "\t")
		rows = append(rows, row{strings.TrimSpace(f[0] + " " + f[1]), f[2], f[3], f[4], f[5]})
	}
	return rows
}

// meanings returns the method and path of each command of an index, and of each operationId.
// It asks a mount of the index for every twentieth, to show that the text says what a call does.
func meanings(t *testing.T, index []byte) map[string]string {
	app := incur.New("tool", incur.Options{})
	app.Add(openapi.Mount("api", openapi.Options{Document: index}))
	listing, rows, all := app.List(t.Context(), incur.Process{}), rowsOf(index), map[string]string{}
	for _, r := range slices.Backward(rows) {
		all[r.id] = r.method + " " + r.path
	}
	delete(all, "")
	for i, r := range rows {
		all[r.words] = r.method + " " + r.path
		if i%20 != 0 {
			continue
		}
		c, err := listing.Find(strings.Fields("api " + r.words)...)
		if err == nil && !strings.Contains(c.Description, all[r.words]) { // An upload or download is not listed.
			t.Errorf("%s should be %s, and is %q", r.words, all[r.words], c.Description)
		}
	}
	if len(all) == 0 {
		t.Fatal("the index has no commands")
	}
	return all
}

func TestTheReleasedNamesStay(t *testing.T) {
	eachPublicDocument(t, func(t *testing.T, path string) {
		old := filepath.Join(t.TempDir(), "old.index")
		compile := exec.Command(filepath.Join(os.Getenv("TOOLS"), "incur-released"), "openapi", "compile", path, "-o", old)
		compile.Env = []string{"HOME=" + t.TempDir()}
		must(compile.Output())
		before, now := meanings(t, must(os.ReadFile(old))), meanings(t, must(openapi.Compile(t.Context(), openapi.Options{File: path})))
		for name, route := range before {
			if now[name] != route {
				t.Errorf("%s was %s, and is %q", name, route, now[name])
			}
		}
		if len(before) < 10 {
			t.Errorf("the released index gives only %v", before)
		}
	})
}

// someOperations keeps each operation of a document by chance.
func someOperations(r *rand.Rand) func(json.RawMessage) (json.RawMessage, error) {
	return func(text json.RawMessage) (json.RawMessage, error) {
		var document map[string]json.RawMessage
		var paths map[string]map[string]json.RawMessage
		if err := json.Unmarshal(text, &document); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(document["paths"], &paths); err != nil {
			return nil, err
		}
		share := 0.2 + r.Float64()/2
		for _, path := range slices.Sorted(maps.Keys(paths)) {
			for _, method := range []string{"get", "head", "post", "put", "patch", "delete", "options"} {
				if r.Float64() > share {
					delete(paths[path], method)
				}
			}
		}
		document["paths"] = must(json.Marshal(paths))
		return json.Marshal(document)
	}
}

func TestNoNameEverMeansTwoOperations(t *testing.T) {
	eachPublicDocument(t, func(t *testing.T, path string) {
		for _, naming := range []openapi.Naming{openapi.ByTag, openapi.ByResource} {
			compiler, meant := openapi.Compiler{Edit: someOperations(rand.New(rand.NewPCG(1, 2)))}, map[string]string{}
			for range 3 {
				compiled := must(compiler.Compile(t.Context(), openapi.Options{File: path, Naming: naming}))
				compiler.Previous = compiled.Index
				now := meanings(t, compiled.Index)
				for name, route := range now {
					if meant[name] != "" && meant[name] != route {
						t.Errorf("by %s, %s was %s, and is %s", naming, name, meant[name], route)
					}
					meant[name] = route
				}
				present := map[string]bool{}
				for _, route := range now {
					present[route] = true
				}
				for name, route := range meant {
					if present[route] && now[name] == "" {
						t.Errorf("by %s, %s no longer leads to %s", naming, name, route)
					}
				}
			}
		}
	})
}
