package update

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/process/child"
)

// owner is what keeps a program current in place of "update". Its records would be wrong if we replaced the file.
type owner struct {
	// reason completes a sentence that begins with the program's path.
	reason string
	// command is empty if no one command does the job.
	command, advice string
}

func managedBy(manager, command string) *owner {
	return &owner{"was installed by " + manager, command, "Run '" + command + "'."}
}

func (o *owner) refusal(path string) error {
	e := &incur.Error{Code: CodeDeclined, Message: path + " " + o.reason + ", so it does not update itself", Hint: o.advice}
	if o.command != "" {
		e.Details = map[string]any{"command": o.command}
	}
	return e
}

// ownerOf returns nil for a program that may replace itself.
func (u *updater) ownerOf(c *incur.Call, path string) *owner {
	build, _ := debug.ReadBuildInfo()
	if o := cmp.Or(ownerByFolder(path), ownerByGo(c.Env, path, build)); o != nil {
		return o
	}
	if o := u.ownerByPackage(c, path); o != nil || isRelease(u.app.Version()) {
		return o
	}
	return &owner{
		reason: fmt.Sprintf("has the version %q, which is not that of a release", u.app.Version()),
		advice: "Build it again, or install a release from " + u.opts.address() + ".",
	}
}

// ownerByFolder knows the managers that keep each package in a folder with its name.
func ownerByFolder(path string) *owner {
	for _, m := range []struct{ name, folder, command string }{
		{"Homebrew", `/Caskroom/([^/]+)/`, "brew upgrade --cask "},
		{"Homebrew", `/Cellar/([^/]+)/`, "brew upgrade "},
		{"Nix", `^/nix/store/[^-/]+-([^/]+?)(?:-\d[^/]*)?/`, "nix profile upgrade "},
		{"Snap", `^(?:/var/lib/snapd)?/snap/([^/]+)/`, "sudo snap refresh "},
		{"Scoop", `(?i)/scoop/apps/([^/]+)/`, "scoop update "},
		{"WinGet", `(?i)/WinGet/Packages/([^/_]+)_`, "winget upgrade "},
		{"Chocolatey", `(?i)/chocolatey/lib/([^/]+)/`, "choco upgrade "},
		{"mise", `/mise/installs/([^/]+)/`, "mise upgrade "},
		{"npm", `/(?:lib|npm)/node_modules/((?:@[^/]+/)?[^/]+)/`, "npm update --global "},
	} {
		if match := regexp.MustCompile(m.folder).FindStringSubmatch(filepath.ToSlash(path)); match != nil {
			return managedBy(m.name, m.command+match[1])
		}
	}
	// This may be a project's dependency, or a package of pnpm, Yarn or Bun, so no one command fits.
	if strings.Contains(filepath.ToSlash(path), "/node_modules/") {
		return &owner{reason: "is part of a Node.js package", advice: "Update that package with the manager that installed it."}
	}
	return nil
}

// ownerByGo knows a program that Go has fetched by its module's sum, and one from a checkout by its folder.
func ownerByGo(env incur.Env, path string, build *debug.BuildInfo) *owner {
	if build == nil {
		return nil
	}
	folders := []string{env.Get("GOBIN")}
	for _, root := range filepath.SplitList(cmp.Or(env.Get("GOPATH"), filepath.Join(env.HomeDir(), "go"))) {
		folders = append(folders, filepath.Join(root, "bin"))
	}
	// GOBIN is often a folder for all of a user's programs. A release is built with -trimpath, and a plain install is not.
	isTrimmed := slices.ContainsFunc(build.Settings, func(s debug.BuildSetting) bool { return s.Key == "-trimpath" })
	isInGosFolder := slices.ContainsFunc(folders, func(folder string) bool { return isSameFile(folder, filepath.Dir(path)) })
	if build.Main.Sum != "" || isInGosFolder && !isTrimmed {
		return managedBy("'go install'", "go install "+build.Path+"@latest")
	}
	return nil
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// packageLine matches a name alone, or dpkg's "NAME, OTHER: FILE". It passes over dpkg's sentences about a diverted file, in any language.
const packageLine = `(?m)^(\S+?)(?:$|[:,] )`

// ownerByPackage asks the system's package managers whether one has installed path.
func (u *updater) ownerByPackage(c *incur.Call, path string) *owner {
	// Where /bin is a link to /usr/bin, dpkg knows a file only by the name that its package gave it.
	if alias, found := strings.CutPrefix(path, "/usr/"); found && isSameFile("/"+alias, path) {
		if o := u.ownerByPackage(c, "/"+alias); o != nil {
			return o
		}
	}
	for _, m := range []struct {
		name, command, file string
		query               []string
	}{
		{"dpkg", "sudo apt install --only-upgrade ", ".deb", []string{"dpkg-query", "--search"}},
		{"RPM", "sudo dnf upgrade ", ".rpm", []string{"rpm", "--query", "--queryformat", `%{NAME}\n`, "--file"}},
		{"pacman", "sudo pacman -Syu ", "", []string{"pacman", "-Qqo"}},
	} {
		program := child.Find(c.Env.Get("PATH")+string(os.PathListSeparator)+"/usr/bin", m.query[0])
		if program == "" {
			continue
		}
		said, err := outputOf(c, exec.Command(program, append(m.query[1:], path)...))
		name := regexp.MustCompile(packageLine).FindStringSubmatch(said)
		if err != nil || name == nil {
			continue
		}
		o := managedBy(m.name, m.command+name[1])
		if m.file != "" {
			o.advice += fmt.Sprintf(" If you installed it from a file, install the new %s file from %s.", m.file, u.opts.address())
		}
		return o
	}
	return nil
}
