//go:build unix

package update

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"aead.dev/minisign"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
	"github.com/incurgo/incur-go/output"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// forge serves one release as GitHub and Gitea do, and also from the folder /plain.
type forge struct {
	*httptest.Server
	public  minisign.PublicKey
	private minisign.PrivateKey

	mu       sync.Mutex
	files    map[string][]byte
	faults   map[string]http.HandlerFunc
	requests []*http.Request
}

func newForge(t *testing.T) *forge {
	f := &forge{faults: map[string]http.HandlerFunc{}}
	f.public, f.private, _ = minisign.GenerateKey(nil)
	f.Server = httptest.NewServer(f)
	t.Cleanup(f.Close)
	f.publish(archiveName("tool", "2.0.0"), tarOf("tool", script("2.0.0")))
	return f
}

func (f *forge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	folder, name := path.Split(r.URL.Path)
	f.mu.Lock()
	f.requests = append(f.requests, r)
	content, fault := f.files[name], f.faults[name]
	f.mu.Unlock()
	switch {
	case fault != nil:
		fault(w, r)
	case r.URL.Path == "/acme/tool/releases/latest":
		http.Redirect(w, r, "/acme/tool/releases/tag/v9.9.9", http.StatusSeeOther)
	case content != nil && (folder == "/acme/tool/releases/download/v9.9.9/" || folder == "/plain/"):
		_, _ = w.Write(content)
	default:
		http.NotFound(w, r)
	}
}

func (f *forge) publish(name string, archive []byte) {
	sums := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive), name)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.files = map[string][]byte{name: archive, sumsFile: sums, signatureFile: minisign.Sign(f.private, sums)}
}

func (f *forge) answer(name string, fault http.HandlerFunc) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.faults[name] = fault
}

func (f *forge) received() []*http.Request {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.requests
}

func archiveName(tool, version string) string {
	return fmt.Sprintf("%s_%s_%s_%s.tar.gz", tool, version, runtime.GOOS, runtime.GOARCH)
}

// script stands in for a newer program.
func script(version string) string { return "#!/bin/sh\necho " + version + "\n" }

func tarOf(name, content string) []byte {
	var archive bytes.Buffer
	packed := gzip.NewWriter(&archive)
	files := tar.NewWriter(packed)
	_ = files.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))})
	must(files.Write([]byte(content)))
	_, _ = files.Close(), packed.Close()
	return archive.Bytes()
}

func zipOf(name, content string) []byte {
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	must(must(files.Create(name)).Write([]byte(content)))
	_ = files.Close()
	return archive.Bytes()
}

// install puts version 1.0.0 of the tool into a folder of its home.
func (f *forge) install(t *testing.T, folder string) e2e.Program {
	p := e2e.Build(t, "incur/update/testdata/tool")
	built := p.Path
	p.Path = filepath.Join(must(filepath.EvalSymlinks(p.Dir)), folder, "tool")
	if err := os.MkdirAll(filepath.Dir(p.Path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Link(built, p.Path); err != nil {
		t.Fatal(err)
	}
	return p.With("BUILT_VERSION=1.0.0", "BUILT_REPOSITORY="+f.URL+"/acme/tool/", "BUILT_KEYS="+f.public.String())
}

const otherID = 12345

// giveAway makes path another user's, or skips the test.
func giveAway(t *testing.T, path string) {
	if err := os.Chown(path, otherID, otherID); err != nil {
		t.Skip("only root can give a file away:", err)
	}
}

// outcome returns the status of a call that succeeds, or the code of one that fails.
func outcome(t *testing.T, p e2e.Program, args ...string) (result, text string) {
	t.Helper()
	text = p.Pipe(args...).Stdout
	var envelope output.Envelope
	if err := json.Unmarshal([]byte(text), &envelope); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	if !envelope.OK {
		return envelope.Error.Code, text
	}
	var r report
	_ = json.Unmarshal(envelope.Data, &r)
	return r.Status, text
}

// expect also checks the version that is then installed, and that nothing lies beside it.
func expect(t *testing.T, p e2e.Program, want, version string, args ...string) string {
	t.Helper()
	got, text := outcome(t, p, args...)
	if got != want {
		t.Errorf("%v: want %s, got %s", args, want, text)
	}
	if got := p.Pipe("--version").Stdout; got != version+"\n" {
		t.Errorf("%v: the version is %q, and should be %s", args, got, version)
	}
	if files := must(os.ReadDir(filepath.Dir(p.Path))); len(files) != 1 {
		t.Errorf("%v: the folder holds %v", args, files)
	}
	return text
}
