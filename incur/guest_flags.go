package incur

import (
	"encoding/json"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// guestsFlags returns the global flags that the app has for a [Guest], and the one that chooses its profile.
func (a *App) guestsFlags() (fields []*input.Field) {
	if a.guest == nil {
		return nil
	}
	var shared jsonx.Value
	if a.guest.Flags != nil {
		shared = jsonx.Value(a.guest.Flags()).Get("properties")
	}
	for _, f := range a.root.globalFields() {
		if f.IsFlag() && (f.Name == a.guest.ProfileFlag || shared.Get(f.Name) != "") {
			fields = append(fields, f)
		}
	}
	return fields
}

// guestsValues returns an object with the values of [App.guestsFlags], from every source but a profile.
func (c *callState) guestsValues(target *node, given input.Values) jsonx.Value {
	// Binding the call reports the faults of the file and of the values.
	file, _ := readUnder(c, &request{target: target, spec: noCommand(), values: given}, Profile{})
	values := given.Over(file.values)
	models, _ := c.app.root.globalModels()
	for _, m := range models {
		m.Bind(values, input.Host{Getenv: c.env.Get, Path: c.env.Path, SkipValidate: true})
	}
	var all jsonx.Builder
	for _, f := range c.app.guestsFlags() {
		setting := Setting{field: f}
		setting.take(values, c.env)
		if setting.Source != NotGiven && len(setting.Value) > 0 { // A default must not beat the stored choice.
			all.Set(f.Name, jsonx.Value(setting.Value))
		}
	}
	return all.Object()
}

func (c *callState) openGuestsProfile(target *node, given input.Values) (Profile, error) {
	values := c.guestsValues(target, given)
	return c.app.guest.Profiles(c.env, c.app.guestsProfileIn(values), json.RawMessage(values))
}

func (a *App) guestsProfileIn(values jsonx.Value) string {
	if name := values.Get(a.guest.ProfileFlag); name.Kind() != jsonx.Null {
		return name.Text()
	}
	return ""
}

// guestsFlagsInRow refuses those in a row of --each. All the rows share the guest's variables and one profile.
func (a *App) guestsFlagsInRow(values input.Values) (problems []input.Problem) {
	for _, f := range a.guestsFlags() {
		if raw, given := values[f]; given && raw.Source == input.FromRow {
			problems = append(problems, input.Problem{
				Path: f.Key, Message: f.Key + " cannot differ from row to row", Hint: "Give " + f.Label() + " on the command line.",
			})
		}
	}
	return problems
}
