package textfile

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/files/busy"
	"github.com/incurgo/incur-go/internal/files/paths"
)

// WriteAtomic replaces the file at path with data, so that a reader or a crash
// sees either the old content or the new. A symbolic link is written through.
//
// An existing file keeps its mode, and its owner where the system allows. A new
// one gets perm, less the umask; missing parent directories are created, and
// are private when perm is. On failure the file is as it was, no temporary file
// remains, and the error is an [*fs.PathError] for path.
func WriteAtomic(path string, data []byte, perm fs.FileMode) error {
	err := write(path, data, perm)
	if err == nil {
		return nil
	}
	// The temporary file's name would mean nothing to the reader.
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

func write(path string, data []byte, perm fs.FileMode) error {
	target, old, err := followLinks(path)
	if err != nil {
		return err
	}
	dir, base := filepath.Split(target)
	switch {
	case old != nil && !old.Mode().IsRegular():
		return errors.New("not a regular file")
	case old != nil:
		perm = 0o600 // private until it has the old file's owner and mode
	case dir != "":
		if err := os.MkdirAll(dir, dirPerm(perm)); err != nil {
			return err
		}
	}

	name := dir + tempPrefix + base + "-" + strconv.FormatUint(rand.Uint64(), 36)
	tmp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	err = fill(tmp, data, old)
	if closeErr := tmp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = busy.Rename(name, target)
	}
	if err != nil {
		_ = busy.Remove(name)
		return err
	}
	syncDir(dir + ".")
	return nil
}

// tempPrefix begins the name of a file in the making. The target's name and a random word follow.
const tempPrefix = ".tmp-"

// IsTemporary reports whether name is one that [WriteAtomic] leaves if it is killed.
func IsTemporary(name string) bool { return strings.HasPrefix(name, tempPrefix) }

// RemoveLeftovers removes what killed writes of path have left. No write of it may be under way.
func RemoveLeftovers(path string) {
	dir, base := filepath.Split(Target(path))
	entries, _ := os.ReadDir(dir + ".") // what cannot be removed does no harm
	for _, entry := range entries {
		word, isOurs := strings.CutPrefix(entry.Name(), tempPrefix+base+"-")
		if _, err := strconv.ParseUint(word, 36, 64); isOurs && err == nil {
			_ = os.Remove(dir + entry.Name())
		}
	}
}

// Target returns the file that [WriteAtomic] would replace for path.
func Target(path string) string {
	if target, _, err := followLinks(path); err == nil {
		return target
	}
	return path
}

// MakeParents creates the missing directories of path, as [WriteAtomic] would.
func MakeParents(path string, perm fs.FileMode) error {
	dir, _ := filepath.Split(Target(path))
	return os.MkdirAll(dir+".", dirPerm(perm))
}

func dirPerm(perm fs.FileMode) fs.FileMode {
	if perm&0o077 == 0 {
		return 0o700
	}
	return 0o755
}

// followLinks returns the file that path ends at and, if it exists, its
// description. Unlike [filepath.EvalSymlinks] it accepts a dangling link.
func followLinks(path string) (string, fs.FileInfo, error) {
	const maxLinks = 40
	for range maxLinks {
		info, err := busy.Get(os.Lstat, path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, info, err
		}
		next, err := os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		dir, _ := filepath.Split(path)
		if paths.IsRooted(next) {
			path = paths.Resolve(dir, next)
		} else {
			path = dir + next // Not Join: cleaning ".." is wrong when the directory is itself a link.
		}
	}
	return "", nil, errors.New("too many levels of symbolic links")
}

func fill(f *os.File, data []byte, old fs.FileInfo) error {
	if _, err := f.Write(data); err != nil {
		return err
	}
	if old != nil {
		KeepOwner(f, old) // first, because a change of owner clears the setuid bit
		if err := f.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	return f.Sync()
}

// syncDir makes a rename durable where directories can be synced. The file is
// already in place, so a failure is not one of the write.
func syncDir(dir string) {
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync()
		_ = d.Close()
	}
}
