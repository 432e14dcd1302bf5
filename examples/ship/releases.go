package main

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

type listed struct {
	ID      string       `json:"id"`
	BuiltAt time.Time    `json:"builtAt"`
	Files   int          `json:"files"`
	Size    output.Bytes `json:"size" help:"In bytes."`
	Live    []string     `json:"live" help:"The environments that serve it."`
}

func listCommand() incur.Definition {
	return incur.Command[incur.None, []listed]{
		Name: "list", Aliases: []string{"ls"}, Summary: "List the releases, newest first", Effect: incur.ReadOnly, Run: list,
		Columns:  []output.Column{{Path: "id", Tone: output.Accent}, {Path: "builtAt", As: output.AsAge}, {Path: "files"}, {Path: "size"}, {Path: "live", Tone: output.Good}},
		Examples: []incur.Example{{Summary: "Find the largest", Args: []string{"--sort", "-size", "--limit", "1"}}},
	}
}

func list(c *incur.Context[incur.None]) ([]listed, error) {
	st, err := storeOf(c.Call).load()
	if err != nil {
		return nil, err
	}
	var rows []listed
	for _, r := range st.Releases {
		rows = append(rows, listed{r.ID, r.BuiltAt, r.Files, output.Bytes(r.Size), st.liveOn(r.ID)})
	}
	return rows, nil
}

type pruneArgs struct {
	Keep int `default:"5" jsonschema:"minimum=0" help:"How many of the newest releases to keep. Live ones, and those that a rollback needs, always stay."`
}

type pruned struct {
	Removed []string `json:"removed"`
	Kept    int      `json:"kept"`
	DryRun  bool     `json:"dryRun,omitempty"`
}

func pruneCommand() incur.Definition {
	return incur.Command[pruneArgs, pruned]{
		Name: "prune", Summary: "Delete old releases", Effect: incur.Destructive, DryRun: true, Run: prune,
		Examples: []incur.Example{{Summary: "Keep two, without being asked", Args: []string{"--keep", "2", "--yes"}}},
	}
}

func prune(c *incur.Context[pruneArgs]) (pruned, error) {
	s := storeOf(c.Call)
	st, unlock, err := s.edit(c.Call)
	if err != nil {
		return pruned{}, err
	}
	defer unlock()
	result := pruned{DryRun: c.DryRun}
	for i, r := range st.Releases {
		if i >= c.Args.Keep && !st.isNeeded(r.ID) {
			result.Removed = append(result.Removed, r.ID)
		}
	}
	result.Kept = len(st.Releases) - len(result.Removed)
	if c.DryRun {
		return result, nil
	}
	for _, id := range result.Removed {
		if err := c.Context().Err(); err != nil {
			return result, err
		}
		if err := s.remove(c.Call, st, id); err != nil {
			return result, err
		}
	}
	return result, nil
}

// remove forgets a release before it deletes it, so that nothing can go back to half of one.
func (s store) remove(c *incur.Call, st *state, id string) error {
	st.Releases = slices.DeleteFunc(st.Releases, func(r release) bool { return r.ID == id })
	paths := []string{s.path("releases", id), s.path("releases", id+".json")}
	for _, target := range targets {
		history := slices.DeleteFunc(st.History[target], func(d deploy) bool { return d.Release == id })
		st.History[target] = slices.CompactFunc(history, func(a, b deploy) bool { return a.Release == b.Release })
		paths = append(paths, s.path("targets", target, id))
	}
	if err := s.commit(c, st, event{Action: "prune", Release: id}); err != nil {
		return err
	}
	var failures []error
	for _, path := range paths {
		failures = append(failures, os.RemoveAll(path))
	}
	return errors.Join(failures...)
}
