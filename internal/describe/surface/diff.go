package surface

import (
	"slices"
	"strings"
)

// Change is one difference between two manifests that a caller could notice.
type Change struct {
	Breaks bool `json:"breaks" help:"Whether a call that worked may now fail, or give something else."`
	// Command is the whole command line of the command, group or tool.
	Command string `json:"command"`
	What    string `json:"what"`
}

// Diff lists what has changed from before to after, the breaks first. Help and the tool's version are not compared.
func Diff(before, after Manifest) []Change {
	if before.Revision == 0 || after.Revision == 0 {
		before, after = before.unrevised(), after.unrevised()
	}
	d := differ{before: newTree(before), after: newTree(after)}
	d.schemas = schemaDiffer{before: before.library(), after: after.library(), known: map[pair]*contrast{}}
	d.record("", compareTools(before, after))
	d.groups()
	d.commands()
	return append(d.breaks, d.others...)
}

type differ struct {
	before, after  tree
	schemas        schemaDiffer
	breaks, others []Change
}

func (d *differ) record(name string, found findings) {
	for _, f := range found {
		change := Change{Breaks: f.breaks, Command: strings.TrimSpace(d.before.Name + " " + name), What: f.what}
		if f.breaks {
			d.breaks = append(d.breaks, change)
		} else {
			d.others = append(d.others, change)
		}
	}
}

func compareTools(before, after Manifest) (found findings) {
	if before.Name != after.Name {
		found.add(true, "the tool is now named %s", after.Name)
	}
	found.members(before.ConfigFiles, after.ConfigFiles, "the config file %s is %s")
	found.members(names(before.BuiltinFlags), names(after.BuiltinFlags), "the built-in flag %s is %s")
	return found
}

func (d *differ) groups() {
	for _, old := range d.before.Groups {
		name, found := d.after.resolve(old.Name)
		if now := d.after.groups[name]; found && now != nil && d.before.commands[old.Name] == nil {
			d.record(old.Name, compareNames(old.Entry, now.Entry))
		}
	}
}

func (d *differ) commands() {
	var compared []comparison
	matched := map[string]bool{}
	for _, old := range d.before.Commands {
		name, found := d.after.resolve(old.Name)
		now := d.after.commands[name]
		if !found || now == nil {
			d.record(old.Name, findings{{true, "the command is gone"}})
			continue
		}
		matched[name] = true
		compared = append(compared, comparison{old.Name, old.Builtin, slices.Concat(
			compareNames(old.Entry, now.Entry), compareBehaviour(old, *now), compareRequests(old.Request, now.Request),
			d.compareOverrides(old, *now), d.compareInputs(old, *now), d.compareResults(old, *now),
		)})
	}
	d.recordOnce(compared)
	for _, now := range d.after.Commands {
		if !matched[now.Name] {
			d.record(now.Name, findings{{false, "the command is new"}})
		}
	}
}

// comparison is what has changed in a command that both manifests have.
type comparison struct {
	command string
	builtin bool
	found   findings
}

// recordOnce puts a finding that holds for all of a group's commands, as one about a global flag does, on the group.
func (d *differ) recordOnce(compared []comparison) {
	type groupFinding struct {
		group string
		finding
	}
	sizes, counts := map[string]int{}, map[groupFinding]int{}
	for _, c := range compared {
		for _, group := range pathTo(c.command) {
			if !c.builtin {
				sizes[group]++
				for _, f := range c.found {
					counts[groupFinding{group, f}]++
				}
			}
		}
	}
	recorded := map[groupFinding]bool{}
	for _, c := range compared {
		for _, f := range c.found {
			at, groups := groupFinding{c.command, f}, pathTo(c.command)
			isShared := func(group string) bool { return sizes[group] > 1 && counts[groupFinding{group, f}] == sizes[group] }
			if i := slices.IndexFunc(groups, isShared); i >= 0 && !c.builtin {
				at.group = groups[i]
			}
			if !recorded[at] {
				recorded[at] = true
				d.record(at.group, findings{f})
			}
		}
	}
}

func compareNames(before, after Entry) (found findings) {
	word, now := lastWord(before.Name), lastWord(after.Name)
	if word != now {
		found.add(false, "it is renamed %s, and the old name is an alias", now)
	}
	found.members(append([]string{word, now}, before.Aliases...), append([]string{word, now}, after.Aliases...), "the alias %s is %s")
	return found
}

func compareBehaviour(before, after Command) (found findings) {
	if before.Effect != after.Effect {
		found.add(true, "the effect changed from %s to %s", before.Effect, after.Effect)
	} else {
		found.ability(before.Idempotent, after.Idempotent, "it is no longer safe to run twice", "it is now safe to run twice")
	}
	found.ability(before.DryRun, after.DryRun, "--dry-run is no longer supported", "--dry-run is now supported")
	found.ability(!before.LocalOnly, !after.LocalOnly, "servers no longer offer it", "servers now offer it")
	if before.Deprecated == "" && after.Deprecated != "" {
		found.add(false, "it is deprecated: %s", after.Deprecated)
	}
	return found
}

// compareOverrides reports each new flag that takes over a built-in one which callers had.
func (d *differ) compareOverrides(before, after Command) (found findings) {
	for _, flag := range without(without(after.Overrides, before.Overrides), names(d.before.inputOf(before).Flags)) {
		if slices.Contains(names(d.before.BuiltinFlags), flag) && !before.Hosted {
			found.add(true, "%s is no longer the built-in flag", flag)
		}
	}
	return found
}

func (d *differ) compareResults(before, after Command) (found findings) {
	switch was, is := before.resultKind(), after.resultKind(); {
	case before.Hosted && after.Raw:
		found.add(false, "it is now a typed command that writes raw bytes, which cannot be compared")
	case was != is:
		found.add(true, "the output changed from %s to %s", was, is)
	case before.Output != nil:
		if before.PipeFormat != after.PipeFormat {
			found.add(true, "the format in a pipe changed from %s to %s", before.PipeFormat, after.PipeFormat)
		}
		if len(before.Columns) > 0 || len(after.Columns) == 0 {
			found.members(before.Columns, after.Columns, "the column %s of --brief is %s")
		} else {
			found.add(false, "--brief now has fixed columns")
		}
		found = append(found, d.schemas.compare("the output", pair{schemaOf(before.Output, before.FullOutput), schemaOf(after.Output, after.FullOutput), outputRole})...)
	}
	return found
}

func (c Command) resultKind() string {
	switch {
	case c.Hosted:
		return "a hosted command's own"
	case c.Raw:
		return "raw bytes"
	case c.Streams:
		return "a stream"
	}
	return "one result"
}
