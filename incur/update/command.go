package update

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

const commandName = "update"

type updateArgs struct {
	Check bool `help:"Only say whether there is a newer release."`
}

type report struct {
	Status  string `json:"status" enum:"current,available,updated"`
	Version string `json:"version" help:"The version that was running."`
	Latest  string `json:"latest" help:"The version of the newest signed release."`
	Path    string `json:"path" help:"The program's file."`
	Advice  string `json:"advice,omitempty" help:"How to get an available release, if this command would decline."`
}

const (
	statusCurrent   = "current"
	statusAvailable = "available"
	statusUpdated   = "updated"
)

func (u *updater) update(c *incur.Context[updateArgs]) (report, error) {
	path, err := programPath()
	if err != nil {
		return report{}, err
	}
	onlyLooks := c.Args.Check || c.DryRun
	owner := u.ownerOf(c.Call, path)
	if owner != nil && (!onlyLooks || !isRelease(u.app.Version())) {
		return report{}, owner.refusal(path)
	}
	latest, err := u.latest(c.Call)
	if err != nil {
		return report{}, err
	}
	r := report{Status: statusCurrent, Version: strings.TrimPrefix(u.app.Version(), "v"), Latest: latest.version, Path: path}
	switch {
	case !isNewer(r.Latest, r.Version):
	case owner != nil:
		r.Status, r.Advice = statusAvailable, owner.advice
	case onlyLooks:
		r.Status = statusAvailable
		c.Suggest("Install it", commandName)
	default:
		if err := u.install(c.Call, path, latest); err != nil {
			return report{}, err
		}
		r.Status = statusUpdated
		_ = os.Remove(memoPath(c.Env)) // The new program then looks at its skill at once, and otherwise tomorrow.
	}
	return r, nil
}

// programPath returns the running program's own file, so that a link to it stays a link.
func programPath() (string, error) {
	path, err := os.Executable()
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", failed("Install the new release by hand.", "cannot find this program's file: %w", err)
	}
	return path, nil
}

func withV(version string) string { return "v" + strings.TrimPrefix(version, "v") }

func isNewer(version, than string) bool { return semver.Compare(withV(version), withV(than)) > 0 }

func isPreRelease(version string) bool { return semver.Prerelease(withV(version)) != "" }

// isRelease is false for the versions that Go gives to a build of an untagged commit or of changed files.
func isRelease(version string) bool {
	v := withV(version)
	return semver.IsValid(v) && !module.IsPseudoVersion(v) && semver.Build(v) != "+dirty"
}

func show(v *output.View, r report) {
	switch {
	case r.Status == statusUpdated:
		v.Line("Updated %s from %s to %s.", r.Path, r.Version, output.Good.Paint(r.Latest))
	case r.Status == statusAvailable:
		v.Line("Version %s is available, and this is %s.", output.Accent.Paint(r.Latest), r.Version)
	case isNewer(r.Version, r.Latest):
		v.Line("Version %s is newer than the latest release, %s.", r.Version, r.Latest)
	default:
		v.Line("Version %s is the latest release.", r.Version)
	}
	if r.Advice != "" {
		v.Line("%s", r.Advice)
	}
}
