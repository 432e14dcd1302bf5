package completion

import (
	"strings"
)

// bashLine is a command line up to the cursor, split as bash would split it.
// Exported variables are looked up; any other expansion stays as text.
type bashLine struct {
	words      []string // before the current one, without redirections
	current    string
	redirected bool // current is the file of a redirection
	open       byte // the quote that is still open, or 0

	// Readline replaces the line from start on. A candidate repeats the line
	// from there to kept, so that "~/" and "$HOME/" stay as they were typed.
	start int
	kept  mark
}

// mark is a place in the current word.
type mark struct {
	raw, value int // offsets in the line and in the unquoted word
	quote      byte
}

type bashScanner struct {
	bashLine
	line, breaks string
	lookup       func(string) (string, bool)

	word     []byte
	inWord   bool
	expanded bool // the next slash ends something that must stay as typed
	// unquoted holds start and kept for when the open quote closes.
	unquoted struct {
		start int
		kept  mark
	}
}

// splitBash reads line. breaks is COMP_WORDBREAKS.
func splitBash(line, breaks string, lookup func(string) (string, bool)) bashLine {
	s := bashScanner{line: line, breaks: breaks, lookup: lookup}
	for i := 0; i < len(line); {
		i = s.step(i)
	}
	s.current = string(s.word)
	return s.bashLine
}

// step reads what begins at i, and returns where it ends.
func (s *bashScanner) step(i int) int {
	c := s.line[i]
	if s.open == 0 && strings.IndexByte(" \t\n<>&", c) >= 0 {
		s.endWord(i)
		return i + 1
	}
	s.inWord = true
	switch {
	case s.open != 0 && c == s.open:
		s.open, s.start = 0, s.unquoted.start
		if s.kept.raw == 0 || s.line[s.kept.raw-1] != '/' {
			s.kept = s.unquoted.kept
		}
	case s.open == '\'':
		s.word = append(s.word, c)
	case s.open == 0 && (c == '\'' || c == '"'):
		s.unquoted.start, s.unquoted.kept, s.open = s.start, s.kept, c
		s.restart(i + 1)
	case c == '\\':
		return s.escaped(i + 1)
	case c == '$' || c == '`':
		return s.expansion(i)
	default:
		s.literal(i)
	}
	return i + 1
}

func (s *bashScanner) restart(i int) { s.start, s.kept = i, mark{i, len(s.word), s.open} }

func (s *bashScanner) endWord(i int) {
	redirects := strings.IndexByte("<>&", s.line[i]) >= 0
	descriptor := redirects && strings.Trim(string(s.word), "0123456789") == ""
	if s.inWord && !s.redirected && !descriptor {
		s.words = append(s.words, string(s.word))
	}
	s.redirected = redirects || s.redirected && !s.inWord
	s.word, s.inWord, s.expanded = nil, false, false
	s.restart(i + 1)
}

func (s *bashScanner) literal(i int) {
	c := s.line[i]
	isBreak := s.open == 0 && strings.IndexByte(s.breaks, c) >= 0
	if isBreak && c == '@' { // readline takes this one into the word
		s.restart(i)
	}
	s.word = append(s.word, c)
	switch {
	case isBreak && c != '@':
		s.restart(i + 1)
	case c == '~' && s.open == 0:
		s.expanded = true
	case c == '/' && s.expanded:
		s.kept, s.expanded = mark{i + 1, len(s.word), s.open}, false
	}
}

// escaped reads the character at i, which follows a backslash.
func (s *bashScanner) escaped(i int) int {
	switch {
	case i == len(s.line) || s.line[i] == '\n':
	case s.open == '"' && strings.IndexByte("$`\"\\", s.line[i]) < 0:
		s.word = append(s.word, '\\', s.line[i])
	default:
		s.word = append(s.word, s.line[i])
	}
	return i + 1
}

func (s *bashScanner) expansion(i int) int {
	rest, size, name := s.line[i:], 1, ""
	switch {
	case rest[0] == '`':
		size = strings.IndexByte(rest[1:], '`') + 2
	case strings.HasPrefix(rest, "$("):
		size = max(1, closingParenthesis(rest)+1)
	case strings.HasPrefix(rest, "${") && strings.Contains(rest, "}"):
		size = strings.IndexByte(rest, '}') + 1
		name = rest[2 : size-1]
	default:
		for size < len(rest) && (isAlphanumeric(rest[size]) || rest[size] == '_') {
			size++
		}
		name = rest[1:size]
	}
	text := rest[:size]
	// A name that reaches the cursor may be unfinished.
	if value, ok := s.lookup(name); ok && name != "" && size < len(rest) {
		text, s.expanded = value, true
	}
	s.word = append(s.word, text...)
	return i + size
}

func closingParenthesis(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

func isAlphanumeric(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
}
