package incur

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/incurgo/incur-go/internal/excerpt"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/textfile"
)

// InConfigDir begins a path of [Config.Paths] that lies in [Env.ConfigDir].
const InConfigDir = "{config}"

// Config gives flags their values from a file in JSON, with or without
// comments, or in YAML:
//
//	{"options": {…}, "commands": {"db": {"commands": {"list": {"options": {…}}}}}}
//
// A key under "options" is a flag, spelled as the flag or as its JSON name. A
// flag on the command line or in a variable beats the file.
type Config struct {
	// Paths are tried in order, and the first file that exists is read. One may
	// be relative to the working directory, or begin with ~ or [InConfigDir].
	Paths []string
	// Decoders add formats by file extension, such as ".toml". Each turns UTF-8 text into JSON.
	Decoders map[string]func(text []byte) (json []byte, err error)
}

// ConfigPaths returns [Config.Paths], or nothing if the app has no config file.
func (a *App) ConfigPaths() []string {
	if a.opts.Config == nil {
		return nil
	}
	return slices.Clone(a.opts.Config.Paths)
}

func configError(r *request, path, message, hint string) *Error {
	if r.served {
		hint = cmp.Or(hint, "Whoever runs the server must fix the file.")
	}
	const longestPath = 4096
	path = excerpt.UpTo(longestPath, path)
	return &Error{
		Code: CodeConfig, Message: path + ": " + message, Details: map[string]any{"file": path},
		Hint: cmp.Or(hint, "Fix the file, or run with --no-config."),
	}
}

// configFile is what the config file gives one call. Its path is empty if none was read.
type configFile struct {
	path   string
	values input.Values
}

// readConfig reads the file that applies to r, if there is one.
func readConfig(c *console, r *request) (configFile, error) {
	flags := c.app.flags()
	noConfig, _ := input.ParseBool(r.values[flags.noConfig].LastWord())
	if c.app.opts.Config == nil || noConfig || r.target.isBuiltin() {
		return configFile{}, nil
	}
	path, text, err := c.app.opts.Config.find(c.ctx, c.env, r.values[flags.config].LastWord())
	if path == "" {
		return configFile{}, nil
	}
	if why := interruption(c.ctx); why != nil {
		return configFile{}, why
	}
	var root input.Given
	if err == nil {
		root, err = config.Parse(path, text, c.app.opts.Config.Decoders)
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return configFile{}, configError(r, path, excerpt.UpTo(maxProblemText, err.Error()), "")
	}
	reader := configReader{lineage: r.target.lineage(), values: input.Values{}}
	reader.section(c.app.root, root, "")
	file := configFile{path, reader.values}
	if len(reader.problems) > 0 {
		return file, c.app.refusal(r, reader.problems, path)
	}
	return file, nil
}

// find reads the file that the caller has named, or else the first of c.Paths that exists.
func (c *Config) find(ctx context.Context, env Env, named string) (path string, text []byte, err error) {
	if named != "" {
		path = env.Path(named)
		text, err = textfile.Read(ctx, path)
		return path, text, err
	}
	for _, path := range c.Paths {
		if rest, ok := strings.CutPrefix(path, InConfigDir); ok {
			if env.ConfigDir() == "" {
				continue
			}
			path = filepath.Join(env.ConfigDir(), rest)
		}
		path = env.Path(path)
		text, err = textfile.Read(ctx, path)
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return path, text, err
		}
	}
	return "", nil, nil
}
