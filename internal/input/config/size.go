package config

import (
	"bytes"
	"cmp"
	"errors"
	"runtime"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// A value of two bytes can take hundreds in memory, so a file's size alone does not bound that.
const (
	maxValues     = 2_000_000
	maxContainers = 200_000
	maxYAMLMemory = 160 << 20
)

var (
	errTooManyValues = errors.New("more than the limit of 2,000,000 keys and values, or 200,000 lists and objects")
	errExpandsTooFar = errors.New("larger than the limit of 16 MiB, with its aliases written out")
	errYAMLMemory    = errors.New("too large to read as YAML within the limit of 160 MiB of memory; JSON can hold more")
)

// checkCounts refuses a document with too many parts.
func checkCounts(root jsonx.Value) error {
	if len(root) < 2*maxContainers {
		return nil
	}
	values, containers := 0, 0
	for dec := jsontext.NewDecoder(bytes.NewBufferString(string(root)), jsontext.AllowDuplicateNames(true)); ; {
		token, err := dec.ReadToken()
		if err != nil { // the end: root is valid
			return nil
		}
		switch token.Kind() {
		case '[', '{':
			containers++
		case ']', '}':
		default:
			values++
		}
		if values > maxValues || containers > maxContainers {
			return errTooManyValues
		}
	}
}

// meteredReader ends a YAML parse that takes too much memory. The parser has no
// limit of its own, and what nodes, comments and tags will cost cannot be told from the text.
type meteredReader struct {
	text      *bytes.Reader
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
		m.unchecked, m.ceiling = 0, cmp.Or(m.ceiling, memory.HeapAlloc+maxYAMLMemory)
		if m.exceeded = memory.HeapAlloc > m.ceiling; m.exceeded {
			return 0, errYAMLMemory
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
