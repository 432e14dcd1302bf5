package input

import (
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/excerpt"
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
	return place{key: strings.TrimPrefix(p.path()+".", ".") + key, name: strings.TrimPrefix(p.label()+".", ".") + key, source: p.source}
}

func (b *binder) report(at place, p Problem) {
	if !b.full() {
		p.Path, p.Source = at.path(), at.source
		b.problems = append(b.problems, p)
	}
}

func (b *binder) full() bool { return len(b.problems) >= MaxProblems }

func (b *binder) missing(f *Field, at place) {
	p := Problem{Message: at.label() + " is required", Expected: f.Expected(), Missing: f}
	switch {
	case len(f.Env) > 0 && !f.IsSecret():
		p.Message = at.label() + " or $" + f.Env[0] + " is required"
	case len(f.Enum) > 0:
		p.Message += " (" + p.Expected + ")"
	}
	b.report(at, p)
}

// hint adds advice to the problem just reported.
func (b *binder) hint(advice string) {
	if !b.full() && advice != "" {
		b.problems[len(b.problems)-1].Hint = advice
	}
}

func (b *binder) refuse(at place, f *Field, in item, reason, expected string) {
	p := Problem{Message: at.label() + " " + reason, Expected: expected}
	switch {
	case f.IsSecret():
		p.Received = "[redacted]"
	case in.json != "":
		p.Received = excerpt.Of(in.json.Text())
		p.Message += ", not " + article(in.json.Kind().String())
	default:
		p.Received = excerpt.Of(in.word)
		p.Message += ", not " + strconv.Quote(p.Received)
	}
	b.report(at, p)
}

// quotingHint helps where a value is right but for its quotes.
func quotingHint(got jsonx.Value, want jsonx.Kind) string {
	if want == jsonx.String && (got.Kind() == jsonx.Number || got.Kind() == jsonx.Bool) {
		return "Put it in quotes."
	}
	if bare, err := jsonx.Parse([]byte(got.Text())); err == nil && bare.Kind() == want {
		return "Write it without quotes."
	}
	return ""
}

// LostQuotesHint explains JSON such as {name:a}, as old PowerShell and cmd.exe pass it. For any other it returns "".
func LostQuotesHint(text string) string {
	if text = strings.TrimLeft(text, "' "); strings.Contains(text, `"`) || !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return ""
	}
	return "It has no double quotes, so the shell may have removed them."
}

// OneOf writes choices as "a|b", or returns none when there are none.
func OneOf(choices []string, none string) string {
	if len(choices) == 0 {
		return none
	}
	return strings.Join(choices, "|")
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
