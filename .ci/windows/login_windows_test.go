package windows

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
	"golang.org/x/sys/windows"
)

func (u user) expectToken(want string) {
	u.Helper()
	if got := u.run("auth", "token"); got != want {
		u.Errorf("the token is %q, want %q", got, want)
	}
}

func TestLoginToCredentialManager(t *testing.T) {
	for _, token := range []string{"short-secret", strings.Repeat("long-secret", 500)} {
		u := newUser(t)
		u.expectIn(u.output(token+"\r\n", "auth", "login"), "keyring")
		u.expectToken(token)

		file := u.read(u.stored("credentials.json"))
		items := regexp.MustCompile(`default/TOOL_TOKEN/\w+`).FindAllString(file, -1)
		var kept string
		for _, item := range items {
			part, err := keyring.Get("tool", item)
			must(t, err)
			kept += part
		}
		if kept != token || strings.Contains(file, "-secret") {
			t.Errorf("Credential Manager has %q, and the file %s", kept, file)
		}

		u.run("auth", "logout")
		for _, item := range items {
			if _, err := keyring.Get("tool", item); err == nil {
				t.Errorf("%s is left after the logout", item)
			}
		}
	}
}

func TestLoginToTheFile(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "INCUR_ENV=server")
	u.output("first-secret\r\n", "auth", "login")
	u.output("\xff\xfes\x00e\x00c\x00o\x00n\x00d\x00\r\x00\n\x00", "auth", "login") // as Windows PowerShell writes a file
	release := u.hold(u.stored("credentials.json"), 0)
	u.expectFailure([]string{"auth", "token"}, "has the file open")
	release()
	u.expectToken("second")
	u.expectIn(u.read(u.stored("credentials.json")), `"second"`)
	u.run("auth", "logout")
	u.expectFailure([]string{"auth", "token"})
}

// minttyPipe returns a pipe with the name by which a program knows mintty's terminal.
func minttyPipe(t *testing.T, direction string) (ours, theirs *os.File) {
	name := fmt.Sprintf(`\\.\pipe\msys-%s-pty0-%s-master`, t.Name(), direction)
	handle, err := windows.CreateNamedPipe(windows.StringToUTF16Ptr(name), windows.PIPE_ACCESS_DUPLEX, 0, 1, 4096, 4096, 0, nil)
	must(t, err)
	ours = os.NewFile(uintptr(handle), name)
	t.Cleanup(func() { _ = ours.Close() })
	theirs, err = os.OpenFile(name, os.O_RDWR, 0)
	must(t, err)
	return ours, theirs
}

// inMintty types the lines at a call, and returns all that it has shown.
func (u user) inMintty(lines string, args ...string) string {
	keyboard, stdin := minttyPipe(u.T, "from")
	screen, stdout := minttyPipe(u.T, "to")
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stdout
	must(u.T, cmd.Start())
	_, _ = stdin.Close(), stdout.Close()

	var shown strings.Builder
	for !strings.Contains(shown.String(), "?") { // A person waits for the question.
		if _, err := io.CopyN(&shown, screen, 1); err != nil {
			u.Fatalf("nothing was asked: %q", &shown)
		}
	}
	_, err := keyboard.WriteString(lines)
	must(u.T, err)
	_, _ = io.Copy(&shown, screen) // It ends when the tool does.
	if err := cmd.Wait(); err != nil {
		u.Errorf("%v: %q", err, &shown)
	}
	return shown.String()
}

func TestLoginInMintty(t *testing.T) {
	u := newUser(t)
	shown := u.inMintty("typed-secret\n", "auth", "login")
	u.expectToken("typed-secret")
	const conceal, reveal = "\x1b[8m", "\x1b[28m"
	u.expectIn(shown, "TOOL_TOKEN", conceal+reveal)
}

func TestChoiceInMintty(t *testing.T) {
	u := newUser(t)
	u.expectIn(u.inMintty("3\r\n2\r\n", "choose"), "2) south", "[1-2] south")
}
