package completion

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/term"
)

// The values of COMP_TYPE that matter: a first Tab only inserts, a second only
// lists, and menu-complete cycles. bash 3.2 does not say which it is.
const (
	bashInserts = "9"
	bashCycles  = "37"
	bashLists   = "63"
)

// answerBash takes the line up to the cursor, COMP_WORDBREAKS and COMP_TYPE.
// The reply's first line is "nospace" if the word is unfinished, else "space".
// The other lines are COMPREPLY.
func answerBash(text, breaks, action string, host Host, offer Offer) []byte {
	line := splitBash(text, breaks, host.Lookup)
	var reply Reply
	if line.redirected {
		reply.Files = true
	} else if len(line.words) > 0 {
		reply = offer(line.words[1:], line.current)
	}
	reply = reply.resolve(line.current, host)

	replacement := func(value, closing string) string {
		word := text[line.start:line.kept.raw] + quoteBash((reply.Lead + value)[line.kept.value:], line.kept.quote) + closing
		if line.open != 0 && word != "" && word[0] == line.open {
			return word[:1] + word // readline drops one, taking it for the opening quote
		}
		return word
	}
	closing := strings.Trim(string(line.kept.quote), "\x00")
	lines := []string{"space"}
	switch found := reply.candidates; {
	case len(found) > 1 && action == bashLists:
		lines = append(lines, listing(found)...)
	case len(found) > 1 && action == bashInserts:
		// Readline inserts what all have in common, which once quoted may end in half an escape.
		if line.open != 0 {
			closing = ""
		}
		common := replacement(commonPrefix(found), closing)
		lines = append(lines, common, common+" ")
	default:
		for _, c := range found {
			lines = append(lines, replacement(c.value, closing))
		}
		if len(found) == 1 && found[0].directory {
			lines[0] = "nospace"
		}
		if len(found) > 1 && action != bashCycles {
			// These may be listed or inserted. If each goes on with an escape, one more keeps it out.
			common := replacement(commonPrefix(found), "")
			if !slices.ContainsFunc(lines[1:], func(word string) bool { return !strings.HasPrefix(word, common+`\`) }) {
				lines = append(lines, common)
			}
		}
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}

func commonPrefix(found []candidate) string {
	prefix := found[0].value
	for _, c := range found[1:] {
		for !strings.HasPrefix(c.value, prefix) {
			_, size := utf8.DecodeLastRuneInString(prefix)
			prefix = prefix[:len(prefix)-size]
		}
	}
	return prefix
}

func listing(found []candidate) []string {
	const maxWidth = 79
	width := 0
	for _, c := range found {
		width = max(width, utf8.RuneCountInString(c.label()))
	}
	lines := make([]string, len(found))
	for i, c := range found {
		lines[i] = c.label()
		if c.description != "" {
			padding := term.Spaces(width - utf8.RuneCountInString(lines[i]))
			lines[i] += padding + "  -- " + term.Truncate(c.description, max(20, maxWidth-width-5))
		}
	}
	return lines
}

// quoteBash writes text for a place inside the given quote, or outside any for 0.
func quoteBash(text string, quote byte) string {
	var out []byte
	for _, c := range []byte(text) {
		switch {
		case quote == '\'' && c == '\'', quote == '"' && c == '!':
			out = append(out, quote, '\\', c, quote)
		case quote == '"' && strings.IndexByte("$`\"\\", c) >= 0, quote == 0 && !isPlain(c):
			out = append(out, '\\', c)
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

func isPlain(c byte) bool {
	return isAlphanumeric(c) || c >= utf8.RuneSelf || strings.IndexByte("-_./,+%=:@", c) >= 0
}
