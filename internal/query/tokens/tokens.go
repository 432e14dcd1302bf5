// Package tokens estimates what a text costs a language model, without a vocabulary.
//
// The o200k tokenizer splits text into words, groups of three digits,
// punctuation and space, and then splits the pieces that it does not know.
// This package makes the first split and predicts the second from spelling.
package tokens

// Estimate returns about how many tokens o200k makes of text, in linear time.
func Estimate(text []byte) int {
	hundredths := 0
	for f, n := range count(text) {
		hundredths += n * cost[f]
	}
	return (hundredths + 99) / 100
}

// feature is something in a text that costs tokens.
type feature int

const (
	word        feature = iota // in Latin letters
	joiner                     // one of . / _ - before a word
	prefix                     // other punctuation before a word
	longSpaced                 // a letter past the sixth of a word that follows a space
	longBare                   // a letter past the fourth of any other word
	rarePair                   // neighbouring letters that English seldom has
	capital                    // after a word's first letter
	accented                   // a Latin letter outside ASCII
	digits                     // up to three
	punctuation                // a run
	mixedMark                  // a change of sign past the third place of a run
	repeat                     // a space or sign that follows itself
	space                      // a run
	han
	traditional // on top of han, for a sign of Traditional Chinese
	hiragana
	katakana
	hangul
	cyrillic
	otherLetter
	escape          // a backslash, or a backquote, after other punctuation
	widePunctuation // of Chinese and Japanese
	symbol          // any other outside ASCII
	astral          // outside the basic plane: mostly emoji
	featureCount
)

// cost is in hundredths of a token. It is a least-squares fit of the relative
// error on command results in JSON, TOON, YAML, CSV and Markdown, with the
// pieces of the first split held at one token each.
var cost = [featureCount]int{
	word:            100,
	joiner:          9,
	prefix:          51,
	longSpaced:      3,
	longBare:        14,
	rarePair:        47,
	capital:         29,
	accented:        14,
	digits:          100,
	punctuation:     100,
	mixedMark:       17,
	repeat:          3,
	space:           100,
	han:             72,
	traditional:     228,
	hiragana:        72,
	katakana:        64,
	hangul:          71,
	cyrillic:        27,
	otherLetter:     40,
	escape:          57,
	widePunctuation: 3,
	symbol:          60,
	astral:          100,
}
