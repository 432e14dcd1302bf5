package update

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/fileedit"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/output"
)

// refreshName is the hidden command that looks for news, in a process of its own. It
// is no part of "update", because an author may take that name for another job.
const refreshName = "incur-update-notice"

const memoVersion = 1

// memo is what the notice keeps between calls.
type memo struct {
	Version int       `json:"version"`
	Checked time.Time `json:"checked,omitzero"`
	Told    time.Time `json:"told,omitzero"`
	// Latest is the newest signed release, and Advice says how to get it.
	Latest string `json:"latest,omitempty"`
	Advice string `json:"advice,omitempty"`
	// StaleSkill is the version of the program that found its skill outdated.
	StaleSkill string `json:"staleSkill,omitempty"`
}

// memoPath is "" if the user has no cache.
func memoPath(env incur.Env) string {
	if env.CacheDir() == "" {
		return ""
	}
	return filepath.Join(env.CacheDir(), env.App(), "update.json")
}

// parseMemo starts afresh after damage or another version, since a memo holds nothing that cannot be found again.
func parseMemo(text []byte) (m memo) {
	if json.Unmarshal(text, &m) != nil || m.Version != memoVersion {
		return memo{Version: memoVersion}
	}
	return m
}

// briefly is how long a call waits for a memo that another process has locked.
const briefly = 50 * time.Millisecond

func editMemo(env incur.Env, patience time.Duration, edit func(*memo)) error {
	if err := os.MkdirAll(filepath.Dir(memoPath(env)), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return fileedit.Update(ctx, memoPath(env), 0o600, func(text []byte) ([]byte, error) {
		m := parseMemo(text)
		edit(&m)
		return json.Marshal(m)
	})
}

// isDue also holds for a time far ahead, which a wrong clock has written.
func isDue(last time.Time) bool { return time.Since(last).Abs() >= 24*time.Hour }

// afterCall tells a person what an earlier check has found, and starts the next check when it is due.
func (u *updater) afterCall(o incur.Outcome) {
	c := o.Call
	if o.Err != nil || c.Transport != "cli" || c.Outer != nil || c.DryRun || memoPath(c.Env) == "" {
		return
	}
	if c.Command == "skills add" || c.Command == "skills remove" {
		if readMemo(c.Env).StaleSkill != "" {
			_ = editMemo(c.Env, briefly, func(m *memo) { m.StaleSkill = "" }) // Otherwise the next check corrects it.
		}
		return
	}
	if !u.wantsNotice(c) {
		return
	}
	lines, checks := u.takeTurn(c.Env)
	for _, line := range lines {
		c.Say("%s", output.Warn.Paint(line))
	}
	if checks {
		// Only App.Main runs this, so the program is the tool and not a test.
		c.Env.OnExit(func(context.Context) error {
			startRefresh(c.Env)
			return nil
		})
	}
}

// takeTurn returns what this call is to tell, and whether it is to start a check. It
// returns neither unless it could record that, or else every call would do the same.
func (u *updater) takeTurn(env incur.Env) (lines []string, checks bool) {
	if m := readMemo(env); len(u.news(m)) == 0 && !isDue(m.Checked) {
		return nil, false
	}
	err := editMemo(env, briefly, func(m *memo) {
		lines, checks = u.news(*m), isDue(m.Checked)
		if len(lines) > 0 {
			m.Told = time.Now()
		}
		if checks {
			m.Checked = time.Now()
		}
	})
	if err != nil {
		return nil, false
	}
	return lines, checks
}

func readMemo(env incur.Env) memo {
	text, _ := fileedit.Read(memoPath(env)) // One that cannot be read is empty.
	return parseMemo(text)
}

func (u *updater) wantsNotice(c *incur.Call) bool {
	isOff := c.Env.Get("NO_UPDATE_NOTIFIER") != "" || c.Env.Get(names.Variable(u.app.Name()+"_NO_UPDATE_NOTIFIER")) != ""
	// A shell runs "completions" as it starts.
	isOurs := slices.Contains([]string{commandName, refreshName, "completions"}, c.Command)
	return incur.CanAsk(c) && !c.Env.CI() && !isOff && !isOurs && isRelease(u.app.Version()) && !isRootInHomeOfUser(c.Env.HomeDir())
}

// news returns what a person is to be told now.
func (u *updater) news(m memo) (lines []string) {
	if !isDue(m.Told) {
		return nil
	}
	name, version := u.app.Name(), u.app.Version()
	if isNewer(m.Latest, version) {
		lines = append(lines, name+" "+m.Latest+" is available, and this is "+strings.TrimPrefix(version, "v")+". "+m.Advice)
	}
	if m.StaleSkill == version {
		lines = append(lines, "The installed skill of "+name+" is out of date. Run '"+name+" skills add'.")
	}
	return lines
}

// startRefresh starts a copy of the program that outlives this one. A failure only delays the notice.
func startRefresh(env incur.Env) {
	path, err := os.Executable()
	if err != nil {
		return
	}
	cmd := exec.Command(path, refreshName)
	cmd.Dir, cmd.Env = filepath.Dir(memoPath(env)), env.Environ()
	detach(cmd)
	if cmd.Start() == nil {
		_ = cmd.Process.Release()
	}
}

// refresh records the news for a later call. If the host cannot be reached, the last known release stands.
func (u *updater) refresh(call *incur.Context[incur.None]) (incur.None, error) {
	ctx, cancel := context.WithTimeout(call.Context(), 2*time.Minute)
	defer cancel()
	c := call.Call.WithContext(ctx)
	path, err := programPath()
	if err != nil || memoPath(c.Env) == "" {
		return incur.None{}, err
	}
	if unlock, err := fileedit.Lock(ctx, path); err == nil {
		removeLeftovers(path)
		unlock()
	}
	staleSkill := ""
	if isStale := seam.SkillIsStale.Get(c); isStale != nil && isStale(c) {
		staleSkill = u.app.Version()
	}
	advice := u.adviceFor(c, path)
	latest, fetchErr := u.latest(c)
	err = editMemo(c.Env, time.Minute, func(m *memo) {
		m.StaleSkill, m.Advice = staleSkill, advice
		if fetchErr == nil {
			m.Latest = latest.version
		}
	})
	return incur.None{}, cmp.Or(err, fetchErr)
}

// adviceFor says how to get a new release of the program at path.
func (u *updater) adviceFor(c *incur.Call, path string) string {
	if owner := u.ownerOf(c, path); owner != nil {
		return owner.advice
	}
	if authors, _ := u.app.List(c.Context(), c.Process()).Topics(); slices.Contains(authors, commandName) {
		return "Get it from " + u.opts.address() + "."
	}
	return "Run '" + u.app.Name() + " " + commandName + "'."
}
