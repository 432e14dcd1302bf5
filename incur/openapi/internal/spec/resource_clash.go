package spec

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/text/names"
)

// settleClashes makes the names of rivals longer, until each is its own.
func settleClashes(drafts []*draft) {
	ways := []func([]*draft){byCount, byScope, byWholeScope, byWayOfUpdating, bySpareWords, byPlaceholder, byMethod, byID, bySpelling}
	for _, rivals := range rivalsAmong(drafts) {
		settle(rivals, ways)
	}
}

// settle tries each way to tell rivals apart, in order. None keeps the name that they shared.
func settle(rivals []*draft, ways []func([]*draft)) {
	shared := rivals[0].name()
	if len(ways) > 0 {
		ways[0](rivals)
		for _, still := range rivalsAmong(rivals) {
			settle(still, ways[1:])
		}
	}
	hasItem := slices.ContainsFunc(rivals, func(d *draft) bool { return d.end.hasID })
	isScoped := slices.ContainsFunc(rivals, func(d *draft) bool { return d.lastPlaceholder != nil })
	for _, d := range rivals {
		switch {
		case d.name() != shared:
		case d.lastPlaceholder != nil:
			d.tail = slices.Concat(d.tail, []string{"by"}, d.placeholder())
		case hasItem:
			d.tail = append(d.tail, "without", "id")
		case isScoped:
			d.tail = append(d.tail, "unscoped")
		default:
			d.tail = append(d.tail, "plain")
		}
	}
}

// rivalsAmong returns each set of drafts that have the same words.
func rivalsAmong(drafts []*draft) (sets [][]*draft) {
	byWords := map[string][]*draft{}
	for _, d := range drafts {
		words := d.group + " " + d.name()
		byWords[words] = append(byWords[words], d)
	}
	for _, rivals := range byWords {
		if len(rivals) > 1 {
			sets = append(sets, rivals)
		}
	}
	return sets
}

// extend adds to each name the words that it is offered, but for those that all are offered.
func extend(rivals []*draft, preposition string, offer func(*draft) []string) {
	offers, uses := make([][]string, len(rivals)), map[string]int{}
	for i, d := range rivals {
		for _, word := range offer(d) {
			if !slices.Contains(offers[i], word) {
				offers[i] = append(offers[i], word)
				uses[word]++
			}
		}
	}
	for i, d := range rivals {
		words := slices.DeleteFunc(offers[i], func(word string) bool { return uses[word] == len(rivals) })
		if len(words) > 0 && preposition != "" && !slices.Contains(d.tail, preposition) {
			d.tail = append(d.tail, preposition)
		}
		d.tail = append(d.tail, words...)
	}
}

// said returns the words that the name has so far.
func (d *draft) said() []string { return names.Split(d.group + " " + d.name()) }

func byScope(rivals []*draft) {
	extend(rivals, "for", func(d *draft) []string {
		if len(d.scope) == 0 {
			return nil
		}
		return d.scope[len(d.scope)-1].singular()
	})
}

func byWholeScope(rivals []*draft) {
	extend(rivals, "of", func(d *draft) (words []string) {
		for _, s := range d.scope {
			words = append(words, s.singular()...)
		}
		return unsaid(words, d.said())
	})
}

func hasSeveralMethods(rivals []*draft) bool {
	return slices.ContainsFunc(rivals, func(d *draft) bool { return d.Method != rivals[0].Method })
}

func byWayOfUpdating(rivals []*draft) {
	if rivals[0].verb != "update" || !hasSeveralMethods(rivals) {
		return
	}
	for _, d := range rivals {
		switch d.Method {
		case http.MethodPut:
			d.verb = "replace"
		case http.MethodPatch:
			d.verb = "patch"
		}
	}
}

func bySpareWords(rivals []*draft) {
	extend(rivals, "", func(d *draft) []string { return slices.DeleteFunc(slices.Clone(d.spare), frameworkWords.has) })
}

// byCount tells an operation on a collection from the same on one of its items.
func byCount(rivals []*draft) {
	if !slices.ContainsFunc(rivals, func(d *draft) bool { return d.end.hasID }) {
		return
	}
	for _, d := range rivals {
		if d.end.isPlural && !d.end.hasID {
			d.tail = append(d.tail, "many")
		}
	}
}

// placeholder returns the words of the last placeholder, if possible only those that the name lacks.
func (d *draft) placeholder() []string {
	if words := unsaid(d.lastPlaceholder, d.said()); len(words) > 0 {
		return words
	}
	return d.lastPlaceholder
}

func byPlaceholder(rivals []*draft) {
	first := rivals[0].placeholder()
	if !slices.ContainsFunc(rivals, func(d *draft) bool { return !slices.Equal(d.placeholder(), first) }) {
		return
	}
	for _, d := range rivals {
		if d.lastPlaceholder != nil {
			d.tail = slices.Concat(d.tail, []string{"by"}, d.placeholder())
		}
	}
}

// bySpelling tells /refund from /refunds, at the price of a repeated word.
func bySpelling(rivals []*draft) {
	extend(rivals, "", func(d *draft) []string { return lastFew(names.Words(d.Path)) })
}

func byMethod(rivals []*draft) {
	if hasSeveralMethods(rivals) {
		for _, d := range rivals {
			d.tail = append(append(d.tail, "via"), names.Words(d.Method)...)
		}
	}
}

func byID(rivals []*draft) {
	extend(rivals, "", func(d *draft) []string {
		isNoise := func(word string) bool {
			return usualVerb(word) != "" || prepositions.has(word) || word == "and" || word == "or"
		}
		return slices.DeleteFunc(unsaid(withoutFramework(d.id), d.said()), isNoise)
	})
}

// giveNames sets the names of the drafts' entries. One that is a group's, or another operation's id,
// gets its method. A number is the last resort.
func giveNames(drafts []*draft) {
	slices.SortStableFunc(drafts, func(a, b *draft) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Method, b.Method))
	})
	taken, isGroup, owners := names.Taken{}, map[string]bool{}, map[string]*draft{}
	for _, d := range drafts {
		for group := d.group; group != "" && !isGroup[group]; group, _ = SplitLast(group) {
			isGroup[taken.Claim(group)] = true
		}
		if owners[d.ID] == nil {
			owners[d.ID] = d
		}
	}
	for _, d := range drafts {
		d.Group, d.Name = d.group, d.name()
		if owner := owners[d.Words()]; isGroup[d.Words()] || owner != nil && owner != d {
			d.Name = names.Slug(d.Name + "-via-" + d.Method)
		}
		_, d.Name = SplitLast(taken.Claim(d.Words()))
	}
	for _, d := range drafts {
		if d.stream != nil {
			d.stream.Group, d.stream.Name = SplitLast(taken.Claim(d.Words() + "-stream"))
		}
	}
}
