package search

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/text/names"
)

// maxTerms bounds the work that one query can ask for.
const maxTerms = 32

type query struct {
	whole string // all its words, with one space between them
	terms []term
	// reads or writes is set by the first verb, if there is one.
	reads, writes bool
	// known holds what closenessOf has returned, since the texts of a tool repeat few words often.
	known map[string][][]float64
}

// term is a word that is asked for.
type term struct {
	stem   string
	isVerb bool
	// others are the stems of further words that can stand for it, and how well.
	others map[string]float64
}

func newQuery(text string) *query {
	q := &query{whole: strings.Join(names.Split(text), " "), known: map[string][][]float64{}}
	words := names.Words(strings.ReplaceAll(text, "'s ", " "))
	if telling := slices.DeleteFunc(slices.Clone(words), isFiller); len(telling) > 0 {
		words = telling
	}
	for _, word := range words {
		if s := stem(word); len(q.terms) < maxTerms && !slices.ContainsFunc(q.terms, func(t term) bool { return t.stem == s }) {
			q.addTerm(s)
		}
	}
	return q
}

// HasTerms reports whether text has a word that can tell commands apart.
func HasTerms(text string) bool {
	return slices.ContainsFunc(names.Words(text), func(word string) bool { return !isFiller(word) })
}

func isFiller(word string) bool { return strings.Contains(fillers, " "+word+" ") }

func (q *query) addTerm(word string) {
	t := term{stem: word, others: map[string]float64{}}
	for _, kind := range verbs {
		closeness := synonym
		if !holds(kind.synonyms, word) {
			closeness = narrower
			if !holds(kind.narrower, word) {
				continue
			}
		}
		for other := range strings.FieldsSeq(kind.synonyms) {
			t.others[stem(other)] = max(t.others[stem(other)], closeness)
		}
		t.isVerb = true
		if !q.reads && !q.writes {
			q.reads, q.writes = kind.reads, !kind.reads
		}
	}
	for _, kind := range nouns {
		if holds(kind, word) {
			for other := range strings.FieldsSeq(kind) {
				t.others[stem(other)] = synonym
			}
		}
	}
	q.terms = append(q.terms, t)
}

// closenessOf returns, for each telling word of a token such as pageSize, how well it stands for each term.
func (q *query) closenessOf(token string) [][]float64 {
	all, found := q.known[token]
	if found {
		return all
	}
	for _, word := range names.Words(token) {
		closeness, s := make([]float64, len(q.terms)), stem(word)
		for i, t := range q.terms {
			switch {
			case s == t.stem:
				closeness[i] = same
			case isFiller(word):
			case isRelated(s, t.stem):
				closeness[i] = related
			default:
				closeness[i] = t.others[s]
			}
		}
		if !isFiller(word) || slices.Contains(closeness, same) {
			all = append(all, closeness)
		}
	}
	q.known[token] = all
	return all
}
