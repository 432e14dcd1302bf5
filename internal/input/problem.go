package input

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxProblems bounds how many problems are reported, and so the work done
// on input that is wrong throughout.
const MaxProblems = 100

// Problem is one thing wrong with a call's input.
type Problem struct {
	Path     string // by JSON names: "rules[0].port"; empty for the input as a whole
	Message  string
	Expected string
	Received string
	Hint     string
	Source   Source
	Missing  *Field // the required field that has no value
	Err      error  // what a Validate method returned
}

// place is where a value stands, as a path for programs and a label for people.
type place struct {
	key, name string
	source    Source
	// ordinal counts a list's items from 1. It is spelled out only for a problem.
	ordinal int
}

func (p place) path() string  { return p.key + p.index() }
func (p place) label() string { return p.name + p.index() }

func (p place) index() string {
	if p.ordinal == 0 {
		return ""
	}
	return "[" + strconv.Itoa(p.ordinal-1) + "]"
}

func (p place) item(i int) place { return place{p.path(), p.label(), p.source, i + 1} }

func (p place) member(key string) place {
	return place{key: strings.TrimPrefix(p.path()+".", ".") + key, name: p.label() + "." + key, source: p.source}
}

// OneOf writes choices as "a|b", or returns none when there are none.
func OneOf(choices []string, none string) string {
	if len(choices) == 0 {
		return none
	}
	return strings.Join(choices, "|")
}

// shorten keeps an echo of huge input from becoming a huge error.
func shorten(text string) string {
	const limit = 200
	if len(text) <= limit {
		return text
	}
	end := limit
	for end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

func article(noun string) string {
	switch {
	case noun == "null":
		return noun
	case strings.ContainsRune("aeiou", rune(noun[0])):
		return "an " + noun
	}
	return "a " + noun
}
