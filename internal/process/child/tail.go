package child

import (
	"strings"
	"sync"
)

// Tail keeps the last 2 KiB that are written to it. It is safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	text []byte
	cut  bool
}

func (t *Tail) Write(p []byte) (int, error) {
	const limit = 2 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if len(t.text) > limit {
		t.text, t.cut = t.text[len(t.text)-limit:], true
	}
	return len(p), nil
}

// Lines drops a first line that was cut, because a secret that has lost its start would not be redacted.
func (t *Tail) Lines() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.text)
	if t.cut {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(text)
}
