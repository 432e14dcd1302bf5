package mcpconfig

import (
	"errors"
	"fmt"
)

// Error describes content that cannot be read or safely edited. The file is untouched.
type Error struct {
	Path    string
	Line    int // from 1; 0 when no one line is at fault
	Problem string
	Fix     string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s; %s", e.Path, e.Problem, e.Fix)
	}
	return fmt.Sprintf("%s: line %d: %s; %s", e.Path, e.Line, e.Problem, e.Fix)
}

// blame adds the file's path to an error about its content.
func (f File) blame(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Path = f.Path
		return e
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}
