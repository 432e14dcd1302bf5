package completion

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
)

// answerPowerShell takes the words as zsh gives them, but each percent-encoded
// after a "w": Windows PowerShell loses empty arguments and double quotes, and
// reads output in the console's code page. Each line of the reply is the text
// to insert, a label and a tooltip, percent-encoded, with tabs between.
func answerPowerShell(encoded []string, host Host, offer Offer) ([]byte, error) {
	words := make([]string, len(encoded))
	for i, word := range encoded {
		var err error
		if words[i], err = url.PathUnescape(strings.TrimPrefix(word, "w")); err != nil {
			return nil, err
		}
	}
	words, current := words[:len(words)-1], words[len(words)-1]
	reply := offer(words, current).resolve(current, host)
	var out []byte
	for _, c := range reply.candidates {
		out = fmt.Appendf(out, "%s\t%s\t%s\n", url.PathEscape(powerShellWord(reply.Lead+c.value)),
			url.PathEscape(c.label()), url.PathEscape(cmp.Or(c.description, c.value)))
	}
	return out, nil
}

// powerShellWord quotes word unless PowerShell passes it on as it is.
func powerShellWord(word string) string {
	plain := `-_/\=+.:`
	if strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") {
		plain = "-_=" // a parameter is split at a dot or colon
	}
	if strings.ContainsFunc(word, func(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) && !strings.ContainsRune(plain, r) }) {
		return quotePowerShell(word)
	}
	return word
}

func quotePowerShell(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("'‘’‚‛", r) { // all are single quotes to PowerShell
			out.WriteRune(r)
		}
		out.WriteRune(r)
	}
	return "'" + out.String() + "'"
}
