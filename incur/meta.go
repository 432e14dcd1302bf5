package incur

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/output"
)

// Extent says how much of a list a result holds. The zero value means all of it.
type Extent struct {
	// More says that the list goes on.
	More bool
	// Unsure says that it may go on. A caller that chooses or counts rows is told as for More.
	Unsure bool
	// Reason is a sentence for the caller, which becomes meta.notice.
	Reason string
	// Next holds the arguments that differ in the call that gets more, and Without
	// those that it leaves out. They go by their JSON names.
	Next    map[string]string
	Without []string
	// Total counts the rows of the whole list, if that is known.
	Total *int
	// Rows is the path of the list in the result, as in "data.items". A view prefers that list to others.
	Rows string
	// Paging says how the pages were found. It is shown with --full-output.
	Paging string
}

// SetExtent tells the caller how much of a list the result, or a failure's Data,
// holds. It panics on an argument that the command has no flag for.
func SetExtent(c *Call, e Extent) {
	inv := c.inv
	changes := []argv.Replacement{{Flag: inv.app.flags().tokenOffset}}
	for _, key := range e.Without {
		changes = append(changes, argv.Replacement{Flag: flagNamed(c, key)})
	}
	for _, key := range slices.Sorted(maps.Keys(e.Next)) {
		flag := flagNamed(c, key)
		word := flag.Label() + "=" + e.Next[key]
		if flag.IsSwitch() && e.Next[key] == "true" {
			word = flag.Label()
		}
		changes = append(changes, argv.Replacement{Flag: flag, Words: []string{word}})
	}
	e.More = e.More || e.Unsure && inv.request.output.ReadsAllRows()
	e.Reason = inv.redactor.Text(e.Reason)
	inv.suggestions.setExtent(e)
	// A further page adds nothing to a count of the whole list, and would be waited on for a row that is on this one.
	asked := inv.request.output.View
	isCounted := e.Total != nil && asked.HasLimit && asked.Limit == 0 && len(asked.Where) == 0
	if e.More && len(e.Next) > 0 && !isCounted && inv.waiter == nil {
		inv.suggestions.add(inv.callState, getMore, inv.repeat(changes...))
	}
}

// getMore describes the suggested call for the rest of a list.
const getMore = "Get more"

// withoutSuggestion takes back one of the framework's own suggestions, which go by their descriptions.
func withoutSuggestion(next []output.Suggestion, description string) []output.Suggestion {
	return slices.DeleteFunc(slices.Clone(next), func(s output.Suggestion) bool { return s.Description == description })
}

// IsWhole reports whether the result so far can stand for another call with the same input: the command has
// given no warning, has not said that a list may go on, and has not read stdin. Middleware should store no other result.
func IsWhole(c *Call) bool {
	meta, extent := c.inv.suggestions.meta()
	return !extent.More && !extent.Unsure && extent.Reason == "" && len(meta.Warnings) == 0 && !c.inv.outermost().stdinUsed.Load()
}

// HasMore tells the caller that the result is one page of a longer list. If next
// is not empty, it also suggests the same call with those arguments changed.
// They go by their JSON names, and it panics on one that the command lacks.
// [SetExtent] can say more.
func HasMore(c *Call, next map[string]string) { SetExtent(c, Extent{More: true, Next: next}) }

func flagNamed(c *Call, key string) *input.Field {
	fields := c.inv.request.spec.fields
	i := slices.IndexFunc(fields, func(f *input.Field) bool { return f.IsFlag() && cmp.Or(f.Property, f.Key) == key })
	if i < 0 {
		panic(fmt.Sprintf("incur: SetExtent: %s has no flag with the JSON name %q", c.Command, key))
	}
	return fields[i]
}

// SetUpstream passes on, as meta.upstream, what the service behind a command has said
// beside its data. The caller gets usual, or with --full-output full. Secrets are redacted.
func SetUpstream(c *Call, usual, full output.Upstream) {
	shown := usual
	if c.inv.request.output.full {
		shown = full
	}
	shown.Headers = maps.Clone(shown.Headers)
	for name, value := range shown.Headers {
		shown.Headers[name] = c.inv.redactor.Text(value)
	}
	if len(shown.Headers) == 0 {
		shown.Headers = nil
	}
	c.inv.suggestions.setUpstream(shown)
}

// Warn tells the caller of something that does not make the call fail. It goes to
// meta.warnings, and to stderr if the output has no envelope or a person can see
// that. A text that the call has already given is not repeated.
func Warn(c *Call, text string) {
	inv := c.inv
	text = inv.redactor.Text(text)
	if inv.suggestions.addWarning(text) && inv.request.warnsOnStderr(inv.process) {
		inv.warn(text)
	}
}

func (r *request) warnsOnStderr(p Process) bool {
	if !r.isWholeCall() { // The outer call, or the batch, passes them on.
		return false
	}
	return !r.output.carriesMeta(r.spec) || term.IsTerminal(p.Stderr)
}

// Suggest offers a command to run next, after success or failure. argv leaves
// out the app's name. The global flags and config file that the caller named
// are added, unless argv has its own, so that it acts on the same things.
// Those of a server's own command line are not shown to a caller on the network.
func (c *Call) Suggest(description string, argv ...string) {
	carried := carriedFlags(c.inv, argv)
	if guest := c.inv.app.guest; guest != nil && !c.inv.outermost().request.served && c.inv.leadsToGuest(argv) && len(guest.Read(carried).Words) > 0 {
		return // The guest would refuse a flag such as --profile, and without it would act on something else.
	}
	c.inv.suggestions.add(c.inv.callState, description, slices.Concat(carried, argv))
}

func (c *callState) leadsToGuest(words []string) bool {
	return (&treeReader{callState: c, mode: loadNothing}).route(words).node.isHosted()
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
	guestWouldRefuse := c.app.guest != nil && slices.ContainsFunc(words, func(word string) bool { return word == "--input-json" || word == "--yes" }) && c.leadsToGuest(words)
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
