package incur

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/text/redact"
)

const redacted = redact.Mark

// Secret is a string that fmt, slog and JSON all show as "[redacted]".
//
// As a field of a command's arguments it is read only from the variable in its
// env tag: it has no flag and no JSON key. Its value is then also redacted from
// the call's errors, messages and logs; [Env.Redact] does that for any other.
type Secret struct {
	_ [0]func() // == would compare the pointers
	// value is a pointer so that fmt prints only an address where it cannot
	// call Format: in an unexported field.
	value *string
}

// NewSecret returns a Secret that holds value.
func NewSecret(value string) Secret { return Secret{value: &value} }

// Reveal returns the value, which is "" when none was set.
func (s Secret) Reveal() string {
	if s.value == nil {
		return ""
	}
	return *s.value
}

// String returns "[redacted]".
func (Secret) String() string { return redacted }

// Format writes "[redacted]" for every verb.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redacted) }

// MarshalText returns "[redacted]", which is what JSON and slog use.
func (Secret) MarshalText() ([]byte, error) { return []byte(redacted), nil }

// UnmarshalText sets the value.
func (s *Secret) UnmarshalText(text []byte) error {
	*s = NewSecret(string(text))
	return nil
}

// File is an argument that names a file to read, or "-" for stdin. It is resolved
// and completed as a path. A caller on the network cannot give one.
type File string

// Open returns the file's content. It opens nothing for a caller on the network.
func (f File) Open(c *Call) (io.ReadCloser, error) {
	switch {
	case c.Remote:
		return nil, &Error{Code: CodeValidation, Message: "a caller on the network cannot have a file read"}
	case f == "":
		return nil, &Error{Code: CodeValidation, Message: "no file was named", Hint: "Name one, or - for stdin."}
	case f == "-":
		return io.NopCloser(c.Stdin()), nil
	}
	file, err := os.Open(string(f))
	if err != nil {
		return nil, &Error{Code: CodeValidation, Hint: "Name a file that can be read, or - for stdin.", Cause: err}
	}
	return file, nil
}

// Source is where an argument's value came from.
type Source string

// The sources. A flag on the line that started a server is FromCommandLine too.
const (
	NotGiven        Source = ""
	FromConfig      Source = "config"
	FromProfile     Source = "profile"
	FromEnv         Source = "env"
	FromJSON        Source = "json"
	FromCommandLine Source = "flag"
)

// SourceOf says where the call got the flag or argument name, which has no dashes.
// A default counts as NotGiven. It panics if the command has no such name.
func SourceOf(c *Call, name string) Source {
	fields := c.inv.request.spec.fields
	i := slices.IndexFunc(fields, func(f *input.Field) bool { return f.Name == name })
	if i < 0 {
		panic(fmt.Sprintf("incur: SourceOf: %s has no flag or argument %q", c.Command, name))
	}
	return sourceOf(c.inv.input.values[fields[i]])
}

func sourceOf(raw input.Raw) Source {
	switch raw.Source {
	case input.FromConfig:
		return FromConfig
	case input.FromProfile:
		return FromProfile
	case input.FromEnv:
		return FromEnv
	case input.FromJSON, input.FromRow:
		return FromJSON
	case input.FromLaunch, input.FromArgv:
		return FromCommandLine
	}
	return NotGiven
}
