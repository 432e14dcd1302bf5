package surface

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// alternative is one form of a union, with one type at most.
type alternative struct {
	form
	// tags holds the choices of each property that has some.
	tags map[string][]jsonx.Value
	// words counts the pieces of its text.
	words map[string]int
}

// compareUnions compares each old form of an input with the nearest new one, and each new form of an output with the
// nearest old one. Nearness is judged without descending, which keeps the work linear. A wrong guess can only add a break.
func (r reading) compareUnions(before, after []jsonx.Value) {
	olds, news := alternatives(before, r.differ.before), alternatives(after, r.differ.after)
	if r.isInput() {
		for _, old := range olds {
			r.descend("", old.text, r.nearest(old, news, false).text)
		}
	} else {
		matched := map[*alternative]bool{}
		for _, now := range news {
			old := r.nearest(now, olds, true)
			matched[old] = true
			r.descend("", old.text, now.text)
		}
		// A form that has lost a field may now look like another one.
		for _, old := range olds {
			heirs := slices.DeleteFunc(slices.Clone(news), func(now *alternative) bool { return matched[old] || r.clashes(old, now) > 0 })
			if len(heirs) > 0 {
				r.descend("", old.text, r.nearest(old, heirs, false).text)
			}
		}
	}
	if len(before) != len(after) {
		r.add(false, "the number of forms of %s changed from %d to %d", here, len(before), len(after))
	}
}

// compareTexts is for a union with too many forms to list. Its text must stay the same, and what it refers to is compared.
func (r reading) compareTexts() {
	if jsonschema.Bare(r.before) != jsonschema.Bare(r.after) {
		r.add(true, "%s has changed, and has over %d forms, which are too many to compare", here, jsonschema.MaxForms)
		return
	}
	for _, name := range jsonschema.Refs(r.before) {
		r.descend("", r.differ.before[name], r.differ.after[name])
	}
}

func alternatives(forms []jsonx.Value, library jsonschema.Library) (all []*alternative) {
	for _, text := range forms {
		whole := alternative{form: readForm(text), tags: map[string][]jsonx.Value{}}
		for name, property := range whole.keywords["properties"].Members() {
			if choices := jsonschema.Choices(library.Top(property)); choices != nil {
				whole.tags[name] = choices
			}
		}
		if len(whole.types) <= 1 {
			all = append(all, &whole)
			continue
		}
		for _, name := range whole.types {
			all = append(all, &alternative{form: readForm(jsonschema.OfType(text, name)), tags: whole.tags})
		}
	}
	return all
}

// nearest returns the candidate with a's type and tags. Among several it prefers the fewest breaks at the top, and then the
// most similar text. isNew says which of the manifests a is from.
func (r reading) nearest(a *alternative, candidates []*alternative, isNew bool) *alternative {
	if i := slices.IndexFunc(candidates, func(c *alternative) bool { return c.text == a.text }); i >= 0 {
		return candidates[i]
	}
	inOrder := func(c *alternative) (before, after *alternative) {
		if isNew {
			return c, a
		}
		return a, c
	}
	candidates = least(candidates, func(c *alternative) int { return r.clashes(inOrder(c)) })
	candidates = least(candidates, func(c *alternative) int { return r.breaksAtTop(inOrder(c)) })
	return least(candidates, a.distance)[0]
}

// least returns the candidates of the lowest cost.
func least(candidates []*alternative, cost func(*alternative) int) (best []*alternative) {
	if len(candidates) == 1 {
		return candidates
	}
	lowest := 0
	for _, c := range candidates {
		switch n := cost(c); {
		case best == nil || n < lowest:
			best, lowest = []*alternative{c}, n
		case n == lowest:
			best = append(best, c)
		}
	}
	return best
}

// clashes is 2 for forms whose types do not fit, 1 for those that a tag tells apart, and otherwise 0.
func (r reading) clashes(before, after *alternative) int {
	if r.isInput() && !covers(after.types, before.types) || !r.isInput() && !covers(before.types, after.types) {
		return 2
	}
	for name, olds := range before.tags {
		if news := after.tags[name]; news != nil && len(missingFrom(news, olds)) == len(olds) {
			return 1
		}
	}
	return 0
}

func (r reading) breaksAtTop(before, after *alternative) (n int) {
	if r.differ.work += len(before.text) + len(after.text); r.differ.work > maxWork {
		return 0
	}
	// What a trial would descend to is not kept.
	scratch := schemaDiffer{before: r.differ.before, after: r.differ.after, known: map[pair]*contrast{}}
	trial := reading{&contrast{pair: r.pair}, &scratch}
	trial.compareForms(before.form, after.form)
	for _, found := range trial.notes {
		if found.breaks {
			n++
		}
	}
	return n
}

// distance counts the pieces of text that only one of the two has.
func (a *alternative) distance(b *alternative) (n int) {
	for _, pair := range [][2]map[string]int{{a.pieces(), b.pieces()}, {b.pieces(), a.pieces()}} {
		for word, count := range pair[0] {
			n += max(count-pair[1][word], 0)
		}
	}
	return n
}

func (a *alternative) pieces() map[string]int {
	if a.words == nil {
		a.words = map[string]int{}
		for word := range strings.FieldsFuncSeq(string(a.text), func(c rune) bool { return strings.ContainsRune("{}[],", c) }) {
			a.words[word]++
		}
	}
	return a.words
}
