package spec

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/text/names"
)

func (d *draft) isRead() bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions, MethodQuery}, d.Method)
}

// last returns the last step, or the zero step if there is none.
func (d *draft) last() step {
	if len(d.steps) == 0 {
		return step{}
	}
	return d.steps[len(d.steps)-1]
}

// dropLast removes the last step, and returns its words.
func (d *draft) dropLast() []string {
	words := d.last().words
	d.steps = d.steps[:len(d.steps)-1]
	return words
}

// verbOfID returns the verb that the operationId has, or "". One of the usual five counts wherever it
// stands. Any other may be a noun, so it must come first, or after what the id says of its resource.
func (d *draft) verbOfID() string {
	nouns := slices.Concat(stepWords(d.scope), stepWords(d.steps), d.tag)
	for i, word := range d.id {
		isNoun := mentions(nouns, word) && (i > 0 || slices.Contains(nouns, word) || len(d.id) > 1 && isKnownVerb(d.id[1]))
		isInPlace := usualVerb(word) != "" && (d.isRead() || word != "list") || len(unsaid(d.id[:i], nouns)) == 0 || i == 1 && strings.Contains(d.ID, "_")
		if isKnownVerb(word) && isInPlace && !isNoun {
			return word
		}
	}
	return ""
}

// isNamedByTag reports a GET whose tag has the verb of its last step, which is thus a noun, as /update is for the tag Updates.
func (d *draft) isNamedByTag() bool {
	words := d.last().words
	return d.isRead() && len(words) == 1 && mentions(d.tag, words[0]) && !readingVerbs.has(words[0]) && len(d.id) == 0
}

// readsWhatIsNew reports a GET such as /notifications/new, in which "new" is no verb. It needs a last step.
func (d *draft) readsWhatIsNew() bool { return d.isRead() && d.last().words[0] == "new" }

// readCall reads a last step such as getUserById as a usual verb, a resource and what follows.
func (d *draft) readCall(at *resource) {
	last := d.last()
	if len(last.words) == 0 || usualVerb(last.words[0]) == "" || at.isNoun() || d.isNamedByTag() || d.readsWhatIsNew() {
		return
	}
	// A name such as read-progress or update-policy is a noun if several methods or the id say so.
	if idVerb := usualVerb(d.verbOfID()); len(last.words) > 1 && (at.hasSeveralMethods || d.isRead() && idVerb != "") {
		return
	}
	d.verb, d.isVerbInPath = last.words[0], true
	words := slices.DeleteFunc(slices.Clone(d.dropLast()[1:]), func(word string) bool { return word == "async" })
	if len(words) > 0 && words[0] == "all" && usualVerb(d.verb) == "get" {
		d.verb, words = "list", words[1:]
	}
	if start := slices.IndexFunc(words, prepositions.has); start >= 0 {
		if words, d.tail = words[:start:start], words[start:]; slices.Equal(d.tail, []string{"by", "id"}) {
			d.tail, d.lastPlaceholder = nil, d.tail[1:]
		}
	}
	if len(words) > 0 && usualVerb(d.verb) == "get" && newStep(words).isPlural && !last.hasID {
		d.verb = "list"
	}
	switch words = unsaid(words, stepWords(d.steps)); {
	case len(words) == 0:
	case slices.Contains([]string{"all", "and", "many", "or"}, words[0]):
		d.tail = slices.Concat(words, d.tail)
	default:
		d.steps = append(d.steps, newStep(words))
		d.steps[len(d.steps)-1].hasID = last.hasID && !d.last().isPlural
	}
}

// chooseVerb sets the verb. It comes from the path, or else from the id, or else from the method.
// If saysList is set, the document's ids tell a list from a get.
func (d *draft) chooseVerb(at *resource, saysList bool) {
	idVerb := d.verbOfID()
	switch {
	case d.Method == "":
		d.verb = "broken"
	case d.isVerbInPath:
		if usualVerb(d.verb) != "get" || d.tail == nil || !d.isRead() {
			d.verb = usualVerb(d.verb)
		}
	case d.endsInAction(at, idVerb):
		d.action = resourceKey(d.steps)
		words := d.dropLast()
		d.verb, d.tail, d.isVerbInPath = words[0], words[1:], true
	case d.suits(idVerb) && !d.isUsualHere(idVerb):
		d.verb, d.tail = idVerb, d.restOfVerb(idVerb)
		// With a verb of its own, as in users/follow, the id has said all that matters.
		if len(d.steps) > 1 && !d.isRead() && !mentions(d.id, d.last().words[len(d.last().words)-1]) && at.below == 1 && len(d.id) < 3 {
			d.spare = append(d.spare, d.dropLast()...)
		}
	default:
		d.verb = d.verbOfMethod(at, idVerb, saysList)
		if last := d.last(); last.isPlural && !last.hasID && at.hasItems && (d.verb == "delete" || d.verb == "update") {
			d.tail = []string{"many"}
		}
	}
	if !d.isVerbInPath {
		d.tail = append(d.tail, d.variantOfID()...)
	}
	d.keepVerbHonest()
}

// restOfVerb returns the words without which the id's verb says too little, as in mark-read and enable-or-disable.
func (d *draft) restOfVerb(verb string) []string {
	rest := d.id[slices.Index(d.id, verb)+1:]
	switch {
	case len(rest) > 1 && (rest[0] == "or" || rest[0] == "and"):
		return slices.Clone(rest[:2])
	case len(rest) > 0 && verb == "mark":
		return unsaid(rest[len(rest)-1:], stepWords(d.steps))
	}
	return nil
}

// variantOfID returns the end of an id that marks the less usual of two operations, as with-form and for-all-namespaces do.
func (d *draft) variantOfID() []string {
	end := d.id[max(len(d.id)-3, 0):]
	switch {
	case len(end) < 3:
	case end[0] == "for" && end[1] == "all":
		return end
	case end[1] == "with" && !mentions(stepWords(d.steps), end[2]):
		return end[1:]
	}
	return nil
}

// endsInAction reports whether the last step says what to do, as in /jobs/{id}/cancel.
func (d *draft) endsInAction(at *resource, idVerb string) bool {
	last := d.last()
	if len(last.words) == 0 || d.isNamedByTag() || d.readsWhatIsNew() {
		return false
	}
	first := last.words[0]
	switch {
	case at.isNoun(): // but for /jobs/{id}/restore beside /jobs/{id}/restore/status
		return isAction([]step{last}) && len(d.steps) > 1 && d.Method == http.MethodPost && !at.hasSeveralMethods && at.below < 6
	case at.hasSeveralMethods && len(d.id) > 0 && usualVerb(d.id[0]) != "" && !mentions(d.id[:1], first):
		return false
	case d.Method == http.MethodDelete:
		return removingVerbs.has(first) && !at.hasSeveralMethods
	case d.Method == http.MethodGet && len(last.words) > 1:
		return readingVerbs.has(first) && !at.hasSeveralMethods && (idVerb == "" || !last.isPlural)
	case d.Method == http.MethodGet:
		return isKnownVerb(first) && (!at.hasSeveralMethods || readingVerbs.has(first)) && (readingVerbs.has(first) || idVerb == "")
	case d.isRead():
		return false
	case isKnownVerb(first):
		return len(last.words) == 1 || !at.hasSeveralMethods && (!last.isPlural || len(d.id) == 0 || usualVerb(d.id[0]) == "")
	}
	// Django ends the id of every POST in "create", so only an id's first word counts here.
	hasOtherVerb := idVerb != "" && (idVerb == d.id[0] || usualVerb(idVerb) != "create")
	return d.Method == http.MethodPost && !last.isPlural && !last.hasID && !at.hasSeveralMethods && !hasOtherVerb
}

// suits reports whether a verb that is not one of the usual five can be true of the method.
func (d *draft) suits(verb string) bool {
	switch {
	case verb == "" || usualVerb(verb) != "":
		return false
	case verb == "connect":
		return true
	case d.Method == http.MethodDelete:
		return removingVerbs.has(verb) || strings.HasPrefix(verb, "un")
	case d.isRead():
		return d.Method == http.MethodGet && (readingVerbs.has(verb) || verb == d.id[0])
	}
	return true
}

// isUsualHere reports whether add, save or remove only means create, update or delete. Below another
// resource it may not: removing a team's member deletes no user.
func (d *draft) isUsualHere(verb string) bool {
	isBelowAnother := len(d.steps) > 1 && d.steps[len(d.steps)-2].hasID && len(d.id) > 1
	return verb == "save" || (verb == "add" && d.Method == http.MethodPost || verb == "remove" && d.Method == http.MethodDelete) && !isBelowAnother
}

func (d *draft) verbOfMethod(at *resource, idVerb string, saysList bool) string {
	last, usual := d.last(), usualVerb(idVerb)
	switch d.Method {
	case http.MethodGet:
		isTrusted := usual == "get" && saysList
		switch {
		case usual == "list":
			return "list"
		case last.hasID || len(d.steps) == 0:
			return "get"
		case slices.Contains(d.id, "all"), d.answersWithList():
			return "list"
		case at.hasItems && (last.isPlural || !isTrusted || strings.HasSuffix(last.key, "s")):
			return "list"
		case last.isPlural && (!isTrusted || len(d.steps) == 1 && !at.hasChildren):
			return "list"
		}
		return "get"
	case http.MethodPost:
		switch {
		case usual != "":
			return usual
		case last.hasID && !at.hasSeveralMethods: // Nothing shows that there is a thing to update.
			return "post"
		case last.hasID, idVerb == "save" && !at.hasItems:
			return "update"
		}
		return "create"
	case http.MethodPut, http.MethodPatch:
		if usual == "delete" || usual == "create" && !slices.Contains(d.id, "or") {
			return usual
		}
		return "update"
	}
	return cmp.Or(names.Slug(d.Method), "call")
}

// keepVerbHonest changes a verb that promises less than the method does.
func (d *draft) keepVerbHonest() {
	switch usual := usualVerb(d.verb); {
	case d.isRead():
	case d.Method == http.MethodDelete && usual != "" && usual != "delete":
		d.verb, d.tail = "delete", append([]string{d.verb}, d.tail...)
	case usual == "get":
		d.verb = "request"
	case usual == "list":
		d.verb, d.tail = "request", append([]string{"list"}, d.tail...)
	}
}
