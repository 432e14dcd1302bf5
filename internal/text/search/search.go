// Package search ranks commands by how well they answer a few words. It is the
// one ranker behind --search, MCP's search_tools and the advice on an unknown command.
package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/text/names"
)

// Entry is what can be read of a command.
type Entry struct {
	// Name is the whole name, with its groups. Aliases are other names, or parts of one.
	Name                 string
	Aliases              []string
	Summary, Description string
	// Flags holds the names of flags and arguments, Choices the values that they list, and Help their texts.
	Flags, Choices, Help []string
	ReadOnly, Deprecated bool
}

// Match is an entry in which some of the words were found.
type Match struct {
	Index int
	// IsWhole is set if all were found, and not merely in a description.
	IsWhole bool
	score   float64
}

// CheapToLoad is the value of an annotation on a mount whose groups and commands are loaded
// from memory, so that they may be searched for a name that a caller has only guessed.
type CheapToLoad struct{}

// What a word counts for, by where it is found.
const (
	inName        = 1.0
	inSummary     = 0.8
	inChoices     = 0.5
	inFlags       = 0.35
	inDescription = 0.25
	inHelp        = 0.15
)

// Rank returns the entries that match words, the best first, and else in their order.
//
// A word counts by the best place where an entry has it, and for more if few entries have it. An entry gains if
// the words cover much of its name and summary, and loses if it reads where they ask for a change, or the reverse.
func Rank(words string, entries []Entry) []Match {
	q := newQuery(words)
	readings := make([]reading, len(entries))
	holders := make([]float64, len(q.terms))
	for i := range entries {
		readings[i] = q.read(&entries[i])
		for t, strength := range readings[i].strengths {
			holders[t] += strength
		}
	}
	var matches []Match
	for i, r := range readings {
		m := Match{Index: i, IsWhole: true}
		for t, strength := range r.strengths {
			m.score += strength * math.Log(1+float64(len(entries))/(1+holders[t]))
			m.IsWhole = m.IsWhole && strength > inDescription
		}
		m.score *= (1 + 0.5*r.nameCovered + 0.3*r.summaryCovered) * q.fitness(&entries[i])
		if q.isNameOf(&entries[i]) {
			m.score, m.IsWhole = math.Inf(1), true
		}
		if m.score > 0 && (m.IsWhole || q.hasSubject(r)) {
			matches = append(matches, m)
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.score, a.score) })
	return matches
}

// reading is what a query has found in an entry.
type reading struct {
	// strengths has, for each term, the best of its finds.
	strengths []float64
	// hasItself says of each term whether it was found as it is.
	hasItself []bool
	// These are the shares of the entry's words that were asked for.
	nameCovered, summaryCovered float64
}

func (q *query) read(e *Entry) reading {
	r := reading{strengths: make([]float64, len(q.terms)), hasItself: make([]bool, len(q.terms))}
	r.nameCovered = q.find(&r, inName, e.Name)
	r.summaryCovered = q.find(&r, inSummary, e.Summary)
	q.find(&r, inName, e.Aliases...)
	q.find(&r, inChoices, e.Choices...)
	q.find(&r, inFlags, e.Flags...)
	q.find(&r, inDescription, e.Description)
	q.find(&r, inHelp, e.Help...)
	return r
}

// find adds to r what texts hold, and returns the share of their words that were asked for.
func (q *query) find(r *reading, weight float64, texts ...string) (covered float64) {
	count := 0
	for _, text := range texts {
		for _, token := range names.Split(text) {
			for _, closeness := range q.closenessOf(token) {
				count++
				best := 0.0
				for t, c := range closeness {
					r.strengths[t], best = max(r.strengths[t], weight*c), max(best, c)
					r.hasItself[t] = r.hasItself[t] || c == same
				}
				covered += best
			}
		}
	}
	return covered / float64(max(count, 1))
}

// hasSubject reports whether r has more than a synonym of a verb, which half of all commands have.
func (q *query) hasSubject(r reading) bool {
	for t, strength := range r.strengths {
		if strength > 0 && (!q.terms[t].isVerb || r.hasItself[t]) {
			return true
		}
	}
	return false
}

// fitness is below 1 for an entry that is unlikely to be wanted, whatever words it has.
func (q *query) fitness(e *Entry) float64 {
	fitness := 1.0
	if e.ReadOnly && q.writes || !e.ReadOnly && q.reads {
		fitness *= 0.7
	}
	if e.Deprecated {
		fitness *= 0.8
	}
	return fitness
}

func (q *query) isNameOf(e *Entry) bool {
	isAsked := func(name string) bool {
		return q.whole != "" && strings.EqualFold(strings.Join(names.Split(name), " "), q.whole)
	}
	return isAsked(e.Name) || slices.ContainsFunc(e.Aliases, isAsked)
}
