package incur

import (
	"slices"
	"sync"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/output"
)

// Suggest offers a command to run next, after success or failure. argv leaves
// out the app's name. The global flags and config file that the caller named
// are added, unless argv has its own, so that it acts on the same things.
// Those of a server's own command line are not shown to a caller on the network.
func (c *Call) Suggest(description string, argv ...string) {
	c.inv.suggestions.add(c.inv.callState, description, slices.Concat(carriedFlags(c.inv, argv), argv))
}

// suggestionList holds what a command tells its caller beside the result.
type suggestionList struct {
	mu       sync.Mutex
	list     []output.Suggestion
	extent   Extent
	upstream output.Upstream
	warnings []string
}

func (s *suggestionList) setUpstream(u output.Upstream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.upstream = u
}

func (s *suggestionList) setExtent(e Extent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.extent = e
}

// maxWarnings bounds the warnings of one call, which may run for days.
const maxWarnings = 100

func (s *suggestionList) addWarning(text string) (isNew bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.warnings) == maxWarnings || slices.Contains(s.warnings, text) {
		return false
	}
	s.warnings = append(s.warnings, text)
	return true
}

func (s *suggestionList) add(c *callState, description string, words []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = appendSuggestion(s.list, c, description, words)
}

// meta returns what the list tells the caller.
func (s *suggestionList) meta() (output.Meta, Extent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return output.Meta{
		More: s.extent.More, Total: s.extent.Total, Notice: s.extent.Reason, Warnings: slices.Clone(s.warnings),
		Upstream: s.upstream, CTA: output.CTA{Commands: append([]output.Suggestion(nil), s.list...)},
	}, s.extent
}

// suggestionMark remembers how long the list was before a middleware first called next.
type suggestionMark struct {
	set    bool
	length int
}

// returnTo sets mark on its first use, and later drops what was added since.
func (s *suggestionList) returnTo(mark *suggestionMark) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !mark.set {
		*mark = suggestionMark{set: true, length: len(s.list)}
	}
	s.extent, s.upstream = Extent{}, output.Upstream{}
	s.list = s.list[:min(mark.length, len(s.list))]
}

// appendSuggestion adds a next command to list, unless it would not work. That is so when it
// holds a secret, which would be redacted, or gives a Guest one of our flags.
func appendSuggestion(list []output.Suggestion, c *callState, description string, words []string) []output.Suggestion {
	guestWouldRefuse := c.app.guest != nil && slices.ContainsFunc(words, func(word string) bool { return word == "--input-json" || word == "--yes" }) &&
		(&treeReader{callState: c, mode: loadNothing}).route(words).node.isHosted()
	if guestWouldRefuse || slices.ContainsFunc(words, func(word string) bool { return c.redactor.Text(word) != word }) {
		return list
	}
	words = c.app.argv(words)
	return append(slices.Clip(list), output.Suggestion{Command: shellword.Join(words), Argv: words, Description: c.redactor.Text(description)})
}

// carriedFlags returns the caller's shared flags that apply to the command line
// words and that it does not set itself.
func carriedFlags(inv *invocation, words []string) []string {
	app, values := inv.app, inv.request.shownToCaller(inv.input.values)
	if len(app.passedOn(values, app.sharedFlags(inv.request.target))) == 0 {
		return nil
	}
	tree := treeReader{callState: inv.callState, mode: loadNothing}
	r := tree.route(words)
	shared := app.sharedFlags(r.node)
	own := argv.Scan(words, argv.Grammar{Names: r.names, Shared: shared}).Values
	unset := slices.DeleteFunc(shared, func(f *input.Field) bool { return own[f].Source == input.FromArgv })
	return app.passedOn(values, unset).words(values, keepPath)
}
