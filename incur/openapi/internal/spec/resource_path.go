package spec

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/text/names"
)

// step is a fixed segment of a path.
type step struct {
	words []string
	// key is the same for every spelling of the words, in the singular or the plural.
	key      string
	isPlural bool
	// hasID is set if a placeholder follows.
	hasID bool
	// domain is set for a group of resources that is named like a host: it is "example" for apps.example.io.
	domain string
}

func newStep(words []string) step {
	last := len(words) - 1
	one := oneOf(words[last])
	return step{words: words, key: strings.Join(words[:last], "") + one, isPlural: one != words[last] || one == "people"}
}

func (s step) singular() []string {
	last := len(s.words) - 1
	return append(slices.Clone(s.words[:last]), oneOf(s.words[last]))
}

func stepWords(steps []step) (words []string) {
	for _, s := range steps {
		words = append(words, s.words...)
	}
	return words
}

// resourceKey names the resource that steps lead to.
func resourceKey(steps []step) string {
	var key strings.Builder
	for _, s := range steps {
		key.WriteString("/" + s.key)
	}
	return key.String()
}

// readPath sets the steps of a draft, and its version.
func (d *draft) readPath() {
	path, query, _ := strings.Cut(strings.ReplaceAll(d.Path, "#", "?"), "?")
	for _, placeholder := range Placeholders(path) {
		name, steps := Template(placeholder)
		d.lastPlaceholder = names.Words(name)
		if mounted, isMount := strings.CutSuffix(names.Slug(name), "-mount-path"); isMount { // It says what is mounted there.
			steps = mounted
		} else if !strings.Contains(steps, "/") {
			steps = "*"
		}
		path = strings.Replace(path, "{"+placeholder+"}", steps, 1)
	}
	for segment := range strings.SplitSeq(path, "/") {
		// A verb can follow a colon, as in /jobs/{id}:cancel.
		for part := range strings.SplitSeq(segment, ":") {
			d.readSegment(part)
		}
	}
	d.version = cmp.Or(names.Slug(strings.TrimSuffix(query, "=true")), d.version)

	d.readStepsOfID()
	d.steps = lastFew(d.steps)
	for i, s := range d.steps {
		if len(s.words) == 1 && !isKnownVerb(s.words[0]) {
			d.steps[i].words = splitLike(s.words[0], slices.Concat(d.id, d.tag))
		}
	}
	d.dropStepsThatTheIDExplains()
}

// readStepsOfID takes the steps from the id, where a placeholder stands for a resource's whole name, as in /v1/{name}.
func (d *draft) readStepsOfID() {
	parts, labels := segments(d.Path), strings.Split(d.ID, ".")
	isOpen := len(parts) > 0 && isPlaceholder(parts[0])
	if isOpen && len(labels) > 2 { // Google's way: service.projects.topics.get
		d.steps = nil
		for _, label := range labels[1:] {
			d.readSegment("*")
			d.readSegment(label)
		}
		return
	}
	id := withoutFramework(d.id)
	if len(id) > len(d.tag) && slices.Equal(id[:len(d.tag)], d.tag) {
		id = id[len(d.tag):]
	}
	if len(id) < 2 {
		return
	}
	hasOnlyVerb := isOpen && len(d.steps) == 1 && strings.Contains(d.Path, "}:")
	switch {
	case len(d.steps) == 0 && usualVerb(id[0]) != "":
		d.steps = []step{newStep(id)}
		d.steps[0].hasID = isOpen
	case hasOnlyVerb && len(unsaid(id, d.steps[0].words)) > 0:
		d.steps = []step{newStep(unsaid(id, d.steps[0].words)), d.steps[0]}
		d.steps[0].hasID = true
	}
}

// lastFew bounds the words and steps that a name is made of, so that no path is slow to read.
func lastFew[T any](all []T) []T {
	const most = 24
	return all[max(len(all)-most, 0):]
}

func withoutFramework(id []string) []string {
	return slices.DeleteFunc(slices.Clone(id), frameworkWords.has)
}

func (d *draft) readSegment(segment string) {
	const domains wordSet = " com dev io net org sh "
	lower := strings.ToLower(segment)
	labels := strings.Split(segment, ".")
	last := len(labels) - 1
	switch {
	case strings.Contains(segment, "*"):
		if len(d.steps) > 0 {
			d.steps[len(d.steps)-1].hasID = true
		}
	case isVersion(lower) && (lower[0] == 'v' || !slices.ContainsFunc(d.steps, func(s step) bool { return s.hasID })):
		d.version = names.Slug(lower)
	case lower == "api", len(d.steps) == 0 && isPreamble(lower) && !strings.ContainsAny(lower, digits), formats.has(lower):
		d.spare = append(d.spare, lower)
	case last > 1 && domains.has(labels[last]) && names.Slug(labels[0]) != "":
		group := newStep(names.Words(strings.Join(labels[:last-1], "-")))
		group.domain = names.Slug(labels[last-1])
		d.steps = append(d.steps, group)
	case last > 0 && isService(labels):
		d.spare = append(d.spare, names.Words(strings.Join(labels[:last], "-"))...)
		d.readSegment(cmp.Or(strings.TrimSuffix(labels[last], "Service"), labels[last]))
	case last > 0:
		for _, label := range labels {
			d.readSegment(label)
		}
	default:
		words := plainWords(segment)
		if len(words) > 0 {
			d.steps = append(d.steps, newStep(words))
		}
		d.spare = lastFew(append(d.spare, unsaid(lastFew(names.Words(segment)), words)...))
	}
}

// isService reports the labels of a gRPC service's name, as in shop.v1.Orders.
func isService(labels []string) bool {
	name := labels[len(labels)-1]
	return strings.HasSuffix(name, "Service") || slices.ContainsFunc(labels, isVersion) && name != strings.ToLower(name)
}

// dropStepsThatTheIDExplains drops the steps that are no resources: /watch/ for the id watchPod,
// and /namespaces/{namespace}/ for readNamespacedPod.
func (d *draft) dropStepsThatTheIDExplains() {
	for i := len(d.steps) - 2; i >= 0 && len(d.id) > 0; i-- {
		s := d.steps[i]
		isVerb := !s.hasID && !s.isPlural && s.key == d.id[0] && readingVerbs.has(s.key)
		if isVerb || s.hasID && s.key == "namespace" && slices.Contains(d.id, "namespaced") {
			d.spare = append(d.spare, s.singular()...)
			d.steps = slices.Delete(d.steps, i, i+1)
		}
	}
}

// spellAlike gives a step the most words that any path has for it.
func spellAlike(drafts []*draft) {
	best := map[string][]string{}
	for _, d := range drafts {
		for _, s := range d.steps {
			if other := best[s.key]; cmp.Or(len(s.words)-len(other), slices.Compare(s.words, other)) > 0 {
				best[s.key] = s.words
			}
		}
	}
	for _, d := range drafts {
		for i, s := range d.steps {
			first := best[s.key][:len(best[s.key])-1]
			last := strings.TrimPrefix(strings.Join(s.words, ""), strings.Join(first, ""))
			d.steps[i].words = append(slices.Clone(first), cmp.Or(last, s.key))
		}
	}
}

// tellNamesakesApart keeps /user from /users/{id}, as the current user, and a group such as node.example.io from /nodes/{id}.
func tellNamesakesApart(drafts []*draft) {
	hasItems, isReadAlone := map[string]bool{}, map[string]bool{}
	for _, d := range drafts {
		for i, s := range d.steps {
			if s.isPlural && s.hasID {
				hasItems[resourceKey(d.steps[:i+1])] = true
			}
		}
		if last := d.last(); !last.isPlural && !last.hasID && d.Method == http.MethodGet {
			isReadAlone[resourceKey(d.steps)] = true
		}
	}
	for _, d := range drafts {
		for i, s := range slices.Backward(d.steps) {
			var words []string
			switch key := resourceKey(d.steps[:i+1]); {
			case !hasItems[key]:
				continue
			case s.domain != "":
				words = append(slices.Clone(s.words), s.domain)
			case !s.isPlural && isReadAlone[key] && (!s.hasID || i < len(d.steps)-1):
				words = append([]string{"current"}, s.words...)
			default:
				continue
			}
			d.steps[i].words, d.steps[i].key = words, newStep(words).key
		}
	}
}

// dropSharedPrefix drops the first steps while nine in ten operations have them, and none ends there.
// The tenth is for such as /health beside /shop/v1/….
func dropSharedPrefix(drafts []*draft) {
	for {
		uses, isEnd, shared := map[string]int{}, map[string]bool{}, ""
		for _, d := range drafts {
			if len(d.steps) > 0 {
				key := d.steps[0].key
				isEnd[key] = isEnd[key] || len(d.steps) == 1
				if uses[key]++; 10*uses[key] >= 9*len(drafts) {
					shared = key
				}
			}
		}
		if shared == "" || isEnd[shared] {
			return
		}
		for _, d := range drafts {
			if len(d.steps) > 0 && d.steps[0].key == shared {
				d.spare, d.steps = append(d.spare, d.steps[0].words...), d.steps[1:]
			}
		}
	}
}

// startAtTags makes a scope of the steps before the one that the tag names, as of /repos/{repo} before /issues.
// It leaves them where that resource also stands alone, since /teams/{id}/users/{id} is not the user itself.
func startAtTags(drafts []*draft) {
	standsAlone := map[string]bool{}
	for _, d := range drafts {
		if first := slices.IndexFunc(d.steps, func(s step) bool { return s.hasID }); first >= 0 {
			standsAlone[d.steps[first].key] = true
		}
	}
	// All operations of a resource start at the same step, whatever their tags.
	starts := map[string]int{}
	for _, d := range drafts {
		start := slices.IndexFunc(d.steps, func(s step) bool { return len(unsaid(s.words, d.tag)) == 0 })
		for start > 0 && !d.steps[start-1].hasID {
			start--
		}
		if start > 0 && !standsAlone[d.steps[start].key] && !isAction(d.steps[start:]) {
			starts[resourceKey(d.steps[:start+1])] = start
		}
	}
	for _, d := range drafts {
		for i := range d.steps {
			if start, found := starts[resourceKey(d.steps[:i+1])]; found {
				d.scope, d.steps = d.steps[:start], d.steps[start:]
				break
			}
		}
	}
}

func isAction(steps []step) bool {
	return len(steps) == 1 && !steps[0].isPlural && isKnownVerb(steps[0].words[0])
}

// dropRepeats takes from each step the words of those before it, and an inner "list", which the verb would repeat.
func (d *draft) dropRepeats() {
	var kept []step
	for _, s := range d.steps {
		words := unsaid(s.words, stepWords(kept))
		if inner := slices.Index(words, "list"); inner > 0 && inner < len(words)-1 && !isKnownVerb(words[0]) {
			words = slices.Delete(words, inner, inner+1)
		}
		switch last := len(kept) - 1; {
		case len(words) > 0 && len(words) < len(s.words) && !prepositions.has(words[len(words)-1]):
			s.words, s.key = words, newStep(words).key
		case len(words) == 0 && !kept[last].hasID && kept[last].domain == "" && len(unsaid(s.words, kept[last].words)) == 0:
			kept[last].hasID, kept[last].isPlural = s.hasID, s.isPlural
			continue
		case len(words) == 0 && s.isPlural && s.key+"list" == kept[last].key: // as in /user-lists/{id}/users
			s.words, s.key = []string{"items"}, "item"
		}
		kept = append(kept, s)
	}
	d.steps = kept
}
