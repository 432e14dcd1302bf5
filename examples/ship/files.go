package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/incurgo/incur-go/incur"
)

// file is one entry of a release's manifest.
type file struct {
	Path   string      `json:"path"`
	Mode   fs.FileMode `json:"mode"`
	Size   int64       `json:"size"`
	SHA256 string      `json:"sha256"`
}

// copyFile copies f between two trees, and returns it with the size and
// checksum of what was read.
func copyFile(ctx context.Context, to string, from fs.FS, f file, bar *incur.Progress) (file, error) {
	src, err := from.Open(f.Path)
	if err != nil {
		return f, err
	}
	defer src.Close()
	path := filepath.Join(to, f.Path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return f, err
	}
	dst, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.Mode)
	if err != nil {
		return f, err
	}
	hash := sha256.New()
	f.Size, err = io.Copy(io.MultiWriter(dst, hash, meter{ctx, bar}), src)
	f.SHA256 = hex.EncodeToString(hash.Sum(nil))
	return f, errors.Join(err, dst.Close(), ctx.Err())
}

// meter moves a bar, and stops a copy when the call is cancelled.
type meter struct {
	ctx context.Context
	bar *incur.Progress
}

func (m meter) Write(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	return m.bar.Write(p)
}

// install moves a finished tree into place. If the same release is there
// already, it is replaced file by file, so that none is ever missing.
func install(to, from string, files []file) error {
	if _, err := os.Lstat(to); err != nil {
		return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(from, to))
	}
	wanted := map[string]bool{}
	for _, f := range files {
		wanted[f.Path] = true
		path := filepath.Join(to, f.Path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.Rename(filepath.Join(from, f.Path), path)); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(from), fs.WalkDir(os.DirFS(to), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || wanted[path] {
			return err
		}
		return os.Remove(filepath.Join(to, path))
	}))
}
