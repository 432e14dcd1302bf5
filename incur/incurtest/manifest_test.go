package incurtest_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
)

func TestCompatibleFailsOnlyForABreak(t *testing.T) {
	commit := func(app *incur.App) string {
		path := filepath.Join(t.TempDir(), "manifest.json")
		text, err := app.List(t.Context(), incur.Process{}).Manifest()
		if err := errors.Join(err, os.WriteFile(path, text, 0o644)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	larger := testApp()
	larger.Add(incur.Command[incur.None, bool]{Name: "more", Run: func(*bare) (bool, error) { return true, nil }})

	incurtest.New(t, larger).Compatible(commit(testApp()))

	watched := &spy{TB: t}
	incurtest.New(watched, testApp()).Compatible(commit(larger))
	if !strings.Contains(watched.failures, "tool more: the command is gone") {
		t.Errorf("the failures are %q", watched.failures)
	}
}
