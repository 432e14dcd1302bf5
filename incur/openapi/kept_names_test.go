package openapi_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// documentOf is a document of operations, each written "METHOD PATH ID TAG". An id or tag of "-" is left out.
func documentOf(operations ...string) []byte {
	paths := jsonx.Value("{}")
	for _, line := range operations {
		words, op := strings.Fields(line), jsonx.Value("{}")
		if words[2] != "-" {
			op = op.With("operationId", jsonx.Quote(words[2]))
		}
		if words[3] != "-" {
			op = op.With("tags", "["+jsonx.Quote(words[3])+"]")
		}
		paths = paths.With(words[1], paths.Get(words[1]).With(strings.ToLower(words[0]), op))
	}
	return []byte(`{"openapi":"3.1.0","paths":` + paths + `}`)
}

func recompile(t *testing.T, previous []byte, naming openapi.Naming, operations ...string) openapi.Compiled {
	t.Helper()
	compiled, err := openapi.Compiler{Previous: previous}.Compile(t.Context(), openapi.Options{Document: documentOf(operations...), Naming: naming})
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// routeOf returns the operation that words lead to, or "" if they lead to none.
func routeOf(t *testing.T, listing *incur.Listing, words string) string {
	info, err := listing.Find(strings.Fields("api " + words)...)
	if err != nil {
		if code := incur.AsError(err).Code; code != incur.CodeCommandNotFound {
			t.Errorf("%s: %v", words, err)
		}
		return ""
	}
	lines := strings.Split(info.Description, "\n")
	route, _, _ := strings.Cut(lines[len(lines)-1], " (")
	return route
}

func listingOf(t *testing.T, index []byte) *incur.Listing {
	return appOf(openapi.Options{Document: index}).List(t.Context(), incur.Process{})
}

var (
	pki     = []string{"DELETE /pki/key/{id} pki-delete-key secrets", "GET /pki/key/{id} pki-read-key secrets", "GET /pki/ca pki-read-ca secrets"}
	transit = func() (all []string) {
		for i := range 11 {
			all = append(all, fmt.Sprintf("GET /transit/part%c transit-read-part%[1]c secrets", 'a'+i))
		}
		return append(all, "DELETE /transit/keys/{id} transit-delete-key secrets")
	}()
)

func TestANewOperationTakesNoName(t *testing.T) {
	both := append(transit[:len(transit):len(transit)], pki...)
	equal(t, routeOf(t, listingOf(t, recompile(t, nil, "", both...).Index), "secrets delete-key"), "DELETE /transit/keys/{id}")

	second := recompile(t, recompile(t, nil, "", pki...).Index, "", both...)
	equal(t, routeOf(t, listingOf(t, second.Index), "secrets delete-key"), "DELETE /pki/key/{id}")
	equal(t, second.Added[11], openapi.CommandName{Name: "secrets transit-delete-key", Method: "DELETE", Path: "/transit/keys/{id}"})
	equal(t, fmt.Sprint(len(second.Added), len(second.Gone), second.Kept), "12 0 3")
}

func TestTheNameOfAnOperationThatIsGoneWaitsForIt(t *testing.T) {
	without := recompile(t, recompile(t, nil, "", pki...).Index, "", transit[0])
	equal(t, without.Gone[0], openapi.CommandName{Name: "secrets read-key", Method: "GET", Path: "/pki/key/{id}"})
	later := recompile(t, without.Index, "", transit...)
	equal(t, len(later.Gone), 0)
	equal(t, routeOf(t, listingOf(t, later.Index), "secrets delete-key"), "")

	back := recompile(t, later.Index, "", pki[0])
	equal(t, back.Added[0].Name, "secrets delete-key")
}

func TestAnIDStaysWithItsOperation(t *testing.T) {
	first := recompile(t, nil, "", "GET /a get_1 a", "GET /b get_2 b")
	shifted := listingOf(t, recompile(t, first.Index, "", "GET /new get_1 new", "GET /a get_2 a", "GET /b get_3 b").Index)
	equal(t, routeOf(t, shifted, "get_1")+", "+routeOf(t, shifted, "get_2")+", "+routeOf(t, shifted, "get_3"), "GET /a, GET /b, GET /b")
}

func TestARenamedPlaceholderIsNoNewOperation(t *testing.T) {
	renamed := recompile(t, recompile(t, nil, "", "GET /pets/{id} getPet pet").Index, "", "GET /pets/{petId} getPet pet")
	equal(t, len(renamed.Added)+len(renamed.Gone), 0)
	equal(t, routeOf(t, listingOf(t, renamed.Index), "pet get"), "GET /pets/{petId}")
}

func TestANewGroupDoesNotHideACommand(t *testing.T) {
	first := recompile(t, nil, openapi.ByResource, "POST /login - -")
	second := listingOf(t, recompile(t, first.Index, "", "POST /login - -", "GET /login/keys - -", "POST /login/keys - -").Index)
	equal(t, routeOf(t, second, "login")+", "+routeOf(t, second, "login-key list"), "POST /login, GET /login/keys")

	pets := []string{"GET /pets/{id} - -", "GET /stores - -", "POST /pets/{id}/adopt - -"}
	first = recompile(t, nil, openapi.ByResource, pets...)
	grown := recompile(t, first.Index, "", append(pets, "GET /pets/{id}/adopt/status - -", "DELETE /pets/{id}/adopt/status - -", "DELETE /pets/{id}/adopt - -")...)
	equal(t, commands(appOf(openapi.Options{Document: grown.Index})), "pet get, pet adopt, pet delete-adopt, pet adopt-status get, pet adopt-status delete, store list")
}

func TestANewStreamIsNamedAfterItsKeptCommand(t *testing.T) {
	first := recompile(t, nil, openapi.ByTag, "GET /logs tailLogs pods")
	const document = `{"openapi":"3.1.0","paths":{"/logs":{"get":{"parameters":[{"name":"follow","in":"query","schema":{"type":"boolean"}}]}}}}`
	second, err := openapi.Compiler{Previous: first.Index}.Compile(t.Context(), openapi.Options{Document: []byte(document)})
	equal(t, err, nil)
	equal(t, fmt.Sprint(second.Added), "[{pods tail-logs-stream GET /logs}]")
}

func TestAnIndexKeepsItsNaming(t *testing.T) {
	index := recompile(t, nil, openapi.ByResource, pki...).Index
	equal(t, string(recompile(t, index, "", pki...).Index), string(index))
	err := appOf(openapi.Options{Document: index, Naming: openapi.ByTag}).Check()
	equal(t, err != nil && strings.Contains(err.Error(), `the index has its names by "resource"`), true)
}

func TestTheNamesOfAnIndexOfFormat1AreKept(t *testing.T) {
	const old = "incur-openapi-index 1\n[]\nsecrets\tdelete-key\tfalse\n\nsecrets\tdelete-key\tpki-delete-key\tDELETE\t/pki/key/{id}\tDelete\t0\n\n" +
		"\"0\"\t{\"result\":{\"kind\":\"value\"}}\n"
	equal(t, routeOf(t, listingOf(t, []byte(old)), "secrets delete-key"), "DELETE /pki/key/{id}")
	index := recompile(t, []byte(old), "", append([]string{pki[0]}, transit...)...).Index
	equal(t, routeOf(t, listingOf(t, index), "secrets delete-key"), "DELETE /pki/key/{id}")
}

func TestAPreviousIndexThatMayHaveLostNamesIsRefused(t *testing.T) {
	index := string(recompile(t, nil, "", pki...).Index)
	for _, previous := range []string{"{}", index[:len(index)-9], strings.Replace(index, "\nsecrets\tread-ca", "\n<<<<<<< HEAD\nsecrets\tread-ca", 1)} {
		_, err := openapi.Compiler{Previous: []byte(previous)}.Compile(t.Context(), openapi.Options{Document: documentOf(pki...)})
		equal(t, err != nil && strings.HasPrefix(err.Error(), "the previous index cannot be read"), true)
	}
}

func TestTheCacheOfAFetchedDocumentKeepsItsNames(t *testing.T) {
	var version atomic.Int32
	s := newService(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("ETag", fmt.Sprint(version.Add(1)))
		if version.Load() == 1 {
			_, _ = w.Write(documentOf(pki...))
		} else {
			_, _ = w.Write(documentOf(append(transit[:len(transit):len(transit)], pki...)...))
		}
	})
	home := incur.Process{Env: []string{"HOME=" + t.TempDir(), "LocalAppData=" + t.TempDir()}}
	for _, other := range []string{"", "DELETE /transit/keys/{id}", "DELETE /transit/keys/{id}"} {
		listing := appOf(openapi.Options{URL: s.URL}).List(t.Context(), home)
		equal(t, routeOf(t, listing, "secrets delete-key"), "DELETE /pki/key/{id}")
		equal(t, routeOf(t, listing, "secrets transit-delete-key"), other)
	}
}

func TestNestedGroups(t *testing.T) {
	opts := openapi.Options{Document: documentOf(pki...), Operations: map[string]openapi.Operation{
		"pki-read-key": {Name: "pki key get"}, "pki-delete-key": {Name: "pki key delete"},
	}}
	equal(t, commands(appOf(opts)), "pki key get, pki key delete, secrets read-ca")
	equal(t, strings.Contains(call(incurtest.New(t, appOf(opts)), "pki --help").Stdout, "get, delete"), true)
}

// The few words make names, groups and ids collide in every way.
func TestNoNameEverMeansTwoOperations(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		naming := oneOf(r, openapi.ByTag, openapi.ByResource)
		meant := map[string]string{}
		var index []byte
		for range 5 {
			var operations []string
			isUsed := map[string]bool{}
			for range 1 + r.IntN(8) {
				route := oneOf(r, "GET", "POST", "DELETE") + " " + oneOf(r, "", "/v2") + oneOf(r, "/pets", "/login") + oneOf(r, "", "/{id}", "/{id}/tags", "/list")
				if !isUsed[route] {
					isUsed[route] = true
					operations = append(operations, route+" "+oneOf(r, "-", "-", "list", "get_1", "login", "pets", "getPet", "tags")+" "+oneOf(r, "-", "pets", "login", "tags"))
				}
			}
			compiled := recompile(t, index, naming, operations...)
			if again := recompile(t, compiled.Index, naming, operations...); string(again.Index) != string(compiled.Index) {
				t.Fatalf("seed %d: compiling again changes\n%s\nto\n%s", seed, compiled.Index, again.Index)
			}
			index = compiled.Index
			listing := listingOf(t, index)
			equal(t, len(listing.Commands()), len(operations))
			for _, c := range listing.Commands() {
				words := strings.TrimPrefix(c.Name, "api ")
				meant[words] += ""
			}
			for _, op := range operations {
				meant[strings.Fields(op)[2]] += ""
			}
			for words, before := range meant {
				switch now := routeOf(t, listing, words); {
				case before == "":
					meant[words] = now
				case now != before && (now != "" || isUsed[before]):
					t.Fatalf("seed %d: %q meant %s, and now means %q, in\n%s", seed, words, before, now, index)
				}
			}
		}
	}
}

func TestAnOptionForAMovedOperationSaysWhatHappened(t *testing.T) {
	moved := recompile(t, recompile(t, nil, "", "POST /books/purge purgeBooks books").Index, "", "POST /shelf/purge purgeBooks books").Index
	change := func(name string) error {
		return appOf(openapi.Options{Document: moved, Operations: map[string]openapi.Operation{name: {Hidden: true}}}).Check()
	}
	e2e.Contains(t, fmt.Sprint(change("purgeBooks")), "which stood for POST /books/purge")
	equal(t, change("POST /shelf/purge"), nil)
}
