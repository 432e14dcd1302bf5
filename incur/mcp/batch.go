package mcp

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// batches gathers the answers to each batch of requests, which go out as one list.
type batches struct {
	mu   sync.Mutex
	byID map[jsonrpc.ID]*batch
}

type batch struct {
	due     int
	answers [][]byte
}

// open returns the messages of a batch, and its whole answer if that needs none of them.
func (b *batches) open(members []json.RawMessage) (messages []jsonrpc.Message, answer []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byID == nil {
		b.byID = map[jsonrpc.ID]*batch{}
	}
	opened := &batch{}
	for _, member := range members {
		message, err := jsonrpc.DecodeMessage(member)
		req, _ := message.(*jsonrpc.Request)
		isCall := req != nil && req.IsCall()
		if err != nil || isCall && b.byID[req.ID] != nil {
			refused := refusal(revisionWithBatches, jsonrpc.CodeInvalidRequest, "a member of the batch is no JSON-RPC 2.0 message, or repeats an id")
			opened.answers = append(opened.answers, bytes.TrimSpace(refused))
			continue
		}
		if messages = append(messages, message); isCall {
			b.byID[req.ID] = opened
			opened.due++
		}
	}
	if answer = opened.whole(); answer != nil {
		answer = append(answer, '\n')
	}
	return messages, answer
}

// answer returns what to send for the answer to a request: that itself, the whole of its batch, or nil.
func (b *batches) answer(id jsonrpc.ID, line []byte) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	held := b.byID[id]
	if held == nil {
		return line
	}
	delete(b.byID, id)
	if held.due--; line != nil {
		held.answers = append(held.answers, line)
	}
	return held.whole()
}

func (b *batch) whole() []byte {
	if b.due > 0 || len(b.answers) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(b.answers, []byte(",")), []byte("]"))
}
