package httpclient

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/text/excerpt"
)

// maxTracedBody is how much of a body is shown. A stream's items each have this limit.
const maxTracedBody = 16 << 10

// tracedBody shows a body as its reader takes it, so that tracing neither delays a stream nor holds a download.
type tracedBody struct {
	body     io.ReadCloser
	exchange *exchange
	mark     string
	// itemEnd ends each item of a stream, and is nil for any other body.
	itemEnd []byte

	mu sync.Mutex
	// held is what has not been shown yet. Only whole texts are shown, since a secret is known by its name.
	held []byte
	size int64
	// isHidden is set once no more can be shown.
	isHidden, hasEnded bool
}

func newTracedBody(x *exchange, mark string, body io.ReadCloser, header http.Header) *tracedBody {
	b := &tracedBody{body: body, exchange: x, mark: mark}
	switch media := strings.ToLower(header.Get("Content-Type")); {
	case strings.HasPrefix(media, "text/event-stream"):
		b.itemEnd = []byte("\n\n")
	case strings.Contains(media, "ndjson") || strings.Contains(media, "jsonl") || strings.Contains(media, "stream=watch"):
		b.itemEnd = []byte("\n")
	case strings.HasPrefix(media, "multipart/") || strings.HasPrefix(media, "application/octet-stream"):
		b.isHidden = true // Nothing tells a secret in a file.
	}
	return b
}

func (b *tracedBody) Read(p []byte) (int, error) {
	n, err := b.body.Read(p)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.size += int64(n)
	b.take(p[:n])
	if errors.Is(err, io.EOF) {
		b.end("")
	} else if err != nil {
		b.end(", and then: " + err.Error())
	}
	return n, err
}

func (b *tracedBody) Close() error {
	err := b.body.Close() // first, since it ends a Read that is waiting
	b.mu.Lock()
	defer b.mu.Unlock()
	b.end("")
	return err
}

// flush shows an upload before its answer, which may have come before the transport has closed it.
func (b *tracedBody) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.showRest()
}

func (b *tracedBody) take(piece []byte) {
	if b.isHidden {
		return
	}
	b.held = append(b.held, piece...)
	if b.itemEnd != nil {
		b.held = bytes.ReplaceAll(b.held, []byte("\r\n"), []byte("\n"))
	}
	for b.itemEnd != nil && bytes.Contains(b.held, b.itemEnd) {
		var item []byte
		item, b.held, _ = bytes.Cut(b.held, b.itemEnd)
		b.show(item)
	}
	if len(b.held) > maxTracedBody {
		b.showRest()
	}
}

func (b *tracedBody) showRest() {
	b.show(b.held)
	b.held, b.isHidden = nil, true
}

// show leaves out what is not text.
func (b *tracedBody) show(content []byte) {
	text := excerpt.UpTo(maxTracedBody, string(content))
	if utf8.ValidString(text) && !strings.ContainsRune(text, 0) {
		b.exchange.print(b.mark, text)
	}
}

func (b *tracedBody) end(why string) {
	if b.hasEnded {
		return
	}
	b.hasEnded = true
	b.showRest()
	verb := "received"
	if b.mark == ">" {
		verb = "sent"
	}
	b.exchange.print("*", fmt.Sprintf("%s %d bytes after %v%s", verb, b.size, b.exchange.elapsed(), why))
}
