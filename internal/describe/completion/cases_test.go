//go:build unix

package completion_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// keystrokes are what is typed before Enter, and the arguments that the tool must then get.
type keystrokes struct {
	keys string
	want []string
	// only names the shells whose syntax or habits the case depends on.
	only string
}

func casesFor(shell string) []keystrokes {
	const send = toolName + " send "
	sent := func(args ...string) []string { return append([]string{"send"}, args...) }
	const unix = "bash zsh fish"
	cases := []keystrokes{
		{keys: toolName + " sen\t", want: sent()},
		{keys: toolName + " sen\t--reg\teu\t", want: sent("--region", "eu west"), only: unix},
		{keys: send + "--reg\t", want: sent("--region")},
		{keys: send + "-r us\t", want: sent("-r", "us:east")},
		{keys: send + "-r us:\t", want: sent("-r", "us:east")},
		{keys: send + "--region=us:e\t", want: sent("--region=us:east")},
		{keys: send + "--region='eu w\t", want: sent("--region=eu west")},
		{keys: send + `--region="eu w` + "\t", want: sent("--region=eu west")},
		{keys: send + "--tags red,gr\t", want: sent("--tags", "red,green")},
		{keys: send + "--tags red,li\t", want: sent("--tags", "red,light blue"), only: unix},
		{keys: send + "--tags 'red,li\t", want: sent("--tags", "red,light blue")},
		{keys: send + "--tags=red,gr\t", want: sent("--tags=red,green")},
		{keys: send + "--tags=red,li\t", want: sent("--tags=red,light blue"), only: unix},
		{keys: send + "'a1 t\t", want: sent("a1 two words")},
		{keys: send + `"a2 it'` + "\t", want: sent("a2 it's")},
		{keys: send + `'a3 "q` + "\t", want: sent(`a3 "quoted"`)},
		{keys: send + "'a4$H\t", want: sent("a4$HOME")},
		{keys: send + `a1\ t` + "\t", want: sent("a1 two words"), only: unix},
		{keys: send + `a4\$` + "\t", want: sent("a4$HOME"), only: unix},
		{keys: send + `"a1 "t` + "\t", want: sent("a1 two words"), only: "bash zsh"},
		{keys: send + "b4=x@\t", want: sent("b4=x@y")},
		{keys: send + "é\t", want: sent("éa")},
		{keys: send + "'~r\t", want: sent("~root")},
		{keys: send + `"'l` + "\t", want: sent("'lead")},
		{keys: send + "bo\t\\ \t", want: sent("both one"), only: "bash"},
		{keys: send + "'bo\t o\t", want: sent("both one"), only: "bash"},
		{keys: send + "a1\tnext", want: sent("a1 two words", "next"), only: unix},
		{keys: send + "'a1\tnext", want: sent("a1 two words", "next"), only: unix},

		// Earlier words reach a completer unquoted, and later ones do not matter.
		{keys: send + "--to 'é \"日本\"' --echo \t", want: sent("--to", `é "日本"`, "--echo", `to é "日本"`)},
		{keys: send + "--to '' --reg\t", want: sent("--to", "", "--region")},
		{keys: send + "--to é -r us --to x" + strings.Repeat(left, 7) + "\t", want: sent("--to", "é", "-r", "us:east", "--to", "x")},
		{keys: "true; " + send + "-r us\t", want: sent("-r", "us:east")},
		{keys: send + "2>/dev/null -r us\t", want: sent("-r", "us:east")},

		{keys: send + "--file my\t", want: sent("--file", "my file's $x.txt")},
		{keys: send + "--file=my\t", want: sent("--file=my file's $x.txt")},
		// zsh's own file completion leaves the quote open after an apostrophe, for any command.
		{keys: send + "--file 'my f\t", want: sent("--file", "my file's $x.txt"), only: "bash fish powershell"},
		{keys: send + "--file='sub dir/in\t", want: sent("--file=sub dir/inner é.txt")},
		{keys: send + "--file su\tin\t", want: sent("--file", "sub dir/inner é.txt"), only: unix},
		{keys: send + "--file=su\tin\t", want: sent("--file=sub dir/inner é.txt"), only: unix},
		{keys: send + "--file \"su\tin\t", want: sent("--file", "sub dir/inner é.txt"), only: unix},
		{keys: send + "--file 'sub dir/in\t", want: sent("--file", "sub dir/inner é.txt")},
		{keys: send + "--file ~/my\t", want: sent("--file", "HOME/my file's $x.txt"), only: unix},
		{keys: send + "--file $HOME/my\t", want: sent("--file", "HOME/my file's $x.txt"), only: unix},
		{keys: send + "--file \"$HOME/my\t", want: sent("--file", "HOME/my file's $x.txt"), only: "bash zsh"},
		{keys: send + "--input-json @inp\t", want: sent("--input-json", "@input.json"), only: "bash zsh"},
		{keys: send + "--region my\t", want: sent("--region", "my")},
	}
	for _, value := range awkward[:15] {
		for _, before := range []string{"", "'", `"`} {
			cases = append(cases, keystrokes{keys: send + before + value[:2] + "\t", want: sent(value)})
		}
		cases = append(cases, keystrokes{keys: send + "--to=" + value[:2] + "\t", want: sent("--to=" + value)})
	}
	// These come last, because they are tried with no such tool on PATH.
	cases = append(cases,
		keystrokes{keys: "./bin/" + toolName + " sen\t", want: sent()},
		keystrokes{keys: "~/bin/" + toolName + " sen\t", want: sent()},
	)
	return slices.DeleteFunc(cases, func(c keystrokes) bool { return c.only != "" && !strings.Contains(c.only, shell) })
}

// left is Ctrl-B.
const left = "\x02"

func (c keystrokes) byPath() bool { return strings.Contains(c.keys, "/"+toolName) }

// check compares a line that the tool printed with what c wants.
func (c keystrokes) check(t *testing.T, home, received string) {
	t.Helper()
	var got []string
	if err := json.Unmarshal([]byte(strings.ReplaceAll(received, home, "HOME")), &got); err != nil || !slices.Equal(got, c.want) {
		t.Errorf("%q gave %s, want %q", c.keys, received, c.want)
	}
}

// newHome returns a directory with some files and bin/TOOL, and a shell's variables.
func newHome(t *testing.T) (home string, env []string) {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range []string{"my file's $x.txt", "sub dir/inner é.txt", "input.json", "bin/.keep"} {
		writeFile(t, filepath.Join(home, name), "")
	}
	self, err := os.Executable()
	must(t, err)
	must(t, os.Symlink(self, filepath.Join(home, "bin", toolName)))
	t.Cleanup(func() {
		if _, err := os.Stat(filepath.Join(home, "evaluated")); err == nil {
			t.Error("the shell evaluated a word or a candidate")
		}
	})
	return home, []string{
		"HOME=" + home, "PATH=" + filepath.Join(home, "bin") + ":" + os.Getenv("PATH"), "BARE_PATH=" + os.Getenv("PATH"),
		"TERM=xterm", "LC_ALL=C.UTF-8", "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + t.TempDir(),
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("INCUR_REQUIRE_ALL") == "1" {
		t.Fatalf("%s is not installed", what)
	}
	t.Skipf("%s is not installed", what)
}
