package spec

import (
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/text/names"
)

// draft is an operation on its way to a name by resource. The path gives the groups.
// The id and the tag only help to read it, since frameworks fill them with noise.
type draft struct {
	*Entry
	// stream is the operation's second entry, if it has one.
	stream  *Entry
	id, tag []string

	// steps lead to the resource. The scope stands before them, and is said only to settle a clash.
	scope, steps []step
	// These are left out of the name too, unless there is a clash.
	version                string
	spare, lastPlaceholder []string
	// end is the last step that the path has.
	end step
	// answersWithList reports whether the answer is an array.
	answersWithList func() bool

	// The name is the verb, the object and the tail, as in list-labels-for-org.
	group        string
	verb         string
	object, tail []string
	isVerbInPath bool
	// action is the key of the step that has become the verb, if one has.
	action string
}

func (d *draft) name() string {
	words := slices.Concat([]string{d.verb}, d.object, d.tail)
	// A word from the path may be no verb, so the path's order stays, unless that would put a usual verb first.
	if d.isVerbInPath && !isKnownVerb(d.verb) && len(d.object) > 0 && usualVerb(d.object[0]) == "" {
		words = slices.Concat(d.object, []string{d.verb}, d.tail)
	}
	return strings.Join(words, "-")
}

// nameByResource sets the Group and Name of each entry, whose Group holds its tag.
// The order of the entries does not matter.
func nameByResource(entries []Entry, answersWithList func(number int) bool) {
	drafts := draftsOf(entries, answersWithList)
	chooseGroups(drafts)
	settleClashes(drafts)
	giveNames(drafts)
}

// draftsOf finds the resource and the verb of each operation.
func draftsOf(entries []Entry, answersWithList func(number int) bool) (drafts []*draft) {
	saysList := false
	for i := range entries {
		e := &entries[i]
		if e.Streaming {
			drafts[len(drafts)-1].stream = e
			continue
		}
		d := &draft{Entry: e, id: chosenWords(*e), tag: withoutFramework(plainWords(e.Group))}
		d.readPath()
		d.end, d.answersWithList = d.last(), func() bool { return answersWithList(e.Number) }
		drafts, saysList = append(drafts, d), saysList || slices.Contains(d.id, "list")
	}
	spellAlike(drafts)
	dropSharedPrefix(drafts)
	tellNamesakesApart(drafts)
	startAtTags(drafts)
	resources := resourcesOf(drafts)
	for _, d := range drafts {
		d.readCall(resources[resourceKey(d.steps)])
		d.dropRepeats()
	}
	resources = resourcesOf(drafts)
	for _, d := range drafts {
		d.chooseVerb(resources[resourceKey(d.steps)], saysList)
	}
	return drafts
}

// resource is what the operations say of the place that some steps lead to.
type resource struct {
	// below counts its operations and those of its children.
	below       int
	hasChildren bool
	// hasItems is set if a placeholder follows it in some path.
	hasItems          bool
	method            string
	hasSeveralMethods bool
	// isCounted is set if it is a collection, whose name is given in the singular.
	isCounted bool
}

// isNoun reports whether the paths show it to be a thing, even if it is spelled like a verb.
func (r *resource) isNoun() bool { return r.hasChildren || r.hasItems && r.hasSeveralMethods }

func resourcesOf(drafts []*draft) map[string]*resource {
	all := map[string]*resource{"": {}}
	for _, d := range drafts {
		for i, s := range d.steps {
			key := resourceKey(d.steps[:i+1])
			if all[key] == nil {
				all[key] = &resource{}
			}
			r := all[key]
			r.below++
			r.hasItems = r.hasItems || s.hasID
			if r.isCounted = r.isCounted || s.hasID || !s.isPlural; i < len(d.steps)-1 {
				r.hasChildren = true
				continue
			}
			r.isCounted = r.isCounted || d.verb == "list" || d.verb == "create" || d.isVerbInPath
			r.hasSeveralMethods = r.hasSeveralMethods || r.method != "" && r.method != d.Method
			r.method = d.Method
		}
	}
	return all
}

// chooseGroups makes a group of each step that leads to several commands.
func chooseGroups(drafts []*draft) {
	useTagsWithoutSteps(drafts)
	resources, versioned, isAction := resourcesOf(drafts), versionedResources(drafts), map[string]bool{}
	for _, d := range drafts {
		isAction[d.action] = true
	}
	for _, d := range drafts {
		if d.isVerbInPath {
			d.tail = unsaid(d.tail, d.last().words)
		}
		versionAt := d.versionAt(resources, versioned)
		for i := range d.steps {
			key := resourceKey(d.steps[:i+1])
			if isAction[key] || i > 0 && (resources[key].below == 1 || d.steps[i].key == "bulk") {
				d.moveIntoName(i)
				break
			}
		}
		var group []string
		for i, s := range d.steps {
			if resources[resourceKey(d.steps[:i+1])].isCounted {
				s.words = s.singular()
			}
			group = append(group, strings.Join(s.words, "-"))
		}
		if versionAt >= 0 && d.version != "" {
			group = slices.Insert(group, min(max(versionAt, 1), len(group)), d.version)
		}
		d.group = strings.Join(group, " ")
		d.dropRepeatedVerb()
	}
}

// moveIntoName makes the object of the steps from start on.
func (d *draft) moveIntoName(start int) {
	for i, s := range d.steps[start:] {
		if s.hasID || d.verb == "create" && start+i == len(d.steps)-1 {
			s.words = s.singular()
		}
		d.object = append(d.object, s.words...)
	}
	d.steps = d.steps[:start]
}

// dropRepeatedVerb avoids such names as unlock-lock, "fork fork" and "search list-users".
func (d *draft) dropRepeatedVerb() {
	d.object = unsaid(d.object, []string{d.verb, strings.TrimPrefix(d.verb, "un")})
	switch key := d.last().key; {
	case readingVerbs.has(key) && !d.last().isPlural && !d.last().hasID && len(d.object) > 0 && (d.verb == "get" || d.verb == "list"):
		d.verb, d.object = d.object[0], d.object[1:]
	case key != d.verb || d.isVerbInPath:
	case d.Method == http.MethodPost:
		d.verb = "create"
	case d.Method == http.MethodPut:
		d.verb = "set"
	}
}

// versionAt returns the index of the step whose versions are told apart, or -1.
// The children of a collection go with it.
func (d *draft) versionAt(resources map[string]*resource, versioned map[string]bool) int {
	for i := range d.steps {
		if key := resourceKey(d.steps[:i+1]); versioned[key] && resources[key].hasItems {
			return i
		}
	}
	if versioned[resourceKey(d.steps)] {
		return max(len(d.steps)-1, 0)
	}
	return -1
}

// useTagsWithoutSteps puts an operation such as POST /login into the group of its tag, unless all have that tag.
func useTagsWithoutSteps(drafts []*draft) {
	isShared := !slices.ContainsFunc(drafts, func(d *draft) bool { return !slices.Equal(d.tag, drafts[0].tag) })
	for _, d := range drafts {
		tag := slices.DeleteFunc(slices.Clone(d.tag), func(word string) bool { return word == "default" || isVersion(word) })
		if len(d.steps) == 0 && !isShared && len(unsaid(tag, names.Split(d.name()))) > 0 {
			d.steps, d.action = []step{newStep(tag)}, ""
		}
	}
}

// versionedResources returns those that have one command in several versions. Each version of them gets a group.
func versionedResources(drafts []*draft) map[string]bool {
	versioned, versions := map[string]bool{}, map[string]string{}
	for _, d := range drafts {
		command := resourceKey(d.scope) + " " + resourceKey(d.steps) + " " + d.name()
		if version, found := versions[command]; found && version != d.version {
			versioned[resourceKey(d.steps)] = true
		}
		versions[command] = d.version
	}
	return versioned
}
