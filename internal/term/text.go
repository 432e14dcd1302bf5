package term

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Safe spells out what a terminal would act on: control characters other
// than newline and tab, direction overrides, and bytes that are not UTF-8.
func Safe(text string) string { return escape(text, "\n\t") }

// SafeLine is [Safe] for text that must stay on one line.
func SafeLine(text string) string { return escape(text, "") }

// IsControl reports whether a terminal would act on r rather than show it.
func IsControl(r rune) bool {
	return unicode.IsControl(r) || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

// PlainText checks a stream of bytes that goes to a terminal. The zero value is ready to use.
type PlainText struct {
	// begun is the start of a character that the next piece completes.
	begun []byte
}

// Admits reports whether the stream's next piece holds nothing that a terminal would
// act on, other than tabs and the ends of lines. The text need not be UTF-8.
func (p *PlainText) Admits(piece []byte) bool {
	text := append(p.begun, piece...)
	for utf8.FullRune(text) {
		r, size := utf8.DecodeRune(text)
		if size == 1 {
			r = rune(text[0]) // A terminal may read a stray byte as Latin-1, which has controls too.
		}
		if IsControl(r) && r != '\t' && r != '\r' && r != '\n' {
			return false
		}
		text = text[size:]
	}
	p.begun = slices.Clone(text)
	return true
}

func escape(text, keep string) string {
	if isPrintableASCII(text) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case IsControl(r) && !strings.ContainsRune(keep, r):
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Wrap breaks unstyled text into lines of at most width columns, at spaces
// where it can. A width below 1 breaks only at newlines. A URL is never broken,
// because a terminal can open only one that it has wrapped itself.
func Wrap(text string, width int) []string { return wrap(text, width, true) }

// WrapStrictly is [Wrap] for lines that must be counted. It breaks a URL too.
func WrapStrictly(text string, width int) []string { return wrap(text, width, false) }

func wrap(text string, width int, keepsURLs bool) []string {
	var lines []string
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "    "), "\n") {
		for width > 0 {
			end := fit(line, width)
			if end == len(line) {
				break
			}
			head, rest := line[:end], line[end:]
			if space := strings.LastIndexByte(line[:end+1], ' '); space > 0 && strings.TrimSpace(line[:space]) != "" {
				head, rest = strings.TrimRight(line[:space], " "), strings.TrimLeft(line[space:], " ")
			} else if from, to := urlAround(line, end); keepsURLs && from < to {
				if strings.TrimSpace(line[:from]) != "" {
					to = from
				}
				if head, rest = line[:to], strings.TrimLeft(line[to:], " "); rest == "" {
					break
				}
			} else if bar := strings.LastIndexByte(head, '|'); bar > 0 { // between choices
				head, rest = line[:bar+1], line[bar+1:]
			}
			lines, line = append(lines, head), rest
		}
		lines = append(lines, line)
	}
	return lines
}

// WrapProse is [Wrap] with a width of its own for the first line. So that they can be
// copied, it breaks neither a word nor what stands in quotes or backticks.
func WrapProse(text string, first, width int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "    "), "\n") {
		line := ""
		for rest := paragraph; rest != ""; {
			word := rest[:wordEnd(rest)]
			if rest = rest[len(word):]; Width(line+word) > first && (line != "" || first < width) {
				lines, line, first = append(lines, line), "", width
				word = strings.TrimLeft(word, " ")
			}
			line += word
		}
		lines, first = append(lines, line), width
	}
	return lines
}

// wordEnd returns the end of the first word of text, which may begin with spaces.
func wordEnd(text string) int {
	at := len(text) - len(strings.TrimLeft(text, " "))
	if at < len(text) && (text[at] == '\'' || text[at] == '`') {
		at += 1 + strings.IndexByte(text[at+1:], text[at])
	}
	if space := strings.IndexByte(text[at:], ' '); space >= 0 {
		return at + space
	}
	return len(text)
}

// Truncate shortens an unstyled line to width columns, and marks the cut.
func Truncate(line string, width int) string {
	if fit(line, width) == len(line) {
		return line
	}
	return line[:fit(line, width-1)] + "…"
}

// Shorten is [Truncate] that leaves no part of a URL, which would open the wrong page.
// It drops the URL, or keeps it alone if the line begins with it, and may then exceed width.
func Shorten(line string, width int) string {
	if fit(line, width) == len(line) {
		return line
	}
	switch from, to := urlAround(line, fit(line, width-1)); {
	case from == to:
		return Truncate(line, width)
	case from > 0:
		return line[:from] + "…"
	default:
		return line[:to]
	}
}

// LeadingURL returns the URL that text begins with, or "".
func LeadingURL(text string) string {
	scheme, _, found := strings.Cut(text, "://")
	if !found || scheme == "" || strings.TrimLeft(scheme, schemeLetters) != "" {
		return ""
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end]
	}
	return text
}

const schemeLetters = "abcdefghijklmnopqrstuvwxyz+"

// urlAround returns the bounds of the URL that a cut of line at that byte would divide or end. They are equal if there is none.
func urlAround(line string, at int) (from, to int) {
	const longestScheme = 16
	wordStart := strings.LastIndexByte(line[:at], ' ') + 1
	mark := strings.Index(line[wordStart:min(len(line), at+longestScheme)], "://")
	if mark < 0 {
		return 0, 0
	}
	from = len(strings.TrimRight(line[:wordStart+mark], schemeLetters))
	if to = from + len(LeadingURL(line[from:])); from >= at || to < at {
		return 0, 0
	}
	return from, to
}

// fit returns how many bytes of line fill width columns; at least one character's.
func fit(line string, width int) int {
	if len(line) <= width {
		return len(line)
	}
	rest, state := line, -1
	for used := 0; rest != ""; {
		_, after, columns, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if used += columns; used > width && len(rest) < len(line) {
			break
		}
		rest, state = after, next
	}
	return len(line) - len(rest)
}

// Spaces returns n spaces, or none when n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
