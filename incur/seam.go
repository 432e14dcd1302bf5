package incur

import (
	"github.com/incurgo/incur-go/internal/seam/hook"
	"github.com/incurgo/incur-go/output"
)

// leafSeam gives this module's optional packages what they need of the core and authors
// do not. They call it as seam.Core, whose interface has the contract of each method.
type leafSeam struct{}

func init() { hook.Core = leafSeam{} }

func (leafSeam) Attached(app *App) map[any]any { return app.attached }

func (leafSeam) AppOf(c *Call) (*App, bool) {
	if c.inv == nil { // a test may have made the Call itself
		return nil, false
	}
	return c.inv.app, true
}

func (leafSeam) IsRow(c *Call) bool { return c.inv.request.batch != nil }

func (leafSeam) Search(commands []CommandInfo, words string) []CommandInfo {
	return bestMatches(commands, words)
}

func (leafSeam) Withheld(l *Listing) []CommandInfo { return l.withheld() }

func (leafSeam) Variables(l *Listing) []string { return l.variables() }

func (leafSeam) StoredSettings(s Settings, profile Profile) ([]Setting, error) {
	return s.stored(profile)
}

func (leafSeam) Translate(l *Listing, next output.Suggestion) (Request, bool) {
	return l.translate(next)
}

func (leafSeam) Prefixes(l *Listing) ([]hook.Prefix, error) { return l.prefixes() }
