package incur

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/term"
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
		inv.suggestions.add(inv.callState, "Get more", inv.repeat(changes...))
	}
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
