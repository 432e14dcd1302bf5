package incur

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/query/rows"
	"github.com/incurgo/incur-go/internal/query/shaping"
	"github.com/incurgo/incur-go/internal/query/view"
)

// The limits on a call that runs its command more than once. A server's are lower, since its callers share it.
const (
	maxParallel       = 64
	maxServedParallel = 16
	maxServedRows     = 1000

	defaultWithin = 10 * time.Minute
	// defaultServedWithin leaves time to answer before an MCP client gives up, as most do after a minute.
	defaultServedWithin = 45 * time.Second
	maxServedWithin     = time.Hour
)

// runFlags are the built-in flags that have a command run more than once. All but each are also keys of "_view".
type runFlags struct{ each, parallel, keepGoing, until, within *input.Field }

func newRunFlags() runFlags {
	batchFlag := func(kind input.Kind, f input.Field) *input.Field {
		f.Yields, f.Fallback = true, "batch-"+f.Name
		return input.NewFlag(kind, f)
	}
	return runFlags{
		each: batchFlag(input.String, input.Field{
			Name: "each", Placeholder: "file", Path: true,
			Help: "Run once for each row of JSON lines or a list, or - for stdin. A row's keys lie over the flags.",
		}),
		parallel: batchFlag(input.Int, input.Field{
			Name: "parallel", Placeholder: "n", Help: "Run this many rows, or fetch this many pages of --all, at once.",
			Limits: input.Limits{{Keyword: "minimum", Value: "1"}, {Keyword: "maximum", Value: strconv.Itoa(maxParallel)}},
		}),
		keepGoing: batchFlag(input.Bool, input.Field{Name: "keep-going", Help: "Run the other rows after one has failed."}),
		until:     newViewFlag(input.List, input.Field{Name: view.Until, Placeholder: "path=value", Help: "Repeat a read until the result, or a row of it, matches as for --where."}),
		within:    newViewFlag(input.Duration, input.Field{Name: view.Within, Placeholder: "time", Help: "Give up waiting after this long; the default is 10m."}),
	}
}

func (f runFlags) all() []*input.Field { return append([]*input.Field{f.each}, f.inView()...) }

func (f runFlags) inView() []*input.Field {
	return []*input.Field{f.parallel, f.keepGoing, f.until, f.within}
}

// runOptions holds the values of the [runFlags], but for the rows.
type runOptions struct {
	parallel  int
	keepGoing bool
	// until is empty unless the call waits. untilText is the same as the caller wrote it.
	until     []rows.Condition
	untilText []string
	within    time.Duration
}

// readRunOptions returns the options that values give r, and what is wrong with them.
func (a *App) readRunOptions(r *request, values input.Values) (runOptions, []input.Problem) {
	f, read := a.flags().run, input.Reader{Values: values}
	o := runOptions{parallel: read.Int(f.parallel), keepGoing: read.Bool(f.keepGoing), untilText: read.Strings(f.until), within: read.Duration(f.within)}
	var conditions view.View
	faults := conditions.Read(nil, o.untilText, nil)
	o.until = conditions.Where
	problems := slices.Concat(read.Problems, untilProblems(faults))
	if r.batch == nil && len(problems) == 0 { // A row has the options of its batch, which were checked.
		problems = o.check(f, r, values)
	}
	if r.outermost().served {
		o.within = cmp.Or(o.within, defaultServedWithin)
	}
	o.within = cmp.Or(o.within, defaultWithin)
	return o, problems
}

func (o *runOptions) check(f runFlags, r *request, values input.Values) (problems []input.Problem) {
	refuse := func(when bool, flag *input.Field, why string) {
		if when {
			problems = withRefused(problems, flag, why)
		}
	}
	_, hasRows := values[f.each]
	_, hasWithin := values[f.within]
	isServed, waits, s := r.outermost().served, len(o.until) > 0, r.spec
	refuse(o.keepGoing && !hasRows, f.keepGoing, "applies only to a call with rows")
	refuse(isServed && o.parallel > maxServedParallel, f.parallel, fmt.Sprintf("must be at most %d", maxServedParallel))
	refuse(hasWithin && !waits, f.within, "applies only to a call that waits until a condition holds")
	refuse(hasWithin && o.within <= 0, f.within, "must be longer than 0s")
	refuse(isServed && o.within > maxServedWithin, f.within, "must be at most 1h")
	refuse(waits && s.effect != ReadOnly, f.until, "needs a read-only command, because it runs the command again")
	refuse(waits && s.raw, f.until, "does not apply: this command writes raw bytes")
	if !waits || len(problems) > 0 {
		return problems
	}
	schema, _ := s.output() // A type with no schema fails when it is encoded.
	conditions := view.View{Query: rows.Query{Where: o.until}}
	return untilProblems(conditions.Check(view.Command{Schema: schema, ReadOnly: true, Streams: s.streams}))
}

// untilProblems words the faults of conditions for --until, where they are not those of --where.
func untilProblems(faults []view.Fault) []input.Problem {
	for i := range faults {
		faults[i].Part, faults[i].Hint = view.Until, ""
	}
	return shaping.AsProblems(faults)
}

// Parallel returns how many requests the caller lets the command make at once, with --parallel.
// It is 1 without that flag, and for a row of --each, where the rows themselves run in parallel.
func Parallel(c *Call) int {
	if inv := c.inv.outermost(); inv.request.batch == nil {
		return max(inv.input.run.parallel, 1)
	}
	return 1
}
