//go:build unix

package completion_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

const prompt = "READY>"

func TestBash(t *testing.T) {
	t.Parallel()
	testBash(t, `eval "$(`+toolName+` completions bash)"`)
}

func TestBashWithBashCompletion(t *testing.T) {
	t.Parallel()
	library := cmp.Or(os.Getenv("INCUR_TEST_BASH_COMPLETION"), "/usr/share/bash-completion/bash_completion")
	if _, err := os.Stat(library); err != nil {
		missing(t, "bash-completion")
	}
	const folder = "~/.local/share/bash-completion/completions/" // from which the first Tab loads it
	term := testBash(t, "source '"+library+"'; mkdir -p "+folder+"; "+toolName+" completions bash > "+folder+toolName)
	term.try(keystrokes{keys: "command bin/" + toolName + " send --region=us:\t", want: []string{"send", "--region=us:east"}})
}

func testBash(t *testing.T, setup string) *terminal {
	term := start(t, ".bashrc", setup+"\nset -u; unset HISTFILE; PS1='"+prompt+"'", "bash", "--noprofile", "-i")
	term.tryAll("bash", "PATH=$BARE_PATH; hash -r")
	return term
}

const zshSetup = "unsetopt prompt_sp; bindkey -e; PS1='" + prompt + "'\n"

func TestZshByEval(t *testing.T) {
	t.Parallel()
	// Tab's usual widget would itself expand a substitution, before any completion.
	setup := "bindkey '^I' complete-word\n" + `eval "$(` + toolName + ` completions zsh)"`
	start(t, ".zshrc", zshSetup+setup, "zsh", "-d", "-i").tryAll("zsh", "PATH=$BARE_PATH")
}

func TestZshFromFpath(t *testing.T) {
	t.Parallel()
	setup := "mkdir ~/.zfunc; " + toolName + " completions zsh > ~/.zfunc/_" + toolName + "\nfpath=(~/.zfunc $fpath); autoload -Uz compinit; compinit -u"
	term := start(t, ".zshrc", zshSetup+setup, "zsh", "-d", "-i")
	for _, c := range casesFor("zsh")[:5] { // the first Tab loads the file
		term.try(c)
	}
}

const fishSetup = "set fish_greeting; set fish_autosuggestion_enabled 0; function fish_prompt; echo -n '" + prompt + "'; end\n"

func TestFish(t *testing.T) {
	t.Parallel()
	start(t, ".config/fish/config.fish", fishSetup+toolName+" completions fish | source", "fish", "--private", "-i").tryAll("fish", "set -e PATH[1]")
}

func TestFishFromItsFolder(t *testing.T) {
	t.Parallel()
	term := start(t, ".config/fish/config.fish", fishSetup+"mkdir -p ~/.config/fish/completions; "+
		toolName+" completions fish > ~/.config/fish/completions/"+toolName+".fish", "fish", "--private", "-i")
	for _, c := range casesFor("fish")[:5] {
		term.try(c)
	}
}

func TestNushell(t *testing.T) {
	t.Parallel()
	const setup = `$env.config.show_banner = false; $env.config.show_hints = false; $env.PROMPT_COMMAND = ""; $env.PROMPT_INDICATOR = "` + prompt + `"
$env.config.shell_integration = {osc2: false, osc7: false, osc8: false, osc9_9: false, osc133: false, osc633: false}
mkdir $nu.user-autoload-dirs.0; ` + toolName + ` completions nushell | save -f ($nu.user-autoload-dirs.0 | path join tool.nu)`
	term := start(t, ".config/nushell/config.nu", setup, "nu", "--no-history", "-i")
	const send = toolName + " send "
	cases := []keystrokes{
		{keys: toolName + " sen\t", want: []string{"send"}},
		{keys: send + "--reg\t", want: []string{"send", "--region"}},
		{keys: send + "-r eu\t", want: []string{"send", "-r", "eu west"}},
		{keys: send + "--region=eu\t", want: []string{"send", "--region=eu west"}},
		{keys: send + "--tags red,gr\t", want: []string{"send", "--tags", "red,green"}},
		{keys: send + "--file my\t", want: []string{"send", "--file", "my file's $x.txt"}},
		{keys: send + "--to 'a b' --echo \t", want: []string{"send", "--to", "a b", "--echo", "to a b"}},
	}
	for _, value := range awkward[:15] {
		cases = append(cases, keystrokes{keys: send + value[:2] + "\t", want: []string{"send", value}})
	}
	for _, c := range cases {
		term.press(c.keys)
		term.await(strings.Fields(c.want[len(c.want)-1] + " ")[0][:2])
		term.try(keystrokes{want: c.want})
	}
}

// terminal is an interactive shell on a pseudo-terminal.
type terminal struct {
	t      *testing.T
	home   string
	pty    *os.File
	output chan string
	unread string
}

func start(t *testing.T, startupFile, startup, shell string, args ...string) *terminal {
	cmd := exec.Command(e2e.Installed(t, shell).Path, args...)
	cmd.Dir, cmd.Env = newHome(t)
	writeFile(t, filepath.Join(cmd.Dir, startupFile), startup+"\n")
	// Or fish starts a background job to make this from the manual pages.
	must(t, os.MkdirAll(filepath.Join(cmd.Dir, ".local/share/fish/generated_completions"), 0o755))
	f, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	must(t, err)
	term := &terminal{t: t, home: cmd.Dir, pty: f, output: make(chan string)}
	done := make(chan struct{})
	go func() {
		defer close(term.output)
		buffer := make([]byte, 4096)
		for {
			n, err := f.Read(buffer)
			if err != nil {
				return
			}
			text := string(buffer[:n])
			if strings.Contains(text, "\x1b[0c") { // fish 4 waits to hear what the terminal is
				_, _ = f.WriteString("\x1b[?1;0c")
			}
			for range strings.Count(text, "\x1b[6n") { // and nushell where the cursor is
				_, _ = f.WriteString("\x1b[1;1R")
			}
			select {
			case term.output <- text:
			case <-done:
				return
			}
		}
	}()
	t.Cleanup(func() {
		close(done)
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // with its subshells
		_ = f.Close()
		_ = cmd.Wait()
	})
	term.await(prompt)
	return term
}

// await returns the output before text, and drops it along with text.
func (term *terminal) await(text string) string {
	term.t.Helper()
	timeout := time.After(15 * time.Second)
	for {
		if before, after, found := strings.Cut(term.unread, text); found {
			term.unread = after
			return before
		}
		select {
		case more, ok := <-term.output:
			if !ok {
				term.t.Fatalf("the shell ended before %q:\n%q", text, term.unread)
			}
			term.unread += more
		case <-timeout:
			term.t.Fatalf("no %q in:\n%q", text, term.unread)
		}
	}
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	_, err := term.pty.WriteString(keys)
	must(term.t, err)
}

func (term *terminal) try(c keystrokes) {
	term.t.Helper()
	term.press(c.keys + "\r")
	term.await("RECEIVED ")
	c.check(term.t, term.home, term.await("\r\n"))
	term.await(prompt)
}

// tryAll runs every case. leavePath is the command that takes the tool off PATH.
func (term *terminal) tryAll(shell, leavePath string) {
	const clear = "\x05\x15" // Ctrl-E, Ctrl-U
	done := keystrokes{keys: clear + toolName + " done", want: []string{"done"}}

	term.press(toolName + " se\t\t")
	if shell == "bash" && exec.Command("bash", "-c", "((BASH_VERSINFO < 4))").Run() == nil {
		term.await("seal") // it cannot tell a listing from an insertion, so has no descriptions
	} else {
		term.await("Close it: for good")
	}
	if shell == "fish" {
		term.press("\x1b[D") // leaves the list
	}
	term.try(done)

	for _, typed := range []string{"$(touch evaluated)", "`touch evaluated`", `"$(touch evaluated)"`, "(touch evaluated)"} {
		for _, line := range []string{" send --to " + typed + " --echo \t", " send --file " + typed + "/\t"} {
			term.press(toolName + line)
			term.try(done)
		}
	}

	cases := casesFor(shell)
	for _, c := range cases {
		if !c.byPath() {
			term.try(c)
		}
	}
	term.try(keystrokes{keys: toolName + " off; " + leavePath, want: []string{"off"}})
	for _, c := range cases {
		if c.byPath() {
			term.try(c)
		}
	}
}
