package incur_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

// soundAnswer requires one envelope: a success, or a refusal that blames the caller.
func soundAnswer(t *testing.T, app *incur.App, dir string, args ...string) {
	var stdout, stderr strings.Builder
	exit := app.Run(t.Context(), incur.Process{Args: append([]string{"--json"}, args...), Dir: dir, Stdout: &stdout, Stderr: &stderr})
	var envelope output.Envelope
	if err := json.Unmarshal([]byte(stdout.String()), &envelope); err != nil || exit != 0 && exit != 2 || envelope.OK != (exit == 0) || stderr.Len() > 0 {
		t.Fatalf("%q: exit %d, %v\n%s%s", args, exit, err, &stdout, &stderr)
	}
}

func FuzzArgv(f *testing.F) {
	type run struct {
		Quiet bool     `short:"q"`
		Words []string `arg:"" passthrough:""`
	}
	app := appOf(incur.Globals[profileFlags]{}, echo[everything]("all"), echo[run]("exec"), echo[ordinary]("o"))
	app.Group("g", incur.GroupOptions{}).Add(echo[scalars](""), echo[collections]("c"))
	for _, seed := range []string{
		"all a x --name=y --ports 1,2 --no-on -- -z", "g -fvvn-3 --wait 1s", "--profile p exec -q ls -la", "help g c --schema",
		`g c --labels a=1;b=2 --rule {"port":1} --filter-output tags[0,1] --token-limit 9 --token-offset 1`, "--bogus x g --llms-full",
		`o a —force -name=x --recursive false --color never --tag "a,b",c --header a=1;a=["2"] --mode 0644 --wait 1w2d --data x --tail 3`,
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "--json=") || strings.Contains(line, "@") {
			t.Skip("asks for another format, or names a file")
		}
		soundAnswer(t, app, dir, strings.Split(line, " ")...)
	})
}

func FuzzJSONInput(f *testing.F) {
	app := appOf(echo[everything]("all"), echo[collections]("c"), echo[ordinary]("o"))
	f.Add(`{"page_size":"1","ports":"[80]","tag":"a","rule":"{\"Port\":\"1\"}","header":{"a":"1"},"mode":"0644","at":"","data":"aGk=","_view":"{}"}`)
	f.Add(`{"target":"a","rest":["x"],"count":1e3,"small":null,"at":"2026-01-01","wait":"1s","labels":{"a":"b"},"rules":[{"port":1,"next":{"port":2}}],"yes":true}`)
	f.Add(`{"tags":["a"],"extra":{"a":[1.5,null]},"labels":{"\u0000":1}}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		soundAnswer(t, app, dir, "all", "--input-json= "+text)
		soundAnswer(t, app, dir, "c", "--input-json= "+text)
		soundAnswer(t, app, dir, "o", "--input-json= "+text)
	})
}

func FuzzConfig(f *testing.F) {
	app, dir := configApp(), f.TempDir()
	app.Add(echo[ordinary]("o"))
	f.Add([]byte("%YAML 1.2\n---\nx-a: &a 0123\ncommands: {o: {options: {tag: [*a, 1.30], mode: 0644, force: yes, rule: {port: '1'}, label: {a: 1}}}}"))
	for _, seed := range []string{cleanJSON, cleanYAML, utf16LE(cleanYAML), "/* c */ {\"options\":{},}", "options: &a {<<: [*a], profile: !!int 0x1F}\n---\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(filepath.Join(dir, "rc"), content, 0o600); err != nil {
			t.Fatal(err)
		}
		soundAnswer(t, app, dir, "db", "list", "--config", "rc")
		soundAnswer(t, app, dir, "o", "--config", "rc")
	})
}
