package main

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"aead.dev/minisign"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestAKeyIsMadeOnceAndSigns(t *testing.T) {
	sh := incurtest.New(t, newApp())
	pair := incurtest.Value[keyPair](t, sh.Agent("release", "keygen", "tool.key"))
	e2e.Contains(t, sh.Agent("release", "keygen", "tool.key").Stdout, "FILE_EXISTS")
	e2e.Contains(t, sh.Agent("release", "keygen", "nowhere/tool.key").Stdout, "VALIDATION_ERROR", "a folder that exists")
	if info, err := os.Stat(pair.PrivateKeyFile); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the key's file is %v, %v", info, err)
	}

	sh.WriteFile("checksums.txt", "sums")
	e2e.Contains(t, sh.Agent("release", "sign", "checksums.txt").Stdout, "VALIDATION_ERROR", signingKeyVariable)
	sh.Env[signingKeyVariable] = pair.PrivateKeyFile
	e2e.Contains(t, sh.Agent("release", "sign", "checksums.txt").Stdout, "not to its name")
	private, _ := os.ReadFile(pair.PrivateKeyFile)
	lines := strings.Fields(string(private))
	locked, _ := base64.StdEncoding.DecodeString(lines[len(lines)-1])
	copy(locked[2:], "Sc") // These bytes name the function that derives a key from a password.
	sh.Env[signingKeyVariable] = base64.StdEncoding.EncodeToString(locked)
	e2e.Contains(t, sh.Agent("release", "sign", "checksums.txt").Stdout, "has a password")
	sh.Env[signingKeyVariable] = string(private)
	signed := incurtest.Value[signature](t, sh.Agent("release", "sign", "checksums.txt"))

	var public minisign.PublicKey
	text, _ := os.ReadFile(filepath.Join(sh.Dir(), "checksums.txt.minisig"))
	if public.UnmarshalText([]byte(pair.PublicKey)) != nil || !minisign.Verify(public, []byte("sums"), text) || signed.PublicKey != pair.PublicKey {
		t.Errorf("%+v does not verify %s", pair, text)
	}
}

func TestAKeyThatTheToolDoesNotTrustSignsNothing(t *testing.T) {
	sh := incurtest.New(t, newApp())
	own := incurtest.Value[keyPair](t, sh.Agent("release", "keygen", "own.key"))
	other := incurtest.Value[keyPair](t, sh.Agent("release", "keygen", "other.key"))
	private, _ := os.ReadFile(own.PrivateKeyFile)
	sh.Env[signingKeyVariable] = string(private)
	sh.WriteFile("checksums.txt", "sums")
	for keys, isSigned := range map[string]bool{"": true, own.PublicKey: true, other.PublicKey + `", "` + own.PublicKey: true, other.PublicKey: false} {
		sh.WriteFile("release.go", `var keys = []string{"`+keys+`"}`)
		r := sh.Agent("release", "sign", "checksums.txt", "--trusted-in", "release.go")
		wasWritten := os.Remove(filepath.Join(sh.Dir(), "checksums.txt.minisig")) == nil
		if wasWritten != isSigned || (r.Err == nil) != isSigned {
			t.Errorf("with the keys %q: %s", keys, r.Stdout)
		}
	}
}

func TestARepositoryIsOnGitHubOrOnGitea(t *testing.T) {
	for given, want := range map[string]starterRelease{
		"https://github.com/acme/tool.git":     {Repository: "https://github.com/acme/tool", Owner: "acme", Project: "tool", place: "github.com/acme/tool"},
		"http://a.example:3000/git/acme/tool/": {Repository: "http://a.example:3000/git/acme/tool", Owner: "acme", Project: "tool", Gitea: "http://a.example:3000/git", place: "a.example:3000/git/acme/tool"},
	} {
		if got, err := readRelease(given, ""); err != nil || got != want {
			t.Errorf("%s: %+v, %v", given, got, err)
		}
	}
	for _, given := range []string{
		"acme/tool", "git@github.com:acme/tool", "https://github.com/acme", "https://me:secret@a.example/acme/tool",
		"https://github.com/acme/tool/releases", "https://www.GitHub.com/acme/tool/tree/main",
	} {
		if _, err := readRelease(given, ""); err == nil {
			t.Errorf("%s was taken", given)
		}
	}
	if _, err := readRelease("https://github.com/acme/tool", "tool.key"); err == nil {
		t.Error("a file's name was taken for a key")
	}
}
