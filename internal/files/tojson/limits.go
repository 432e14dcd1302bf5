// Package tojson turns YAML, and JSON with comments, into JSON text.
package tojson

import (
	"bytes"
	"cmp"
	"errors"
	"runtime"
)

// Limits bound what a YAML text can cost, in bytes.
type Limits struct {
	// Size is that of the JSON, with the aliases written out. Memory is the parser's.
	Size, Memory int
}

// meteredReader ends a YAML parse that takes too much memory. The parser has no
// limit of its own, and what nodes, comments and tags will cost cannot be told from the text.
type meteredReader struct {
	text      *bytes.Reader
	allowance uint64
	unchecked int
	// ceiling is set at the first check, so an ordinary file never stops the world for it.
	ceiling  uint64
	exceeded bool
}

func (m *meteredReader) Read(p []byte) (int, error) {
	const checkEvery = 32 << 10
	if m.unchecked >= checkEvery {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		m.unchecked, m.ceiling = 0, cmp.Or(m.ceiling, memory.HeapAlloc+m.allowance)
		if m.exceeded = memory.HeapAlloc > m.ceiling; m.exceeded {
			return 0, errors.New("out of memory")
		}
	}
	n, err := m.text.Read(p)
	m.unchecked += n
	return n, err
}

// checkTagDirectives refuses a long prefix, which the parser would copy for each
// use, faster than a meteredReader looks.
func checkTagDirectives(text []byte) error {
	const longest = 1 << 10
	for {
		_, after, found := bytes.Cut(text, []byte("%TAG"))
		if !found {
			return nil
		}
		directive := after[:min(len(after), longest)]
		if len(after) > longest && !bytes.ContainsRune(directive, '\n') && bytes.HasPrefix(bytes.TrimLeft(after, " \t"), []byte("!")) {
			return errors.New("a %TAG line is longer than the limit of 1 KiB")
		}
		text = after
	}
}
