package completion

import (
	"strings"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// answerNushell takes the words with their quotes, and replies with a JSON list of quoted candidates.
func answerNushell(typed []string, host Host, offer Offer) []byte {
	words := make([]string, len(typed))
	for i, word := range typed {
		words[i] = unquoteNushell(word)
	}
	words, current := words[:len(words)-1], words[len(words)-1]
	reply := offer(words, current).resolve(current, host)
	var list jsonx.Builder
	for _, c := range reply.candidates {
		list.Add(`{"value":` + jsonx.Quote(quoteNushell(reply.Lead+c.value)) + `,"description":` + jsonx.Quote(c.description) + "}")
	}
	return []byte(list.Array() + "\n")
}

// unquoteNushell also takes a word whose quote is still open.
func unquoteNushell(word string) string {
	if word == "" || !strings.ContainsRune("'\"`", rune(word[0])) {
		return word
	}
	text := strings.TrimSuffix(word[1:], word[:1])
	if word[0] == '"' {
		return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(text)
	}
	return text
}

func quoteNushell(word string) string {
	if !strings.ContainsAny(word, " '\"`$()[]{}|;#*?&<>\\") && !strings.HasPrefix(word, "~") || strings.HasPrefix(word, "~/") && quoteNushell(word[1:]) == word[1:] {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}
