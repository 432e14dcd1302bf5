package fileedit

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const retryDelay = 10 * time.Millisecond

// Lock waits for the lock of path, which need not exist, and fails only when
// ctx ends. The lock is a hidden file beside path, which release removes.
//
// Where that file cannot be made or locked, as in a folder that is missing or
// read-only, it goes on without: the edit then reports what is wrong, if anything.
func Lock(ctx context.Context, path string) (release func(), err error) {
	// Not NAME.lock, which some programs use for their own locks of another kind.
	dir, name := filepath.Split(path)
	lockPath := dir + "." + name + ".incur-lock"
	for {
		lock := flock.New(lockPath, flock.SetPermissions(0o644))
		if _, err := lock.TryLockContext(ctx, retryDelay); err != nil {
			return func() {}, ctx.Err()
		}
		if isCurrent(lock) {
			return func() { removeAndUnlock(lock) }, nil
		}
		_ = lock.Unlock()
	}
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
