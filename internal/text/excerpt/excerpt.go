// Package excerpt keeps an echo of huge input from becoming a huge error.
package excerpt

import "unicode/utf8"

// Mark ends a text that was cut. By it the redactor knows the start of a secret,
// so cut a text that may hold one only with this package.
const Mark = "…"

// Of returns text, or its first 200 bytes and an ellipsis.
func Of(text string) string { return UpTo(200, text) }

// UpTo is [Of] with another limit. It does not cut a character in two.
func UpTo(limit int, text string) string {
	if len(text) <= limit {
		return text
	}
	end := limit
	for end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + Mark
}
