package incur

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/incurgo/incur-go/internal/files/paths"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/config"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/names"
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
	// inProject is set for a file that was found in the working directory, and so may have come with a checkout.
	inProject bool
}

// stored is what the config file and the profile give one call.
type stored struct {
	file    configFile
	profile Profile
	values  input.Values
}

// readStored reads the config file and the profile that apply to r.
func readStored(c *callState, r *request) (stored, error) {
	if r.target.isBuiltin() {
		return stored{}, nil
	}
	if r.batch != nil { // Each row runs under what it was checked under.
		return r.batch.input.stored, nil
	}
	profile, err := c.openProfile(r.target, r.values)
	if err != nil {
		return stored{}, err
	}
	return readUnder(c, r, profile)
}

// readUnder reads the config file, and lays the values of profile over it.
func readUnder(c *callState, r *request, profile Profile) (stored, error) {
	file, err := readConfigFile(c, r)
	if err != nil {
		return stored{}, err
	}
	return file.under(c, r, profile)
}

// under returns the values that the file, with profile over it, gives r.
func (file configFile) under(c *callState, r *request, profile Profile) (stored, error) {
	s := stored{file: file, profile: profile, values: input.Values{}}
	reader := configReader{source: input.FromConfig, lineage: r.target.lineage(), builtins: c.app.extensionFields(), path: file.path, values: s.values}
	if s.file.path != "" {
		reader.section(c.app.root, s.file.root, "")
		reader.problems = append(reader.problems, s.guardLocalFlags(c, r)...)
	}
	if len(profile.Values) > 0 {
		values, err := jsonx.Parse(profile.Values)
		if err != nil {
			return s, configError(r, profile.File, err.Error(), "")
		}
		reader.source, reader.path = input.FromProfile, profile.File
		reader.section(c.app.root, input.Given{JSON: values}, "profiles."+profile.Name+".")
	}
	if len(reader.problems) > 0 {
		return s, s.refusal(c.app, r, reader.problems)
	}
	return s, nil
}

// refusal is [App.refusal], which names the profile's file for a fault in that.
func (s stored) refusal(a *App, r *request, problems []input.Problem) error {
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

func readConfigFile(c *callState, r *request) (configFile, error) {
	if noConfig, _ := input.ParseBool(r.values[c.app.flags().noConfig].LastWord()); c.app.opts.Config == nil || noConfig {
		return configFile{}, nil
	}
	file := c.app.opts.Config.find(c.env, r.values[c.app.flags().config].LastWord())
	if file.path == "" {
		return file, nil
	}
	text, err := textfile.Read(c.ctx, file.path)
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

// find returns the file that the caller has named, or else the first of c.Paths that exists.
func (c *Config) find(env Env, named string) configFile {
	if named != "" {
		return configFile{path: env.Path(named)}
	}
	for _, file := range c.places(env) {
		if _, err := os.Stat(file.path); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return file
		}
	}
	return configFile{}
}

// places resolves c.Paths.
func (c *Config) places(env Env) []configFile {
	var places []configFile
	// A file is the user's own if any path names it without the working directory's help.
	// In the home directory, a relative path may lead to the same file.
	isUsers := map[string]bool{}
	for _, path := range c.Paths {
		if rest, ok := strings.CutPrefix(path, InConfigDir); ok {
			if env.ConfigDir() == "" {
				continue
			}
			path = filepath.Join(env.ConfigDir(), rest)
		}
		resolved := env.Path(path)
		isInHome := resolved != paths.Resolve(env.Dir(), path)
		isUsers[resolved] = isUsers[resolved] || isInHome || paths.IsRooted(path)
		places = append(places, configFile{path: resolved})
	}
	for i := range places {
		places[i].inProject = !isUsers[places[i].path]
	}
	return places
}

// Profile is a named set of flags' values and secrets that a user has stored. [Extension.Profiles] supplies it.
type Profile struct {
	// Name and File say where a faulty value is.
	Name, File string
	// Values has the shape of a config file, and lies over that.
	Values json.RawMessage
	// Secrets reads the stored values of the app's global secrets, each under its first
	// variable. A variable that is set wins. Unless mayWait is set, it must not wait for a person.
	Secrets map[string]func(ctx context.Context, mayWait bool) (Secret, error)
	// SecretsFor is Secrets for a value that depends on the call, whose variable need not be a global secret's. c has
	// the global flags, unchecked, and no stored secret. It has no Transport if a [Lazy] is asking. An error refuses the call.
	SecretsFor map[string]func(c *Call) (Secret, error)
	// Allow, unless nil, limits the profile's calls as [Process.Allow] does. An empty list allows nothing.
	Allow []string
	// Choices are the names of all profiles, for Tab.
	Choices []string
	// Hint says how to store a secret that is required and missing.
	Hint string
}

// profileSource is what the extensions with Profiles have set.
type profileSource struct {
	open func(env Env, name string) (Profile, error)
	// editors are their groups, whose commands may be given the name of a profile that does not exist yet.
	editors []*node
	// areGuests is set if a [Guest] has the profiles, and one of its flags takes the place of --profile.
	areGuests bool
}

func (s profileSource) exists() bool { return s.open != nil || s.areGuests }

// hasFlag reports whether the app has --profile.
func (s profileSource) hasFlag() bool { return s.open != nil && !s.areGuests }

// profileVariables returns the variables that stand for --profile; the first that
// is set wins. An app named myTool reads MYTOOL_PROFILE, and also the regular
// spelling, MY_TOOL_PROFILE, unless one of the author's fields reads that.
func (a *App) profileVariables(authors []*input.Field) []string {
	plain := strings.Join(append(names.Split(strings.ToUpper(a.name)), "PROFILE"), "_")
	prefix := names.Variable(a.name)
	regular := prefix + "_PROFILE"
	if prefix == "" || readsVariable(authors, regular) {
		return []string{plain}
	}
	return []string{plain, regular}
}

// profileName returns the profile that the flag or variable names, or "". JSON input has no key
// for it, so a server's caller cannot choose one.
func (c *callState) profileName(target *node, values input.Values) string {
	if c.app.profiles.areGuests {
		return c.app.guestsProfileIn(c.guestsValues(target, values))
	}
	name := values[c.app.flags().profile].LastWord()
	for _, variable := range c.app.profileVariables(target.fields()) {
		name = cmp.Or(name, c.env.Get(variable))
	}
	return cmp.Or(name, c.process.startProfile)
}

func (c *callState) openProfile(target *node, values input.Values) (Profile, error) {
	if c.process.profile != nil {
		return *c.process.profile, nil
	}
	if c.app.profiles.areGuests {
		return c.openGuestsProfile(target, values)
	}
	if c.app.profiles.open == nil {
		return Profile{}, nil
	}
	return c.app.profiles.open(c.env, c.profileName(target, values))
}

// chosenProfile returns the profile that --profile stands for in this call, or else the zero one.
func (inv *invocation) chosenProfile() (profile Profile) {
	switch {
	case !inv.app.profiles.hasFlag():
	case inv.input.profile != nil:
		profile = *inv.input.profile
	default: // A built-in command has read none. Each later call reports one that cannot be opened.
		profile, _ = inv.openProfile(inv.request.target, inv.input.values)
	}
	return profile
}

// secrets returns the first variable of each stored secret, with all the variables that can set that secret.
func (p Profile) secrets(a *App) map[string][]string {
	if len(p.Secrets)+len(p.SecretsFor) == 0 {
		return nil
	}
	all := map[string][]string{}
	for variable := range p.SecretsFor {
		all[variable] = []string{variable}
	}
	for _, f := range a.root.globalFields() {
		if f.IsSecret() && (p.Secrets[f.Env[0]] != nil || p.SecretsFor[f.Env[0]] != nil) {
			all[f.Env[0]] = f.Env
		}
	}
	return all
}

// secretsInUse returns the secrets for which the profile has a value, and the variables have none.
func (s stored) secretsInUse(c *callState) (inUse []string) {
	for variable, all := range s.profile.secrets(c.app) {
		if c.env.sourceOfSecret(all) != FromEnv {
			inUse = append(inUse, variable)
		}
	}
	slices.Sort(inUse)
	return inUse
}

// guardLocalFlags keeps a project's config file, which may have come with a checkout, from setting an extension's
// flag or choosing where a stored secret is sent. It must run before the profile's values are added.
func (s stored) guardLocalFlags(c *callState, r *request) (problems []input.Problem) {
	if !s.file.inProject {
		return nil
	}
	guarded := c.app.extensionFields()
	if len(s.secretsInUse(c)) > 0 {
		guarded = append(guarded, r.target.configurable()...)
	}
	for _, f := range guarded {
		raw, isSet := s.values[f]
		if !isSet || !f.Local {
			continue
		}
		message := raw.Origin + " cannot be set by a file in the working directory"
		if !isExtensionFlag(f) {
			message += " while a stored credential is in use"
		}
		problems = append(problems, input.Problem{
			Path: raw.Origin, Source: input.FromConfig, Message: message,
			Hint: "Remove it, and give " + f.Label() + " yourself or in a profile. If you trust the file, name it with --config.",
		})
	}
	return problems
}

// withSecrets returns the call's Env, in which each stored secret stands in for its variable.
// Child processes do not inherit them.
func (s stored) withSecrets(c *callState, r *request, mayWait bool) (Env, error) {
	env, values := c.env, map[string]string{}
	for _, variable := range s.secretsInUse(c) {
		secret, err := s.readSecret(c, r, variable, mayWait)
		if err != nil {
			return env, err
		}
		values[variable] = secret.Reveal()
	}
	if len(values) > 0 {
		env.stored = func(name string) string { return values[name] }
	}
	return env, nil
}

// readSecret returns a stored secret for the call r, and has it redacted.
func (s stored) readSecret(c *callState, r *request, variable string, mayWait bool) (secret Secret, err error) {
	defer func() { c.redactor.Add(secret.Reveal()) }()
	read := s.profile.SecretsFor[variable]
	if read == nil {
		return s.profile.Secrets[variable](c.ctx, mayWait)
	}
	return read(s.callOfGlobals(c, r, mayWait))
}

// callOfGlobals returns a call of no command, with the global flags of r and no stored secret.
func (s stored) callOfGlobals(c *callState, r *request, mayWait bool) *Call {
	globalsOnly := &request{target: r.target, spec: noCommand(), values: r.values, agent: !mayWait, transport: r.transport, remote: r.remote, served: r.served}
	globalsOnly.spec.globals, _ = c.app.root.globalModels() // the call reports their faults
	b, _ := bind(c, globalsOnly, s.values, c.env, input.Host{SkipValidate: true, Served: r.served})
	inv := newInvocation(c, globalsOnly)
	inv.setInput(b)
	return inv.call
}
