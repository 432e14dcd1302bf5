package incurtest

import (
	"bytes"
	"os"

	"github.com/incurgo/incur-go/internal/describe/surface"
)

// Compatible fails the test for each change that would break a caller of the release whose manifest
// is in the file at path, and logs every other change. The path is the test's, not [Shell.Dir]'s.
// Write the file at each release, with the command that package manifest adds.
func (s *Shell) Compatible(path string) {
	s.t.Helper()
	const renew = "go run . manifest --compact --format text >"
	file, err := os.Open(path)
	if err != nil {
		s.t.Fatalf("%v; write it with: %s %s", err, renew, path)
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
	changes := surface.Diff(released, current)
	for _, change := range changes {
		if change.Breaks {
			s.t.Errorf("BREAKS %s: %s", change.Command, change.What)
		} else {
			s.t.Logf("safe   %s: %s", change.Command, change.What)
		}
	}
	if len(changes) > 0 {
		s.t.Logf("At a release, or to accept a break: %s %s", renew, path)
	}
}
