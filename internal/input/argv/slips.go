package argv

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

// This file finds the words that could be read, but hardly as they were meant.

// PastedFlag returns the known flag that word would be, had a word processor or
// a web page not changed its dashes or the space before it. Otherwise it returns "".
func (s Scope) PastedFlag(word string) string {
	isForeign := func(r rune) bool { return r > unicode.MaxASCII }
	if !strings.HasPrefix(word, " -") && !strings.ContainsFunc(word, isForeign) {
		return ""
	}
	name, _, _ := strings.Cut(word[strings.LastIndex(word, "\u00a0")+1:], "=")
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Pd, r) || r == '−':
			return '-'
		case unicode.Is(unicode.Cf, r) || r == unicode.ReplacementChar:
			return -1
		}
		return r
	}, strings.TrimSpace(name))
	switch bare := strings.TrimLeft(name, "-"); {
	case bare == name || bare == "" || strings.HasPrefix(word, name):
		return ""
	case s.Owner("--"+bare) != nil:
		return "--" + bare
	case !strings.ContainsFunc(bare, func(letter rune) bool { return s.short(letter) == nil }):
		return "-" + bare
	}
	return ""
}

// PastedProblem reports word, which stands for flag.
func PastedProblem(word, flag string) input.Problem {
	cause := "a stray space or invisible character"
	if !strings.Contains(word, flag) {
		cause = "a long dash in place of hyphens"
	}
	return input.Problem{
		Path: names.Camel(flag), Message: fmt.Sprintf("%q has %s", excerpt.Of(word), cause), Expected: flag, Received: word,
		Hint: "Type " + flag + " again. If the word is no flag, put it after -- or an equals sign.",
	}
}

// longWithOneDash returns the long flag that word spells with one dash, or "".
func (s Scope) longWithOneDash(word string) string {
	name, _, _ := strings.Cut(word, "=")
	if len(name) > len("-f") && name[1] != '-' && s.Owner("-"+name) != nil {
		return "-" + name
	}
	return ""
}

// cannotBeFlag reports text such as "- first point" or "---", which begins as a flag does.
func (s Scope) cannotBeFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return strings.HasPrefix(word, "---") || strings.ContainsFunc(name, unicode.IsSpace) && s.short(rune(word[1])) == nil
}

// strayValue is a plain word that follows a flag whose value needs an equals sign, and could be that value.
type strayValue struct {
	flag  *input.Field
	label string // as typed
	index int    // among the plain words
}

func couldBeValueOf(f *input.Field, label, word string) bool {
	if f.Bare != "" {
		return slices.Contains(f.Enum, word)
	}
	word = strings.ToLower(word)
	return f.Type.Kind == input.Bool && (word == "true" || word == "false" || strings.HasPrefix(label, "--") && (word == "no" || word == "off"))
}

// settleStrays returns plain without the strays that are no argument. One that
// a required argument needs is that; one that no argument could take is a bare flag's value.
func (l *Line) settleStrays(strays []strayValue, plain []string, positionals []*input.Field) []string {
	required := len(slices.DeleteFunc(slices.Clone(positionals), func(f *input.Field) bool { return !f.Required }))
	isValue, left := make([]bool, len(plain)), len(plain)
	for _, stray := range strays {
		if left <= required {
			break
		}
		word, raw := plain[stray.index], l.Values[stray.flag]
		if stray.flag.Bare != "" && positionalAt(positionals, left-1) == nil {
			raw.Words = append(raw.Words, word)
		} else {
			raw.Broken = true
			l.report(input.Problem{
				Path: stray.flag.Key, Message: stray.label + " takes no separate value", Expected: stray.label + "=" + word, Received: word,
				Hint: fmt.Sprintf("Write %s. If %s is an argument, put %s after it.", shellword.Join([]string{stray.label + "=" + word}), word, stray.label),
			})
		}
		l.Values[stray.flag], isValue[stray.index] = raw, true
		left--
	}
	kept := plain[:0]
	for i, word := range plain {
		if !isValue[i] {
			kept = append(kept, word)
		}
	}
	return kept
}
