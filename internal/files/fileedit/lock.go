package fileedit

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/incurgo/incur-go/internal/files/busy"
)

const retryDelay = 10 * time.Millisecond

// Lock waits for the lock of path, which need not exist. The lock is a hidden file
// beside path, which release removes. It fails when ctx ends, and when that file
// is there and cannot be opened, since someone may then hold it.
//
// Where nobody can have the lock, as in a folder that is missing or read-only or on a
// file system without locks, it goes on without: the edit then reports what is wrong, if anything.
func Lock(ctx context.Context, path string) (release func(), err error) {
	// Not NAME.lock, which some programs use for their own locks of another kind.
	dir, name := filepath.Split(path)
	lockPath := dir + "." + name + ".incur-lock"
	for {
		lock := flock.New(lockPath, flock.SetPermissions(0o644))
		err := busy.Retry(func() error {
			_, err := lock.TryLockContext(ctx, retryDelay)
			return err
		})
		if mayBeHeld(lockPath, err) {
			return func() {}, &fs.PathError{Op: "lock", Path: path, Err: err}
		}
		if err != nil {
			return func() {}, ctx.Err()
		}
		if isCurrent(lock) {
			return func() { removeAndUnlock(lock) }, nil
		}
		_ = lock.Unlock()
	}
}

// mayBeHeld reports whether err is a failure to open a lock file that exists.
func mayBeHeld(lockPath string, err error) bool {
	if _, isOpening := errors.AsType[*fs.PathError](err); !isOpening {
		return false
	}
	_, err = os.Lstat(lockPath)
	return err == nil || busy.Is(err)
}

// isCurrent is false if the last holder removed the file after it was opened here.
func isCurrent(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

func removeAndUnlock(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Unlock()
	if err != nil { // Windows removes a file only when nobody has it open
		_ = os.Remove(lock.Path())
	}
}
