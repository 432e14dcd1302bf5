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
func copyFile(ctx context.Context, to, from string, f file, bar *incur.Progress) (file, error) {
	src, err := os.Open(filepath.Join(from, f.Path))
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
	m.bar.Add(int64(len(p)))
	return len(p), m.ctx.Err()
}

// install moves a finished tree into place.
func install(to, from string) error {
	if err := errors.Join(os.RemoveAll(to), os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
		return err
	}
	return os.Rename(from, to)
}
