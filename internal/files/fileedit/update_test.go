package fileedit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func appendX(content []byte) ([]byte, error) { return []byte(string(content) + "x"), nil }

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q, %v; want %q", got, err, want)
	}
}

func existingFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestConcurrentUpdatesOfANewFileAllCount(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() {
			if err := Update(t.Context(), path, 0o600, appendX); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	expectContent(t, path, strings.Repeat("x", 16))
}

func TestAnUpdateThatChangesNothingMakesNoFolder(t *testing.T) {
	dir := t.TempDir()
	err := Update(t.Context(), filepath.Join(dir, "new", "file"), 0o600, func(content []byte) ([]byte, error) { return content, nil })
	if made, _ := os.ReadDir(dir); err != nil || len(made) > 0 {
		t.Errorf("Update = %v, and made %v", err, made)
	}
}

func TestAnotherProgramsWriteIsKept(t *testing.T) {
	path := existingFile(t)
	err := Update(t.Context(), path, 0o600, func([]byte) ([]byte, error) {
		return []byte("ours"), os.WriteFile(path, []byte("theirs"), 0o644)
	})
	if !errors.Is(err, ErrChanged) {
		t.Errorf("Update = %v, want ErrChanged", err)
	}
	expectContent(t, path, "theirs")
}

func TestAFailedOrCancelledUpdateWritesNothing(t *testing.T) {
	path, refusal := existingFile(t), errors.New("refused")
	if err := Update(t.Context(), path, 0o600, func([]byte) ([]byte, error) { return nil, refusal }); !errors.Is(err, refusal) {
		t.Errorf("Update = %v, want the edit's error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Update(ctx, path, 0o600, appendX); !errors.Is(err, context.Canceled) {
		t.Errorf("Update = %v, want the context's error", err)
	}
	expectContent(t, path, "old")
}

func TestAnUpdateRemovesWhatAKilledOneLeft(t *testing.T) {
	path := existingFile(t)
	dir := filepath.Dir(path)
	if err := errors.Join(os.WriteFile(filepath.Join(dir, ".tmp-file-a1"), nil, 0o600), Update(t.Context(), path, 0o600, appendX)); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the folder holds %v, want only the file", left)
	}
}

func TestOnlyARegularFileIsRead(t *testing.T) {
	if _, err := Read(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("Read = %v", err)
	}
}
