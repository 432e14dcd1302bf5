package incur

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/internal/input"
)

// Profile is a named set of flags' values and secrets that a user has stored. [Extension.Profiles] supplies it.
type Profile struct {
	// Name and File say where a faulty value is.
	Name, File string
	// Values has the shape of a config file, and lies over that.
	Values json.RawMessage
	// Secrets reads the stored values of the app's global secrets, each under its first
	// variable. A variable that is set wins. Unless mayWait is set, it must not wait for a person.
	Secrets map[string]func(ctx context.Context, mayWait bool) (Secret, error)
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
}

func (a *tool) addProfiles(group *node, open func(Env, string) (Profile, error)) {
	a.profiles.open, a.profiles.editors = open, append(a.profiles.editors, group)
	if a.opts.Config == nil {
		dir := InConfigDir + "/" + a.name
		a.opts.Config = &Config{Paths: []string{dir + "/config.yaml", dir + "/config.json"}}
	}
	if group.name == "config" { // in place of the standard group
		mustDefine(group.add([]Definition{a.configSchemaCommand()}))
	}
}

// profileVariable is the variable that stands for --profile, as in MY_TOOL_PROFILE.
func (a *tool) profileVariable() string {
	words := strings.FieldsFunc(strings.ToUpper(a.name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(append(words, "PROFILE"), "_")
}

// profileName returns the one that the operator has named, or "". No caller of a server can name one: it has no key.
func (c *console) profileName(values input.Values) string {
	return cmp.Or(values[c.app.flags().profile].LastWord(), c.env.Get(c.app.profileVariable()))
}

func (c *console) openProfile(values input.Values) (Profile, error) {
	if c.app.profiles.open == nil {
		return Profile{}, nil
	}
	return c.app.profiles.open(c.env, c.profileName(values))
}

// secretsInUse returns the global secrets for which the profile has a value, and the variables have none.
func (s stored) secretsInUse(c *console) []*input.Field {
	if len(s.profile.Secrets) == 0 {
		return nil
	}
	return slices.DeleteFunc(c.app.root.globalFields(), func(f *input.Field) bool {
		return !f.IsSecret() || s.profile.Secrets[f.Env[0]] == nil || slices.ContainsFunc(f.Env, func(name string) bool { return c.env.Get(name) != "" })
	})
}

// guardCredentials keeps a checkout from choosing where a stored secret is sent. s.values are those of the file alone.
func (s stored) guardCredentials(c *console, r *request) (problems []input.Problem) {
	if !s.file.isProjects || len(s.secretsInUse(c)) == 0 {
		return nil
	}
	for _, f := range r.target.configurable() {
		if raw, isSet := s.values[f]; isSet && f.Local {
			problems = append(problems, input.Problem{
				Path: raw.Origin, Source: input.FromConfig,
				Message: raw.Origin + " cannot be set by a file in the working directory while a stored credential is in use",
				Hint:    "Remove it, and give " + f.Label() + " yourself or in a profile. If you trust the file, name it with --config.",
			})
		}
	}
	return problems
}

// withSecrets returns the call's Env, in which each stored secret stands in for its variable. Children get none of them.
func (s stored) withSecrets(c *console, mayWait bool) (Env, error) {
	env, values := c.env, map[string]string{}
	for _, f := range s.secretsInUse(c) {
		secret, err := s.profile.Secrets[f.Env[0]](c.ctx, mayWait)
		if err != nil {
			return env, err
		}
		c.redactor.Add(secret.Reveal())
		values[f.Env[0]] = secret.Reveal()
	}
	if len(values) > 0 {
		env.stored = func(name string) string { return values[name] }
	}
	return env, nil
}
