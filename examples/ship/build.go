package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/middleware"
	"github.com/incurgo/incur-go/output"
)

type buildArgs struct {
	Dir     string   `arg:"" type:"path" default:"." help:"The directory to publish. For a caller on the network, one inside the working directory."`
	Exclude []string `short:"x" placeholder:"pattern" help:"Names of files and directories to leave out besides .git, such as *.log."`
}

func (a buildArgs) Validate() error {
	for _, pattern := range a.Exclude {
		if _, err := filepath.Match(pattern, ""); err != nil {
			return fmt.Errorf("--exclude %q: %w", pattern, err)
		}
	}
	return nil
}

type built struct {
	Release  string         `json:"release" help:"The start of the checksum, so equal content is the same release."`
	Files    int            `json:"files"`
	Size     output.Bytes   `json:"size" help:"In bytes."`
	Checksum string         `json:"checksum" help:"SHA-256 over each file's checksum, mode and path."`
	Skipped  []string       `json:"skipped,omitempty" help:"Links and other entries that are not plain files."`
	Duration output.Seconds `json:"duration" help:"In seconds."`
}

func buildCommand() incur.Definition {
	return incur.Command[buildArgs, built]{
		Name: "build", Summary: "Make a release from a directory", Idempotent: true,
		Examples:   []incur.Example{{Summary: "Publish dist without its source maps", Args: []string{"dist", "--exclude", "*.map"}}},
		Middleware: []incur.Middleware{middleware.Logger()},
		Run:        build,
	}
}

func build(c *incur.Context[buildArgs]) (built, error) {
	start, s := time.Now(), storeOf(c.Call)
	source, err := openSource(c)
	if err != nil {
		return built{}, badSource(c.Args.Dir, err)
	}
	defer source.Close()
	files, skipped, err := scan(source.FS(), c.Args.Exclude, string(s))
	if err != nil {
		return built{}, badSource(c.Args.Dir, err)
	}
	st, unlock, err := s.edit(c.Call)
	if err != nil {
		return built{}, err
	}
	defer unlock()
	r, err := s.snapshot(c.Call, filepath.Base(c.Args.Dir), source.FS(), files)
	if err != nil {
		return built{}, err
	}
	others := slices.DeleteFunc(st.Releases, func(other release) bool { return other.ID == r.ID })
	st.Releases = append([]release{r}, others...)
	if err := s.commit(c.Call, st, event{Action: "build", Release: r.ID, Size: output.Bytes(r.Size)}); err != nil {
		return built{}, err
	}
	c.Suggest("Try it on staging", "deploy", "staging", "--release", r.ID)
	return built{r.ID, r.Files, output.Bytes(r.Size), r.Checksum, skipped, since(start)}, nil
}

func since(start time.Time) output.Seconds {
	return output.Seconds(time.Since(start).Round(time.Millisecond).Seconds())
}

// snapshot copies files into the store, and writes their manifest.
func (s store) snapshot(c *incur.Call, name string, source fs.FS, files []file) (release, error) {
	work, err := s.workDir()
	if err != nil {
		return release{}, err
	}
	var total int64
	for _, f := range files {
		total += f.Size
	}
	bar := c.Progress("Checksumming "+name, total)
	r, sum := release{Files: len(files), BuiltAt: now()}, sha256.New()
	for i := range files {
		if files[i], err = copyFile(c.Context(), work, source, files[i], bar); err != nil {
			return r, err
		}
		r.Size += files[i].Size
		fmt.Fprintf(sum, "%s %o %q\n", files[i].SHA256, files[i].Mode, files[i].Path)
	}
	r.Checksum = hex.EncodeToString(sum.Sum(nil))
	r.ID = r.Checksum[:12]
	if err := install(s.path("releases", r.ID), work, files); err != nil {
		return r, err
	}
	return r, writeJSON(s.path("releases", r.ID+".json"), files)
}
