package surface

import (
	"slices"
	"strings"
)

// tree finds a manifest's groups and commands.
type tree struct {
	Manifest
	groups   map[string]*Group
	commands map[string]*Command
	// byWord gives the name of what a word, or an alias, names inside a group.
	byWord map[[2]string]string
}

func newTree(m Manifest) tree {
	t := tree{Manifest: m, groups: map[string]*Group{}, commands: map[string]*Command{}, byWord: map[[2]string]string{}}
	index := func(e Entry) {
		for _, word := range append([]string{lastWord(e.Name)}, e.Aliases...) {
			t.byWord[[2]string{Parent(e.Name), word}] = e.Name
		}
	}
	for i, g := range m.Groups {
		t.groups[g.Name] = &m.Groups[i]
		index(g.Entry)
	}
	for i, c := range m.Commands {
		t.commands[c.Name] = &m.Commands[i]
		index(c.Entry)
	}
	return t
}

// resolve returns the name of what words lead to, through aliases too.
func (t tree) resolve(words string) (name string, found bool) {
	for word := range strings.FieldsSeq(words) {
		if name, found = t.byWord[[2]string{name, word}]; !found {
			return "", false
		}
	}
	return name, true
}

// inputOf returns c's input with that of its groups.
func (t tree) inputOf(c Command) Input {
	all := c.Input
	for _, name := range pathTo(c.Name) {
		if g := t.groups[name]; g != nil && !c.Builtin {
			all.Flags, all.Secrets, all.Rules = slices.Concat(all.Flags, g.Flags), slices.Concat(all.Secrets, g.Secrets), slices.Concat(all.Rules, g.Rules)
		}
	}
	return all
}

// pathTo returns the names from the app's, which is empty, down to name.
func pathTo(name string) []string {
	if name == "" {
		return []string{""}
	}
	return append(pathTo(Parent(name)), name)
}

// Parent returns the name of the group that holds the command or group name.
func Parent(name string) string { return name[:max(strings.LastIndexByte(name, ' '), 0)] }

func lastWord(name string) string { return name[strings.LastIndexByte(name, ' ')+1:] }
