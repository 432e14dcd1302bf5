package child

import (
	"bytes"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/internal/text/excerpt"
)

const tailBytes = 2 << 10

// Tail keeps the last lines that are written to it, up to 2 KiB. It drops whole lines, and
// cuts a long one at its end, because a secret that has lost its start would not be redacted.
// It is safe for concurrent use.
type Tail struct {
	mu    sync.Mutex
	lines []string
	size  int
	// open is the start of the line that has not ended yet.
	open []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for rest := p; len(rest) > 0; {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			t.extend(rest)
			break
		}
		t.extend(rest[:end])
		t.add(excerpt.UpTo(tailBytes/2, string(t.open)) + string(rest[end]))
		t.open, rest = t.open[:0], rest[end+1:]
	}
	return len(p), nil
}

func (t *Tail) extend(part []byte) {
	t.open = append(t.open, part[:min(len(part), tailBytes-len(t.open))]...)
}

func (t *Tail) add(line string) {
	t.lines, t.size = append(t.lines, line), t.size+len(line)
	for t.size > tailBytes {
		t.lines, t.size = t.lines[1:], t.size-len(t.lines[0])
	}
}

// Lines returns what is kept, with the line that has not ended.
func (t *Tail) Lines() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.Join(t.lines, "") + excerpt.UpTo(tailBytes/2, string(t.open)))
}
