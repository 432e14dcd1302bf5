package tokens

import (
	"strings"
	"unicode/utf8"
)

type counter struct {
	text  []byte
	at    int
	tally [featureCount]int
}

func count(text []byte) [featureCount]int {
	c := counter{text: text}
	for c.at < len(text) {
		switch class, size := c.classAt(c.at); class {
		case lower, upper, foreign:
			c.word(0)
		case digit:
			c.number()
		default:
			next, _ := c.classAt(c.at + size)
			switch first := text[c.at]; {
			case class != lineBreak && size == 1 && next.isLetter():
				c.at++
				c.word(first)
			case class == mark:
				c.marks()
			case first == ' ' && next == mark:
				c.at++
				c.marks()
			default:
				c.spaces()
			}
		}
	}
	return c.tally
}

// word reads a word that has taken in the character before it, lead, or 0.
func (c *counter) word(lead byte) {
	switch lead {
	case 0, ' ':
	case '.', '/', '_', '-':
		c.tally[joiner]++
	default:
		c.tally[prefix]++
	}
	if class, _ := c.classAt(c.at); class == foreign {
		c.foreignWord()
		return
	}
	start := c.at
	letters := c.latinLetters()
	c.tally[word]++
	switch {
	case c.isDigit(start-1) || c.isDigit(c.at): // in a checksum or an id, rare pairs say it all
	case lead == ' ':
		c.tally[longSpaced] += max(letters-6, 0)
	default:
		c.tally[longBare] += max(letters-4, 0)
	}
}

// latinLetters reads capitals and then small letters, and returns how many.
func (c *counter) latinLetters() int {
	previous := upper
	for n := 0; ; n++ {
		class, size := c.classAt(c.at)
		if class != lower && (class != upper || previous == lower) {
			return n
		}
		if size > 1 {
			c.tally[accented]++
		} else if n > 0 && isRarePair(c.text[c.at-1], c.text[c.at]) {
			c.tally[rarePair]++
		}
		if n > 0 && class == upper {
			c.tally[capital]++
		}
		previous = class
		c.at += size
	}
}

func (c *counter) foreignWord() {
	for class, size := c.classAt(c.at); class == foreign; class, size = c.classAt(c.at) {
		r, _ := utf8.DecodeRune(c.text[c.at:])
		script := scriptOf(r)
		c.tally[script]++
		if script == han && strings.ContainsRune(traditionalSigns, r) {
			c.tally[traditional]++
		}
		c.at += size
	}
}

func (c *counter) number() {
	start := c.at
	for c.isDigit(c.at) {
		c.at++
	}
	c.tally[digits] += (c.at - start + 2) / 3
}

// marks reads punctuation and the line breaks after it.
func (c *counter) marks() {
	c.tally[punctuation]++
	start := c.at
	for class, size := c.classAt(c.at); class == mark; class, size = c.classAt(c.at) {
		switch {
		case size == utf8.UTFMax:
			c.tally[astral]++
		case size > 1:
			r, _ := utf8.DecodeRune(c.text[c.at:])
			c.tally[symbolKind(r)]++
		case c.at > start && (c.text[c.at] == '\\' || c.text[c.at] == '`'):
			c.tally[escape]++
		case c.at > start && c.text[c.at] == c.text[c.at-1]:
			c.tally[repeat]++
		case c.at-start >= 3:
			c.tally[mixedMark]++
		}
		c.at += size
	}
	if class, _ := c.classAt(c.at); class == lineBreak {
		c.at++
	}
}

// spaces reads line breaks, or else blanks but for a last one that goes with what follows.
func (c *counter) spaces() {
	start := c.at
	class, _ := c.classAt(start)
	for next := class; next == class; next, _ = c.classAt(c.at) {
		c.at++
	}
	if class == blank && c.at-start > 1 && c.at < len(c.text) {
		c.at--
	}
	c.tally[space]++
	c.tally[repeat] += c.at - start - 1
}

func (c *counter) isDigit(i int) bool {
	return 0 <= i && i < len(c.text) && '0' <= c.text[i] && c.text[i] <= '9'
}
