package account

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term/warning"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/redact"
	"github.com/incurgo/incur-go/output"
)

type keyArgs struct {
	Key string `arg:"" help:"A global flag's name, or a command's flag as in db.migrate.steps."`
}

type setArgs struct {
	Setting keyArgs  `embed:""`
	Value   []string `arg:"" help:"As the flag takes it; a list may have several. Put -- before one that begins with a dash."`
}

type setting struct {
	Key    string          `json:"key"`
	Value  json.RawMessage `json:"value"`
	Source string          `json:"source" help:"flag, env, profile, config or default."`
}

type edited struct {
	Key     string          `json:"key"`
	Value   json.RawMessage `json:"value,omitempty"`
	Profile string          `json:"profile"`
	File    string          `json:"file"`
	Changed bool            `json:"changed"`

	before json.RawMessage
}

func configCommands() []incur.Definition {
	return []incur.Definition{
		incur.Command[keyArgs, setting]{
			Name: "get", Summary: "Show a setting's value", Effect: incur.ReadOnly, Run: get, Complete: completeKey[keyArgs](),
			Text: func(v *output.View, s setting) { v.Line("%s", plain(s.Value)) },
		},
		incur.Command[setArgs, edited]{
			Name: "set", Summary: "Store a flag's value, in the profile or else the config file", Idempotent: true,
			Run: set, Text: showEdited, Complete: completeKey[setArgs](),
		},
		incur.Command[keyArgs, edited]{
			Name: "unset", Summary: "Remove a stored value", Idempotent: true, Run: unset, Text: showEdited, Complete: completeKey[keyArgs](),
		},
		incur.Command[incur.None, []setting]{
			Name: "list", Summary: "List the settings, and where each value comes from", Effect: incur.ReadOnly,
			Run: func(c *incur.Context[incur.None]) ([]setting, error) { return list(c.Call) },
		},
		incur.Command[incur.None, string]{Name: "path", Summary: "Show the file that set changes", Effect: incur.ReadOnly, Run: path},
	}
}

func completeKey[A any]() map[string]func(*incur.Context[A], string) []string {
	return map[string]func(*incur.Context[A], string) []string{"key": func(c *incur.Context[A], _ string) (keys []string) {
		for _, s := range incur.SettingsOf(c.Call).Globals() {
			if !s.Secret {
				keys = append(keys, s.Key)
			}
		}
		return keys
	}}
}

func get(c *incur.Context[keyArgs]) (setting, error) {
	found, err := list(c.Call, c.Args.Key)
	if err != nil {
		return setting{}, err
	}
	return found[0], nil
}

func list(c *incur.Call, keys ...string) ([]setting, error) {
	w, err := open(c, store.existing)
	if err != nil {
		return nil, err
	}
	if len(keys) == 1 && w.isAllowKey(keys[0]) {
		return []setting{w.allowSetting()}, nil
	}
	found, err := w.settings().List(w.settingsOf(w.name), keys...)
	var all []setting
	for _, s := range found {
		all = append(all, setting{s.Key, shownValue(s), cmp.Or(string(s.Source), "default")})
	}
	if allow := w.allowSetting(); len(keys) == 0 && allow.Value != nil {
		all = append(all, allow)
	}
	return all, err
}

// shownValue hides the values of HTTP headers. They may be credentials, and an agent may read settings unasked.
func shownValue(s incur.Setting) json.RawMessage {
	if !s.Builtin || !slices.Contains(s.Names, "http-header") || s.Value == nil {
		return s.Value
	}
	var headers jsonx.Builder
	for header := range jsonx.Value(s.Value).Items() {
		name, _, _ := strings.Cut(header.Text(), ":")
		headers.Add(jsonx.Quote(name + ": " + redact.Mark))
	}
	return json.RawMessage(headers.Array())
}

func path(c *incur.Context[incur.None]) (string, error) {
	w, err := open(c.Call, store.existing)
	target, _ := w.settingsFile()
	return target.path, err
}

// settingsFile returns the file that holds the profile's settings, and their place in it.
func (w workspace) settingsFile() (file, []string) {
	if w.name == defaultProfile {
		return file{path: w.settings().File, perm: 0o644}, nil
	}
	return w.profilesFile, []string{"profiles", w.name}
}

func set(c *incur.Context[setArgs]) (edited, error) {
	w, err := open(c.Call, store.creatable)
	if err != nil {
		return edited{}, err
	}
	if w.isAllowKey(c.Args.Setting.Key) {
		return w.saveAllow(c.Args.Value)
	}
	s, err := w.settings().Find(c.Args.Setting.Key)
	if err == nil {
		s.Value, err = w.settings().Parse(s, c.Args.Value...)
	}
	if err == nil && (s.Builtin || w.secrets(w.name) != "") {
		err = w.checkNotInProject(s)
	}
	if err != nil {
		return edited{}, err
	}
	result, err := w.save(s)
	if now, _ := list(c.Call, s.Key); err == nil && len(now) == 1 && now[0].Source == string(incur.FromEnv) {
		warning.Print(c.Stderr(), "a variable also sets "+s.Key+", and beats what is stored")
	}
	if err == nil {
		w.warnOfOtherAddress()
	}
	return result, err
}

// warnOfOtherAddress says at once what the next call would: that the settings no longer fit the stored login.
func (w workspace) warnOfOtherAddress() {
	if w.reload() != nil || w.secrets(w.name).Len() == 0 {
		return
	}
	w, err := w.withoutSecrets()
	if err != nil {
		return
	}
	for _, secret := range w.globalSecrets() {
		if e := incur.AsError(w.admit(secret.Key)); e != nil && secret.Source != incur.FromEnv {
			warning.Print(w.call.Stderr(), e.Message+". "+e.Hint)
			return
		}
	}
}

// checkNotInProject refuses what each later call with a stored credential would.
func (w workspace) checkNotInProject(s incur.Setting) error {
	if !s.Local || w.name != defaultProfile || !w.settings().InProject {
		return nil
	}
	message := fmt.Sprintf("%s is in the working directory, so it cannot set %s", w.settings().File, s.Key)
	if !s.Builtin {
		message += " for a stored credential"
	}
	return &incur.Error{Code: incur.CodeValidation, Message: message, Hint: "Add --profile NAME, or run this in another directory."}
}

func unset(c *incur.Context[keyArgs]) (edited, error) {
	w, err := open(c.Call, store.existing)
	if err != nil {
		return edited{}, err
	}
	if w.isAllowKey(c.Args.Key) {
		return w.saveAllow(nil)
	}
	s, unknown := w.settings().Find(c.Args.Key)
	if unknown != nil { // it may be a stale or mistyped key in the file, which is to be removed
		words := strings.Split(c.Args.Key, ".")
		s = incur.Setting{Key: c.Args.Key, Command: words[:len(words)-1], Names: words[len(words)-1:]}
	}
	result, err := w.save(s)
	if err == nil && !result.Changed {
		err = unknown
	}
	return result, err
}

// save stores the Value of s, or removes s if it has none. It keeps the spelling that the file has for the key.
func (w workspace) save(s incur.Setting) (edited, error) {
	target, section := w.settingsFile()
	if w.name == defaultProfile && w.settings().Decoded {
		return edited{}, target.fault("only JSON and YAML can be edited", "Edit it by hand, or add --profile NAME.")
	}
	if err := w.migrateBeforeChange(); err != nil {
		return edited{}, err
	}
	for _, word := range s.Command {
		section = append(section, "commands", word)
	}
	section = slices.Clip(append(section, "options"))
	result := edited{Key: s.Key, Value: s.Value, Profile: w.name, File: target.path}
	err := target.edit(w.call.Context(), func(content jsonx.Value) []change {
		name, old := spellingIn(valueAt(content, section...), s)
		result.before = json.RawMessage(old)
		if result.Changed = old != jsonx.Value(s.Value); !result.Changed {
			return nil
		}
		return []change{{append(section, name), jsonx.Value(s.Value)}}
	})
	return result, err
}

// spellingIn returns the key and the value that options has for s, or else its usual name.
func spellingIn(options jsonx.Value, s incur.Setting) (name string, old jsonx.Value) {
	name = s.Names[0]
	for key, value := range options.Members() {
		if slices.ContainsFunc(s.Names, func(known string) bool { return names.Fold(known) == names.Fold(key) }) {
			name, old = key, value
		}
	}
	return name, old
}

func plain(value json.RawMessage) string { return jsonx.Value(value).Text() }

func showEdited(v *output.View, e edited) {
	where := e.File
	if e.Profile != defaultProfile {
		where = "the profile " + e.Profile
	}
	switch {
	case e.Value != nil:
		v.Line("%s %s is %s in %s", output.Good.Paint("✓"), output.Strong.Paint(e.Key), plain(e.Value), where)
	case e.Changed:
		v.Line("%s %s is removed from %s", output.Good.Paint("✓"), output.Strong.Paint(e.Key), where)
	default:
		v.Line("%s was not set in %s", e.Key, where)
	}
}
