package incurtest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// SameData runs a command line as a person and then as an agent, and fails the
// test unless both succeed with the same data. Both runs start from the same
// content of [Shell.Dir]; it is left as the agent's run leaves it.
func (s *Shell) SameData(args ...string) {
	s.t.Helper()
	original := s.dir + ".original"
	if err := errors.Join(os.Rename(s.dir, original), copyTree(s.dir, original)); err != nil {
		s.t.Fatal(err)
	}
	person := s.Person(args...)
	if err := errors.Join(os.RemoveAll(s.dir), os.Rename(original, s.dir)); err != nil {
		s.t.Fatal(err)
	}
	agent := s.Agent(args...)
	switch {
	case person.agent || !agent.agent:
		s.t.Errorf("%q cannot run both ways: leave out --json, --format and INCUR_AGENT", args)
	case person.Err != nil:
		s.t.Errorf("%q failed for a person with %s: %s", args, person.Err.Code, person.Err.Message)
	case agent.Err != nil:
		s.t.Errorf("%q failed for an agent with %s: %s", args, agent.Err.Code, agent.Err.Message)
	case s.stable(jsonx.Value(person.Data)) != s.stable(jsonx.Value(agent.Data)):
		s.t.Errorf("the data of %q depends on who asks\nperson: %s\nagent:  %s", args, person.Data, agent.Data)
	}
}

// stable returns v with the values of the volatile keys blanked.
func (s *Shell) stable(v jsonx.Value) jsonx.Value {
	var all jsonx.Builder
	switch v.Kind() {
	case jsonx.Array:
		for item := range v.Items() {
			all.Add(s.stable(item))
		}
		return all.Array()
	case jsonx.Object:
		for key, member := range v.Members() {
			if slices.Contains(s.Volatile, key) {
				member = "null"
			}
			all.Set(key, s.stable(member))
		}
		return all.Object()
	}
	return v
}

// copyTree keeps modes and times, which a result may show.
func copyTree(dst, src string) error {
	if err := os.CopyFS(dst, os.DirFS(src)); err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(src), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink != 0 {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		path := filepath.Join(dst, name)
		return errors.Join(os.Chmod(path, info.Mode()), os.Chtimes(path, info.ModTime(), info.ModTime()))
	})
}
