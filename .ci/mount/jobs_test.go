//go:build unix

package mount

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// The most that a caller who is new to forge should need for all the jobs.
const (
	mostCalls = 35
	mostBytes = 25_000
)

// newcomer calls forge with no more knowledge than its earlier answers have given, and counts what it reads.
type newcomer struct {
	tool
	calls int
	read  string
	// stdin is for the next call.
	stdin string
}

// guess runs a command, and returns its stdout and stderr.
func (n *newcomer) guess(command string, args ...string) string {
	cmd := n.command(append(strings.Fields(command), args...)...)
	cmd.Stdin, n.stdin = strings.NewReader(n.stdin), ""
	answer, _ := cmd.CombinedOutput() // the answer tells
	n.calls++
	n.read += string(answer)
	n.t.Logf("%5d  forge %s", len(answer), strings.Join(cmd.Args[1:], " "))
	return string(answer)
}

// call fails the test unless the command and each flag were named in an earlier answer, and this answer holds want.
func (n *newcomer) call(want, command string, args ...string) string {
	n.t.Helper()
	isArgument := func(word string) bool { return !strings.HasPrefix(word, "--") }
	for _, name := range append(slices.DeleteFunc(slices.Clone(args), isArgument), command) {
		if !regexp.MustCompile(name + `[^\w-]`).MatchString(n.read) {
			n.t.Errorf("no earlier answer has named %s", name)
		}
	}
	answer := n.guess(command, args...)
	if !strings.Contains(answer, want) {
		n.t.Fatalf("want %s in %s", want, answer)
	}
	return answer
}

func (n *newcomer) search(words string) { n.t.Helper(); n.call("", "", "--search", words) }
func (n *newcomer) help(command string) { n.t.Helper(); n.call("Usage:", command, "--help") }

// inRepo is call for a command whose first arguments name the repository.
func (n *newcomer) inRepo(want, command string, args ...string) string {
	n.t.Helper()
	return n.call(want, command, append([]string{owner, "jobs"}, args...)...)
}

// seedJobs makes 60 issues: 40 are bugs and 20 are about docs, and the first 11 are also stale.
func seedJobs(t *testing.T, admin tool) {
	data[object](t, admin.run("repo create --name jobs --auto-init"))
	id := map[string]int{}
	for _, name := range []string{"bug", "docs", "stale"} {
		id[name] = data[struct{ ID int }](t, admin.run("issue create-label tester jobs --color ff0000 --name "+name)).ID
	}
	var rows strings.Builder
	for i := range 60 {
		labels := fmt.Sprint(id["bug"])
		if i%3 == 0 {
			labels = fmt.Sprint(id["docs"])
		}
		if i < 11 {
			labels += fmt.Sprint(",", id["stale"])
		}
		fmt.Fprintf(&rows, `{"title":"Issue %d","body":"It broke.","labels":[%s]}`+"\n", i+1, labels)
	}
	writeFile(t, filepath.Join(admin.dir, "issues.jsonl"), []byte(rows.String()))
	data[[]object](t, admin.run("issue create tester jobs --each issues.jsonl"))
}

func TestNineJobsTakeFewCalls(t *testing.T) {
	const ok = `{"ok":true`
	variables := sharedGitea()
	_, address, _ := strings.Cut(variables[0], "=")
	_, token, _ := strings.Cut(variables[1], "=")
	admin := newTool(t, "forge", variables...)
	seedJobs(t, admin)
	n := &newcomer{tool: newTool(t, "forge", "INCUR_ENV=server")}

	// Log in.
	n.guess("", "--help")
	n.help("auth login")
	n.stdin = token
	n.call(`"user":"tester"`, "auth login", "--url", address)

	// Count the open bugs, at first with a bad token in a variable, and count by label.
	n.search("count open bugs")
	n.help("issue list")
	withoutToken := n.env
	n.env = append(slices.Clip(n.env), "FORGE_TOKEN=expired")
	n.inRepo("Unset it", "issue list", "--labels", "bug", "--view-limit", "0")
	n.env = withoutToken
	n.inRepo(`"total":40`, "issue list", "--labels", "bug", "--view-limit", "0")
	n.call("--each FILE", "help flags")
	n.inRepo(`{"bug":40,"docs":20,"stale":11}`, "issue list", "--all", "--jq", "[.[].labels[].name] | group_by(.) | map({(.[0]): length}) | add")

	// Comment on and close the stale issues, with a wrong name on the way.
	stale := n.inRepo(`"total":11`, "issue list", "--labels", "stale", "--jq", "map({index: .number})")
	n.search("comment on an issue")
	n.help("issue create-comment")
	n.stdin = stale
	n.inRepo(ok, "issue create-comment", "--body", "Closing as stale.", "--each", "-", "--fields", "id")
	n.guess("issue close")
	n.help("issue edit")
	n.stdin = stale
	n.inRepo(ok, "issue edit", "--state", "closed", "--each", "-", "--fields", "number,state")

	// Commit a file, and open, read and merge a pull request.
	n.search("commit a file")
	n.help("repo create-file")
	n.inRepo(ok, "repo create-file", "hello.txt", "--content", "aGVsbG8=", "--new-branch", "hello", "--message", "Greet", "--fields", "commit.sha")
	n.search("pull request diff")
	n.help("repo create-pull-request")
	n.inRepo(`"number":61`, "repo create-pull-request", "--head", "hello", "--base", "main", "--title", "Greet", "--brief")
	n.inRepo("+hello", "repo download-pull-diff-or-patch", "61", "diff")
	data[object](t, admin.run("repo get-pull-request tester jobs 61 --until mergeable=true --within 1m")) // Gitea checks it in the background.
	n.inRepo("--do is required", "repo merge-pull-request", "61", "--yes")
	n.inRepo(ok, "repo merge-pull-request", "61", "--do", "merge", "--yes")

	// Protect the branch.
	n.search("protect a branch")
	n.help("repo create-branch-protection")
	n.inRepo(ok, "repo create-branch-protection", "--rule-name", "main", "--required-approvals", "1", "--brief")

	// Release a file.
	writeFile(t, filepath.Join(n.dir, "notes.txt"), []byte("Hello."))
	n.search("upload a file to a release")
	n.help("repo create-release")
	release := decode[struct{ Data struct{ ID int } }](t, []byte(n.inRepo(ok, "repo create-release", "--tag-name", "v1", "--brief")))
	n.help("repo create-release-attachment")
	n.inRepo(ok, "repo create-release-attachment", fmt.Sprint(release.Data.ID), "--attachment", "notes.txt")

	// Wait for somebody else to close an issue.
	n.search("get an issue")
	closing := time.AfterFunc(time.Second, func() { _ = admin.command("issue", "edit", owner, "jobs", "20", "--state", "closed").Run() })
	defer closing.Stop()
	n.inRepo(ok, "issue get", "20", "--until", "state=closed", "--within", "1m", "--brief")

	if t.Logf("%d calls, %d bytes", n.calls, len(n.read)); n.calls > mostCalls || len(n.read) > mostBytes {
		t.Errorf("want at most %d calls and %d bytes", mostCalls, mostBytes)
	}
	for line, want := range map[string]string{
		"issue list tester jobs --state closed --labels stale --where comments=1 --view-limit 0": `"total":11`,
		"repo get-pull-request tester jobs 61":                                                   `"merged":true`,
		"repo get-branch tester jobs main":                                                       `"required_approvals":1`,
		"repo get-latest-release tester jobs":                                                    `"name":"notes.txt"`,
		"issue get tester jobs 20":                                                               `"state":"closed"`,
	} {
		if got := admin.stdout(strings.Fields(line)...); !strings.Contains(got, want) {
			t.Errorf("%s: want %s in %.500s", line, want, got)
		}
	}
}
