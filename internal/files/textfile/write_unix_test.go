//go:build unix

package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantOnly checks that path holds content and has nothing beside it.
func wantOnly(t *testing.T, path, content string, perm fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Lstat(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(data) != content || info.Mode() != perm || len(entries) != 1 {
		t.Errorf("got %q, %v among %v; want only %q, %v", data, info.Mode(), entries, content, perm)
	}
}

func TestWriteAtomicCreatesThenKeepsMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "file")
	must(t, WriteAtomic(path, []byte("one"), 0o600))
	wantOnly(t, path, "one", 0o600)
	dir, err := os.Stat(filepath.Dir(path))
	must(t, err)
	if dir.Mode().Perm() != 0o700 {
		t.Errorf("a private file's new directory has mode %v", dir.Mode())
	}

	must(t, os.Chmod(path, 0o666))
	must(t, WriteAtomic(path, []byte("two"), 0o600))
	wantOnly(t, path, "two", 0o666)
}

func TestWriteAtomicKeepsOwner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, nil, 0o600))
	if err := os.Chown(path, 1234, 5678); err != nil {
		t.Skip("this user cannot give files away:", err)
	}
	must(t, WriteAtomic(path, []byte("new"), 0o600))
	info, err := os.Stat(path)
	must(t, err)
	if st := info.Sys().(*syscall.Stat_t); st.Uid != 1234 || st.Gid != 5678 {
		t.Errorf("owner = %d:%d, want 1234:5678", st.Uid, st.Gid)
	}
}

func TestWriteAtomicFollowsLinks(t *testing.T) {
	root := t.TempDir()
	must(t, os.MkdirAll(root+"/dotfiles/app", 0o700))
	must(t, os.Symlink("dotfiles/app", root+"/app"))
	must(t, os.Symlink("../store/file", root+"/dotfiles/app/link"))
	for _, content := range []string{"dangling", "existing"} {
		must(t, WriteAtomic(root+"/app/link", []byte(content), 0o600))
		wantOnly(t, root+"/dotfiles/store/file", content, 0o600)
	}
}

func TestWriteAtomicRefuses(t *testing.T) {
	root := t.TempDir()
	must(t, os.Mkdir(root+"/dir", 0o700))
	must(t, os.Symlink("loop", root+"/loop"))
	must(t, syscall.Mkfifo(root+"/pipe", 0o600))
	for _, name := range []string{"dir", "loop", "pipe", "pipe/file", strings.Repeat("n", 300)} {
		path := filepath.Join(root, name)
		err := WriteAtomic(path, []byte("new"), 0o600)
		if pathErr, ok := errors.AsType[*fs.PathError](err); !ok || pathErr.Path != path {
			t.Errorf("WriteAtomic(%s) = %v, want an error for that path", name, err)
		}
	}
	if entries, _ := os.ReadDir(root); len(entries) != 3 {
		t.Errorf("left behind: %v", entries)
	}
}
