package incur_test

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

type bare = incur.Context[incur.None]

// echo is a command that returns its arguments.
func echo[A any](name string) incur.Command[A, A] {
	return incur.Command[A, A]{Name: name, Effect: incur.ReadOnly, Run: func(c *incur.Context[A]) (A, error) { return c.Args, nil }}
}

// returning is a read-only command with a fixed result.
func returning[O any](name string, result O) incur.Command[incur.None, O] {
	return incur.Command[incur.None, O]{Name: name, Effect: incur.ReadOnly, Run: func(*bare) (O, error) { return result, nil }}
}

func appOf(defs ...incur.Definition) *incur.App {
	app := incur.New("tool", incur.Options{})
	app.Add(defs...)
	return app
}

func shellOf(t testing.TB, defs ...incur.Definition) *incurtest.Shell {
	return incurtest.New(t, appOf(defs...))
}

// unaligned returns help without the padding between its columns.
func unaligned(help string) string { return regexp.MustCompile(`  +`).ReplaceAllString(help, " ") }

func words(line string) []string { return strings.Fields(line) }

// outcome is a run's data, or its code and the paths of its field errors.
func outcome(r incurtest.Result) string {
	if r.Err == nil {
		return r.Data
	}
	parts := []string{r.Err.Code}
	for _, field := range r.Err.FieldErrors {
		parts = append(parts, field.Path)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// expect runs each line as an agent, in a subtest of that name, and compares its outcome.
func expect(t *testing.T, sh *incurtest.Shell, cases map[string]string) {
	t.Helper()
	each(t, cases, func(t *testing.T, line, want string) {
		t.Helper()
		if r := sh.Agent(words(line)...); outcome(r) != want {
			t.Errorf("\n got: %s\nwant: %s\n%s", outcome(r), want, r.Stdout)
		}
	})
}

// each runs a subtest for each of cases, named by its key.
func each[V any](t *testing.T, cases map[string]V, test func(t *testing.T, key string, value V)) {
	t.Helper()
	for _, key := range slices.Sorted(maps.Keys(cases)) {
		t.Run(fmt.Sprintf("%.80s", key), func(t *testing.T) {
			t.Helper()
			test(t, key, cases[key])
		})
	}
}

// alike is equal for values that hold slices or maps.
func alike[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got: %+v\nwant: %+v", got, want)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\n got: %+v\nwant: %+v", got, want)
	}
}

const indexFooter = "\n`--help` lists a command's flags.\n"
