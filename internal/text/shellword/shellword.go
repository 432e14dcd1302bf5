// Package shellword writes command lines that a POSIX shell reads back as the same words.
package shellword

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/term"
)

// Join quotes each word where needed and joins them with spaces.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// InProse marks off a command line inside a sentence, by quotes that it does not use itself.
func InProse(line string) string {
	if strings.Contains(line, "'") {
		return "`" + line + "`"
	}
	return "'" + line + "'"
}

func quote(word string) string {
	switch {
	case word != "" && word[0] != '=' && !strings.ContainsFunc(word, isSpecial): // zsh expands a leading =
		return word
	case utf8.ValidString(word) && !strings.ContainsFunc(word, term.IsControl):
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	// $'…' keeps the line printable. Octal, because hex escapes have no fixed length.
	var out strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return "$'" + out.String() + "'"
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@%+=:,./-_", r)
}
