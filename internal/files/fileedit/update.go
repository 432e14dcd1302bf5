// Package fileedit changes files that people and other programs change too. It
// takes turns with other tools, checks an edit, and replaces the file atomically.
package fileedit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/incurgo/incur-go/internal/files/busy"
	"github.com/incurgo/incur-go/internal/files/textfile"
)

// ErrChanged reports that another program wrote the file during an [Update]. It is safe to try again.
var ErrChanged = errors.New("the file changed while it was being edited; try again")

var errNotRegular = errors.New("this is not a regular file; move it out of the way")

// Update replaces the file at path with what edit makes of its content, under the
// file's lock. A missing file has no content, and is created with perm. If edit
// fails or returns the content as it is, nothing is written. It may be called twice.
//
// Programs that do not take the lock are noticed up to the moment of the write.
// Every error but those of edit and ctx names the path and wraps its cause.
func Update(ctx context.Context, path string, perm fs.FileMode, edit func(content []byte) ([]byte, error)) error {
	// The lock needs the file's folder, which is made only if there is something to put in it.
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if created, err := edit(nil); err != nil || len(created) == 0 {
			return err
		}
		_ = textfile.MakeParents(path, perm) // The write reports a failure.
	}
	release, err := Lock(ctx, textfile.Target(path))
	if err != nil {
		return err
	}
	defer release()
	if err := ctx.Err(); err != nil {
		return err
	}
	textfile.RemoveLeftovers(path)

	before, err := Read(path)
	if err != nil {
		return err
	}
	after, err := edit(before)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	switch now, err := Read(path); {
	case err != nil:
		return err
	case !bytes.Equal(now, before):
		return fmt.Errorf("%s: %w", path, ErrChanged)
	}
	return textfile.WriteAtomic(path, after, perm)
}

// Read returns the content that [Update] would edit. It refuses a pipe or a
// device, because reading one may never end.
func Read(path string) ([]byte, error) {
	info, err := busy.Get(os.Stat, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: %w", path, errNotRegular)
	}
	return busy.Get(os.ReadFile, path)
}
