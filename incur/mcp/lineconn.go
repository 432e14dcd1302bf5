package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/output"
)

// closeGrace is how long requests may run on after stdin has closed.
const closeGrace = 2 * time.Second

// lineConn is the stdio transport. The SDK's own ends the session at the first
// bad line, and drops the answers that are due when its input closes.
type lineConn struct {
	in   *bufio.Reader
	send func(output.Raw) error
	stop <-chan struct{} // when it closes, so do in and send

	mu         sync.Mutex
	unanswered map[jsonrpc.ID]bool // true once the client has cancelled it
	answered   chan struct{}
	// revision is the one agreed on, or "". initializeID is the request whose answer names it.
	revision     string
	initializeID jsonrpc.ID
	batches      batches
	// unread holds the rest of a batch. Only Read uses it.
	unread []jsonrpc.Message
}

func (c *lineConn) Connect(context.Context) (sdk.Connection, error) { return c, nil }
func (c *lineConn) SessionID() string                               { return "" }
func (c *lineConn) Close() error                                    { return nil }

// Read returns the next message, and itself answers lines that are none.
func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) {
	for {
		if len(c.unread) > 0 {
			message := c.unread[0]
			c.unread = c.unread[1:]
			c.track(message)
			return message, nil
		}
		line, err := c.readLine()
		switch {
		case errors.Is(err, errTooLong):
			err = c.send(refusal(c.agreedRevision(), jsonrpc.CodeInvalidRequest, err.Error()))
		case len(line) > 0 && (err == nil || errors.Is(err, io.EOF)):
			message, fault := jsonrpc.DecodeMessage(line)
			if fault == nil && json.Valid(line) { // the SDK ignores text after the first value
				c.track(message)
				return message, nil
			}
			err = c.takeBatchOrRefuse(line)
		case errors.Is(err, io.EOF):
			c.drain()
		}
		if err != nil {
			return nil, err
		}
	}
}

// readLine returns a line without the space around it. It reads a long one to its end.
func (c *lineConn) readLine() ([]byte, error) {
	var line []byte
	for size := 0; ; {
		part, err := c.in.ReadSlice('\n')
		if size += len(part); size <= maxMessage {
			line = append(line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case size > maxMessage:
			return nil, errTooLong
		default:
			return bytes.TrimSpace(line), err
		}
	}
}

func (c *lineConn) agreedRevision() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.revision
}

func (c *lineConn) takeBatchOrRefuse(line []byte) error {
	revision := c.agreedRevision()
	if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
		return c.send(refusal(revision, jsonrpc.CodeParseError, "the line is not JSON: "+err.Error()))
	}
	var members []json.RawMessage
	if revision != revisionWithBatches || json.Unmarshal(line, &members) != nil || len(members) == 0 {
		return c.send(refusal(revision, jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message; send one on each line, and no batches"))
	}
	var answer []byte
	if c.unread, answer = c.batches.open(members); answer != nil {
		return c.send(answer)
	}
	return nil
}

func (c *lineConn) track(message jsonrpc.Message) {
	req, ok := message.(*jsonrpc.Request)
	if !ok || req.Method == "subscriptions/listen" { // which is never answered
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if req.Method == "initialize" {
		c.initializeID = req.ID
	}
	if req.IsCall() {
		c.unanswered[req.ID] = false
	} else if id, ok := cancelledID(req); ok {
		if _, running := c.unanswered[id]; running {
			c.unanswered[id] = true
		}
	}
}

// cancelledID returns the request that req cancels, if it does so.
func cancelledID(req *jsonrpc.Request) (jsonrpc.ID, bool) {
	var params sdk.CancelledParams
	if req.Method != "notifications/cancelled" || json.Unmarshal(req.Params, &params) != nil {
		return jsonrpc.ID{}, false
	}
	id, err := jsonrpc.MakeID(params.RequestID)
	return id, err == nil
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		defer c.forget(response.ID)
		if c.noteAnswer(response) {
			line = nil // clients take an answer to a cancelled call for a fault
		}
		line = c.batches.answer(response.ID, line)
	}
	if line == nil {
		return nil
	}
	return c.send(append(line, '\n'))
}

func (c *lineConn) noteAnswer(response *jsonrpc.Response) (wasCancelled bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var agreed struct{ ProtocolVersion string }
	if c.revision == "" && response.ID == c.initializeID && json.Unmarshal(response.Result, &agreed) == nil {
		c.revision = agreed.ProtocolVersion
	}
	return c.unanswered[response.ID]
}

func (c *lineConn) forget(id jsonrpc.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.unanswered, id)
	select {
	case c.answered <- struct{}{}:
	default:
	}
}

// drain waits for the answers that are due, for closeGrace at most.
func (c *lineConn) drain() {
	for deadline := time.After(closeGrace); ; {
		c.mu.Lock()
		idle := len(c.unanswered) == 0
		c.mu.Unlock()
		if idle {
			return
		}
		select {
		case <-c.answered:
		case <-c.stop:
			return
		case <-deadline:
			return
		}
	}
}
