package argv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// Grammar says what a command line may hold.
type Grammar struct {
	// Names are the indexes of the words that name the command.
	Names []int
	// Own are the command's fields. Its flags apply only after its name.
	Own []*input.Field
	// Shared flags apply anywhere.
	Shared Scope
	// Instead, if set, returns our words for another tool's flag, such as -o json,
	// and whether they stand for its value too.
	Instead func(flag, value string) (words []string, usesValue bool)
}

// Line is a scanned command line.
type Line struct {
	Values   input.Values
	Problems []input.Problem

	// For completion: the flag whose value, else the argument whose word,
	// would come next, and whether flags have ended.
	Pending, Next *input.Field
	Literal       bool
	HasArguments  bool

	words    []string
	flagOf   []*input.Field // by word
	flagsEnd int
	lastFlag *input.Field
	lastBare string // the spelling of lastFlag, if it was given no value

	// parts are the flags such as --a.b, in the line's order.
	parts     []*input.Field
	partNamed map[string]*input.Field
}

// Scan reads words, and goes on past a bad one to report them all.
func Scan(words []string, g Grammar) *Line {
	l := &Line{Values: input.Values{}, words: words, flagOf: make([]*input.Field, len(words)), flagsEnd: len(words)}
	positionals := slices.DeleteFunc(slices.Clone(g.Own), func(f *input.Field) bool { return !f.Positional })
	full, start := slices.Concat(g.Own, g.Shared), 0
	if len(g.Names) > 0 {
		start = g.Names[len(g.Names)-1] + 1
	}
	beforePassthrough := full // A word that the command passes through is no built-in flag, nor a part of a flag.
	if slices.ContainsFunc(positionals, func(f *input.Field) bool { return f.Passthrough != input.NoPassthrough }) {
		beforePassthrough = full.withoutYielding(func(*input.Field) bool { return true })
	}
	plain := make([]string, 0, len(words))
	var doubtful []int // plain words that may be an unknown flag's value
	var strays []strayValue
	for i := 0; i < len(words) && !l.Literal; {
		scope, word, next := full, words[i], positionalAt(positionals, len(plain))
		if i < start {
			scope, next = g.earlyScope(word), nil
		}
		passesThrough := next != nil && next.Passthrough != input.NoPassthrough
		isUnknown := func() bool { return beforePassthrough.Span(words[i:]) == 0 || scope.asksForPart(word) }
		switch {
		case i < start && slices.Contains(g.Names, i):
			i++
		case word == "--":
			l.Literal, l.flagsEnd, plain = true, i, append(plain, words[i+1:]...)
		case passesThrough && (!scope.IsFlag(word) || next.Passthrough == input.FromFirstUnknown && isUnknown()):
			l.Literal, l.flagsEnd, plain = true, i, append(plain, words[i:]...)
		case scope.PastedFlag(word) != "":
			l.report(PastedProblem(word, scope.PastedFlag(word)))
			i++
		case !scope.IsFlag(word):
			plain = append(plain, word)
			i++
		case scope.longWithOneDash(word) != "":
			i += l.refuseOneDash(scope, words[i:])
		default:
			used, unknown := l.readFlag(scope, words[i:])
			isLoose := hasLooseValue(words[i:], scope) && !slices.Contains(g.Names, i+1)
			switch {
			case unknown == "":
				l.flagOf[i], l.flagOf[i+used-1] = l.lastFlag.Whole(), l.lastFlag.Whole()
				if isLoose && l.lastBare != "" && !passesThrough && couldBeValueOf(l.lastFlag, l.lastBare, words[i+1]) {
					strays = append(strays, strayValue{l.lastFlag, l.lastBare, len(plain)})
				}
			case l.refuseFlag(g, words[i:], unknown, full) && isLoose || isLoose && i < start:
				used++
			case isLoose:
				doubtful = append(doubtful, len(plain))
			}
			i += used
		}
	}
	if len(doubtful) == 0 {
		plain = l.settleStrays(strays, plain, positionals)
	}
	for len(doubtful) > 0 && len(plain) > 0 && positionalAt(positionals, len(plain)-1) == nil {
		last := doubtful[len(doubtful)-1]
		plain, doubtful = slices.Delete(plain, last, last+1), doubtful[:len(doubtful)-1]
	}
	l.place(plain, positionals)
	l.attachParts()
	return l
}

// earlyScope returns the flags that word may be before the command's name. The command's
// own flag does not become a built-in one by standing too early.
func (g Grammar) earlyScope(word string) Scope {
	spelling, _, _ := strings.Cut(word, "=")
	if !g.Shared.IsFlag(word) || Scope(g.Own).Owner(spelling) == nil {
		return g.Shared
	}
	return g.Shared.withoutYielding(func(f *input.Field) bool { return f == g.Shared.Owner(spelling) })
}

func hasLooseValue(words []string, scope Scope) bool {
	return len(words) > 1 && !strings.Contains(words[0], "=") && !scope.IsFlag(words[1]) && words[1] != "--"
}

func positionalAt(positionals []*input.Field, i int) *input.Field {
	switch last := len(positionals) - 1; {
	case i <= last:
		return positionals[i]
	case last >= 0 && positionals[last].IsRepeated():
		return positionals[last]
	}
	return nil
}

func (l *Line) place(plain []string, positionals []*input.Field) {
	l.Next, l.HasArguments = positionalAt(positionals, len(plain)), len(plain) > 0
	for _, f := range positionals {
		taken := min(1, len(plain))
		if f.IsRepeated() {
			taken = len(plain)
		}
		if taken > 0 {
			l.Values[f] = input.Raw{Source: input.FromArgv, Words: plain[:taken], Whole: true}
		}
		plain = plain[taken:]
	}
	if len(plain) == 0 {
		return
	}
	p := input.Problem{Message: fmt.Sprintf("unexpected argument %q", excerpt.Of(plain[0])), Expected: "no more arguments", Received: plain[0]}
	if len(plain) > 1 {
		p.Message += fmt.Sprintf(" and %d more", len(plain)-1)
	}
	if _, isBool := input.ParseBool(plain[0]); isBool {
		p.Hint = "A boolean flag takes its value after an equals sign, as in --flag=" + plain[0] + "."
	}
	l.report(p)
}

func (l *Line) report(p input.Problem) {
	if len(l.Problems) < input.MaxProblems {
		p.Source = input.FromArgv
		l.Problems = append(l.Problems, p)
	}
}

// WordAfter returns the word that follows the first use of flag, or "".
func (l *Line) WordAfter(flag *input.Field) string {
	if i := slices.Index(l.flagOf, flag); i >= 0 {
		return wordAfter(l.words[i:])
	}
	return ""
}

// With returns the words of the line with some flags replaced or added.
func (l *Line) With(replacements ...Replacement) []string {
	var words []string
	for i, word := range l.words[:l.flagsEnd] {
		if !slices.ContainsFunc(replacements, func(r Replacement) bool { return r.Flag == l.flagOf[i] }) {
			words = append(words, word)
		}
	}
	for _, r := range replacements {
		words = append(words, r.Words...)
	}
	return append(words, l.words[l.flagsEnd:]...)
}

// Replacement is a flag, and the words that take the place of all its uses.
type Replacement struct {
	Flag  *input.Field
	Words []string
}
