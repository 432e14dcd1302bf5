package account

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

const (
	formatVersion = 1
	private       = 0o600
	// defaultProfile always exists. Its settings are the config file's.
	defaultProfile = "default"
)

// store is the user's profiles and logins, as they were when it was loaded:
//
//	profiles.json     {"version":1,"default":NAME,"profiles":{NAME:{"options":…,"commands":…}}}
//	credentials.json  {"version":1,"profiles":{NAME:{"user":…,"secrets":{VARIABLE:{"value":…} or {"keyring":ITEM}}}}}
type store struct {
	env                           incur.Env
	profilesFile, credentialsFile file
	profiles, credentials         jsonx.Value
}

func load(env incur.Env) (s store, err error) {
	s = store{env: env, profilesFile: file{perm: 0o644, version: formatVersion}, credentialsFile: file{perm: private, version: formatVersion}}
	if env.ConfigDir() != "" {
		dir := filepath.Join(env.ConfigDir(), filepath.Base(env.App()))
		s.profilesFile.path, s.credentialsFile.path = filepath.Join(dir, "profiles.json"), filepath.Join(dir, "credentials.json")
	}
	if s.profiles, err = s.profilesFile.read(context.Background()); err == nil {
		s.credentials, err = s.credentialsFile.read(context.Background())
	}
	return s, err
}

func (s store) names() []string {
	names := []string{defaultProfile}
	for _, in := range []jsonx.Value{s.profiles, s.credentials} {
		for name := range in.Get("profiles").Members() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names[1:])
	return names
}

// chosen returns name, or for "" the stored default.
func (s store) chosen(name string) string {
	if stored := s.profiles.Get("default"); stored.Kind() == jsonx.String {
		return cmp.Or(name, stored.Text(), defaultProfile)
	}
	return cmp.Or(name, defaultProfile)
}

// existing is chosen, for a profile that must exist.
func (s store) existing(name string) (string, error) {
	if name = s.chosen(name); slices.Contains(s.names(), name) {
		return name, nil
	}
	return name, &incur.Error{
		Code: incur.CodeValidation, Message: fmt.Sprintf("there is no profile %q", excerpt.Of(name)),
		Hint: cmp.Or(suggest.Hint(name, s.names()), "The command 'config set' or 'auth login' with that --profile creates it; 'profile list' shows the others."),
	}
}

// creatable is chosen, for a profile that may be new.
func (s store) creatable(name string) (string, error) {
	const longest = 64
	name = s.chosen(name)
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.@", r)
	}
	if slices.Contains(s.names(), name) || len(name) <= longest && name[0] != '-' && !strings.ContainsFunc(name, isOdd) {
		return name, nil
	}
	return "", &incur.Error{
		Code: incur.CodeValidation, Message: fmt.Sprintf("%q cannot name a profile", excerpt.Of(name)),
		Hint: fmt.Sprintf("Use up to %d letters, digits and - _ . @, with no dash first.", longest),
	}
}

func (s store) profile(name string) incur.Profile {
	p := incur.Profile{
		Name: name, File: s.profilesFile.path, Values: json.RawMessage(valueAt(s.profiles, "profiles", name)), Choices: s.names(),
		Secrets: map[string]func(context.Context, bool) (incur.Secret, error){}, Hint: "Set it, or run " + s.loginLine(name) + ".",
	}
	for variable, entry := range s.secrets(name).Members() {
		p.Secrets[variable] = func(ctx context.Context, mayWait bool) (incur.Secret, error) {
			secret, err := s.readSecret(ctx, entry, mayWait)
			if err != nil && ctx.Err() == nil {
				err = &incur.Error{
					Code: CodeKeyring, Message: "the stored " + variable + " cannot be read from the keyring: " + err.Error(),
					Hint: "Unlock the keyring, set " + variable + ", or run " + s.loginLine(name) + ".", Cause: err,
				}
			}
			return secret, err
		}
	}
	return p
}

func (s store) loginLine(profile string) string {
	words := []string{s.env.App(), "auth", "login"}
	if profile != s.chosen("") {
		words = append(words, "--profile", profile)
	}
	return shellword.InProse(shellword.Join(words))
}

func (s store) secrets(profile string) jsonx.Value {
	return valueAt(s.credentials, "profiles", profile, "secrets")
}

func (s store) user(profile string) string {
	return valueAt(s.credentials, "profiles", profile, "user").Text()
}

// workspace is what a command of this package works on.
type workspace struct {
	store
	call     *incur.Call
	settings incur.Settings
	name     string // of the profile
}

// open chooses the call's profile by [store.existing] or [store.creatable].
func open(c *incur.Call, choose func(store, string) (string, error)) (w workspace, err error) {
	w = workspace{call: c, settings: incur.SettingsOf(c)}
	if w.store, err = load(c.Env); err == nil {
		w.name, err = choose(w.store, w.settings.Profile)
	}
	return w, err
}
