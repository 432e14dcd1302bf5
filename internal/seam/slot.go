package seam

import (
	"context"

	"github.com/incurgo/incur-go/incur"
)

// Slot holds one value for each app, which a package's Install leaves for
// its own calls or for another package. Declare one as a variable.
type Slot[T any] struct {
	_ byte // gives each slot an address of its own
}

// Set gives app the value. Call it while the app is being defined.
func (s *Slot[T]) Set(app *incur.App, value T) { Core.Attached(app)[s] = value }

// Of returns app's value, or the zero T.
func (s *Slot[T]) Of(app *incur.App) T {
	value, _ := Core.Attached(app)[s].(T)
	return value
}

// Get returns the value of the app that is running c, or the zero T.
func (s *Slot[T]) Get(c *incur.Call) (value T) {
	if app, isRunning := Core.AppOf(c); isRunning {
		value = s.Of(app)
	}
	return value
}

var (
	// SkillIsStale is set in an app that has a skill. It reports whether the user's copy is outdated.
	SkillIsStale Slot[func(*incur.Call) bool]
	// ShareFlags is set in an app whose hosted tool shares flags. It gives that tool's
	// variables the values of a call which no middleware sees, such as that of a login's Check.
	ShareFlags Slot[func(*incur.Call) error]
	// MCPTools is set in an app that has an MCP server. It returns the name of each tool that is listed for p,
	// with the greatest effect that a call of it can have. It fails if some commands cannot be loaded.
	MCPTools Slot[func(ctx context.Context, p incur.Process) (map[string]incur.Effect, error)]
)
