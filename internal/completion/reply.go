// Package completion holds the shells' completion scripts, and the replies
// that a tool gives them.
//
// A script runs "tool __complete WORD... CURRENT" with the unquoted words after
// the tool's name, the last being the one under the cursor up to it. The tool
// prints one candidate a line, each a whole replacement for CURRENT with
// perhaps a tab and a description, and then ":files" if the shell should offer
// file names too, else ":none".
package completion

import (
	"strings"

	"github.com/incurgo/incur-go/internal/term"
)

// Reply is what may complete one word.
type Reply struct {
	Files      bool
	candidates []candidate
}

type candidate struct{ value, description string }

// Add offers a value. One with control characters cannot be offered.
func (r *Reply) Add(value, description string) {
	if value != "" && term.SafeLine(value) == value {
		r.candidates = append(r.candidates, candidate{value, description})
	}
}

// Encode writes the candidates that begin with current.
func (r *Reply) Encode(current string) []byte {
	var out []byte
	for _, c := range r.candidates {
		if !strings.HasPrefix(c.value, current) {
			continue
		}
		out = append(out, c.value...)
		if line, _, _ := strings.Cut(c.description, "\n"); line != "" {
			out = append(append(out, '\t'), term.SafeLine(line)...)
		}
		out = append(out, '\n')
	}
	if r.Files {
		return append(out, ":files\n"...)
	}
	return append(out, ":none\n"...)
}
