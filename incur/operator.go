package incur

import (
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/internal/input"
)

// callerFields are the keys of a served call's input. Some are closed: only
// the server's operator may set them.
type callerFields struct {
	all []*input.Field
	// closed holds hidden stand-ins, which take a caller's value in place of the real field.
	closed []*input.Field
}

func servedFields(a *tool, s *spec, p Process) callerFields {
	fields := callerFields{all: a.jsonFields(s)}
	for i, f := range fields.all {
		isGlobal := i >= len(s.args.Fields) && i < len(s.fields)
		if f.Local || isGlobal && p.LockGlobals {
			standIn := *f
			standIn.Hidden = true
			fields.all[i], fields.closed = &standIn, append(fields.closed, &standIn)
		}
	}
	return fields
}

// refuseClosed returns a problem for each closed field that the caller has given.
func (c callerFields) refuseClosed(values input.Values) []input.Problem {
	var problems []input.Problem
	for _, f := range c.closed {
		if _, given := values[f]; given {
			problems = append(problems, input.Problem{
				Path: f.Key, Message: fmt.Sprintf("the key %q can be set only by whoever runs the server", f.Key),
				Expected: "no such key", Hint: fmt.Sprintf("Leave out %q.", f.Key),
			})
		}
	}
	return problems
}

// OpenGlobals returns the global flags, as in "--region", that a caller of the
// listed commands can set. A server should name them when it starts. It loads
// no [Lazy], and so leaves out the flags that one adds.
func (l *Listing) OpenGlobals() []string {
	if l.tree.process.LockGlobals {
		return nil
	}
	var labels []string
	for _, n := range l.tree.leaves(l.tree.app.root, l.tree.servable) {
		for _, f := range n.globalFields() {
			if f.InJSON() && !f.Local && !slices.Contains(labels, f.Label()) {
				labels = append(labels, f.Label())
			}
		}
	}
	return labels
}
