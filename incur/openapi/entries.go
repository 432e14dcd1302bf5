package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/suggest"
)

const streamSuffix = "-stream"

// entries are the commands of a mount, under their final names.
type entries struct {
	list []spec.Entry
	// changes holds the author's, by index in list.
	changes map[int]Operation
}

// choose applies the author's options to all, which it uses up.
func choose(all []spec.Entry, opts Options) (entries, error) {
	if err := checkNames(all, opts); err != nil {
		return entries{}, err
	}
	chosen := entries{list: all[:0], changes: map[int]Operation{}}
	changed := slices.Sorted(maps.Keys(opts.Operations))
	for _, e := range all {
		has := func(name string) bool { return name == e.Group || namesOperation(name, &e) }
		if len(opts.Include) > 0 && !slices.ContainsFunc(opts.Include, has) || slices.ContainsFunc(opts.Exclude, has) {
			continue
		}
		i := slices.IndexFunc(changed, func(name string) bool { return namesOperation(name, &e) })
		e.Group = cmp.Or(opts.Groups[e.Group], e.Group)
		if i >= 0 {
			change := opts.Operations[changed[i]]
			if e.Streaming && change.Command.define != nil {
				continue
			}
			chosen.changes[len(chosen.list)] = change
			change.apply(&e)
		}
		chosen.list = append(chosen.list, e)
	}
	chosen.freeIDs()
	return chosen, nil
}

// namesOperation reports whether name is e's operationId, its method and path, or its command.
func namesOperation(name string, e *spec.Entry) bool {
	first, second, _ := strings.Cut(name, " ")
	isCommand := first == e.Group && (second == e.Name || e.Streaming && second+streamSuffix == e.Name)
	return name != "" && name == e.ID || first == e.Method && second == e.Path || isCommand
}

func (o Operation) apply(e *spec.Entry) {
	e.Summary = cmp.Or(o.Summary, e.Summary)
	if o.Name == "" {
		return
	}
	e.Name = o.Name
	if group, name, hasGroup := strings.Cut(o.Name, " "); hasGroup {
		e.Group, e.Name = group, name
	}
	if e.Streaming {
		e.Name += streamSuffix
	}
}

// checkNames is strict because a mistyped exclusion would expose an operation.
func checkNames(all []spec.Entry, opts Options) error {
	isOperation := func(name string) bool {
		return slices.ContainsFunc(all, func(e spec.Entry) bool { return namesOperation(name, &e) })
	}
	isGroup := func(name string) bool {
		return slices.ContainsFunc(all, func(e spec.Entry) bool { return e.Group == name })
	}
	unknown := func(option, name, what string) error {
		var names []string
		for _, e := range all {
			names = append(names, e.ID, e.Group, e.Group+" "+e.Name)
		}
		slices.Sort(names)
		return optionsError("%s has %q, which is no %s of the document. %s", option, name, what, suggest.Hint(name, slices.Compact(names)))
	}
	for _, name := range slices.Concat(opts.Include, opts.Exclude) {
		if !isOperation(name) && !isGroup(name) {
			return unknown("Include or Exclude", name, "operation or group")
		}
	}
	for name := range opts.Groups {
		if !isGroup(name) {
			return unknown("Groups", name, "group")
		}
	}
	for name := range opts.Operations {
		if !isOperation(name) {
			return unknown("Operations", name, "operation")
		}
	}
	return nil
}

// freeIDs keeps an operationId working where a group has the same name. The
// operation takes the place of a group that holds nothing else; any other group gets a number.
func (c entries) freeIDs() {
	sizes := map[string]int{}
	for i := range c.list {
		sizes[c.list[i].Group]++
	}
	for i := range c.list {
		switch e := &c.list[i]; {
		case e.ID == "" || sizes[e.ID] == 0:
		case sizes[e.ID] == 1 && e.Group == e.ID:
			e.Group, e.Name = "", e.ID
		default:
			for j := range c.list {
				if c.list[j].Group == e.ID {
					c.list[j].Group += "-2"
				}
			}
		}
	}
}
