package account

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/seam"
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
//	profiles.json     {"version":1,"default":NAME,"profiles":{NAME:{"options":…,"commands":…,"allow":[…]}}}
//	credentials.json  {"version":1,"profiles":{NAME:{"user":…,"secrets":{VARIABLE:ENTRY}}},"pending":{NAME:…}}
type store struct {
	env                           incur.Env
	profilesFile, credentialsFile file
	profiles, credentials         jsonx.Value
	// unsaved holds flags of a login that count as the profile's, before they are stored.
	unsaved []incur.Setting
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

// settingsOf returns a profile without its secrets.
func (s store) settingsOf(name string) incur.Profile {
	values := s.valuesOf(name)
	for _, flag := range s.unsaved {
		key, _ := spellingIn(values.Get("options"), flag)
		values = withValue(values, []string{"options", key}, jsonx.Value(flag.Value))
	}
	return incur.Profile{
		Name: name, File: s.profilesFile.path, Values: json.RawMessage(values), Allow: s.allowOf(name), Choices: s.names(),
		Hint: "Set it, or run " + s.commandLine(name, "auth", "login") + ".",
	}
}

// valuesOf returns the part of a profile that has the shape of a config file.
func (s store) valuesOf(name string) jsonx.Value {
	section := valueAt(s.profiles, "profiles", name)
	if section.Get(allowMember) == "" {
		return section
	}
	return section.Without(allowMember)
}

// profile returns a profile with those of its secrets that have not expired.
func (s store) profile(name string) incur.Profile {
	p := s.settingsOf(name)
	p.SecretsFor = map[string]func(*incur.Call) (incur.Secret, error){}
	for variable := range s.secrets(name).Members() {
		if !s.entry(name, variable).hasEnded() {
			p.SecretsFor[variable] = func(c *incur.Call) (incur.Secret, error) {
				return workspace{store: s, call: c, name: name}.secretForCall(variable)
			}
		}
	}
	return p
}

// secretForCall returns a stored secret, unless the call has another address or the tool no longer has that secret.
func (w workspace) secretForCall(variable string) (incur.Secret, error) {
	if !slices.Contains(keysOf(w.globalSecrets()), variable) {
		return incur.Secret{}, nil
	}
	if stored := w.entry(w.name, variable); w.standsApart(variable, stored) && w.checkResource(variable, stored.Resource) != nil {
		return incur.Secret{}, nil // Only a call that asks for this token fails.
	}
	if isForLoad := w.call.Transport == ""; isForLoad { // A Lazy asks only when it needs the secret, and cannot ask for a renewal.
		if login, found := w.loginFor(variable); found {
			return w.freshToken(login)
		}
	}
	return w.readSecret(variable)
}

// readSecret admits the call and reads the secret. If another process has just replaced its item, it returns the new one.
func (w *workspace) readSecret(variable string) (incur.Secret, error) {
	for {
		if err := w.admit(variable); err != nil {
			return incur.Secret{}, err
		}
		old := w.secrets(w.name).Get(variable)
		secret, err := w.read(variable, w.entry(w.name, variable).kept)
		// An item that is deleted in the middle of a read gives another error than one that is not found.
		if err == nil || w.reload() != nil || w.secrets(w.name).Get(variable) == old {
			return secret, err
		}
	}
}

func (w *workspace) reload() error {
	s, err := load(w.env)
	if err == nil {
		w.profiles, w.credentials = s.profiles, s.credentials
	}
	return err
}

// commandLine returns a command of the tool for that profile, to be quoted in a hint.
func (s store) commandLine(profile string, words ...string) string {
	words = append([]string{s.env.App()}, words...)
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

// entry returns the zero entry if no such secret is stored.
func (s store) entry(profile, variable string) entry {
	return decode[entry](s.secrets(profile).Get(variable))
}

// entry is a stored secret. Only kept is in the first files of format 1; the other keys are optional additions.
type entry struct {
	kept
	// ID tells the logins of a single sign-on apart. A renewal keeps it.
	ID string `json:"id,omitempty"`
	// Resource is the [signon.Login.Resource] that the secret was stored for.
	Resource string `json:"resource,omitempty"`
	// Addresses are those that the secret may be sent to. They are nil until an old entry has been migrated.
	Addresses addresses `json:"addresses,omitzero"`
	Expires   time.Time `json:"expires,omitzero"`
	// These are as in a [signon.Grant], for a token of a single sign-on.
	Proof   kept      `json:"proof,omitzero"`
	Renews  bool      `json:"renews,omitempty"`
	RenewAt time.Time `json:"renewAt,omitzero"`
	// Client marks the client whose secret has logged in, if one has.
	Client string `json:"client,omitempty"`
}

func hasPassed(t time.Time) bool { return !t.IsZero() && !time.Now().Before(t) }

func (e entry) hasExpired() bool { return hasPassed(e.Expires) }

func (e entry) hasEnded() bool { return e.hasExpired() && !e.Renews }

func (e entry) isDue() bool { return hasPassed(e.RenewAt) || e.hasExpired() }

func (e entry) allItems() []string { return slices.Concat(e.items(), e.Proof.items()) }

// workspace is a call, and the profile that it works on.
type workspace struct {
	store
	call *incur.Call
	name string // of the profile
}

func (w workspace) settings() incur.Settings { return incur.SettingsOf(w.call) }

func (w workspace) options() *Options { return installed.Get(w.call) }

func (w workspace) loginLine() string { return w.commandLine(w.name, "auth", "login") }

func (w workspace) loginLineFor(variable string, flags ...string) string {
	words := []string{"auth", "login"}
	if w.isExtra(variable) {
		words = append(words, variable)
	}
	return w.commandLine(w.name, append(words, flags...)...)
}

// isExtra reports the variable of a second service's login.
func (w workspace) isExtra(variable string) bool {
	login, found := w.loginFor(variable)
	return found && login.Extra
}

// open chooses the call's profile by [store.existing] or [store.creatable].
func open(c *incur.Call, choose func(store, string) (string, error)) (w workspace, err error) {
	w = workspace{call: c}
	if w.store, err = load(c.Env); err == nil {
		w.name, err = choose(w.store, w.settings().Profile)
	}
	return w, err
}

// bound returns the workspace with a call that has the global flags of the profile, as a built-in command has not.
func (w workspace) bound(profile incur.Profile) (workspace, error) {
	var err error
	if w.call, err = w.settings().Bind(profile); err != nil {
		return w, err
	}
	if share := seam.ShareFlags.Get(w.call); share != nil {
		err = share(w.call)
	}
	return w, err
}

// withoutSecrets is [workspace.bound] for a call that gets no stored secret.
func (w workspace) withoutSecrets() (workspace, error) { return w.bound(w.settingsOf(w.name)) }

// asCallsHaveIt is [workspace.bound] for a call in which a variable beats a stored secret, as it usually does.
func (w workspace) asCallsHaveIt() (workspace, error) {
	profile := w.profile(w.name)
	for _, secret := range w.globalSecrets() {
		if secret.Source == incur.FromEnv {
			delete(profile.SecretsFor, secret.Key)
		}
	}
	return w.bound(profile)
}

// globalSecrets returns the secrets that can be stored: the app's global ones, and the tokens of its single sign-ons.
func (w workspace) globalSecrets() []incur.Setting {
	secrets := slices.DeleteFunc(w.settings().Globals(), func(s incur.Setting) bool { return !s.Secret })
	_, isOnTrial := trialOf(w.call)
	for _, login := range w.logins(secrets) {
		if slices.Contains(keysOf(secrets), login.Variable) {
			continue
		}
		s := incur.Setting{Key: login.Variable, Names: []string{login.Variable}, Secret: true, Help: "An access token."}
		switch value := w.call.Env.Get(s.Key); {
		case value == "":
		case slices.Contains(w.call.Env.Environ(), s.Key+"="+value) && !isOnTrial:
			s.Source = incur.FromEnv
		default:
			s.Source = incur.FromProfile
		}
		secrets = append(secrets, s)
	}
	return secrets
}
