package incur

import (
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
)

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
	case input.FromJSON:
		return FromJSON
	case input.FromLaunch, input.FromArgv:
		return FromCommandLine
	}
	return NotGiven
}
