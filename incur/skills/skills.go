// Package skills gives a tool the commands "skills add", "skills list" and
// "skills remove", which keep an Agent Skill (https://agentskills.io) for the
// tool where coding agents look for one.
//
// The skill is generated from the app's definitions. A file that the tool did
// not write, or that has been edited since, is never replaced or removed.
package skills

import (
	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam"
)

// Options configures the skill. Every field may be left out.
type Options struct {
	// Name names the skill and its folder: up to 64 lowercase letters, digits
	// and single inner hyphens. It defaults to the app's name in that form.
	Name string
	// Description says what the tool does and when to use it, in at most 1,024
	// characters. Agents load it in every conversation. It defaults to the app's
	// summary and the names of its first commands.
	Description string
	// Instructions is Markdown for what the definitions cannot say, such as the
	// usual order of commands. It comes first in the skill's body.
	Instructions string
}

// Install adds the skills commands to app. They describe all of its commands,
// whenever those are added. [incur.App.Check] reports options that would make
// the skill invalid.
func Install(app *incur.App, opts Options) {
	s := &skill{app: app, opts: opts}
	seam.SkillIsStale.Set(app, s.isStale)
	app.Extend(incur.Extension{
		Name: "skills", Summary: "Teach coding agents this tool",
		Commands: []incur.Definition{
			incur.Command[placeArgs, report]{
				Name: "add", Summary: "Install or update this tool's skill",
				DryRun: true, Idempotent: true, Run: s.add, Text: show,
			},
			incur.Command[listArgs, report]{
				Name: "list", Summary: "Show where the skill is installed, and whether it is current", Aliases: []string{"ls"},
				Effect: incur.ReadOnly, Run: s.list, Text: show,
			},
			incur.Command[placeArgs, report]{
				Name: "remove", Summary: "Remove the skill's files, except edited ones",
				DryRun: true, Idempotent: true, Run: s.remove, Text: show,
			},
		},
		Check: s.checkOptions,
	})
}

type skill struct {
	app  *incur.App
	opts Options
}
