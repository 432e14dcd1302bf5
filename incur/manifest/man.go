package manifest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/describe/surface"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/output"
)

type manArgs struct {
	Dir string `type:"path" help:"Write a page for each command and group into this directory, and print their paths."`
}

func manCommand(app *incur.App) incur.Definition {
	return incur.Command[manArgs, output.Raw]{
		Description: "Without --dir it prints the whole manual as one page. The pages' date is that of SOURCE_DATE_EPOCH, else of the tool's commit, else today's.",
		Examples:    []incur.Example{{Args: []string{"--dir", "man/man1"}}},
		Idempotent:  true,
		Run: func(c *incur.Context[manArgs]) (output.Raw, error) {
			text, err := describe(app, c.Call)
			if err != nil {
				return nil, err
			}
			b := book{}
			if b.Manifest, err = surface.Read(bytes.NewReader(text)); err != nil {
				return nil, err
			}
			if b.date, err = pageDate(c.Env); err != nil {
				return nil, err
			}
			if c.Args.Dir == "" {
				return output.Raw(b.wholeManual()), nil
			}
			return writePages(b, c.Args.Dir)
		},
	}
}

func pageDate(env incur.Env) (time.Time, error) {
	if epoch := env.Get("SOURCE_DATE_EPOCH"); epoch != "" {
		seconds, err := strconv.ParseInt(epoch, 10, 64)
		if err != nil {
			return time.Time{}, &incur.Error{Code: incur.CodeValidation, Message: fmt.Sprintf("SOURCE_DATE_EPOCH is %q", epoch), Hint: "Set it to seconds since 1970, or unset it."}
		}
		return time.Unix(seconds, 0), nil
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.time" {
				return time.Parse(time.RFC3339, setting.Value)
			}
		}
	}
	return time.Now(), nil
}

// writePages replaces only files that begin as its pages do.
func writePages(b book, dir string) (output.Raw, error) {
	pages := b.pages()
	for _, p := range pages {
		path := filepath.Join(dir, p.title+".1")
		if old, err := os.ReadFile(path); err == nil && !bytes.HasPrefix(old, []byte(generatedMark)) {
			return nil, &incur.Error{Code: "FILE_EXISTS", Message: path + " was not written by this command, so nothing was changed", Hint: "Remove it, or give another --dir."}
		}
	}
	var paths output.Raw
	for _, p := range pages {
		path := filepath.Join(dir, p.title+".1")
		if err := textfile.WriteAtomic(path, []byte(p.text), 0o644); err != nil {
			return nil, err
		}
		paths = fmt.Appendln(paths, path)
	}
	return paths, nil
}
