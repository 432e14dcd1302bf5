package spec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/text/names"
)

// Words returns the command's words below the mount.
func (e Entry) Words() string { return strings.TrimSpace(e.Group + " " + e.Name) }

// Route is what tells an operation from every other, in any version of its document.
func (e Entry) Route() string { return e.Method + " " + e.Path }

// shape is the same for two routes that differ only in the names of their placeholders, and have one id.
func (e Entry) shape() string {
	route := e.Route()
	for _, placeholder := range Placeholders(e.Path) {
		_, steps := Template(placeholder)
		route = strings.ReplaceAll(route, "{"+placeholder+"}", "{="+steps+"}")
	}
	return route + " " + e.ID
}

// command tells an operation's two commands apart.
type command struct {
	route     string
	streaming bool
}

func (e Entry) command() command { return command{e.Route(), e.Streaming} }

// Changes is how an API's commands differ from those of the previous index.
type Changes struct {
	Added, Gone []Entry
	// Kept counts the commands that would have another name but for that index.
	Kept int
}

// keepNames gives each entry the name that it had, and the others names that no operation has had.
// It returns the names to remember besides: those of operations that are gone, and former ids.
func keepNames(entries []Entry, previous *API, naming Naming) (retired []Entry, changes Changes) {
	if previous == nil {
		return keepIDs(entries, nil), Changes{Added: entries}
	}
	live := previous.All()
	earlier := slices.Concat(previous.Names().Retired, live)
	followRenamedPlaceholders(earlier, entries)

	had := map[command][]Entry{} // A faulty document may have a path twice.
	words := takenWords{commands: map[string]bool{}, groups: map[string]bool{}, ids: map[string]bool{}, numbers: map[string]int{}}
	if name := leaveRawName(entries, earlier); name != "" {
		words.commands[name] = true
	}
	for _, e := range earlier {
		if words.ids[e.ID] = true; e.Name != "" {
			had[e.command()] = append(had[e.command()], e)
			words.take(e)
		}
	}
	var newcomers []*Entry
	isPresent := map[command]bool{}
	for i := range entries {
		e := &entries[i]
		isPresent[e.command()] = true
		old := had[e.command()]
		if len(old) == 0 {
			newcomers = append(newcomers, e)
			continue
		}
		if old[0].Words() != e.Words() {
			changes.Kept++
		}
		e.Group, e.Name, had[e.command()] = old[0].Group, old[0].Name, old[1:]
	}
	words.giveOut(newcomers, entries, naming)

	wasLive := map[command]bool{}
	for i, e := range earlier {
		isLive := i >= len(earlier)-len(live)
		if wasLive[e.command()] = wasLive[e.command()] || isLive; e.Name == "" || isPresent[e.command()] {
			continue
		}
		if retired = append(retired, e); isLive {
			changes.Gone = append(changes.Gone, e)
		}
	}
	retired = append(retired, keepIDs(entries, earlier)...)
	for _, e := range entries {
		if !wasLive[e.command()] {
			changes.Added = append(changes.Added, e)
		}
	}
	return retired, changes
}

// followRenamedPlaceholders gives each of earlier the path under which entries now has its operation.
func followRenamedPlaceholders(earlier, entries []Entry) {
	had, has, byShape := map[string]bool{}, map[string]bool{}, map[string]string{}
	for _, e := range earlier {
		had[e.Route()] = true
	}
	for _, e := range entries {
		if has[e.Route()] = true; !had[e.Route()] {
			byShape[e.shape()] = e.Path
		}
	}
	moved := map[string]string{}
	for _, e := range earlier {
		if path, found := byShape[e.shape()]; found && !has[e.Route()] {
			moved[e.Route()] = path
			delete(byShape, e.shape())
		}
	}
	for i, e := range earlier {
		earlier[i].Path = cmp.Or(moved[e.Route()], e.Path)
	}
}

// keepIDs takes from an entry an id that has named something else, as when a
// generator numbers its ids. It returns the ids that their operations have lost.
func keepIDs(entries, earlier []Entry) (former []Entry) {
	owners, isGoneGroup := map[string]Entry{}, map[string]bool{}
	for _, e := range earlier {
		if e.Group == "" && e.Name != "" { // It stands where the ids do.
			owners[e.Name] = e
		}
	}
	for _, e := range slices.Concat(earlier, inGroupOrder(entries)) {
		if _, isOwned := owners[e.ID]; !isOwned {
			owners[e.ID] = e
		}
	}
	for _, e := range earlier {
		isGoneGroup[firstWord(e.Group)] = true
	}
	for _, e := range entries {
		delete(isGoneGroup, firstWord(e.Group))
	}
	isInUse := map[string]bool{"": true}
	for i, e := range entries {
		if owners[e.ID].Route() != e.Route() || isGoneGroup[e.ID] {
			entries[i].ID = ""
		}
		isInUse[entries[i].ID] = true
	}
	isPresent := map[string]bool{}
	for _, e := range entries {
		isPresent[e.Route()] = true
	}
	for _, e := range earlier {
		if !isInUse[e.ID] && owners[e.ID].Route() == e.Route() && (e.Name == "" || isPresent[e.Route()]) {
			former, isInUse[e.ID] = append(former, Entry{ID: e.ID, Method: e.Method, Path: e.Path}), true
		}
	}
	return former
}

func inGroupOrder(entries []Entry) []Entry {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return strings.Compare(a.Group, b.Group) })
}

func firstWord(words string) string {
	first, _, _ := strings.Cut(words, " ")
	return first
}

// takenWords holds the words that mean something below a mount, or have.
type takenWords struct {
	commands, groups, ids map[string]bool
	// numbers holds the last number that was put after a name.
	numbers map[string]int
}

func (t takenWords) take(e Entry) {
	t.commands[e.Words()] = true
	for group := e.Group; group != ""; group, _ = SplitLast(group) {
		t.groups[group] = true
	}
}

func (t takenWords) isFree(e Entry) bool {
	return !t.commands[e.Words()] && !t.groups[e.Words()] && !t.ids[e.Words()]
}

// freeGroup returns group with a number after each word that is a command's name.
func (t takenWords) freeGroup(group string) (free string) {
	for word := range strings.FieldsSeq(group) {
		base := strings.TrimSpace(free + " " + word)
		free = base
		for n := 2; t.commands[free] || t.ids[free] && !t.groups[free]; n++ {
			free = base + "-" + strconv.Itoa(n)
		}
	}
	return free
}

// leaveCommands joins each word of e's group that is a command's name to its neighbour.
// Beside the command "pet adopt", "pet adopt delete" becomes "pet delete-adopt".
func (t takenWords) leaveCommands(e *Entry) {
	words := strings.Fields(e.Group)
	for i := 0; i < len(words); {
		switch {
		case !t.commands[strings.Join(words[:i+1], " ")]:
			i++
		case i+1 < len(words):
			words = slices.Replace(words, i, i+2, words[i]+"-"+words[i+1])
		default:
			e.Name, words = e.Name+"-"+words[i], words[:i]
		}
	}
	e.Group = strings.Join(words, " ")
}

// giveOut names the newcomers among entries. Those whose own names are free choose first.
func (t takenWords) giveOut(newcomers []*Entry, entries []Entry, naming Naming) {
	var clashing, streams []*Entry
	for _, e := range newcomers {
		if naming == ByResource {
			t.leaveCommands(e)
		}
		e.Group = t.freeGroup(e.Group)
		switch {
		case e.Streaming:
			streams = append(streams, e)
		case t.isFree(*e):
			t.take(*e)
		default:
			clashing = append(clashing, e)
		}
	}
	for _, e := range clashing {
		t.claim(e, longerNames(*e, naming))
	}
	plain := map[int]Entry{}
	for _, e := range entries {
		if !e.Streaming {
			plain[e.Number] = e
		}
	}
	for _, e := range streams {
		e.Group, e.Name = plain[e.Number].Group, plain[e.Number].Name+"-stream"
		t.claim(e, []string{e.Name})
	}
}

// claim gives e the first of choices that is free, or else its own name with a number.
func (t takenWords) claim(e *Entry, choices []string) {
	e.Group = t.freeGroup(e.Group)
	name, words := e.Name, e.Words()
	for i := 0; i == 0 || !t.isFree(*e); i++ {
		if i < len(choices) {
			e.Name = choices[i]
		} else {
			t.numbers[words]++
			e.Name = name + "-" + strconv.Itoa(t.numbers[words]+1)
		}
	}
	t.take(*e)
}

// longerNames returns names for an entry whose own is taken: its id, or that name with words from its path.
func longerNames(e Entry, naming Naming) (choices []string) {
	if id := names.Slug(e.ID); id != "" && naming == ByTag {
		choices = append(choices, id)
	}
	name, placeholders := e.Name, Placeholders(e.Path)
	for _, segment := range slices.Backward(strings.Split(e.Path, "/")) {
		said := names.Words(e.Group + " " + name)
		isSaid := func(word string) bool {
			return slices.ContainsFunc(said, func(other string) bool { return isSameNoun(word, other) })
		}
		if words := slices.DeleteFunc(names.Words(segment), isSaid); len(words) > 0 && !isPlaceholder(segment) && segment != "api" {
			name += "-" + strings.Join(words, "-")
			choices = append(choices, name)
		}
	}
	if len(placeholders) > 0 {
		choices = append(choices, names.Slug(e.Name+"-by-"+placeholders[len(placeholders)-1]))
	}
	return append(choices, names.Slug(e.Name+"-by-"+e.Method))
}

// SplitLast returns the last of some words, and those before it.
func SplitLast(words string) (before, last string) {
	space := strings.LastIndexByte(words, ' ')
	return words[:max(space, 0)], words[space+1:]
}
