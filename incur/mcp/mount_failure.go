package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// refusalIn returns the server's own error in err, or nil. The SDK gives two codes to a connection's failures.
func refusalIn(err error) *jsonrpc.Error {
	const connectionClosing, rejectedByTransport = -32004, -32005
	refusal, found := errors.AsType[*jsonrpc.Error](err)
	if !found || refusal.Code == connectionClosing || refusal.Code == rejectedByTransport {
		return nil
	}
	return refusal
}

// refused passes on a server's error, with its data and the pages that it wants a person to open.
func (s *session) refused(refusal *jsonrpc.Error) *incur.Error {
	e := &incur.Error{Code: CodeToolFailed, Message: refusal.Message, Hint: s.tokenHint(), Details: map[string]any{"rpcCode": refusal.Code}}
	data, err := jsonx.Compact(refusal.Data)
	if err != nil {
		return e
	}
	e.Details["rpcData"] = data
	var pages []string
	for request := range data.Get("elicitations").Items() {
		if address := request.Get("url"); address.Kind() == jsonx.String {
			pages = append(pages, address.Text())
		}
	}
	if refusal.Code == sdk.CodeURLElicitationRequired && len(pages) > 0 {
		e.Hint = "The server asks that a person open " + strings.Join(pages, " and ") + " and then run this again."
	}
	return e
}

// unreachable names the server by its program or origin alone, because the rest may hold a key.
// isRepeatable says that the request would do no harm if it had arrived and were sent again.
func (s *session) unreachable(what string, cause error, isRepeatable bool) *incur.Error {
	if own, isLogins := errors.AsType[loginError](cause); isLogins {
		return own.failure
	}
	e := &incur.Error{Hint: s.tokenHint()}
	if refusal := refusalIn(cause); refusal != nil {
		e = s.refused(refusal)
	}
	if busy, isBusy := errors.AsType[busyError](cause); isBusy {
		e.Details = map[string]any{"status": busy.status}
		if busy.ranNothing() || isRepeatable {
			e.Retryable, e.RetryAfter = true, busy.wait
		} else {
			e.Hint = "The tool may have run, so look before you call it again."
		}
	}
	if request, hasAddress := errors.AsType[*url.Error](cause); hasAddress {
		cause = request.Err
	}
	if own, hasHint := errors.AsType[*incur.Error](cause); hasHint {
		e.Hint = cmp.Or(e.Hint, own.Hint)
	}
	e.Code, e.Cause = CodeUnreachable, cause
	if s.opts.URL != "" {
		u, _ := url.Parse(s.opts.URL) // It was checked when the group was loaded.
		e.Message = fmt.Sprintf("the MCP server at %s://%s %s: %v", u.Scheme, u.Host, what, cause)
		return e
	}
	e.Message = fmt.Sprintf("the MCP server %s %s: %v", s.opts.Command[0], what, cause)
	if s.process == nil {
		return e
	}
	endedAtStart := s.process.AwaitExit() && s.ClientSession == nil
	if endedAtStart && s.opts.TokenVariable != "" && s.token == "" && e.Hint == "" {
		e.Hint = "If it needs a token, set " + s.opts.TokenVariable + "."
	}
	e.Message = strings.TrimSpace(e.Message + "\n" + s.complaint.Lines())
	return e
}

// tokenHint is empty unless the server has refused the credentials.
func (s *session) tokenHint() string {
	switch {
	case !s.isDenied.Load() || s.opts.TokenVariable == "":
		return ""
	case s.holder() == "":
		return "No token was sent. Set " + s.opts.TokenVariable + "."
	}
	return "Check the token in " + s.opts.TokenVariable + ", and what it allows."
}
