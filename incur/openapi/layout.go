package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// layout is the author's choice among an API's commands, and their final names.
// It reads only the groups that the options reach into.
type layout struct {
	api  *spec.API
	opts Options
	// included, excluded and changes go by an operation's number.
	included, excluded map[int]bool
	changes            map[int]Operation
	// groups holds what each final group is made of.
	groups map[string]*group
	// summaries holds what the document says of each final group.
	summaries map[string]string
}

type group struct {
	// children are the full names of the groups inside.
	children []string
	// whole names the document's groups that come as they are, and are read when needed.
	whole   []string
	entries []spec.Entry
}

// newLayout is strict about names, because a mistyped exclusion would expose an operation.
func newLayout(api *spec.API, opts Options) (*layout, error) {
	l := &layout{api: api, opts: opts, included: map[int]bool{}, excluded: map[int]bool{}, changes: map[int]Operation{}, groups: map[string]*group{"": {}}, summaries: map[string]string{}}
	touched := map[string]bool{"": true}
	for _, name := range slices.Concat(opts.Include, opts.Exclude) {
		if l.isGroup(name) {
			continue
		}
		e, found := api.Find(name)
		if !found {
			return nil, l.unknown("Include or Exclude", name, "operation or group")
		}
		touched[e.Group] = true
		l.included[e.Number] = l.included[e.Number] || slices.Contains(opts.Include, name)
		l.excluded[e.Number] = l.excluded[e.Number] || slices.Contains(opts.Exclude, name)
	}
	for _, name := range slices.Sorted(maps.Keys(opts.Operations)) {
		e, found := api.Find(name)
		if !found {
			return nil, l.unknown("Operations", name, "operation")
		}
		touched[e.Group], l.changes[e.Number] = true, opts.Operations[name]
	}
	for name := range opts.Groups {
		if !l.isGroup(name) {
			return nil, l.unknown("Groups", name, "group")
		}
	}
	for i, source := range api.Groups {
		// A group that holds others may have no commands, and is shown only if something in it is offered.
		isParent := i+1 < len(api.Groups) && isWithin(api.Groups[i+1].Name, source.Name)
		l.add(source, touched[source.Name], isParent)
	}
	for name, summary := range opts.GroupSummaries {
		if name == "" || l.groups[name] == nil {
			return nil, optionsError("GroupSummaries has %q, which is no group of the mount. %s", name, suggest.Hint(name, slices.Sorted(maps.Keys(l.groups))))
		}
		l.summaries[name] = summary
	}
	return l, nil
}

func (l *layout) isGroup(name string) bool {
	return name != "" && slices.ContainsFunc(l.api.Groups, func(g spec.Group) bool { return g.Name == name })
}

func (l *layout) unknown(option, name, what string) error {
	for _, gone := range l.api.Names().Retired {
		if gone.ID == name || gone.Words() == name {
			return optionsError("%s has %q, which stood for %s. That has left the document; if it has only moved, name it by its new method and path.", option, name, gone.Route())
		}
	}
	var names []string
	for _, g := range l.api.Groups {
		names = append(names, g.Name)
		for _, e := range l.api.Entries(g.Name) {
			names = append(names, e.ID, e.Words())
		}
	}
	return optionsError("%s has %q, which is no %s of the document. %s", option, name, what, suggest.Hint(name, names))
}

func (l *layout) add(source spec.Group, isTouched, isParent bool) {
	name := l.finalName(source.Name)
	if isTouched || isParent {
		for _, e := range l.chosen(source.Name) {
			g := l.group(e.Group)
			g.entries = append(g.entries, e)
		}
	} else if l.isOffered(spec.Entry{Group: source.Name, Number: -1}) {
		g := l.group(name)
		g.whole = append(g.whole, source.Name)
	}
	if source.IsDescribed || !isTouched && !isParent {
		l.summaries[name] = cmp.Or(l.summaries[name], source.Summary)
	}
}

// group returns the final group of that name, which it makes if need be, with its parents.
func (l *layout) group(name string) *group {
	if l.groups[name] == nil {
		l.groups[name] = &group{}
		parentName, _ := spec.SplitLast(name)
		parent := l.group(parentName)
		parent.children = append(parent.children, name)
	}
	return l.groups[name]
}

func (l *layout) summaryOf(name string) string {
	if l.summaries[name] != "" {
		return l.summaries[name]
	}
	members := l.members(l.groups[name])
	for _, child := range l.groups[name].children {
		members = append(members, spec.Entry{Name: child[len(name)+1:]})
	}
	return spec.FirstNames(members)
}

// finalName returns a group's name after the author's renaming of it, or of its nearest parent.
func (l *layout) finalName(source string) string {
	for outer := source; outer != ""; outer, _ = spec.SplitLast(outer) {
		if name := l.opts.Groups[outer]; name != "" {
			return name + source[len(outer):]
		}
	}
	return source
}

// isWithin reports whether group is outer, or lies inside it.
func isWithin(group, outer string) bool { return strings.HasPrefix(group+" ", outer+" ") }

func (l *layout) isOffered(e spec.Entry) bool {
	holdsIt := func(name string) bool { return isWithin(e.Group, name) && l.isGroup(name) }
	isIncluded := len(l.opts.Include) == 0 || l.included[e.Number] || slices.ContainsFunc(l.opts.Include, holdsIt)
	return isIncluded && !l.excluded[e.Number] && !slices.ContainsFunc(l.opts.Exclude, holdsIt)
}

// chosen returns what is offered of one of the document's groups, under the final names.
func (l *layout) chosen(source string) []spec.Entry {
	entries := slices.DeleteFunc(l.api.Entries(source), func(e spec.Entry) bool {
		return !l.isOffered(e) || e.Streaming && l.changes[e.Number].Command.define != nil
	})
	for i := range entries {
		l.rename(&entries[i])
	}
	return entries
}

func (l *layout) rename(e *spec.Entry) {
	change := l.changes[e.Number]
	e.Group, e.Summary = l.finalName(e.Group), cmp.Or(change.Summary, e.Summary)
	if change.Name == "" {
		return
	}
	e.Name = change.Name
	if group, name := spec.SplitLast(change.Name); group != "" {
		e.Group, e.Name = group, name
	}
	if e.Streaming {
		e.Name += "-stream"
	}
}

// changeOf returns what the author has changed about e. The command that streams
// an operation has other flags and results than the first, so it takes only part of that.
func (l *layout) changeOf(e spec.Entry) Operation {
	change := l.changes[e.Number]
	if e.Streaming {
		change.Aliases, change.Examples, change.Table, change.Text, change.Complete = nil, nil, "", nil, nil
	}
	return change
}

// members returns the commands of a final group.
func (l *layout) members(g *group) []spec.Entry {
	var entries []spec.Entry
	for _, source := range g.whole {
		entries = append(entries, l.chosen(source)...)
	}
	return append(entries, g.entries...)
}

// streamOf returns the name of the command that streams the operation of e, if there is one.
func (l *layout) streamOf(e spec.Entry) (string, bool) {
	for _, other := range l.members(l.groups[e.Group]) {
		if other.Number == e.Number && other.Streaming {
			return other.Name, true
		}
	}
	return "", false
}

// pathOf returns the words of the command whose operationId is id.
func (l *layout) pathOf(id string) []string {
	e, found := l.api.FindID(id)
	if !found || !l.isOffered(e) {
		return nil
	}
	l.rename(&e)
	return strings.Fields(e.Words())
}
