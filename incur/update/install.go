package update

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/fileedit"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/process/child"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// install replaces the program at path with that of r. Until the last step, a rename, path is untouched.
func (u *updater) install(c *incur.Call, path string, r release) error {
	unlock, err := fileedit.Lock(c.Context(), path)
	if err != nil {
		return err
	}
	defer unlock()
	// Another update may have ended since this process began, and installed this release or a still newer one.
	if err := expectVersion(c, path, u.app.Version()); err != nil {
		if expectVersion(c, path, r.version) == nil {
			return nil
		}
		return failed("Run the command again.", "%s is no longer the program that is running: %w", path, err)
	}
	removeLeftovers(path)

	staged, err := os.OpenFile(scratchPath(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(staged.Name())
	defer staged.Close()
	archive, err := r.download()
	if err != nil {
		return err
	}
	program, err := openProgram(r.archive, archive, executable(u.app.Name()))
	if err != nil {
		return failed("Tell the tool's authors.", "cannot use %s: %w", r.archive, err)
	}
	if err := fill(staged, program, path); err != nil {
		return cannotWrite(path, err)
	}
	if err := expectVersion(c, staged.Name(), r.version); err != nil {
		return failed("Tell the tool's authors.", "the program in %s does not work here, so the old one was kept: %w", r.archive, err)
	}
	if err := replace(path, staged.Name()); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// fill writes content to the disk, with the owner and permissions of the file like, and closes the file.
func fill(file *os.File, content io.Reader, like string) error {
	old, err := os.Stat(like)
	if err != nil {
		return err
	}
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	textfile.KeepOwner(file, old)
	return errors.Join(file.Chmod(old.Mode().Perm()), file.Sync(), file.Close())
}

// expectVersion fails unless the program at path starts, and says that it has that version.
func expectVersion(c *incur.Call, path, version string) error {
	said, err := outputOf(c, exec.Command(path, "--version"))
	if err != nil {
		return fmt.Errorf("--version failed: %w", err)
	}
	if !slices.ContainsFunc(strings.Fields(said), func(word string) bool { return withV(word) == withV(version) }) {
		return fmt.Errorf("--version printed %q in place of %s", excerpt.Of(said), version)
	}
	return nil
}

// outputOf runs a program that should answer at once.
func outputOf(c *incur.Call, cmd *exec.Cmd) (string, error) {
	ctx, cancel := context.WithTimeout(c.Context(), time.Minute)
	defer cancel()
	var stdout strings.Builder
	cmd.Stdout, cmd.Env, cmd.WaitDelay = &stdout, c.Env.Environ(), time.Second
	err := child.Run(ctx, cmd)
	return strings.TrimSpace(stdout.String()), err
}

func scratchPrefix(path string) string { return "." + filepath.Base(path) + ".update-" }

// scratchPath returns an unused name beside path, since a rename is atomic only within one file system.
func scratchPath(path string) string {
	return filepath.Join(filepath.Dir(path), executable(scratchPrefix(path)+rand.Text()))
}

// removeLeftovers removes what a killed update has left, and the old programs that Windows kept while they ran. It needs the lock of path.
func removeLeftovers(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // Leftovers do no harm.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), scratchPrefix(path)) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

func cannotWrite(path string, err error) error {
	hint := "Fix that, and run the command again."
	switch {
	case errors.Is(err, fs.ErrPermission):
		hint = "Run the command as a user who may write to " + filepath.Dir(path) + "."
	case errors.Is(err, errDiskFull):
		hint = "Free some space in " + filepath.Dir(path) + ", and run the command again."
	}
	return failed(hint, "cannot replace %s: %w", path, err)
}
