package spec

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/internal/text/names"
)

// segments returns the parts of a path after any that only say "api" or a version.
func segments(path string) []string {
	path, _, _ = strings.Cut(path, "?")
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	for len(parts) > 1 && isPreamble(parts[0]) {
		parts = parts[1:]
	}
	return parts
}

func isPreamble(segment string) bool {
	version := strings.TrimPrefix(segment, "v")
	return segment == "api" || segment == "apis" || segment == "rest" || version != "" && unicode.IsDigit(rune(version[0]))
}

func isPlaceholder(segment string) bool { return strings.HasPrefix(segment, "{") }

// groupName returns the first tag, or else the first fixed segment of the path.
func groupName(tags []string, path string) string {
	for _, name := range slices.Concat(tags, slices.DeleteFunc(segments(path), isPlaceholder)) {
		if name = names.Slug(name); name != "" {
			return name
		}
	}
	return "root"
}

// nameCommands gives each entry a name that is its own in its group. One that
// is taken gives way to the whole operationId, and then gets a number.
func nameCommands(entries []Entry) {
	ids := make([][]string, len(entries))
	firstWords := map[[2]string]int{}
	sizes := map[string]int{}
	for i, e := range entries {
		if ids[i] = idWords(e); len(ids[i]) > 1 {
			firstWords[[2]string{e.Group, ids[i][0]}]++
		}
		sizes[e.Group]++
	}
	takenIn := map[string]names.Taken{}
	for i := range entries {
		e := &entries[i]
		var name string
		switch id := ids[i]; {
		case e.Streaming:
			name = entries[i-1].Name + "-stream"
		case id == nil:
			name = nameFromPath(*e)
		default:
			uses := firstWords[[2]string{e.Group, id[0]}]
			name = shorten(id, e.Group, uses > 1 && 3*uses > sizes[e.Group] && !isVerb(id[0]))
		}
		if takenIn[e.Group] == nil {
			takenIn[e.Group] = names.Taken{}
		}
		if takenIn[e.Group].Has(name) {
			name = cmp.Or(names.Slug(e.ID), name)
		}
		e.Name = takenIn[e.Group].Claim(name)
	}
}

// idWords returns what a person chose of an operationId: no namespace, and no
// copy of the method and path. It returns nothing if that leaves nothing.
func idWords(e Entry) []string {
	id := names.Words(e.ID[strings.LastIndexAny(e.ID, "/.")+1:])
	method := strings.ToLower(e.Method)
	if len(id) == 0 {
		return nil
	}
	if id[0] == method && len(id) > 1 && strings.Contains(strings.ToLower(e.Path), id[len(id)-1]) {
		if slices.Equal(id[1:], names.Words(e.Path)) || slices.Equal(id[1:], names.Words(strings.Join(segments(e.Path), "/"))) {
			return nil
		}
	}
	if last := len(id) - 1; id[last] == method {
		if path := names.Words(e.Path); last > len(path) && slices.Equal(id[last-len(path):last], path) {
			return id[:last-len(path)]
		}
	}
	return id
}

// shorten drops the group's name where it begins the id or follows its verb.
// If hasPrefix is set, the id's first word is another name for the group.
func shorten(id []string, group string, hasPrefix bool) string {
	groupNames := [][]string{strings.Split(group, "-")}
	if hasPrefix {
		groupNames = append(groupNames, id[:1])
	}
	without := func(id []string) []string {
		for _, name := range groupNames {
			if len(id) >= len(name) && slices.EqualFunc(id[:len(name)], name, isSameNoun) {
				return id[len(name):]
			}
		}
		return id
	}
	if rest := without(id); len(rest) > 0 {
		id = rest
	}
	if isVerb(id[0]) {
		id = slices.Concat(id[:1], without(id[1:]))
	}
	return strings.Join(id, "-")
}

func isSameNoun(a, b string) bool {
	isPlural := func(many, one string) bool {
		return many == one+"s" || many == one+"es" || many == strings.TrimSuffix(one, "y")+"ies"
	}
	return a == b || isPlural(a, b) || isPlural(b, a)
}

func isVerb(word string) bool {
	const verbs = " activate add archive cancel check connect create deactivate delete destroy download edit fetch find generate get" +
		" list lock login logout modify move patch pause pin place post put read remove replace resume retrieve search set" +
		" show start stop submit unlock unpin update upload validate watch "
	return strings.Contains(verbs, " "+word+" ")
}

// nameFromPath names an operation that has no id of its own: a verb for the
// method, and the fixed segments below the group's.
func nameFromPath(e Entry) string {
	parts := segments(e.Path)
	endsInID := len(parts) > 0 && isPlaceholder(parts[len(parts)-1])
	fixed := slices.DeleteFunc(slices.Clone(parts), isPlaceholder)
	if len(fixed) > 0 && isSameNoun(names.Slug(fixed[0]), e.Group) {
		fixed = fixed[1:]
	}
	isCollection := !endsInID && len(parts) > 0 && strings.HasSuffix(parts[len(parts)-1], "s")
	var verb string
	switch {
	case e.Method == "":
		verb = "broken"
	case e.Method == http.MethodGet && isCollection:
		verb = "list"
	case e.Method == http.MethodPost && !endsInID && !isCollection && len(fixed) > 0: // an action, such as capture
		verb, fixed = fixed[len(fixed)-1], fixed[:len(fixed)-1]
	case e.Method == http.MethodPost && !endsInID:
		verb = "create"
	case e.Method == http.MethodPut:
		verb = "replace"
	case e.Method == http.MethodPost || e.Method == http.MethodPatch:
		verb = "update"
	default:
		verb = strings.ToLower(e.Method)
	}
	if last := len(fixed) - 1; last >= 0 && (endsInID || verb == "create") {
		fixed[last] = singular(fixed[last])
	}
	return cmp.Or(names.Slug(verb+"-"+strings.Join(fixed, "-")), "call")
}

func singular(noun string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"xes", "x"}, {"ss", "ss"}, {"us", "us"}, {"s", ""}} {
		if stem, found := strings.CutSuffix(noun, ending[0]); found {
			return stem + ending[1]
		}
	}
	return noun
}

// freeIDs keeps an operationId working where a group has the same name. The
// operation takes the place of a group that holds nothing else; any other group gets a number.
func freeIDs(entries []Entry) {
	sizes, members := map[string]int{}, map[string][]*Entry{}
	for i, e := range entries {
		sizes[e.Group]++
		members[e.Group] = append(members[e.Group], &entries[i])
	}
	for i := range entries {
		switch e := &entries[i]; {
		case e.ID == "" || sizes[e.ID] == 0:
		case sizes[e.ID] == 1 && e.Group == e.ID:
			e.Group, e.Name = "", e.ID
		default:
			for _, member := range members[e.ID] {
				if member.Group == e.ID {
					member.Group += "-2"
					members[member.Group] = append(members[member.Group], member)
				}
			}
			delete(members, e.ID)
		}
	}
}
