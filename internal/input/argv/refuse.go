package argv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/text/shellword"
	"github.com/incurgo/incur-go/internal/text/suggest"
)

// refuseOneDash reports a long flag that lacks a dash, and returns how many words it was meant to take.
func (l *Line) refuseOneDash(scope Scope, words []string) int {
	long := scope.longWithOneDash(words[0])
	f := scope.Owner(long)
	l.Values.Offer(f.Whole(), input.Raw{Source: input.FromArgv, Broken: true})
	l.report(input.Problem{
		Path: f.Key, Message: long + " needs two dashes", Expected: long, Received: long[1:],
		Hint: "Did you mean " + shellword.Join([]string{excerpt.Of("-" + words[0])}) + "?",
	})
	return scope.Span([]string{"-" + words[0], wordAfter(words)}[:min(len(words), 2)])
}

func wordAfter(words []string) string {
	if len(words) < 2 {
		return ""
	}
	return words[1]
}

// refuseFlag reports the unknown flag in words[0], and whether the one that it may have meant takes a value.
func (l *Line) refuseFlag(g Grammar, words []string, unknown string, full Scope) (takesValue bool) {
	if len(l.Problems) >= input.MaxProblems {
		return false
	}
	if f := full.Owner(unknown); f != nil {
		l.Values.Offer(f.Whole(), input.Raw{Source: input.FromArgv, Broken: true})
		l.report(input.Problem{Path: f.Key, Message: unknown + " must come after the command's name", Expected: "the command first", Received: unknown})
		return !f.IsSwitch()
	}
	if l.refusePart(unknown, full) {
		return false
	}
	typed, value, isAttached := strings.Cut(words[0], "=")
	if !isAttached {
		value = wordAfter(words)
	}
	typed, unknown = excerpt.Of(typed), excerpt.Of(unknown)
	p := input.Problem{Path: names.Camel(unknown), Message: "unknown flag " + unknown, Expected: "a known flag", Received: unknown}
	if typed != unknown {
		p.Message += " in " + typed
	}
	var ours []string
	if g.Instead != nil {
		ours, takesValue = g.Instead(typed, value)
	}
	near := nearFlags(typed, full)
	if part := nearPart(typed, full); part != "" && full.Owner(part) != nil && (len(near) == 0 || !strings.HasPrefix(names.Fold(near[0]), names.Fold(typed))) {
		near = []string{part}
	}
	switch {
	case full.cannotBeFlag(words[0]):
		word := excerpt.Of(words[0])
		p.Message, p.Received = fmt.Sprintf("%q begins with a dash, so it is read as a flag", word), word
		p.Hint = "If it is an argument, put it last, after two dashes: -- " + shellword.Join([]string{word})
	case input.SecretAdvice(full, p.Path) != "":
		p.Hint = input.SecretAdvice(full, p.Path)
	case len(near) > 0 && (len(ours) == 0 || !takesValue && !full.Owner(near[0]).IsBuiltin()):
		p.Expected, p.Hint, takesValue = near[0], "Did you mean "+near[0]+"?", !full.Owner(near[0]).IsSwitch()
	case len(ours) > 0:
		p.Expected, p.Hint = ours[0], "Did you mean "+shellword.Join(ours)+"?"
	}
	l.report(p)
	return takesValue
}

// nearFlags matches one letter, which is too short to be near anything, with the author's flags that begin so.
func nearFlags(typed string, full Scope) []string {
	if len(typed) > len("-y") {
		return suggest.Nearest(typed, full.longNames())
	}
	return slices.DeleteFunc(full.longNames(), func(name string) bool { return !strings.HasPrefix(name, "-"+typed) || full.Owner(name).IsBuiltin() })
}
