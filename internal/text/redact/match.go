package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// shortestStart is the least length at which the start of a secret counts before a cut.
// A shorter one would be found in ordinary words, as in "Loading…".
const shortestStart = 4

// An escape of HTML, URLs or JSON begins with one of escapeLeads. It is taken for any
// character but an ASCII letter or digit, which encoders leave alone, so none is decoded.
const escapeLeads = `&%\`

var (
	wholeEscape   = lazyPattern(`^(&#?\w{1,31};|%[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\["/\\])`)
	partialEscape = lazyPattern(`^(&#?\w{0,31}|%[[:xdigit:]]?|\\(u[[:xdigit:]]{0,3})?)`)
)

func lazyPattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// match returns the length of the longest secret that text begins with, and
// whether more text could make it begin with a longer one.
func match(forms []string, text string) (longest int, unfinished bool) {
	for _, form := range forms {
		if form[0] != text[0] && !mayEscape(text, form, escapeLeads) {
			continue
		}
		// A secret may itself hold what looks like an escape, so each kind is also tried alone.
		for _, leads := range [...]string{"", "&", "%", `\`, escapeLeads} {
			size, isOpen := matchForm(form, text, leads)
			longest, unfinished = max(longest, size), unfinished || isOpen
		}
	}
	return longest, unfinished
}

// matchForm returns the length of form at the start of text, whole or up to a cut, or else 0.
func matchForm(form, text, leads string) (size int, unfinished bool) {
	wanted, rest := form, text
	for wanted != "" {
		if mayEscape(rest, wanted, leads) {
			if escape := wholeEscape().FindString(rest); escape != "" {
				wanted, rest = wanted[escapedBytes(escape, wanted):], rest[len(escape):]
				continue
			}
			if after := rest[len(partialEscape().FindString(rest)):]; mayBeCut(after) {
				rest = after
				break
			}
		}
		if rest == "" || rest[0] != wanted[0] {
			break
		}
		wanted, rest = wanted[1:], rest[1:]
	}
	isLongEnough := len(form)-len(wanted) >= shortestStart
	if wanted == "" || isLongEnough && strings.HasPrefix(rest, excerpt.Mark) {
		return len(text) - len(rest), false
	}
	return 0, rest == "" || isLongEnough && mayBeCut(rest)
}

// mayBeCut reports whether rest begins with the mark of a cut, or may when more of it has come.
func mayBeCut(rest string) bool {
	return strings.HasPrefix(rest, excerpt.Mark) || strings.HasPrefix(excerpt.Mark, rest)
}

// mayEscape reports whether text could begin with an escape for the first character of wanted.
func mayEscape(text, wanted, leads string) bool {
	c := wanted[0]
	isPlain := '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	return !isPlain && text != "" && strings.IndexByte(leads, text[0]) >= 0
}

// escapedBytes returns how much of wanted an escape stands for: a byte in a URL, and else a character.
func escapedBytes(escape, wanted string) int {
	if escape[0] == '%' {
		return 1
	}
	_, size := utf8.DecodeRuneInString(wanted)
	return size
}
