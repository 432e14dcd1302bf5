package account

import (
	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/term/warning"
	"github.com/incurgo/incur-go/output"
)

type nameArgs struct {
	Name string `arg:"" help:"The profile."`
}

type profileInfo struct {
	Name     string `json:"name"`
	InUse    bool   `json:"inUse"`
	LoggedIn bool   `json:"loggedIn"`
	User     string `json:"user,omitempty"`
}

type chosenProfile struct {
	Profile string `json:"profile"`
}

func profileCommands() []incur.Definition {
	complete := map[string]func(*incur.Context[nameArgs], string) []string{"name": func(c *incur.Context[nameArgs], _ string) []string {
		s, _ := load(c.Env) // the command will report a fault
		return s.names()
	}}
	saying := func(text string) func(*output.View, chosenProfile) {
		return func(v *output.View, p chosenProfile) {
			v.Line("%s The profile %s %s", output.Good.Paint("✓"), output.Strong.Paint(p.Profile), text)
		}
	}
	return []incur.Definition{
		incur.Command[incur.None, []profileInfo]{Name: "list", Summary: "List the profiles", Effect: incur.ReadOnly, Run: listProfiles},
		incur.Command[nameArgs, chosenProfile]{
			Name: "use", Summary: "Choose the profile for calls that name none", Idempotent: true, Run: use, Complete: complete, Text: saying("is in use"),
		},
		incur.Command[nameArgs, chosenProfile]{
			Name: "remove", Summary: "Delete a profile's settings and login", Effect: incur.Destructive, Run: remove, Complete: complete, Text: saying("is removed"),
		},
	}
}

func listProfiles(c *incur.Context[incur.None]) ([]profileInfo, error) {
	s, err := load(c.Env)
	settings := incur.SettingsOf(c.Call)
	var all []profileInfo
	for _, name := range s.names() {
		stored, _ := seam.Core.StoredSettings(settings, s.settingsOf(name)) // A call under that profile reports a fault.
		isLoggedIn := len(s.profile(name).SecretsFor) > 0 || certificateIn(stored) != nil
		all = append(all, profileInfo{name, name == s.chosen(settings.Profile), isLoggedIn, s.user(name)})
	}
	return all, err
}

// named opens the profile that the argument names, whichever one the call itself has.
func named(c *incur.Context[nameArgs]) (workspace, error) {
	if c.Args.Name == "" {
		return workspace{}, &incur.Error{Code: incur.CodeValidation, Message: "<name> cannot be empty"}
	}
	return open(c.Call, func(s store, _ string) (string, error) { return s.existing(c.Args.Name) })
}

func use(c *incur.Context[nameArgs]) (chosenProfile, error) {
	w, err := named(c)
	if err != nil {
		return chosenProfile{}, err
	}
	if other := w.settings().Profile; other != "" && other != w.name {
		warning.Print(c.Stderr(), "a variable or --profile names "+other+", and beats the stored choice")
	}
	return chosenProfile{w.name}, w.profilesFile.edit(c.Context(), func(jsonx.Value) []change { return []change{{[]string{"default"}, jsonx.Quote(w.name)}} })
}

func remove(c *incur.Context[nameArgs]) (chosenProfile, error) {
	w, err := named(c)
	if err == nil && w.name == defaultProfile {
		err = &incur.Error{Code: incur.CodeValidation, Message: "the default profile cannot be removed", Hint: "Use 'auth logout' and 'config unset'."}
	}
	if err == nil { // first, so that no login outlives the address that it is for
		err = w.forgetLogin()
	}
	if err != nil {
		return chosenProfile{}, err
	}
	return chosenProfile{w.name}, w.profilesFile.edit(c.Context(), func(content jsonx.Value) []change {
		changes := removal(content, "profiles", w.name)
		if content.Get("default").Text() == w.name {
			changes = append(changes, change{path: []string{"default"}})
		}
		return changes
	})
}
