package account

import (
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/term/warning"
)

// Early releases stored a secret without its addresses. This file binds such a secret,
// when it is first used and before any setting changes under it.

// migrateOnUse binds the profile's old secrets. If the file cannot be written, they are bound for this call alone.
func (w *workspace) migrateOnUse() error {
	changes, err := w.migration(w.name)
	if err != nil {
		return err
	}
	if w.applyMigration(changes) != nil || w.reload() != nil {
		for _, c := range changes {
			w.credentials = withValue(w.credentials, append(c.path, "addresses"), c.value)
		}
	} else if given := decode[addresses](changes[0].value); len(given) > 0 {
		warning.Print(w.call.Stderr(), "from now on, the login of the profile "+w.name+" is used only for "+given.String())
	}
	return nil
}

// migrateBeforeChange binds the old secrets of each profile that a change of this profile's settings could reach.
func (w workspace) migrateBeforeChange() error {
	var changes []change
	for _, name := range w.names() {
		if name == w.name || w.name == defaultProfile {
			// No call works with faulty settings, and this change may be the one that mends them.
			more, _ := w.migration(name)
			changes = append(changes, more...)
		}
	}
	return w.applyMigration(changes)
}

// migration returns the path of each old entry of the profile, with the addresses for it.
func (w workspace) migration(profile string) (changes []change, err error) {
	var likely addresses
	for variable := range w.secrets(profile).Members() {
		if w.entry(profile, variable).Addresses != nil {
			continue
		}
		if likely == nil {
			if likely, err = w.addressesAtLogin(profile); err != nil {
				return nil, err
			}
		}
		changes = append(changes, change{[]string{"profiles", profile, "secrets", variable}, encode(likely)})
	}
	return changes, nil
}

// addressesAtLogin works out what an old login was for. It stored the flags of its command line, so a stored
// address counts first. Without one it had a variable, a file named by --config or the default, as this call has.
func (w workspace) addressesAtLogin(profile string) (addresses, error) {
	settings := w.settings()
	globals, err := seam.Core.StoredSettings(settings, w.settingsOf(profile))
	if err != nil {
		return nil, err
	}
	ofCall := settings.Globals()
	for i, s := range globals {
		if s.Source != incur.NotGiven {
			continue
		}
		now := ofCall[slices.IndexFunc(ofCall, func(other incur.Setting) bool { return other.Key == s.Key })]
		if now.Source == incur.FromConfig && !settings.InProject {
			globals[i] = now
		}
		for _, variable := range slices.Backward(s.Variables) {
			if value := w.call.Env.Get(variable); value != "" {
				globals[i].Value = []byte(jsonx.Quote(value))
			}
		}
	}
	return w.addressesIn(globals, nil)
}

// applyMigration passes over an entry that another process has bound or replaced meanwhile.
func (w workspace) applyMigration(changes []change) error {
	if len(changes) == 0 {
		return nil
	}
	return w.credentialsFile.edit(w.call.Context(), func(content jsonx.Value) (due []change) {
		for _, c := range changes {
			if stored := valueAt(content, c.path...); stored != "" && decode[entry](stored).Addresses == nil {
				due = append(due, change{c.path, stored.With("addresses", c.value)})
			}
		}
		return due
	})
}
