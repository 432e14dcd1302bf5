// Setup installs notification channels that suit the machine it runs on.
package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

func main() { newApp().Main() }

func newApp() *incur.App {
	app := incur.New("setup", incur.Options{Summary: "Set up notification channels for this machine"})
	app.Add(
		incur.Command[doctorArgs, incur.EnvReport]{
			Name: "doctor", Summary: "Explain what kind of machine this is", Effect: incur.ReadOnly, Run: doctor,
		},
		incur.Command[installArgs, installation]{
			Name: "install", Summary: "Write the chosen channels to a profile", DryRun: true, Idempotent: true, Run: install,
			Description: "A server has no desktop, so there the channels desktop, sound and clipboard are skipped.",
			Examples:    []incur.Example{{Summary: "Prepare a server", Args: []string{"--env=server", "--channels=email,webhook"}}},
		},
	)
	return app
}

type doctorArgs struct{ incur.EnvFlag }

func doctor(c *incur.Context[doctorArgs]) (incur.EnvReport, error) { return c.Env.Report(), nil }

type installArgs struct {
	incur.EnvFlag
	Channels []string `required:"" enum:"email,webhook,syslog,desktop,sound,clipboard" jsonschema:"minItems=1" help:"The channels to notify through."`
	Profile  string   `type:"path" env:"SETUP_PROFILE" help:"The file to write; by default setup/profile.json in your config directory."`
}

type installation struct {
	Kind     incur.EnvKind `json:"kind"`
	Detected bool          `json:"detected" help:"False when --env or INCUR_ENV set the kind."`
	Channels []string      `json:"channels"`
	Skipped  []string      `json:"skipped" help:"The channels that need a desktop, on a server."`
	Profile  string        `json:"profile"`
}

// profile is the stored file.
type profile struct {
	Version  int           `json:"version"`
	Kind     incur.EnvKind `json:"kind"`
	Channels []string      `json:"channels"`
}

func needsDesktop(channel string) bool {
	return channel == "desktop" || channel == "sound" || channel == "clipboard"
}

func install(c *incur.Context[installArgs]) (installation, error) {
	done := installation{Kind: c.Env.Kind(), Detected: c.Env.Detected(), Channels: []string{}, Profile: c.Args.Profile}
	if done.Profile == "" {
		if c.Env.ConfigDir() == "" {
			return done, &incur.Error{Code: "NO_CONFIG_DIR", Message: "there is no home directory for the profile", Hint: "Pass --profile, or set HOME."}
		}
		done.Profile = filepath.Join(c.Env.ConfigDir(), "setup", "profile.json")
	}
	how := "as you said"
	if done.Detected {
		how = "detected"
	}
	c.Say("This is a %s machine (%s).", output.Strong.Paint(string(done.Kind)), how)

	for _, channel := range c.Args.Channels {
		list := &done.Channels
		if done.Kind == incur.Server && needsDesktop(channel) {
			list = &done.Skipped
		}
		if !slices.Contains(*list, channel) {
			*list = append(*list, channel)
		}
	}
	if done.Detected && len(done.Skipped) > 0 {
		c.Suggest("See why this counts as a server", "doctor")
	}
	if c.DryRun {
		return done, nil
	}
	return done, save(done.Profile, profile{Version: 1, Kind: done.Kind, Channels: done.Channels})
}

// save replaces the file in one step, so that a reader never sees half of it.
func save(path string, p profile) error {
	text, err := json.MarshalIndent(p, "", "  ")
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", append(text, '\n'), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
