//go:build unix

package mount

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/output"
)

type issue struct {
	Number             int
	Title, Body, State string
}

// caller runs a command of forge by one transport.
type caller func(command string, input object) output.Envelope

func TestForge(t *testing.T) {
	variables := sharedGitea()
	_, address, _ := strings.Cut(variables[0], "=")
	_, token, _ := strings.Cut(variables[1], "=")
	forge := newTool(t, "forge", "INCUR_ENV=server")
	logIn := func(token string) output.Envelope {
		cmd := forge.command("auth", "login", "--profile", "test", "--url", address)
		cmd.Stdin = strings.NewReader(token)
		text, _ := cmd.Output() // the envelope tells
		return decode[output.Envelope](t, text)
	}
	refused(t, logIn("wrong"), "LOGIN_FAILED")
	if user := data[object](t, logIn(token))["user"]; user != owner {
		t.Errorf("the login is that of %v", user)
	}
	data[object](t, forge.run("profile use test"))
	t.Run("PKCE", func(t *testing.T) { checkLoginByPKCE(t, forge, address) })
	callTool := forge.connect()
	for transport, call := range map[string]caller{
		"cli": func(command string, input object) output.Envelope {
			args := append(strings.Fields(command), "--input-json", string(must(json.Marshal(input))))
			return decode[output.Envelope](t, []byte(forge.stdout(args...)))
		},
		"mcp": func(command string, input object) output.Envelope {
			return decode[output.Envelope](t, []byte(callTool("call_destructive_tool", object{"name": strings.ReplaceAll(command, " ", "_"), "arguments": input})))
		},
	} {
		t.Run(transport, func(t *testing.T) { checkRepository(t, forge, transport, call) })
	}
}

// checkRepository takes a repository from its creation to its deletion.
func checkRepository(t *testing.T, forge tool, name string, call caller) {
	inRepo := func(command string, input object) output.Envelope {
		maps.Copy(input, object{"owner": owner, "repo": name})
		return call(command, input)
	}
	data[object](t, call("repo create", object{"name": name, "auto_init": true}))
	for n := 1; n <= 120; n++ {
		data[issue](t, inRepo("issue create", object{"title": fmt.Sprint("Issue ", n), "body": "As it was"}))
	}
	refused(t, inRepo("issue create-comment", object{"index": 1}), "VALIDATION_ERROR")

	// The first page comes by the transport, and each further one by the command that the last suggests.
	seen := map[int]bool{}
	for page := inRepo("issue list", object{"limit": 50}); ; page = decode[output.Envelope](t, []byte(forge.stdout(page.Meta.CTA.Commands[0].Argv[1:]...))) {
		for _, row := range data[[]issue](t, page) {
			seen[row.Number] = true
		}
		if !page.Meta.More {
			break
		}
	}
	if all := data[[]issue](t, inRepo("issue list", object{"all": true})); len(seen) != 120 || len(all) != 120 {
		t.Errorf("the pages hold %d issues, and --all %d", len(seen), len(all))
	}

	data[issue](t, inRepo("issue edit", object{"index": 7, "state": "closed"}))
	if got := data[issue](t, forge.run("issueGetIssue tester "+name+" 7")); got != (issue{7, "Issue 7", "As it was", "closed"}) {
		t.Errorf("after the edit: %+v", got)
	}

	// A file of this machine goes up by the command line alone, and content by any transport.
	if err := os.WriteFile(filepath.Join(forge.dir, "notes.txt"), []byte("attached"), 0o644); err != nil {
		t.Fatal(err)
	}
	if attached := inRepo("issue create-attachment", object{"index": 7, "attachment": "notes.txt"}); name == "mcp" {
		refused(t, attached, "COMMAND_NOT_FOUND")
	} else if got := data[struct{ Size int }](t, attached); got.Size != len("attached") {
		t.Errorf("the attachment is %s", attached.Data)
	}
	data[object](t, inRepo("repo create-file", object{"filepath": "docs/a b.bin", "content": []byte("\x00\xff")}))
	if got := forge.stdout("repo", "get-raw-file", owner, name, "docs/a b.bin"); got != "\x00\xff" {
		t.Errorf("the download is %q", got)
	}

	refused(t, inRepo("repo delete", object{}), "CONFIRMATION_REQUIRED")
	data[object](t, inRepo("repo delete", object{"yes": true}))
	refused(t, inRepo("repo get", object{}), "API_ERROR")
}
