package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/incurgo/incur-go/incur"
)

// openSource opens the directory to publish. A caller on the network cannot
// leave the working directory, by ".." or by a link.
func openSource(c *incur.Context[buildArgs]) (*os.Root, error) {
	if !c.Remote {
		return os.OpenRoot(c.Args.Dir)
	}
	inside, err := filepath.Rel(c.Env.Dir(), c.Args.Dir)
	if err != nil || !filepath.IsLocal(inside) {
		return nil, errors.New("it is outside the server's working directory")
	}
	working, err := os.OpenRoot(c.Env.Dir())
	if err != nil {
		return nil, err
	}
	defer working.Close()
	return working.OpenRoot(inside)
}

func badSource(dir string, why error) error {
	return &incur.Error{
		Code: "BAD_SOURCE", Message: fmt.Sprintf("%s cannot be published: %v", dir, why),
		Hint: "Name the directory that holds your build's output.", HTTPStatus: 400,
	}
}

// scan lists the files to publish, in a fixed order.
func scan(source fs.FS, exclude []string, stateDir string) (files []file, skipped []string, err error) {
	stateInfo, _ := os.Stat(stateDir) // if it is not there, it cannot be in the way
	err = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		excluded := entry.Name() == ".git" || os.SameFile(info, stateInfo) || slices.ContainsFunc(exclude, func(pattern string) bool {
			match, _ := filepath.Match(pattern, entry.Name()) // Validate has checked it
			return match
		})
		switch {
		case excluded && entry.IsDir():
			return fs.SkipDir
		case excluded:
		case !utf8.ValidString(path):
			return fmt.Errorf("the name %q is not UTF-8; rename or exclude it", path)
		case info.Mode().IsRegular():
			files = append(files, file{Path: path, Mode: info.Mode().Perm(), Size: info.Size()})
		case !entry.IsDir():
			skipped = append(skipped, path)
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = errors.New("it has no files")
	}
	return files, skipped, err
}
