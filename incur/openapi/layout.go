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
}

type group struct {
	summary string
	// whole names the document's groups that come as they are, and are read when needed.
	whole   []string
	entries []spec.Entry
}

// newLayout is strict about names, because a mistyped exclusion would expose an operation.
func newLayout(api *spec.API, opts Options) (*layout, error) {
	l := &layout{api: api, opts: opts, included: map[int]bool{}, excluded: map[int]bool{}, changes: map[int]Operation{}, groups: map[string]*group{}}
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
	for _, source := range api.Groups {
		l.add(source, touched[source.Name])
	}
	return l, nil
}

func (l *layout) isGroup(name string) bool {
	return name != "" && slices.ContainsFunc(l.api.Groups, func(g spec.Group) bool { return g.Name == name })
}

func (l *layout) unknown(option, name, what string) error {
	var names []string
	for _, g := range l.api.Groups {
		names = append(names, g.Name)
		for _, e := range l.api.Entries(g.Name) {
			names = append(names, e.ID, e.Group+" "+e.Name)
		}
	}
	return optionsError("%s has %q, which is no %s of the document. %s", option, name, what, suggest.Hint(name, names))
}

func (l *layout) add(source spec.Group, isTouched bool) {
	groupOf := func(name string) *group {
		if l.groups[name] == nil {
			l.groups[name] = &group{}
		}
		return l.groups[name]
	}
	name := cmp.Or(l.opts.Groups[source.Name], source.Name)
	if isTouched {
		for _, e := range l.chosen(source.Name) {
			groupOf(e.Group).entries = append(groupOf(e.Group).entries, e)
		}
	} else if l.isOffered(spec.Entry{Group: source.Name, Number: -1}) {
		groupOf(name).whole = append(groupOf(name).whole, source.Name)
	}
	if g := l.groups[name]; g != nil && (source.IsDescribed || !isTouched) {
		g.summary = cmp.Or(g.summary, source.Summary)
	}
}

func (l *layout) isOffered(e spec.Entry) bool {
	isIncluded := len(l.opts.Include) == 0 || l.included[e.Number] || slices.Contains(l.opts.Include, e.Group)
	return isIncluded && !l.excluded[e.Number] && !slices.Contains(l.opts.Exclude, e.Group)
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
	e.Group, e.Summary = cmp.Or(l.opts.Groups[e.Group], e.Group), cmp.Or(change.Summary, e.Summary)
	if change.Name == "" {
		return
	}
	e.Name = change.Name
	if group, name, hasGroup := strings.Cut(change.Name, " "); hasGroup {
		e.Group, e.Name = group, name
	}
	if e.Streaming {
		e.Name += "-stream"
	}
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
	e, found := l.api.Find(id)
	if !found || e.ID != id || !l.isOffered(e) {
		return nil
	}
	l.rename(&e)
	return strings.Fields(e.Group + " " + e.Name)
}
