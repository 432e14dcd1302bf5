package account

import (
	"encoding/json"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// allowMember holds a profile's list of what may run. It is in profiles.json for the
// default profile too, so that another config file, or none, does not lift it.
const allowMember = "allow"

// allowOf returns nil if the profile has no list. Text is read as a list of one.
func (s store) allowOf(name string) []string {
	stored := valueAt(s.profiles, "profiles", name, allowMember)
	if stored.Kind() == jsonx.Null {
		return nil
	}
	if stored.Kind() != jsonx.Array {
		return []string{stored.Text()}
	}
	list := []string{}
	for entry := range stored.Items() {
		list = append(list, entry.Text())
	}
	return list
}

// isAllowKey reports whether key names that list. The shorter name yields to an author's flag.
func (w workspace) isAllowKey(key string) bool { return key == "incur-allow" || key == w.allowKey() }

func (w workspace) allowKey() string {
	if slices.ContainsFunc(w.settings().Globals(), func(s incur.Setting) bool { return slices.Contains(s.Names, allowMember) }) {
		return "incur-allow"
	}
	return allowMember
}

func (w workspace) allowSetting() setting {
	stored := valueAt(w.profiles, "profiles", w.name, allowMember)
	if stored == "" {
		return setting{Key: w.allowKey(), Source: "default"}
	}
	return setting{w.allowKey(), json.RawMessage(stored), string(incur.FromProfile)}
}

// saveAllow stores list, or removes the profile's if it is empty.
func (w workspace) saveAllow(list []string) (edited, error) {
	var value jsonx.Value
	if len(list) > 0 {
		if _, err := w.settings().Bind(incur.Profile{Name: w.name, File: w.profilesFile.path, Allow: list}); err != nil {
			return edited{}, err
		}
		value, _ = jsonx.Marshal(list)
	}
	result := edited{Key: w.allowKey(), Profile: w.name, File: w.profilesFile.path}
	if value != "" {
		result.Value = json.RawMessage(value)
	}
	err := w.profilesFile.edit(w.call.Context(), func(content jsonx.Value) []change {
		path := []string{"profiles", w.name, allowMember}
		if result.Changed = valueAt(content, path...) != value; !result.Changed {
			return nil
		}
		return []change{{path, value}}
	})
	return result, err
}
