package redact

import (
	"io"
	"strings"
	"sync"
)

// Writer redacts a stream, in which a secret may be split among writes. It holds
// back only what could be the start of one, and nothing at the end of a line.
// It is safe for concurrent use.
type Writer struct {
	secrets *Secrets
	out     io.Writer

	mu     sync.Mutex
	held   string
	closed bool
}

// NewWriter returns a writer to out.
func NewWriter(secrets *Secrets, out io.Writer) *Writer { return &Writer{secrets: secrets, out: out} }

func (w *Writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := w.held + string(p)
	open := strings.LastIndexAny(text, "\r\n") + 1
	if w.closed {
		open = len(text)
	}
	text, w.held = w.secrets.scan(text, open)
	if _, err := io.WriteString(w.out, text); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Flush writes what is held back.
func (w *Writer) Flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.flush()
}

// Close flushes, and has each later write redacted alone, since nobody will flush again.
func (w *Writer) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	w.flush()
}

func (w *Writer) flush() {
	if w.held != "" {
		_, _ = io.WriteString(w.out, w.secrets.Text(w.held)) // there is nowhere to report to
		w.held = ""
	}
}
