package fileedit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func TestHoldersTakeTurnsAndLeaveNothing(t *testing.T) {
	dir := t.TempDir()
	var holders atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for range 200 {
				release, err := Lock(t.Context(), filepath.Join(dir, "file"))
				if n := holders.Add(1); n != 1 || err != nil {
					t.Errorf("%d holders, %v", n, err)
				}
				runtime.Gosched()
				holders.Add(-1)
				release()
			}
		})
	}
	all.Wait()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestALockOnARemovedFileDoesNotCount(t *testing.T) {
	lock := flock.New(filepath.Join(t.TempDir(), "lock"))
	if err := lock.Lock(); err != nil || !isCurrent(lock) {
		t.Fatal("cannot lock: ", err)
	}
	defer lock.Close()
	if os.Remove(lock.Path()) == nil && os.WriteFile(lock.Path(), nil, 0o644) == nil && isCurrent(lock) {
		t.Error("it counts")
	}
}

func TestWaitingEndsWithTheContext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	release, _ := Lock(t.Context(), path)
	defer release()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if _, err := Lock(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestNothingIsWrittenPastALockThatCannotBeOpened(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, ".file.incur-lock"), 0o755); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "file")
	err := Update(t.Context(), path, 0o644, func([]byte) ([]byte, error) { return []byte("new"), nil })
	if content, _ := Read(path); err == nil || len(content) > 0 {
		t.Errorf("wrote %q, with the error %v", content, err)
	}
}
