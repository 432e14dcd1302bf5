package incur

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// Settings lets the commands of an extension with Profiles show and edit what is stored.
type Settings struct {
	// Profile is the one that --profile or its variable names, or "".
	Profile string
	// File is the config file that calls read here, or else where a new one belongs. It is "" if there is no such place.
	File string
	// InProject says that File is one of the working directory, and Decoded that one of [Config.Decoders] reads it.
	InProject, Decoded bool

	call *Call
}

// SettingsOf returns the settings as the call c finds them.
func SettingsOf(c *Call) Settings {
	inv := c.inv
	s, options := Settings{Profile: inv.profileName(inv.request.target, inv.input.values), call: c}, inv.app.opts.Config
	if options == nil {
		return s
	}
	file := options.find(c.Env, inv.input.values[inv.app.flags().config].LastWord())
	if places := options.places(c.Env); file.path == "" && len(places) > 0 {
		file = places[max(0, slices.IndexFunc(places, func(place configFile) bool { return !place.inProject }))]
	}
	s.File, s.InProject, s.Decoded = file.path, file.inProject, options.Decoders[strings.ToLower(filepath.Ext(file.path))] != nil
	return s
}

// Setting is a flag that a config file or profile can set, or a global secret.
type Setting struct {
	// Key is a global flag's name, or a command's words and its flag's, joined by dots. That of a secret is its variable.
	Key string
	// Command is the words of its section in a file. Names are its spellings there, or a secret's variables.
	Command, Names          []string
	Help                    string
	Secret, Local, Required bool
	// Builtin marks one of [Extension.Flags], which a project's config file cannot set.
	Builtin bool
	// Variables are those that can set it.
	Variables []string
	// Value and Source are set by the methods that say so. A secret has no Value.
	Value  json.RawMessage
	Source Source

	node  *node
	model *input.Model
	field *input.Field
}

func newSetting(n *node, m *input.Model, f *input.Field) Setting {
	s := Setting{
		Key: strings.Join(append(n.path(), f.Name), "."), Command: n.path(), Names: append([]string{f.Name, f.Key}, f.Aliases...),
		Help: f.Help, Secret: f.IsSecret(), Local: f.Local, Required: f.Required, Variables: f.Env, node: n, model: m, field: f,
	}
	if s.Secret {
		s.Key, s.Names = f.Env[0], f.Env
	}
	return s
}

// Globals returns the app's global flags and secrets, and the flags of its extensions, with the values
// and sources that the call has for them. It reads no file, so a built-in command gets those from a call of [Settings.Bind].
func (s Settings) Globals() []Setting {
	inv := s.call.inv
	all := inv.app.settingsAt(inv.app.root, false)
	for i, setting := range all {
		if setting.Secret {
			all[i].Source = s.call.Env.sourceOfSecret(setting.Names)
		} else {
			all[i].take(inv.input.values, s.call.Env)
		}
	}
	return all
}

// stored serves seam.Core.StoredSettings.
func (s Settings) stored(profile Profile) ([]Setting, error) {
	c := s.call.inv.callState
	r := &request{target: c.app.root, spec: noCommand(), values: input.Values{}}
	var file configFile
	for _, place := range cmp.Or(c.app.opts.Config, &Config{}).places(c.env) {
		if _, err := os.Stat(place.path); err == nil && !place.inProject {
			r.values[c.app.flags().config] = input.Raw{Words: []string{place.path}}
			if file, err = readConfigFile(c, r); err != nil {
				return nil, err
			}
			break
		}
	}
	found, err := file.under(c, r, profile)
	all := slices.DeleteFunc(c.app.settingsAt(c.app.root, false), func(s Setting) bool { return s.Secret })
	for i := range all {
		all[i].take(found.values, c.env)
	}
	return all, err
}

func (a *App) settingsAt(n *node, withOwn bool) []Setting {
	models, _ := n.globalModels() // a call reports their faults
	if command, found := n.command(); found && withOwn {
		if s, err := command.spec(); err == nil {
			models = s.models()
		}
	}
	var all []Setting
	for _, m := range models {
		for _, f := range m.Fields {
			if f.IsFlag() || f.IsSecret() {
				all = append(all, newSetting(n, m, f))
			}
		}
	}
	return append(all, a.extensionSettings(n, n.configurable())...)
}

// extensionSettings gives each flag its other name where one of authors has the usual one.
func (a *App) extensionSettings(n *node, authors []*input.Field) (all []Setting) {
	for _, m := range a.extensionModels() {
		for _, f := range m.Fields {
			s := newSetting(n, m, f)
			s.Builtin, s.Names = true, append(s.Names, f.Fallback)
			if optionNamed(authors, f.Name) != nil {
				s.Key, s.Names = strings.Join(append(n.path(), f.Fallback), "."), []string{f.Fallback}
			}
			all = append(all, s)
		}
	}
	return all
}

// Find returns the flag that key names. It loads any [Lazy] on the way.
func (s Settings) Find(key string) (Setting, error) {
	tree := &treeReader{callState: s.call.inv.callState, mode: loadForCalls, onCommandLine: true, withoutGuest: true}
	words := strings.FieldsFunc(key, func(r rune) bool { return r == '.' || r == ' ' })
	n, err := tree.resolve(words[:max(len(words)-1, 0)], func(n *node) bool { return !n.isBuiltin() })
	if e := AsError(err); e != nil && e.Code == CodeCommandNotFound {
		return Setting{}, &Error{Code: CodeValidation, Message: fmt.Sprintf("the key %q names no command's flag: %s", excerpt.Of(key), e.Message), Hint: e.Hint}
	} else if e != nil {
		return Setting{}, err
	}
	name := strings.TrimLeft(wordAt(words, max(len(words)-1, 0)), "-")
	var keys []string
	for _, setting := range s.call.inv.app.settingsAt(n, true) {
		switch matches := optionNamed([]*input.Field{setting.field}, name) != nil; {
		case setting.Secret && (matches || slices.Contains(setting.Names, name)):
			return Setting{}, &Error{Code: CodeValidation, Message: name + " is a secret, which no config file may hold", Hint: "Set " + setting.Key + ", or log in."}
		case matches:
			return setting, nil
		case !setting.Secret && !setting.field.Hidden:
			keys = append(keys, setting.Key)
		}
	}
	return Setting{}, &Error{
		Code: CodeValidation, Message: fmt.Sprintf("the key %q names no flag that can be set", excerpt.Of(key)),
		Hint: cmp.Or(suggest.Hint(key, keys), "Known here: "+input.OneOf(keys, "none")+". A command's flag is COMMAND.FLAG."),
	}
}

// Parse reads and checks words as that flag's values on a command line, and returns the value for a file.
func (s Settings) Parse(setting Setting, words ...string) (json.RawMessage, error) {
	f, env := setting.field, s.call.Env
	raw := input.Raw{Source: input.FromArgv, Origin: setting.Key, Words: slices.Clone(words)}
	if len(words) != 1 && !f.IsRepeated() {
		return nil, &Error{Code: CodeValidation, Message: setting.Key + " takes one value", Hint: "Put a value that has spaces in quotes."}
	}
	if problems := input.Check(f, raw, input.Host{Path: env.Path}); len(problems) > 0 {
		return nil, listProblems(problems)
	}
	return json.RawMessage(input.Stored(f, raw, env.Path)), nil
}

// List returns the settings with the values that a call under profile would get. With no keys those
// are the global flags, the extensions' flags that are set, and each flag of a command that the config file or the profile sets.
func (s Settings) List(profile Profile, keys ...string) ([]Setting, error) {
	c := s.call.inv.callState
	r := c.operatorsRequest()
	base, err := readUnder(c, r, Profile{Name: profile.Name, File: profile.File, Values: profile.Values})
	if err != nil {
		return nil, err
	}
	var all []Setting
	listsAll := len(keys) == 0
	if listsAll {
		all = slices.DeleteFunc(c.app.settingsAt(c.app.root, true), func(s Setting) bool { return s.Secret || s.field.Hidden })
		values, _ := jsonx.Parse(profile.Values) // readUnder has reported any fault
		keys = slices.Concat(keysIn(base.file.root.JSON, ""), keysIn(values, ""))
	}
	for _, key := range keys {
		setting, err := s.Find(key)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(all, func(other Setting) bool { return other.Key == setting.Key }) {
			all = append(all, setting)
		}
	}
	for i := range all {
		if err := all[i].fill(c, *r, base); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(all, func(s Setting) bool { return listsAll && s.Builtin && s.Source == NotGiven }), nil
}

// keysIn returns the keys that a file's section sets.
func keysIn(section jsonx.Value, prefix string) (keys []string) {
	for name := range section.Get("options").Members() {
		keys = append(keys, prefix+name)
	}
	for name, inner := range section.Get("commands").Members() {
		keys = append(keys, keysIn(inner, prefix+name+".")...)
	}
	return keys
}

// fill sets the Value and Source that the setting has under base.
func (s *Setting) fill(c *callState, r request, base stored) error {
	r.target = s.node
	found, err := base.file.under(c, &r, base.profile)
	if err != nil {
		return err
	}
	found.values = r.values.Over(found.values)
	getenv := c.env.Get
	if s.Builtin {
		getenv = c.env.variablesBeside(s.node.fields())
	}
	_, problems := s.model.Bind(found.values, input.Host{Getenv: getenv, SkipValidate: true})
	s.take(found.values, c.env)
	raw, given := found.values[s.field]
	isFaulty := slices.ContainsFunc(problems, func(p input.Problem) bool { return p.Path == s.field.Key })
	if given && isFaulty && raw.JSON == "" {
		s.Value = json.RawMessage(jsonx.Quote(raw.LastWord()))
	}
	return nil
}

// take sets the Value and Source that values give the setting.
func (s *Setting) take(values input.Values, env Env) {
	raw, given := values[s.field]
	switch {
	case raw.Source >= input.FromLaunch:
		s.Value = json.RawMessage(input.Stored(s.field, raw, env.Path))
	case given:
		s.Value = json.RawMessage(s.field.JSON(raw))
	case s.field.HasDefault, s.field.Default != "" && s.field.Local && !s.field.Path: // A guest's flag has the guest's default.
		s.Value = json.RawMessage(s.field.JSON(input.Raw{Words: []string{s.field.Default}}))
	}
	s.Source = sourceOf(raw)
}

// Bind returns a call with the global flags of profile, for trying out a login. The profile's
// secrets take the place of any variables that are set.
func (s Settings) Bind(profile Profile) (*Call, error) {
	outer := s.call.inv
	p := outer.process
	p.Env, p.profile = slices.Clone(p.Env), &profile
	for _, variables := range profile.secrets(outer.app) {
		for _, variable := range variables {
			p.Env = append(p.Env, variable+"=")
		}
	}
	c := new(*outer.callState) // It shares the outer call's stderr and redactor.
	c.ctx, c.process, c.env.vars = s.call.ctx, p, &p.Env
	r := c.operatorsRequest()
	r.agent, r.transport, r.output.quiet = outer.request.agent, outer.request.transport, outer.request.output.quiet
	if _, err := c.checked(profile.allowList()); err != nil {
		return nil, err
	}
	found, err := readUnder(c, r, profile)
	if err != nil {
		return nil, err
	}
	env, err := found.withSecrets(c, r, !r.agent)
	if err != nil {
		return nil, err
	}
	inv := newInvocation(c, r)
	b, err := found.bindGlobals(c, r, env)
	inv.setInput(b)
	return inv.call, err
}
