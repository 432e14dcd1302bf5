package mcp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/transport/webguard"
)

const sessionHeader = "Mcp-Session-Id"

// Handler returns a stateless streamable HTTP handler, so that any number of
// copies can stand behind a load balancer. Calls take their variables,
// directory and stderr from p, and middleware reads a request's headers with
// [incur.Call.Header]. A hang-up cancels a call that is read-only, or any from
// the protocol's revision 2026-07-28 on.
//
// The handler refuses a foreign Origin, a foreign Host on a loopback address,
// and a body over 32 MiB. It authenticates nobody and sets no timeouts. Add
// the app's commands before its first request.
func (s *Server) Handler(p incur.Process) http.Handler {
	guard, _ := webguard.New(webguard.Lenient, s.opts.Hosts, s.opts.Origins) // newProtocol reports the faults
	announce := sync.OnceFunc(func() { s.nameOpenGlobals(context.Background(), p, "set mcp.Options.LockGlobals") })
	return &handler{Server: s, process: p, guard: guard, announce: announce, streamable: sync.OnceValues(func() (http.Handler, error) {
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
	*Server
	process incur.Process
	guard   webguard.Guard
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
		h.refuse(w, r, jsonrpc.CodeInvalidRequest, &incur.Error{Code: incur.CodeForbidden, Message: refused.Reason + "; " + fix})
		return
	}
	if !webguard.IsChecked(r) { // or httpapi has done it
		h.announce()
	}
	streamable, err := h.streamable()
	if err != nil {
		h.refuse(w, r, jsonrpc.CodeInternalError, err)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		h.refuse(w, r, jsonrpc.CodeInvalidRequest, &incur.Error{Code: "REQUEST_TOO_LARGE", HTTPStatus: http.StatusRequestEntityTooLarge, Cause: errTooLong})
		return
	} else if err != nil {
		h.refuse(w, r, jsonrpc.CodeParseError, &incur.Error{Code: incur.CodeValidation, Cause: err})
		return
	}

	r = webguard.Identify(r, h.opts.Offered)
	life, cancel := lifetimeOf(r)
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
	r = r.WithContext(withLifetime(r.Context(), life))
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

func revisionOf(r *http.Request) string {
	return cmp.Or(r.Header.Get("Mcp-Protocol-Version"), revisionWithBatches) // as the specification says to assume
}

// lifetimeOf follows the older revisions, in which a hang-up is no cancellation. A call that
// changes nothing ends even so: its answer could never be fetched, and a stream might not end.
func lifetimeOf(r *http.Request) (lifetime, context.CancelFunc) {
	all, cancelAll := context.WithCancelCause(context.WithoutCancel(r.Context()))
	reads, cancelReads := context.WithCancel(r.Context())
	end := cmp.Or(webguard.CallerOf(r.Context()).Serving, context.Background())
	stopWithServer := context.AfterFunc(end, func() { cancelAll(context.Cause(end)) })
	stopWithRequest := context.AfterFunc(r.Context(), func() {
		if cause := context.Cause(r.Context()); revisionOf(r) >= revisionStateless || !errors.Is(cause, context.Canceled) {
			cancelAll(cause)
		}
	})
	return lifetime{all: all, reads: reads, overrules: true}, func() {
		stopWithServer()
		stopWithRequest()
		cancelAll(nil)
		cancelReads()
	}
}

func (h *handler) refuse(w http.ResponseWriter, r *http.Request, code int, why error) {
	_, _ = h.app.Invoke(r.Context(), incur.Request{ // for the observers
		Path: []string{""}, Transport: "mcp", Header: r.Header, RemoteAddr: r.RemoteAddr, Process: h.process, Refusal: why,
	})
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(incur.AsError(why).HTTPStatus)
	_, _ = w.Write(refusal(revisionOf(r), code, why.Error())) // a client that has left needs no answer
}
