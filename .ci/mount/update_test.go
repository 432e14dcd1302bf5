//go:build unix

package mount

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/incurgo/incur-go/output"
)

// author makes and releases the tool hello on a Gitea.
type author struct {
	t                   *testing.T
	dir, address, token string
	env                 []string
}

func newAuthor(t *testing.T) *author {
	variables := sharedGitea()
	a := &author{t: t, dir: t.TempDir()}
	_, a.address, _ = strings.Cut(variables[0], "=")
	_, a.token, _ = strings.Cut(variables[1], "=")
	a.env = []string{
		"HOME=" + t.TempDir(), "PATH=" + os.Getenv("TOOLS") + ":" + os.Getenv("PATH"), "GITEA_TOKEN=" + a.token, "HOMEBREW_TAP_TOKEN=" + a.token,
		"GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com",
	}
	settings := must(exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOFLAGS", "GOTOOLCHAIN").Output())
	for name, value := range decode[map[string]string](t, settings) {
		a.env = append(a.env, name+"="+value)
	}
	return a
}

func (a *author) run(argv ...string) []byte {
	a.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("env", argv...) // env looks on the author's PATH.
	cmd.Dir, cmd.Env, cmd.Stderr = a.dir, a.env, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		a.t.Fatalf("%q: %v\n%s%s", argv, err, stdout, &stderr)
	}
	return stdout
}

func (a *author) request(method, path, contentType string, body []byte) []byte {
	a.t.Helper()
	request := must(http.NewRequest(method, a.address+path, bytes.NewReader(body)))
	request.Header = http.Header{"Authorization": {"token " + a.token}, "Content-Type": {contentType}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		a.t.Fatal(err)
	}
	defer response.Body.Close()
	answer := must(io.ReadAll(response.Body))
	if response.StatusCode >= http.StatusBadRequest {
		a.t.Fatalf("%s %s: %s %s", method, path, response.Status, answer)
	}
	return answer
}

// newKey makes the key that signs from now on, and returns its public half.
func (a *author) newKey() string {
	pair := data[map[string]string](a.t, decode[output.Envelope](a.t, a.run("incur", "release", "keygen", filepath.Join(a.t.TempDir(), "key"))))
	a.env = append(a.env, "INCUR_SIGNING_KEY="+string(must(os.ReadFile(pair["privateKeyFile"]))))
	return pair["publicKey"]
}

func (a *author) start() {
	for _, name := range []string{"hello", "homebrew-tap"} {
		a.request("POST", "/api/v1/user/repos", "application/json", must(json.Marshal(object{"name": name, "auto_init": name != "hello"})))
	}
	repository := a.address + "/" + owner + "/hello"
	a.run("incur", "new", "hello", "--replace", must(filepath.Abs("../..")), "--repository", repository, "--public-key", a.newKey())
	a.dir = filepath.Join(a.dir, "hello")
	onePlatform := strings.NewReplacer("[linux, darwin, windows]", "["+runtime.GOOS+"]", "[amd64, arm64]", "["+runtime.GOARCH+"]")
	config := filepath.Join(a.dir, ".goreleaser.yaml")
	writeFile(a.t, config, []byte(onePlatform.Replace(string(must(os.ReadFile(config))))))
	a.run("git", "init", "--initial-branch", "main")
	a.run("git", "remote", "add", "origin", repository+".git")
	a.run("git", "add", ".")
}

func (a *author) release(tag string, flags ...string) {
	a.run("git", "commit", "--allow-empty", "--message", tag)
	a.run("git", "tag", tag)
	a.run("git", "-c", "http.extraHeader=Authorization: token "+a.token, "push", "origin", "main", tag)
	a.run(append([]string{"goreleaser", "release", "--clean"}, flags...)...)
}

type asset struct {
	ID   int
	Name string
}

func (a *author) latest() (path string, assets []asset) {
	const releases = "/api/v1/repos/" + owner + "/hello/releases/"
	latest := decode[struct {
		ID     int
		Assets []asset
	}](a.t, a.request("GET", releases+"latest", "", nil))
	return fmt.Sprint(releases, latest.ID), latest.Assets
}

// swap replaces a file of the latest release.
func (a *author) swap(name string, content []byte) {
	path, assets := a.latest()
	old := assets[slices.IndexFunc(assets, func(file asset) bool { return file.Name == name })]
	a.request("DELETE", fmt.Sprint(path, "/assets/", old.ID), "", nil)
	a.request("POST", path+"/assets?name="+name, "application/octet-stream", content)
}

func TestAReleasedToolUpdatesItself(t *testing.T) {
	a := newAuthor(t)
	a.start()
	platform := runtime.GOOS + "_" + runtime.GOARCH
	a.release("v1.0.0")
	unpacked := t.TempDir()
	a.run("tar", "-C", unpacked, "-xf", "dist/hello_1.0.0_"+platform+".tar.gz")
	install := func(t *testing.T) tool {
		p := newTool(t, "hello")
		p.path = filepath.Join(p.dir, "hello")
		if err := os.Link(filepath.Join(unpacked, "hello"), p.path); err != nil {
			t.Fatal(err)
		}
		return p
	}
	if status := data[object](t, install(t).run("update"))["status"]; status != "current" {
		t.Errorf("the only release is %v", status)
	}

	a.release("v1.1.0", "--skip", "before") // The tests and the man pages are those of the first.
	archive := "hello_1.1.0_" + platform + ".tar.gz"
	_, assets := a.latest()
	for _, ending := range []string{".deb", ".rpm"} {
		if runtime.GOOS == "linux" && !slices.ContainsFunc(assets, func(file asset) bool { return strings.HasSuffix(file.Name, ending) }) {
			t.Errorf("%v has no %s", assets, ending)
		}
	}
	if cask := a.request("GET", "/api/v1/repos/"+owner+"/homebrew-tap/raw/Casks/hello.rb", "", nil); !bytes.Contains(cask, []byte(`version "1.1.0"`)) {
		t.Errorf("the cask is %s", cask)
	}

	p, began := install(t), time.Now()
	data[object](t, p.run("update"))
	duration := time.Since(began)
	works(t, p, "1.1.0")

	t.Run("50 kills", func(t *testing.T) { killUpdates(t, install, duration) })
	t.Run("a full disk", func(t *testing.T) { fillDisk(t, install(t)) })

	a.swap(archive, must(os.ReadFile(filepath.Join(a.dir, "dist", archive)))[1:])
	p = install(t)
	if e := p.run("update"); e.OK || e.Error.Code != "UPDATE_UNTRUSTED" || !strings.Contains(e.Error.Message, "SHA-256") {
		t.Errorf("a changed archive gave %s %+v", e.Data, e.Error)
	}
	works(t, p, "1.0.0")

	a.swap(archive, must(os.ReadFile(filepath.Join(a.dir, "dist", archive))))
	a.newKey()
	a.run("incur", "release", "sign", "dist/checksums.txt")
	a.swap("checksums.txt.minisig", must(os.ReadFile(filepath.Join(a.dir, "dist", "checksums.txt.minisig"))))
	refused(t, p.run("update"), "UPDATE_UNTRUSTED")
	works(t, p, "1.0.0")
}

// works returns the version of p, which must be one of versions.
func works(t *testing.T, p tool, versions ...string) string {
	t.Helper()
	version := strings.TrimSpace(p.stdout("--version"))
	if !slices.Contains(versions, version) || !p.run("greet").OK {
		t.Errorf("the program has the version %q, and should work and be one of %v", version, versions)
	}
	return version
}

// killUpdates spreads its kills over the time that an update takes.
func killUpdates(t *testing.T, install func(*testing.T) tool, duration time.Duration) {
	random := rand.New(rand.NewPCG(1, 50))
	outcomes := map[string]int{}
	for kills := 0; kills < 50; {
		p := install(t)
		cmd := p.command("update")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Float64() * float64(duration)))
		_ = cmd.Process.Kill()
		if cmd.Wait() == nil { // The kill came too late, and does not count.
			duration -= duration / 10
			continue
		}
		kills++
		version := works(t, p, "1.0.0", "1.1.0")
		leftovers := filepath.Join(p.dir, ".hello.update-*")
		outcomes[fmt.Sprintf("%s with %d leftovers", version, len(must(filepath.Glob(leftovers))))]++
		if kills%10 == 0 {
			data[object](t, p.run("update"))
			works(t, p, "1.1.0")
			if left := must(filepath.Glob(leftovers)); len(left) > 0 {
				t.Errorf("the next update has left %v", left)
			}
		}
	}
	t.Log(outcomes)
}

// fillDisk updates on a file system with room for one and a half programs. Where a process may not have mounts of its own, a limit on files' sizes stands in.
func fillDisk(t *testing.T, p tool) {
	const update = `./hello update; ./hello --version; ./hello greet; ls -A`
	size := must(os.Stat(p.path)).Size()
	cmd := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c",
		fmt.Sprintf(`mkdir disk && mount -t tmpfs -o size=%d tmpfs disk && cp hello disk && cd disk && { %s; }`, size*3/2, update))
	want := "no space left"
	if exec.Command("unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "tmpfs", p.dir).Run() != nil {
		cmd, want = exec.Command("sh", "-c", "ulimit -f 1024; "+update), "too large"
	}
	cmd.Dir, cmd.Env = p.dir, append(p.env, "PATH=/usr/bin:/bin")
	said, _ := cmd.CombinedOutput() // The text tells.
	failure, rest, _ := strings.Cut(string(said), "\n")
	t.Log(failure)
	if !strings.Contains(failure, "UPDATE_FAILED") || !strings.Contains(failure, want) || rest != "1.0.0\n"+`{"ok":true,"data":{"message":"Hello, world!"}}`+"\nhello\n" {
		t.Errorf("got %s", said)
	}
}
