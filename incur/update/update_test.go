//go:build unix

package update

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"aead.dev/minisign"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestAProgramReplacesItself(t *testing.T) {
	f := newForge(t)
	p := f.install(t, "bin")
	e2e.Lacks(t, p.Pipe("--help").Stdout+p.Pipe("--llms").Stdout+p.Pipe("incur-update").Stdout, refreshName)
	e2e.Contains(t, expect(t, p, statusAvailable, "1.0.0", "update", "--check"), `"latest":"2.0.0"`, `"tool update"`)
	expect(t, p.With("TOOL_ALLOW=writes"), incur.CodeForbidden, "1.0.0", "update")
	expect(t, p.With("TOOL_ALLOW=read-only"), statusAvailable, "1.0.0", "update", "--dry-run")
	if files := must(os.ReadDir(p.Dir)); len(files) != 1 {
		t.Errorf("looking has written %v", files)
	}
	p.WriteFile("bin/.tool.update-KILLED", "half a program")
	expect(t, p.With("TOOL_ALLOW=update"), statusUpdated, "2.0.0", "update")
}

func TestAZipInAPlainFolderReplacesTheTargetOfALink(t *testing.T) {
	f := newForge(t)
	f.publish(strings.Replace(archiveName("tool", "1.10.0"), ".tar.gz", ".zip", 1), zipOf("tool_1.10.0/tool", script("1.10.0")))
	spare, _, _ := minisign.GenerateKey(nil)
	p := f.install(t, "bin").With("BUILT_VERSION=v1.9.0", "BUILT_REPOSITORY=", "BUILT_URL="+f.URL+"/plain", "BUILT_KEYS="+spare.String()+" "+f.public.String())
	link := p
	link.Path = filepath.Join(t.TempDir(), "alias")
	if err := os.Symlink(p.Path, link.Path); err != nil {
		t.Fatal(err)
	}
	expect(t, link, statusUpdated, "1.10.0", "update")
	if target := must(os.Readlink(link.Path)); target != p.Path {
		t.Errorf("the link leads to %s", target)
	}
}

func TestABadReleaseLeavesTheProgramAsItWas(t *testing.T) {
	archive := archiveName("tool", "2.0.0")
	serves := func(name string, content []byte) func(*forge) {
		return func(f *forge) {
			f.answer(name, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
		}
	}
	publishes := func(name string, content []byte) func(*forge) {
		return func(f *forge) { f.publish(name, content) }
	}
	for name, c := range map[string]struct {
		spoil      func(*forge)
		want, says string
	}{
		"a changed archive": {serves(archive, tarOf("tool", script("2.0.0")+"# changed")), CodeUntrusted, "SHA-256"},
		"another key": {func(f *forge) {
			_, f.private, _ = minisign.GenerateKey(nil)
			f.publish(archive, tarOf("tool", script("2.0.0")))
		}, CodeUntrusted, "not signed"},
		"an old release renamed": {func(f *forge) {
			f.publish(archiveName("tool", "0.9.0"), tarOf("tool", script("0.9.0")))
			serves(sumsFile, bytes.ReplaceAll(f.files[sumsFile], []byte("0.9.0"), []byte("2.0.0")))(f)
		}, CodeUntrusted, "not signed"},
		"an old release under a new tag": {publishes(archiveName("tool", "0.9.0"), tarOf("tool", script("0.9.0"))), statusCurrent, `"latest":"0.9.0"`},
		"the same release":               {publishes(archiveName("tool", "1.0.0"), nil), statusCurrent, ""},
		"its own release candidate":      {publishes(archiveName("tool", "1.0.0-rc.1"), nil), statusCurrent, ""},
		"a later pre-release":            {publishes(archiveName("tool", "2.0.0-rc.1"), tarOf("tool", script("2.0.0-rc.1"))), CodeFailed, "only a pre-release"},
		"another tool's release":         {publishes(archiveName("tool_kit", "2.0.0"), tarOf("tool", script("2.0.0"))), CodeFailed, "no archive"},
		"another platform":               {publishes("tool_2.0.0_plan9_386.tar.gz", nil), CodeFailed, "no archive"},
		"no program":                     {publishes(archive, tarOf("README.md", "")), CodeFailed, "does not hold"},
		"no archive":                     {publishes(archive, []byte("plain text, not gzip")), CodeFailed, "cannot use"},
		"a program that does not start":  {publishes(archive, tarOf("tool", "\x00\x01")), CodeFailed, "does not work here"},
		"a program of another version":   {publishes(archive, tarOf("tool", script("0.9.0"))), CodeFailed, "in place of 2.0.0"},
		"an empty signature":             {serves(signatureFile, nil), CodeUntrusted, ""},
		"a login page":                   {serves("latest", []byte("<html>")), CodeFailed, "shows no release"},
		"sums that are too long":         {serves(sumsFile, make([]byte, maxSumsBytes+1)), CodeFailed, "limit of 1 MiB"},
		"no signature":                   {func(f *forge) { f.answer(signatureFile, http.NotFound) }, CodeFailed, "404"},
		"a circle": {func(f *forge) {
			f.answer("latest", http.RedirectHandler("latest", http.StatusFound).ServeHTTP)
		}, CodeFailed, "302"},
		"a cut download": {func(f *forge) {
			f.answer(archive, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "100") })
		}, CodeFailed, `"retryable":true`},
		"no host": {func(f *forge) { f.Close() }, CodeFailed, `"retryable":true`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newForge(t)
			c.spoil(f)
			e2e.Contains(t, expect(t, f.install(t, "bin"), c.want, "1.0.0", "update"), c.says)
		})
	}
}

func TestASlowUpdateDoesNotUndoOneThatOvertookIt(t *testing.T) {
	for installed, want := range map[string]string{"2.0.0": statusUpdated, "3.0.0": CodeFailed} {
		f := newForge(t)
		p := f.install(t, "bin")
		signature := f.files[signatureFile]
		f.answer(signatureFile, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = os.Remove(p.Path), os.WriteFile(p.Path, []byte(script(installed)), 0o755)
			_, _ = w.Write(signature)
		})
		expect(t, p, want, installed, "update")
	}
}

func TestOnlyAPreReleaseTakesAPreRelease(t *testing.T) {
	f := newForge(t)
	// The sums have the marks that other programs than GoReleaser write.
	sums := []byte("\ufeff")
	f.mu.Lock()
	for _, version := range []string{"1.1.0", "2.0.0-rc.2", "1.0.5"} {
		name, archive := archiveName("tool", version), tarOf("tool", script(version))
		f.files[name], sums = archive, fmt.Appendf(sums, "%X *./%s\r\n", sha256.Sum256(archive), name)
	}
	f.files[sumsFile], f.files[signatureFile] = sums, minisign.Sign(f.private, sums)
	f.mu.Unlock()
	expect(t, f.install(t, "bin"), statusUpdated, "1.1.0", "update")
	expect(t, f.install(t, "bin").With("BUILT_VERSION=2.0.0-rc.1"), statusUpdated, "2.0.0-rc.2", "update")
}

func TestARepositoryMayHaveItsAddressForCloning(t *testing.T) {
	f := newForge(t)
	expect(t, f.install(t, "bin").With("BUILT_REPOSITORY="+f.URL+"/acme/tool.git"), statusUpdated, "2.0.0", "update")
}

func TestRootLeavesAUsersProgramToThatUser(t *testing.T) {
	p := newForge(t).install(t, "bin")
	program := must(os.ReadFile(p.Path))
	_, _ = os.Remove(p.Path), os.WriteFile(p.Path, program, 0o700) // Other tests share the linked file.
	giveAway(t, p.Path)
	expect(t, p, statusUpdated, "2.0.0", "update")
	info := must(os.Stat(p.Path))
	if ids := info.Sys().(*syscall.Stat_t); ids.Uid != otherID || ids.Gid != otherID || info.Mode() != 0o700 {
		t.Errorf("the program is %v, of %d:%d", info.Mode(), ids.Uid, ids.Gid)
	}
}

func TestTheHostGetsNoHeaderAndNoCertificateOfTheUsers(t *testing.T) {
	f := newForge(t)
	secure := httptest.NewUnstartedServer(f)
	secure.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	secure.StartTLS()
	defer secure.Close()
	p := f.install(t, "bin").With("BUILT_REPOSITORY="+secure.URL+"/acme/tool", "TOOL_HEADER=X-Tenant: acme")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(secure.TLS.Certificates[0].PrivateKey))})
	p.WriteFile("both.pem", string(certificate)+string(key))

	expect(t, p, "TLS_ERROR", "1.0.0", "update")
	expect(t, p, statusAvailable, "1.0.0", "update", "--check", "--ca-file", "both.pem", "-H", "Authorization: Bearer 0123456789")
	expect(t, p, statusUpdated, "2.0.0", "update", "--ca-file", "both.pem", "--client-cert", "both.pem")
	for _, r := range f.received() {
		if r.Header.Get("Authorization") != "" || r.Header.Get("X-Tenant") != "" || len(r.TLS.PeerCertificates) > 0 {
			t.Errorf("%s got %v and %d certificates", r.URL, r.Header, len(r.TLS.PeerCertificates))
		}
	}
}

func TestAProgramThatSomethingElseOwnsDeclines(t *testing.T) {
	f := newForge(t)
	cask := f.install(t, "Caskroom/tool/1.0.0")
	e2e.Contains(t, expect(t, cask, CodeDeclined, "1.0.0", "update"), `"command":"brew upgrade --cask tool"`)

	dependency := f.install(t, "project/node_modules/tool/bin")
	e2e.Lacks(t, expect(t, dependency, CodeDeclined, "1.0.0", "update"), "--global")

	packaged := f.install(t, "bin")
	managers := t.TempDir()
	if err := os.WriteFile(filepath.Join(managers, "dpkg-query"), []byte("#!/bin/sh\necho \"acme-tool: $2\""), 0o755); err != nil {
		t.Fatal(err)
	}
	e2e.Contains(t, expect(t, packaged.With("PATH="+managers), CodeDeclined, "1.0.0", "update"), `"command":"sudo apt install --only-upgrade acme-tool"`, ".deb")
	for _, version := range []string{"dev", "v1.0.0+dirty", "v0.0.0-20260102030405-0123456789ab"} {
		expect(t, packaged.With("BUILT_VERSION="+version), CodeDeclined, version, "update")
	}
	if n := len(f.received()); n > 0 {
		t.Errorf("declining took %d requests", n)
	}
	e2e.Contains(t, expect(t, cask, statusAvailable, "1.0.0", "update", "--check"), "brew upgrade")
}

func TestAManagersAnswerIsReadWhateverItsForm(t *testing.T) {
	for _, c := range []struct{ path, knownAs, says, want string }{
		{"/opt/tool", "/opt/tool", "acme\nother", "acme"}, // RPM and pacman answer so.
		{"/opt/tool", "/opt/tool", "acme:amd64: $2", "acme:amd64"},
		{"/opt/tool", "/opt/tool", "diversion by acme from: $2\ndiversion by acme to: $2.old\nacme, other: $2", "acme"},
		{"/opt/tool", "/opt/tool", "local diversion from: $2\nlocal diversion to: $2.old", ""},
		{"/usr/bin/sh", "/bin/sh", "acme: $2", "acme"},
		{"/usr/bin/no-such-tool", "/bin/no-such-tool", "acme: $2", ""},
	} {
		if c.knownAs == "/bin/sh" && !isSameFile(c.path, c.knownAs) {
			continue // This system keeps /bin and /usr/bin apart.
		}
		managers := t.TempDir()
		for name, text := range map[string]string{"dpkg-query": fmt.Sprintf(`[ $2 = %s ] && echo "%s"`, c.knownAs, c.says), "rpm": "", "pacman": ""} {
			if err := os.WriteFile(filepath.Join(managers, name), []byte("#!/bin/sh\n"+text), 0o755); err != nil {
				t.Fatal(err)
			}
		}
		got := "no call"
		app := incur.New("tool", incur.Options{})
		app.Add(incur.Command[incur.None, incur.None]{Run: func(call *incur.Context[incur.None]) (incur.None, error) {
			got = commandOf(new(updater).ownerByPackage(call.Call, c.path))
			return incur.None{}, nil
		}})
		app.Run(t.Context(), incur.Process{Env: []string{"PATH=" + managers}})
		if strings.TrimPrefix(got, "sudo apt install --only-upgrade ") != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestOwnersAreKnownByTheirFolders(t *testing.T) {
	for path, want := range map[string]string{
		"/opt/homebrew/Cellar/tool/1.0.0/bin/tool":                                "brew upgrade tool",
		"/nix/store/0a1b-my-tool-1.0.0/bin/tool":                                  "nix profile upgrade my-tool",
		"/snap/tool/12/bin/tool":                                                  "sudo snap refresh tool",
		"C:/Users/a/scoop/apps/tool/current/tool.exe":                             "scoop update tool",
		"C:/Users/a/AppData/Local/Microsoft/WinGet/Packages/Acme.Tool_x/tool.exe": "winget upgrade Acme.Tool",
		"/usr/lib/node_modules/@acme/tool/bin/tool":                               "npm update --global @acme/tool",
		"/home/a/snap/tool/bin/tool":                                              "",
		"/usr/local/bin/tool":                                                     "",
	} {
		if got := commandOf(ownerByFolder(path)); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func commandOf(o *owner) string {
	if o == nil {
		return ""
	}
	return o.command
}

func TestGoOwnsWhatItHasFetchedOrInstalled(t *testing.T) {
	const goInstall = "go install example.com/tool/cmd@latest"
	goBin := t.TempDir()
	plain := debug.BuildInfo{Path: "example.com/tool/cmd"}
	fetched, released := plain, plain
	fetched.Main.Sum, released.Settings = "h1:x", []debug.BuildSetting{{Key: "-trimpath", Value: "true"}}
	app := incur.New("tool", incur.Options{})
	app.Add(incur.Command[incur.None, []string]{Run: func(c *incur.Context[incur.None]) ([]string, error) {
		return []string{
			commandOf(ownerByGo(c.Env, "/opt/tool", &fetched)), commandOf(ownerByGo(c.Env, goBin+"/tool", &plain)),
			commandOf(ownerByGo(c.Env, "/opt/tool", &plain)), commandOf(ownerByGo(c.Env, goBin+"/tool", &released)),
		}, nil
	}})
	var stdout strings.Builder
	app.Run(t.Context(), incur.Process{Env: []string{"GOBIN=" + goBin}, Stdout: &stdout})
	e2e.Contains(t, stdout.String(), `["`+goInstall+`","`+goInstall+`","",""]`)
}

func TestCheckReportsFaultsInTheOptions(t *testing.T) {
	key, _, _ := minisign.GenerateKey(nil)
	keys := []string{key.String()}
	for want, opts := range map[string]Options{
		"exactly one":     {Repository: "https://a.example/b/c", URL: "https://a.example", PublicKeys: keys},
		"such as":         {Repository: "acme/tool", PublicKeys: keys},
		"no login":        {URL: "https://me:secret@a.example", PublicKeys: keys},
		"keygen":          {URL: "https://a.example"},
		"is not a public": {URL: "https://a.example", PublicKeys: []string{"ssh-ed25519 AAAA"}},
	} {
		app := incur.New("tool", incur.Options{})
		Install(app, opts)
		if err := app.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
