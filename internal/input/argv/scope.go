// Package argv splits a command line into raw values, in one linear pass.
//
// It matches words against the flags that kong has modelled, instead of
// calling kong's parser, which stops at the first bad word, takes negative
// numbers for flags, and copies the rest of the line after each flag.
package argv

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
)

// Scope holds the fields whose flags apply. An earlier one wins a spelling.
type Scope []*input.Field

// long returns the flag of that name, or else the part that name stands for.
func (s Scope) long(name string) (f *input.Field, negated bool) {
	for _, f := range s {
		if f.IsFlag() && (f.Name == name || slices.Contains(f.Aliases, name) || name != "" && (f.Negated == name || f.Fallback == name)) {
			return f, f.Negated == name
		}
	}
	return s.part(name), false
}

func (s Scope) short(letter rune) *input.Field {
	for _, f := range s {
		if slices.Contains(f.Shorts, letter) {
			return f
		}
	}
	return nil
}

// Owner returns the field that a spelling such as "--force" or "-f" means, or nil.
func (s Scope) Owner(spelling string) *input.Field {
	if name, ok := strings.CutPrefix(spelling, "--"); ok {
		f, _ := s.long(name)
		return f
	}
	if letters := []rune(spelling); len(letters) == 2 {
		return s.short(letters[1])
	}
	return nil
}

// IsFlag reports whether word is written as a flag. "-", "--" and negative
// numbers are not, unless the first digit is a short flag.
func (s Scope) IsFlag(word string) bool {
	if len(word) < 2 || word[0] != '-' || word == "--" {
		return false
	}
	digits := strings.TrimPrefix(word[1:], ".")
	return digits == "" || digits[0] < '0' || digits[0] > '9' || s.short(rune(word[1])) != nil
}

// Span returns how many words the flag at words[0] takes, or 0 if it is unknown.
func (s Scope) Span(words []string) int {
	line := Line{Values: input.Values{}}
	used, unknown := line.readFlag(s, words)
	if unknown != "" {
		return 0
	}
	if f := line.lastFlag; line.lastBare != "" && f.Bare != "" && len(words) > 1 && slices.Contains(f.Enum, words[1]) {
		used++
	}
	return used
}

// withoutYielding returns s less the flags that yield, where yields says so.
func (s Scope) withoutYielding(yields func(*input.Field) bool) Scope {
	return slices.DeleteFunc(slices.Clone(s), func(f *input.Field) bool { return f.Yields && yields(f) })
}

// longNames returns the long spellings worth suggesting.
func (s Scope) longNames() []string {
	var names []string
	for _, f := range s {
		if !f.Hidden {
			names = append(names, slices.DeleteFunc(f.Spellings(), func(name string) bool { return name[1] != '-' })...)
		}
	}
	return names
}
