package incur

import (
	"slices"

	"github.com/incurgo/incur-go/internal/transport/selection"
)

// Narrow returns p with its Offered narrowed to the commands and groups that
// include names, or all if it is empty, less those that exclude names. Names are
// full ones, as in "db migrate" or "db". A [Lazy] that is left out is not loaded,
// even if Offered is then replaced.
func (p Process) Narrow(include, exclude []string) Process {
	if len(include)+len(exclude) == 0 {
		return p
	}
	chosen, outer := selection.Selection{Include: slices.Clone(include), Exclude: slices.Clone(exclude)}, p.Offered
	p.Offered = func(c CommandInfo) bool { return chosen.Has(c.Name) && (outer == nil || outer(c)) }
	p.selections = append(slices.Clip(p.selections), chosen)
	return p
}

// offered reports whether the process offers the command n, or may offer one in the group n.
func (c *console) offered(n *node) bool {
	if n.isCommand() {
		return c.process.Offered == nil || c.process.Offered(c.info(n))
	}
	return !slices.ContainsFunc(c.process.selections, func(s selection.Selection) bool { return !s.MayHaveIn(n.fullName()) })
}

// servable narrows offered to what a transport may reach.
func (c *console) servable(n *node) bool {
	t := n.inherited()
	return !t.Hidden && !t.LocalOnly && (!n.isCommand() || !n.isRaw()) && c.offered(n)
}

// servableCommand follows path through the commands that a transport may reach.
func (t *treeReader) servableCommand(path []string) (*node, error) {
	n, err := t.resolve(path, t.servable)
	if err != nil {
		return nil, err
	}
	if command, found := n.command(); found && (command == n || t.servable(command)) {
		return command, nil
	}
	return nil, t.needsCommand(n, t.servable)
}
