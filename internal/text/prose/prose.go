// Package prose makes the Markdown that a service has supplied readable as plain text.
package prose

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Plain returns markdown without its markup. A paragraph or an item of a list is one
// line, and code is in quotes or indented. A link to the web is followed by [n], for the nth of addresses.
func Plain(markdown string) (text string, addresses []string) {
	lines := plainLines(markdown, func(address string) string {
		if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
		return " [" + strconv.Itoa(slices.Index(addresses, address)+1) + "]"
	})
	return strings.Trim(strings.Join(lines, "\n"), "\n"), addresses
}

// A footnote returns what follows the text of a link to address.
type footnote func(address string) string

// FirstSentence returns the start of markdown on one line, with no markup and no addresses
// of links. A sentence of more than longest bytes ends at a word, with an ellipsis.
func FirstSentence(markdown string, longest int) (sentence string, hasMore bool) {
	var words []string
	isOver, isList := false, false
	for _, line := range plainLines(markdown, func(string) string { return "" }) {
		more := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
		if len(more) == 0 {
			continue
		}
		// A colon leads into the next line, and into the whole of a list.
		leadsOn := len(words) > 0 && strings.HasSuffix(words[len(words)-1], ":")
		if isList = more[0] == "-" && (isList || leadsOn); len(words) > 0 && !leadsOn && !isList {
			isOver = true
			break
		}
		words = append(words, more...)
	}
	for i := 1; i < len(words); i++ {
		if endsSentence(words[i-1], words[i]) {
			words, isOver = words[:i], true
		}
	}
	sentence = strings.Join(words, " ")
	if end := strings.Index(sentence, "。"); end >= 0 && end+len("。") < len(sentence) {
		sentence, isOver = sentence[:end+len("。")], true
	}
	if len(sentence) > longest {
		if space := strings.LastIndexByte(sentence[:longest], ' '); space > 0 {
			return sentence[:space] + "…", true
		}
	}
	return sentence, isOver
}

func endsSentence(word, next string) bool {
	const abbreviations = " e.g. eg. i.e. ie. ex. cf. vs. u.s. approx. incl. "
	first, _ := utf8.DecodeRuneInString(next)
	isShortened := strings.Contains(abbreviations, " "+strings.ToLower(strings.TrimLeft(word, "("))+" ")
	return strings.HasSuffix(strings.TrimSuffix(word, `"`), ".") && !isShortened && !unicode.IsLower(first)
}

// syntax recognises the kinds of markup.
type syntax struct {
	quote, alert, heading, rule, item                *regexp.Regexp
	code, link, reference, address, strong, emphasis *regexp.Regexp
}

// patterns are compiled when needed, since most calls show no help.
var patterns = sync.OnceValue(func() (p syntax) {
	p.quote = regexp.MustCompile(`^ {0,3}(>( |$))+`)
	p.alert = regexp.MustCompile(`^\[!([A-Z])([A-Z]+)\]`)
	p.heading = regexp.MustCompile(`^ {0,3}#{1,6} +`)
	p.rule = regexp.MustCompile(`^[-=*_|: ]{3,}$`)
	p.item = regexp.MustCompile(`^(\s*)([-*+]|\d+[.)]) +`)
	p.code = regexp.MustCompile("```[^`]+```|``.+?``|`[^`]+`")
	p.link = regexp.MustCompile(`!?\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\( ?((?:[^()\s]|\([^()\s]*\))*)(?: +"[^"]*")? ?\)`)
	p.reference = regexp.MustCompile(`(^|\s)\[([^\[\]]+ [^\[\]]+)\]\[[^\[\]]*\]`)
	p.address = regexp.MustCompile(`<(https?://[^\s<>]+)>`)
	p.strong = regexp.MustCompile(`(^|[^*/])\*{2,3}([^*/\s](?:[^*]|\*[^*]+\*)*?)\*{2,3}|\b__(\pL[^_]*[ :][^_]*)__\b`)
	p.emphasis = regexp.MustCompile(`(^|[\s("])(?:\*([\pL'][^*]*[^*\s/])\*|_([\pL'][^_]*[^_\s])_)($|[\s.,:;)"])`)
	return p
})

// plainLines reads the blocks of markdown. It returns one empty line between paragraphs.
func plainLines(markdown string, note footnote) []string {
	if !strings.ContainsAny(markdown, "\n`*_[<>#|") {
		return []string{strings.TrimSpace(markdown)}
	}
	var (
		p         = patterns()
		lines     []string
		paragraph []string // the lines of markdown that will be the next line
		isFenced  bool
		isTable   bool
	)
	flush := func() {
		if len(paragraph) > 0 {
			lines, paragraph = append(lines, plainSpans(strings.Join(paragraph, " "), note)), nil
		}
	}
	for line := range strings.Lines(markdown) {
		if line = strings.TrimRight(line, " \t\r\n"); !isFenced {
			line = p.quote.ReplaceAllString(line, "")
		}
		text := strings.TrimSpace(line)
		switch item := p.item.FindStringSubmatch(line); {
		case isFence(text):
			flush()
			isFenced = !isFenced
		case isFenced:
			lines = append(lines, strings.TrimRight("    "+line, " "))
		case p.rule.MatchString(text):
			flush()
			isTable = strings.Contains(text, "|")
		case text == "":
			isTable = false
			if flush(); len(lines) > 0 && lines[len(lines)-1] != "" {
				lines = append(lines, "")
			}
		case p.alert.MatchString(text):
			flush()
			alert := p.alert.FindStringSubmatch(text)
			paragraph = []string{alert[1] + strings.ToLower(alert[2]) + ":" + text[len(alert[0]):]}
		case p.heading.MatchString(line):
			flush()
			lines = append(lines, plainSpans(p.heading.ReplaceAllString(line, ""), note))
		case text[0] == '|' || isTable:
			flush()
			lines = append(lines, plainRow(text, note))
		case item != nil:
			flush()
			paragraph = []string{item[1] + strings.NewReplacer("*", "-", "+", "-").Replace(item[2]), line[len(item[0]):]}
		case len(paragraph) > 0:
			paragraph = append(paragraph, text)
		case strings.HasPrefix(line, "    ") || line[0] == '\t': // code, or more of an item
			lines = append(lines, plainSpans(line, note))
		default:
			paragraph = []string{text}
		}
	}
	flush()
	return lines
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`")
}

// plainRow returns a row of a table without its frame and padding.
func plainRow(row string, note footnote) string {
	cells := strings.Split(strings.Trim(plainSpans(row, note), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return strings.Join(cells, " | ")
}

// plainSpans removes the markup within a line.
func plainSpans(line string, note footnote) string {
	if !strings.ContainsAny(line, "`*_[<") {
		return line
	}
	p := patterns()
	line = p.code.ReplaceAllStringFunc(line, func(span string) string {
		code := strings.Map(disguise, strings.TrimSpace(strings.Trim(span, "`")))
		if strings.ContainsAny(code, `'"`) {
			return code
		}
		return "'" + code + "'"
	})
	line = strings.NewReplacer(`\*`, string(disguise('*')), `\_`, string(disguise('_'))).Replace(line)
	line = p.link.ReplaceAllStringFunc(line, func(link string) string {
		parts := p.link.FindStringSubmatch(link)
		text, address := parts[1], parts[2]
		if text == address || !strings.HasPrefix(address, "http") {
			return text
		}
		return text + note(strings.Map(reveal, address))
	})
	line = p.reference.ReplaceAllString(line, "$1$2")
	line = p.address.ReplaceAllString(line, "$1")
	line = p.strong.ReplaceAllString(line, "$1$2$3")
	line = p.emphasis.ReplaceAllString(line, "$1$2$3$4")
	return strings.Map(reveal, line)
}

// In code, these characters are no markup. While a line is read,
// they are replaced by characters that Unicode sets aside for such private work.
const (
	markup        = "*_[]<"
	firstDisguise = '\uFDD0'
)

func disguise(r rune) rune {
	if i := strings.IndexRune(markup, r); i >= 0 {
		return firstDisguise + rune(i)
	}
	return r
}

func reveal(r rune) rune {
	if i := int(r - firstDisguise); i >= 0 && i < len(markup) {
		return rune(markup[i])
	}
	return r
}
