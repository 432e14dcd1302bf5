package argv

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

// readFlag records the flag, or cluster of short flags, at words[0]. It
// returns how many words that took, and the spelling that is unknown, if any.
func (l *Line) readFlag(scope Scope, words []string) (used int, unknown string) {
	if long, ok := strings.CutPrefix(words[0], "--"); ok {
		name, value, attached := strings.Cut(long, "=")
		f, negated := scope.long(name)
		if f == nil {
			return 1, "--" + name
		}
		if negated {
			value, attached = negate(value, attached), true
		}
		return l.readValue(l.canonical(f), "--"+name, value, attached, scope, words), ""
	}
	for rest := words[0][1:]; rest != ""; {
		letter, size := utf8.DecodeRuneInString(rest)
		spelling := "-" + rest[:size]
		f := scope.short(letter)
		if f == nil {
			return 1, spelling
		}
		value, assigned := strings.CutPrefix(rest[size:], "=")
		if assigned || !f.IsSwitch() {
			return l.readValue(f, spelling, value, assigned || value != "", scope, words), ""
		}
		l.readValue(f, spelling, "", false, scope, words)
		rest = value
	}
	return 1, ""
}

// negate leaves a value that is no boolean for the binder to refuse.
func negate(value string, attached bool) string {
	if !attached {
		return "false"
	}
	if on, ok := input.ParseBool(value); ok {
		return strconv.FormatBool(!on)
	}
	return value
}

func (l *Line) readValue(f *input.Field, spelling, value string, attached bool, scope Scope, words []string) (used int) {
	raw := l.Values[f]
	raw.Source, used, l.lastFlag, l.lastBare = input.FromArgv, 1, f, ""
	switch {
	case attached:
	case f.Counter:
		value = input.Increment
	case f.Name == "yes" && len(words) > 1 && (words[1] == "false" || words[1] == "no"):
		raw.Broken, used = true, 2 // as an argument, the word would confirm what it means to refuse
		l.report(input.Problem{
			Path: f.Key, Message: "--yes takes no separate value", Expected: "--yes or --yes=false", Received: words[1],
			Hint: "Leave --yes out. If " + words[1] + " is an argument, put --yes after it.",
		})
	case f.IsSwitch() || f.Bare != "":
		value, l.lastBare = cmp.Or(f.Bare, "true"), spelling
	case len(words) > 1 && scope.PastedFlag(words[1]) != "":
		raw.Broken, used = true, 2
		l.report(PastedProblem(words[1], scope.PastedFlag(words[1])))
	case len(words) > 1 && words[1] != "--" && (!scope.IsFlag(words[1]) || scope.cannotBeFlag(words[1])),
		len(words) > 1 && f.TakesDash && !strings.HasPrefix(words[1], "--") && scope.Owner(words[1]) == nil:
		value, used = words[1], 2
	default:
		raw.Broken = true
		p := input.Problem{Path: f.Key, Message: spelling + " needs a value", Expected: f.Expected()}
		if len(words) > 1 {
			p.Hint = fmt.Sprintf("If the next word is its value, write %s=%s", spelling, shellword.Join([]string{excerpt.Of(words[1])}))
		} else {
			l.Pending = f
		}
		l.report(p)
	}
	raw.Words = append(raw.Words, value)
	l.Values[f] = raw
	return used
}
