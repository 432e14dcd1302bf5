package search

import (
	"slices"
	"strings"
	"unicode"
)

// How well one word stands for another.
const (
	same     = 1.0
	related  = 0.7 // one begins the other, or they differ only in their endings
	synonym  = 0.7
	narrower = 0.4 // the query names a kind of what the command does, as to close is to edit
)

// fillers are the words of a question that say nothing about a command.
const fillers = " a an the of to for from in on at by with into inside about and or as is are be do does can how what which that this" +
	" it its i am we want need please some "

// verbs are the usual names of each kind of action.
var verbs = []struct {
	synonyms string
	// narrower holds verbs for a special case, which most APIs offer only under one of the synonyms.
	narrower string
	reads    bool
}{
	{synonyms: "list ls browse enumerate search find", narrower: "count show", reads: true},
	{synonyms: "get show view read fetch retrieve describe inspect display see", narrower: "check download find lookup", reads: true},
	{synonyms: "create add new make post generate register", narrower: "open upload send submit give grant buy write start attach invite"},
	{synonyms: "update edit change modify patch set put replace", narrower: "close reopen rename move assign enable disable mark reset archive"},
	{synonyms: "delete remove rm destroy drop erase purge", narrower: "cancel clear revoke leave"},
	{synonyms: "stop cancel abort halt kill terminate"},
	{synonyms: "run execute exec start launch trigger"},
}

// nouns are further words that mean the same in most APIs.
var nouns = []string{"my me mine who whoami self current authenticated", "pr prs pull", "db database", "dir directory folder"}

func holds(list, word string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(known string) bool { return stem(known) == word })
}

// stem cuts off the ending of a plural, a participle or an action, so that the forms of an English word are equal.
func stem(word string) string {
	const shortest = 3
	cut := func(endings ...string) bool {
		for _, ending := range endings {
			if rest, found := strings.CutSuffix(word, ending); found && len(rest) >= shortest {
				word = rest
				return true
			}
		}
		return false
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut("s")
	}
	if !strings.HasSuffix(word, "setting") && cut("ing", "ed") {
		if last := len(word) - 1; last >= shortest && word[last] == word[last-1] && !strings.ContainsRune("lsz", rune(word[last])) {
			word = word[:last] // as in "stopped"
		}
	}
	if strings.HasSuffix(word, "tion") && len(word) >= len("creation") {
		cut("ion")
	}
	if cut("ie", "y", "i") {
		return word + "i"
	}
	cut("e")
	return word
}

// isRelated takes "repo" for "repository" and "react" for "reaction", but not "a" for "add".
func isRelated(word, asked string) bool {
	const shortestPrefix, shortestStem = 3, 5
	shared := 0
	for shared < min(len(word), len(asked)) && word[shared] == asked[shared] {
		shared++
	}
	unshared := min(len(word), len(asked)) - shared
	return unshared == 0 && shared >= shortestPrefix || unshared == 1 && shared >= shortestStem ||
		asked[0] > unicode.MaxASCII && strings.Contains(word, asked) // some scripts have no spaces
}
