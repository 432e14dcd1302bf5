package main

import (
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestDiffExitsWithOneForABreak(t *testing.T) {
	sh := incurtest.New(t, newApp())
	sh.Stdin = sh.Agent("manifest").Stdout
	sh.WriteFile("same.json", sh.Agent("manifest", "--format", "text").Stdout)
	sh.WriteFile("renamed.json", strings.Replace(sh.Stdin, `"name":"--module"`, `"name":"--path"`, 1))
	sh.WriteFile("other.json", "{}")
	for _, tc := range []struct {
		old, new string
		exit     int
		want     string
	}{
		{"same.json", "-", 0, "Nothing has changed"},
		{"-", "renamed.json", 1, "breaks  incur new: the flag --module is gone\nsafe    incur new: the flag --path is new\n"},
		{"same.json", "other.json", 2, "other.json"},
		{"missing.json", "-", 2, "missing.json"},
		{"-", "-", 2, "only one"},
	} {
		r := sh.Person("diff", tc.old, tc.new)
		if e2e.Contains(t, r.Stdout+r.Stderr, tc.want); r.ExitCode != tc.exit {
			t.Errorf("%s and %s: exit code %d, want %d", tc.old, tc.new, r.ExitCode, tc.exit)
		}
	}
	e2e.Contains(t, sh.Agent("diff", "-", "renamed.json").Stdout, `"ok":false`, "BREAKING_CHANGE", `"data":{"changes":[{"breaks":true,"command":"incur new"`)
}
