package incurtest

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/incurgo/incur-go/internal/surface"
)

// Compatible fails the test for each change that would break a caller of the release whose manifest
// is in the file at path, and logs every other change. The path is the test's, not [Shell.Dir]'s.
// Write the file at each release, with the command that package manifest adds.
func (s *Shell) Compatible(path string) {
	s.t.Helper()
	file, err := os.Open(path)
	if err != nil {
		s.t.Fatalf("%v; write it with: go run . manifest --format text > %s", err, path)
	}
	defer file.Close()
	released, err := surface.Read(file)
	if err != nil {
		s.t.Fatalf("%s: %v", path, err)
	}
	text, err := s.app.List(s.t.Context(), s.process(nil)).Manifest()
	if err != nil {
		s.t.Fatal(err)
	}
	current, err := surface.Read(bytes.NewReader(text))
	if err != nil {
		s.t.Fatal(err)
	}
	for _, change := range surface.Diff(released, current) {
		if change.Breaks {
			s.t.Errorf("%s: %s, which breaks callers of the release in %s", change.Command, change.What, filepath.Base(path))
		} else {
			s.t.Logf("%s: %s", change.Command, change.What)
		}
	}
}
