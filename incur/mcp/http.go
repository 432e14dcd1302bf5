package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/webguard"
)

const sessionHeader = "Mcp-Session-Id"

// Handler returns a stateless streamable HTTP handler, so that any number of
// copies can stand behind a load balancer. Calls take their variables,
// directory and stderr from p, and middleware reads a request's headers with
// [incur.Call.Header]. A call is cancelled when its client hangs up.
//
// The handler refuses a foreign Origin, a foreign Host on a loopback address,
// and a body over 32 MiB. It authenticates nobody and sets no timeouts. Add
// the app's commands before its first request.
func (s *Server) Handler(p incur.Process) http.Handler {
	guard, _ := webguard.New(webguard.Lenient, s.opts.Hosts, s.opts.Origins) // newProtocol reports the faults
	announce := sync.OnceFunc(func() { s.nameOpenGlobals(context.Background(), p, "set mcp.Options.LockGlobals") })
	return &handler{guard: guard, announce: announce, streamable: sync.OnceValues(func() (http.Handler, error) {
		server, err := s.newProtocol(context.Background(), p, true)
		if err != nil {
			return nil, err
		}
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
			Stateless: true, MaxRequestBodyBytes: maxMessage,
			DisableLocalhostProtection: true, // the guard does it, and knows Hosts
		}), nil
	})}
}

type handler struct {
	guard webguard.Guard
	// announce waits for the first request, by when the commands have been added.
	announce   func()
	streamable func() (http.Handler, error)
	running    sync.Map // of callKey to *context.CancelFunc
}

// callKey identifies a running call. Its session is a random label that the
// client repeats, so that it can cancel its own calls and nobody else's.
// Nothing is stored under it between requests, and any copy accepts any label.
type callKey struct {
	session string
	id      jsonrpc.ID
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if refused := h.guard.Check(r); refused != nil {
		fix := "list it in mcp.Options.Origins"
		if refused.ForHost {
			fix = "use localhost, or list it in mcp.Options.Hosts"
		}
		refuse(w, http.StatusForbidden, jsonrpc.CodeInvalidRequest, errors.New(refused.Reason+"; "+fix))
		return
	}
	if !webguard.IsChecked(r) { // or httpapi has done it
		h.announce()
	}
	streamable, err := h.streamable()
	if err != nil {
		refuse(w, http.StatusInternalServerError, jsonrpc.CodeInternalError, err)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		refuse(w, http.StatusRequestEntityTooLarge, jsonrpc.CodeInvalidRequest, errTooLong)
		return
	} else if err != nil {
		refuse(w, http.StatusBadRequest, jsonrpc.CodeParseError, err)
		return
	}

	lifetime, cancel := context.WithCancel(r.Context())
	defer cancel()
	var message jsonrpc.Message
	session := r.Header.Get(sessionHeader)
	if session != "" || bytes.Contains(body, []byte(`"initialize"`)) {
		message, _ = jsonrpc.DecodeMessage(body) // the SDK reports a bad one
	}
	if req, ok := message.(*jsonrpc.Request); ok {
		switch {
		case req.Method == "initialize":
			w.Header().Set(sessionHeader, rand.Text())
		case session == "":
		case req.IsCall():
			h.running.Store(callKey{session, req.ID}, &cancel)
			defer h.running.CompareAndDelete(callKey{session, req.ID}, &cancel)
		default:
			h.cancel(session, req)
		}
	}
	r = r.WithContext(withLifetime(r.Context(), lifetime))
	r.Body = io.NopCloser(bytes.NewReader(body))
	streamable.ServeHTTP(w, r)
}

// cancel acts on a notice of cancellation, if the call runs in this process.
func (h *handler) cancel(session string, notification *jsonrpc.Request) {
	if id, ok := cancelledID(notification); ok {
		if cancel, ok := h.running.Load(callKey{session, id}); ok {
			(*cancel.(*context.CancelFunc))()
		}
	}
}

func refuse(w http.ResponseWriter, status, code int, why error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(refusal(code, why.Error())) // a client that has left needs no answer
}
