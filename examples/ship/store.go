package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/incurgo/incur-go/incur"
)

// store is the state directory:
//
//	state.json                   releases and each target's history
//	releases/ID/                 a release's files
//	releases/ID.json             their checksums
//	targets/NAME/ID/             a deployed copy
//	events.jsonl                 what happened, for logs
//	.ship-work/                  copies in the making
//
// Files are put in place first and state.json is replaced last, in one step,
// so a command that is killed halfway changes nothing that counts.
type store string

const (
	stateVersion = 1
	lockInterval = 20 * time.Millisecond
)

var targets = []string{"staging", "production"}

type state struct {
	Version  int                 `json:"version"`
	Releases []release           `json:"releases"` // the newest first
	History  map[string][]deploy `json:"history"`  // by target, the live one last
}

type release struct {
	ID       string    `json:"id"`
	Checksum string    `json:"checksum"`
	Files    int       `json:"files"`
	Size     int64     `json:"size"`
	BuiltAt  time.Time `json:"builtAt"`
}

type deploy struct {
	Release string    `json:"release"`
	At      time.Time `json:"at"`
}

func storeOf(c *incur.Call) store { return store(globals.Get(c).StateDir) }

func (s store) path(parts ...string) string { return filepath.Join(string(s), filepath.Join(parts...)) }

func (s store) load() (*state, error) {
	st := &state{Version: stateVersion}
	err := readJSON(s.path("state.json"), st)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, &incur.Error{Code: "BAD_STATE", Message: err.Error(), Hint: "Restore the file, or choose another --state-dir."}
	case st.Version > stateVersion:
		return nil, &incur.Error{Code: "BAD_STATE", Message: fmt.Sprintf("%s is in format %d, from a newer ship", s, st.Version), Hint: "Upgrade ship."}
	case slices.ContainsFunc(st.Releases, isMalformed):
		return nil, &incur.Error{Code: "BAD_STATE", Message: s.path("state.json") + " has a release whose id is not hexadecimal", Hint: "Restore the file."}
	case st.History == nil:
		st.History = map[string][]deploy{}
	}
	return st, nil
}

// isMalformed guards the paths that are made from an id.
func isMalformed(r release) bool { return r.ID == "" || strings.Trim(r.ID, "0123456789abcdef") != "" }

// edit loads the state for one writer at a time. A dry run takes no lock,
// because that would create the directory.
func (s store) edit(c *incur.Call) (st *state, unlock func(), err error) {
	unlock = func() {}
	if !c.DryRun {
		if err := os.MkdirAll(string(s), 0o755); err != nil {
			return nil, nil, err
		}
		lock := flock.New(s.path("lock"), flock.SetPermissions(0o666))
		if _, err := lock.TryLockContext(c.Context(), lockInterval); err != nil {
			return nil, nil, err
		}
		unlock = func() { _ = lock.Unlock() }
	}
	if st, err = s.load(); err != nil {
		unlock()
	}
	return st, unlock, err
}

// commit makes the state final, and logs what changed.
func (s store) commit(c *incur.Call, st *state, what event) error {
	if err := writeJSON(s.path("state.json"), st); err != nil {
		return err
	}
	if err := s.log(what); err != nil { // the change stands all the same
		fmt.Fprintf(c.Stderr(), "Warning: the %s is done, but could not be logged: %q\n", what.Action, err)
	}
	return nil
}

// workDir returns an empty directory, clearing what a killed command left.
func (s store) workDir() (string, error) {
	dir := s.path(".ship-work")
	return dir, errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755))
}

func (st *state) live(target string) (deploy, bool) {
	history := st.History[target]
	if len(history) == 0 {
		return deploy{}, false
	}
	return history[len(history)-1], true
}

// isNeeded reports whether a release is live, or is where a rollback would go.
func (st *state) isNeeded(id string) bool {
	return slices.ContainsFunc(targets, func(target string) bool {
		history := st.History[target]
		return slices.ContainsFunc(history[max(0, len(history)-2):], func(d deploy) bool { return d.Release == id })
	})
}

func (st *state) liveOn(id string) []string {
	return slices.DeleteFunc(slices.Clone(targets), func(target string) bool {
		live, _ := st.live(target)
		return live.Release != id
	})
}

// find returns the release with the given id, or the newest for "".
func (st *state) find(c *incur.Call, id string) (release, error) {
	if len(st.Releases) == 0 {
		c.Suggest("Build a release", "build")
		return release{}, &incur.Error{Code: "NO_RELEASE", Message: "nothing has been built yet", HTTPStatus: 409}
	}
	id = cmp.Or(id, st.Releases[0].ID)
	if i := slices.IndexFunc(st.Releases, func(r release) bool { return r.ID == id }); i >= 0 {
		return st.Releases[i], nil
	}
	c.Suggest("List the releases", "releases", "list")
	return release{}, &incur.Error{Code: "RELEASE_NOT_FOUND", Message: fmt.Sprintf("there is no release %q", id), HTTPStatus: 404}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func readJSON(path string, v any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, v); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func writeJSON(path string, v any) error {
	file, err := os.Create(path + ".new")
	if err != nil {
		return err
	}
	enc := json.NewEncoder(file)
	enc.SetIndent("", "  ")
	if err := errors.Join(enc.Encode(v), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
