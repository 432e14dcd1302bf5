// Package suggest finds the names that a mistyped one may have meant.
package suggest

import (
	"slices"

	"github.com/incurgo/incur-go/internal/text/names"
)

const (
	maxSuggestions = 3
	maxWordLength  = 100 // longer words are no typo, and would cost quadratic time
)

// Nearest returns up to three of names, closest to word first. Case, hyphens
// and underscores are ignored, and a name that word begins counts as close.
func Nearest(word string, candidates []string) []string {
	typed := []rune(names.Fold(word))
	if len(typed) == 0 || len(typed) > maxWordLength {
		return nil
	}
	limit := min(max(1, len(typed)/3), 3)
	var near []string
	distances := map[string]int{}
	for _, name := range candidates {
		known := []rune(names.Fold(name))
		d := distance(typed, known)
		isBegun := len(typed) > 1 && len(known) > len(typed) && slices.Equal(known[:len(typed)], typed)
		if (d <= limit || isBegun) && d < max(len(typed), len(known)) && !slices.Contains(near, name) {
			near, distances[name] = append(near, name), d
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return distances[a] - distances[b] })
	return near[:min(len(near), maxSuggestions)]
}

// Hint returns "Did you mean X?" for the nearest name, or "" when none is near.
func Hint(word string, candidates []string) string {
	if near := Nearest(word, candidates); len(near) > 0 {
		return "Did you mean " + near[0] + "?"
	}
	return ""
}

// IsTypo reports whether word is at most one slip from name. [Nearest] also returns names that are further off.
func IsTypo(word, name string) bool {
	return len(word) <= maxWordLength && distance([]rune(names.Fold(word)), []rune(names.Fold(name))) <= 1
}

// distance counts insertions, deletions, changes and swaps of neighbours.
func distance(a, b []rune) int {
	older, prev, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range prev {
		prev[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			change := prev[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, prev[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, prev, row = prev, row, older
	}
	return prev[len(b)]
}
