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

	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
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

// configFile is a file as it was found. Its path is empty if there is none.
type configFile struct {
	path string
	root input.Given
	// isProjects is set for one that was found in the working directory, and so may have come with a checkout.
	isProjects bool
}

// stored is what the config file and the profile give one call.
type stored struct {
	file    configFile
	profile Profile
	values  input.Values
}

// readStored reads the config file and the profile that apply to r.
func readStored(c *console, r *request) (stored, error) {
	if r.target.isBuiltin() {
		return stored{}, nil
	}
	profile, err := c.openProfile(r.values)
	if err != nil {
		return stored{}, err
	}
	return readUnder(c, r, profile)
}

// readUnder reads the config file, and lays the values of profile over it.
func readUnder(c *console, r *request, profile Profile) (stored, error) {
	file, err := readConfigFile(c, r)
	if err != nil {
		return stored{}, err
	}
	return file.under(c, r, profile)
}

// under returns the values that the file, with profile over it, gives r.
func (file configFile) under(c *console, r *request, profile Profile) (stored, error) {
	s := stored{file: file, profile: profile, values: input.Values{}}
	reader := configReader{source: input.FromConfig, lineage: r.target.lineage(), values: s.values}
	if s.file.path != "" {
		reader.section(c.app.root, s.file.root, "")
		reader.problems = append(reader.problems, s.guardCredentials(c, r)...)
	}
	if len(profile.Values) > 0 {
		values, err := jsonx.Parse(profile.Values)
		if err != nil {
			return s, configError(r, profile.File, err.Error(), "")
		}
		reader.source = input.FromProfile
		reader.section(c.app.root, input.Given{JSON: values}, "profiles."+profile.Name+".")
	}
	if len(reader.problems) > 0 {
		return s, s.refusal(c.app, r, reader.problems)
	}
	return s, nil
}

// refusal is [tool.refusal], which names the profile's file for a fault in that.
func (s stored) refusal(a *tool, r *request, problems []input.Problem) error {
	var inProfile []input.Problem
	for _, p := range problems {
		if p.Source == input.FromProfile {
			p.Source, p.Hint = input.FromConfig, cmp.Or(p.Hint, "Fix the file, or choose another profile.")
			inProfile = append(inProfile, p)
		}
	}
	if len(inProfile) > 0 {
		return a.refusal(r, inProfile, s.profile.File)
	}
	return a.refusal(r, problems, s.file.path)
}

func readConfigFile(c *console, r *request) (configFile, error) {
	if noConfig, _ := input.ParseBool(r.values[c.app.flags().noConfig].LastWord()); c.app.opts.Config == nil || noConfig {
		return configFile{}, nil
	}
	file, text, err := c.app.opts.Config.find(c.ctx, c.env, r.values[c.app.flags().config].LastWord())
	if file.path == "" {
		return file, nil
	}
	if why := interruption(c.ctx); why != nil {
		return configFile{}, why
	}
	if err == nil {
		file.root, err = config.Parse(file.path, text, c.app.opts.Config.Decoders)
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return configFile{}, configError(r, file.path, excerpt.UpTo(maxProblemText, err.Error()), "")
	}
	return file, nil
}

// find reads the file that the caller has named, or else the first of c.Paths that exists.
func (c *Config) find(ctx context.Context, env Env, named string) (file configFile, text []byte, err error) {
	if named != "" {
		file.path = env.Path(named)
		text, err = textfile.Read(ctx, file.path)
		return file, text, err
	}
	for _, file := range c.places(env) {
		text, err = textfile.Read(ctx, file.path)
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return file, text, err
		}
	}
	return configFile{}, nil, nil
}

// places resolves c.Paths.
func (c *Config) places(env Env) []configFile {
	var places []configFile
	isUsers := map[string]bool{} // in the home directory a relative path may lead to the user's own file
	for _, path := range c.Paths {
		if rest, ok := strings.CutPrefix(path, InConfigDir); ok {
			if env.ConfigDir() == "" {
				continue
			}
			path = filepath.Join(env.ConfigDir(), rest)
		}
		resolved := env.Path(path)
		isUsers[resolved] = isUsers[resolved] || resolved != filepath.Join(env.Dir(), path) || filepath.IsAbs(path)
		places = append(places, configFile{path: resolved})
	}
	for i := range places {
		places[i].isProjects = !isUsers[places[i].path]
	}
	return places
}
