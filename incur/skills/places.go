package skills

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/paths"
)

// place is a folder that holds skills.
type place struct {
	scope, dir string
	// unused marks the folder of an agent that there is no sign of.
	unused bool
}

const (
	userScope    = "user"
	projectScope = "project"
	customScope  = "custom"
)

// places returns the shared folder that most agents read, Claude Code's, and Gemini CLI's if its home is moved.
func places(env incur.Env, scope string) []place {
	home, configured := env.HomeDir(), env.Get("CLAUDE_CONFIG_DIR")
	base, claude := home, filepath.Join(home, ".claude")
	if configured != "" {
		claude = env.Path(configured)
	}
	hasClaude := configured != "" || home != "" && exists(claude)
	if scope == projectScope {
		base, claude = env.Dir(), filepath.Join(env.Dir(), ".claude")
	} else if home == "" {
		return nil
	}
	all := []place{
		{scope: scope, dir: filepath.Join(base, ".agents", "skills")},
		{scope: scope, dir: filepath.Join(claude, "skills"), unused: !hasClaude && !exists(claude)},
	}
	if geminiHome := env.Get("GEMINI_CLI_HOME"); geminiHome != "" && scope == userScope {
		all = append(all, place{scope: scope, dir: filepath.Join(env.Path(geminiHome), ".agents", "skills")})
	}
	return all
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// linkTarget returns where the link at path leads, which need not exist, or "".
func linkTarget(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return ""
	}
	return realPath(paths.Resolve(realPath(filepath.Dir(path)), target))
}

// realPath resolves the links in as much of path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// site is the skill's folder in one place.
type site struct {
	path, scope string
	// refusal says why it may not be read.
	refusal error
	// sameAs is the site that this one is a link to.
	sameAs string
}

// survey finds the skill's folder in each place. It follows no link, unless
// the caller named the place.
func (s *skill) survey(all []place) []site {
	all = slices.DeleteFunc(all, func(p place) bool { return p.unused })
	direct := map[string]string{} // by real path
	leadsTo := make([]string, len(all))
	for i, p := range all {
		path := filepath.Join(p.dir, s.name())
		if target := linkTarget(p.dir); target != "" && p.scope != customScope {
			leadsTo[i] = filepath.Join(target, s.name())
		} else if leadsTo[i] = linkTarget(path); leadsTo[i] == "" {
			resolved := realPath(path)
			if direct[resolved] == "" {
				direct[resolved] = path
			} else {
				leadsTo[i] = resolved
			}
		}
	}
	var sites []site
	for i, p := range all {
		at := site{path: filepath.Join(p.dir, s.name()), scope: p.scope, sameAs: direct[leadsTo[i]]}
		switch {
		case at.sameAs == at.path: // the project is the home directory
			continue
		case at.sameAs != "":
		case leadsTo[i] != "" && linkTarget(p.dir) != "" && p.scope != customScope:
			at.refusal = fmt.Errorf("%s is a symbolic link; to follow it, name it with --dir", p.dir)
		}
		sites = append(sites, at)
	}
	return sites
}
