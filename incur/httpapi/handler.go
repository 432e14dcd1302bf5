package httpapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/term/warning"
	"github.com/incurgo/incur-go/internal/transport/selection"
	"github.com/incurgo/incur-go/internal/transport/webguard"
)

// Handler returns the API, for a server of your own. Calls get their variables,
// directory and stderr from p, which is usually [incur.CurrentProcess].
//
// Call it after the commands are added. It panics on a fault in opts, such as
// an excluded command that does not exist. It cannot know where the server
// listens, so beyond loopback set a token or authenticate callers yourself.
func Handler(app *incur.App, p incur.Process, opts Options) http.Handler {
	h, err := newHandler(context.Background(), app, p, opts)
	if err != nil {
		panic(err)
	}
	h.nameOpenGlobals(context.Background(), "set httpapi.Options.LockGlobals")
	return h
}

type handler struct {
	app     *incur.App
	process incur.Process
	opts    Options
	guard   guard
	mcp     http.Handler
	// document is kept once it describes every command.
	document atomic.Pointer[document]
}

func newHandler(ctx context.Context, app *incur.App, p incur.Process, opts Options) (*handler, error) {
	// The token is the server's alone: commands and their children do not inherit it.
	p.Env = slices.DeleteFunc(slices.Clone(p.Env), func(entry string) bool {
		token, found := strings.CutPrefix(entry, tokenVariable+"=")
		if found && token != "" {
			opts.Token = incur.NewSecret(token)
		}
		return found
	})
	g, guardErr := newGuard(opts)
	all := app.List(ctx, incur.Process{Env: p.Env, Dir: p.Dir, Stderr: p.Stderr})
	routesErr := checkRoutes(opts, all.Declared(), func(name string) bool { return selection.MayExist(all, name) })
	if err := errors.Join(guardErr, routesErr, opts.checkLimits()); err != nil {
		return nil, err
	}
	p.LockGlobals = p.LockGlobals || opts.LockGlobals
	h := &handler{app: app, process: p.Narrow(opts.Include, opts.Exclude), opts: opts.withDefaults(), guard: g}
	if opts.MCP != nil {
		h.mcp = opts.MCP(h.process)
	}
	return h, nil
}

func (h *handler) nameOpenGlobals(ctx context.Context, fix string) {
	warning.OpenGlobals(h.process.Stderr, h.app.List(ctx, h.process).OpenGlobals(), fix)
}

func (h *handler) ServeHTTP(client http.ResponseWriter, r *http.Request) {
	w := newResponse(client, r, h.opts.IOTimeout)
	w.oauth = h.opts.OAuth
	defer w.finish()
	if err := h.route(w, r); err != nil {
		refused := h.request(r)
		refused.Refusal = err
		_, _ = h.app.Invoke(r.Context(), refused) // for the observers
		w.refuse(err)
	}
}

// request returns what every call for r has.
func (h *handler) request(r *http.Request) incur.Request {
	return incur.Request{
		Path: wordsOf(r.URL), Transport: "http", Header: r.Header, RemoteAddr: r.RemoteAddr,
		Process: webguard.CallerOf(r.Context()).Narrow(h.process),
	}
}

// route answers r, or returns why it was refused before anything was written.
func (h *handler) route(w *response, r *http.Request) error {
	if err := h.guard.screen(r, w.Header()); err != nil {
		return err
	}
	if answerPreflight(w, r) {
		return nil
	}
	if h.opts.OAuth.isMetadata(r) {
		return h.opts.OAuth.serveMetadata(w, r)
	}
	r, err := h.guard.authenticate(r, w.Header())
	if err != nil {
		return err
	}
	r = webguard.Identify(r, h.opts.Offered)
	request := h.request(r)
	switch path := pathOf(request.Path); {
	case path == openAPIPath:
		return h.serveDocument(w, r)
	case path == mcpPath && h.opts.MCP != nil:
		return h.serveMCP(w, r)
	}
	command, err := h.app.List(r.Context(), request.Process).Find(request.Path...)
	switch {
	case err == nil:
		if err := checkMethod(w, r, methodsOf(command)); err != nil {
			return err
		}
	case incur.AsError(err).Code != incur.CodeCommandNotFound:
		// Invoke would load again, and might then run a command whose method was not checked.
		return err
	}
	// If nothing was found, Invoke words the refusal and tells the observers.
	return h.call(w, r, request, command.Streams)
}

// call reads the arguments into request, and runs it.
func (h *handler) call(w *response, r *http.Request, request incur.Request, streams bool) (err error) {
	if err = readQuery(&request, r.URL.RawQuery); err != nil {
		return err
	}
	if request.Input, err = w.readBody(r, h.opts.MaxBodyBytes); err != nil {
		return err
	}
	if err = checkBody(r, request.Input); err != nil {
		return err
	}
	request.OnItem = w.sendItem
	answer, err := h.app.Invoke(r.Context(), request)
	w.oauth.askForScope(w.Header(), answer.Error)
	if streams {
		w.closeStream(statusOf(err), answer)
	} else {
		w.sendEnvelope(statusOf(err), answer)
	}
	return nil
}

// serveMCP passes r on as checked, so that its host and origin need not be allowed twice.
func (h *handler) serveMCP(w *response, r *http.Request) error {
	body, err := w.readBody(r, h.opts.MaxBodyBytes)
	if err != nil {
		return err
	}
	reply, caller := &mcpResponse{response: w}, webguard.CallerOf(r.Context())
	caller.OnFailure = reply.noteFailure
	checked := webguard.Checked(r.WithContext(webguard.WithCaller(r.Context(), caller)))
	checked.Body = io.NopCloser(bytes.NewReader(body))
	h.mcp.ServeHTTP(reply, checked)
	return nil
}

func checkMethod(w *response, r *http.Request, allowed []string) error {
	if slices.Contains(allowed, r.Method) {
		return nil
	}
	list := strings.Join(allowed, ", ")
	w.Header().Set("Allow", list)
	return refusal(http.StatusMethodNotAllowed, fmt.Sprintf("%.20s is not allowed on %s, so nothing was run", r.Method, r.URL.Path), "Allowed: "+list+".")
}
