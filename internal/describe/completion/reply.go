package completion

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/internal/term"
)

// Reply is what may complete one word.
type Reply struct {
	// Lead is the start of the word that stays, such as "--flag=". Values and
	// file names follow it.
	Lead       string
	Files      bool
	candidates []candidate
}

type candidate struct {
	value, description string
	file, directory    bool
}

// Add offers a value. One with control characters cannot be offered.
func (r *Reply) Add(value, description string) {
	line, _, _ := strings.Cut(description, "\n")
	r.add(candidate{value: value, description: term.SafeLine(line)})
}

func (r *Reply) add(c candidate) {
	if c.value != "" && term.SafeLine(c.value) == c.value {
		r.candidates = append(r.candidates, c)
	}
}

// narrow keeps the candidates that complete word, once each.
func (r *Reply) narrow(word string) {
	if term.SafeLine(r.Lead) != r.Lead {
		*r = Reply{}
	}
	prefix, seen := strings.TrimPrefix(word, r.Lead), map[string]bool{}
	r.candidates = slices.DeleteFunc(r.candidates, func(c candidate) bool {
		drop := seen[c.value] || !strings.HasPrefix(c.value, prefix)
		seen[c.value] = true
		return drop
	})
}

// addFiles offers the entries of the directory that word has got to.
func (r *Reply) addFiles(word string, resolve func(string) string) {
	dir, base := filepath.Split(strings.TrimPrefix(word, r.Lead))
	separator := string(filepath.Separator)
	if dir != "" {
		separator = dir[len(dir)-1:]
	}
	if base == ".." {
		r.add(candidate{value: dir + base + separator, file: true, directory: true})
	}
	path := resolve(dir + ".")
	entries, _ := os.ReadDir(path) // a folder that cannot be read offers nothing
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, base) || base == "" && name[0] == '.' {
			continue
		}
		info, err := os.Stat(filepath.Join(path, name))
		c := candidate{value: dir + name, file: true, directory: err == nil && info.IsDir()}
		if c.directory {
			c.value += separator
		}
		r.add(c)
	}
}

// label is how a list shows c.
func (c candidate) label() string {
	switch {
	case c.directory:
		return filepath.Base(c.value) + c.value[len(c.value)-1:]
	case c.file:
		return filepath.Base(c.value)
	}
	return c.value
}
