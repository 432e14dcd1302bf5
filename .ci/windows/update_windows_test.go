package windows

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"aead.dev/minisign"
)

const archiveName = "tool_1.1.0_windows_amd64.zip"

// withRelease installs the old tool for u, and serves the files of a signed release of the new one.
func (u user) withRelease(alter func(archive []byte)) user {
	var archive bytes.Buffer
	packer := zip.NewWriter(&archive)
	program, err := packer.CreateHeader(&zip.FileHeader{Name: "tool.exe"})
	must(u.T, err)
	_, _ = program.Write([]byte(u.read(newTool))) // Close reports a failure.
	must(u.T, packer.Close())

	public, private, err := minisign.GenerateKey(nil)
	must(u.T, err)
	sums := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive.Bytes()), archiveName)
	alter(archive.Bytes())
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		archiveName: {Data: archive.Bytes()}, "checksums.txt": {Data: sums}, "checksums.txt.minisig": {Data: minisign.Sign(private, sums)},
	}))
	u.Cleanup(server.Close)

	u.env = append(u.env, "BUILT_URL="+server.URL, "BUILT_KEY="+public.String())
	u.program = u.home + `\bin\tool.exe`
	u.write(u.program, u.read(oldTool))
	return u
}

func TestAProgramThatIsInUseUpdatesItself(t *testing.T) {
	u := newUser(t).withRelease(func([]byte) {})
	session := u.connect(new(strings.Builder))
	u.expectIn(u.run("update"), `"status":"updated"`)
	u.expectIn(u.run("--version"), "1.1.0")
	u.expectIn(u.run("update"), `"status":"current"`)
	u.expectIn(u.callTool(session, "noisy"), "quiet")
	must(t, session.Close())

	// The daily check removes the old program, which could not be done while that ran.
	u.run("incur-update-notice")
	if left, _ := os.ReadDir(filepath.Dir(u.program)); len(left) != 1 {
		t.Errorf("the folder has %v", left)
	}
}

func TestAChangedArchiveLeavesTheOldProgram(t *testing.T) {
	u := newUser(t).withRelease(func(archive []byte) { archive[len(archive)/2]++ })
	u.expectFailure([]string{"update"}, "UPDATE_UNTRUSTED")
	u.expectIn(u.run("--version"), "1.0.0")
}
