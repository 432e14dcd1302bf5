package mcp

import (
	"bytes"
	"encoding/json"
	"io"
	"sync"

	"github.com/incurgo/incur-go/internal/jsonx"
)

// transcript holds what a server sends while its tools are listed, because the SDK
// rounds the numbers in their schemas. It is safe for concurrent use.
type transcript struct {
	mu sync.Mutex
	// Each of texts is a message, or the start of a stream of events. It is nil while nothing is recorded.
	texts []*[]byte
}

// start begins to record.
func (t *transcript) start() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.texts = []*[]byte{}
}

// keep adds text and returns its place, or nil if nothing is being recorded.
func (t *transcript) keep(text []byte) *[]byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.texts == nil {
		return nil
	}
	t.texts = append(t.texts, &text)
	return &text
}

// tee returns a body that is recorded as it is read.
func (t *transcript) tee(body io.ReadCloser) io.ReadCloser {
	if text := t.keep(nil); text != nil {
		return recordedBody{body, t, text}
	}
	return body
}

type recordedBody struct {
	io.ReadCloser
	transcript *transcript
	text       *[]byte
}

func (b recordedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.transcript.mu.Lock()
	defer b.transcript.mu.Unlock()
	if b.transcript.texts != nil {
		*b.text = append(*b.text, p[:n]...)
	}
	return n, err
}

// stop ends the recording, and returns each listed tool by its name. Of two with one name the first counts.
func (t *transcript) stop() map[string]jsonx.Value {
	t.mu.Lock()
	defer t.mu.Unlock()
	tools := map[string]jsonx.Value{}
	for _, text := range t.texts {
		var raw json.RawMessage
		for messages := json.NewDecoder(bytes.NewReader(withoutEventFields(*text))); messages.Decode(&raw) == nil; {
			message, _ := jsonx.Compact(raw) // The decoder has checked it.
			for tool := range message.Get("result").Get("tools").Items() {
				if name := tool.Get("name").Text(); tools[name] == "" {
					tools[name] = tool
				}
			}
		}
	}
	t.texts = nil
	return tools
}

// withoutEventFields returns the data of a stream of events, or text itself if that is a message.
func withoutEventFields(text []byte) []byte {
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return text
	}
	var data []byte
	for line := range bytes.Lines(text) {
		if part, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(data, part...)
		}
	}
	return data
}
