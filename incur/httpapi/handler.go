package httpapi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/webguard"
)

// Handler returns the API, for a server of your own. Calls get their variables,
// directory and stderr from p, which is usually [incur.CurrentProcess].
//
// Call it after the commands are added. It panics on a fault in opts, such as
// an excluded command that does not exist. It cannot know where the server
// listens, so beyond loopback set a token or authenticate callers yourself.
func Handler(app *incur.App, p incur.Process, opts Options) http.Handler {
	h, err := newHandler(app, p, opts)
	if err != nil {
		panic(err)
	}
	return h
}

type handler struct {
	app      *incur.App
	process  incur.Process
	opts     Options
	guard    guard
	commands []incur.CommandInfo
	byPath   map[string]incur.CommandInfo
	mcp      http.Handler
	document func() (document, error)
}

func newHandler(app *incur.App, p incur.Process, opts Options) (*handler, error) {
	// The token is the server's alone: commands and their children do not inherit it.
	p.Env = slices.DeleteFunc(slices.Clone(p.Env), func(entry string) bool {
		token, found := strings.CutPrefix(entry, tokenVariable+"=")
		if found && token != "" {
			opts.Token = incur.NewSecret(token)
		}
		return found
	})
	g, guardErr := newGuard(opts)
	commands, choiceErr := offered(app, opts)
	if err := errors.Join(guardErr, choiceErr, opts.checkLimits()); err != nil {
		return nil, err
	}
	if p.Offered != nil {
		commands = slices.DeleteFunc(commands, func(c incur.CommandInfo) bool { return !p.Offered(c) })
	}
	h := &handler{app: app, process: p, opts: opts.withDefaults(), guard: g, commands: commands, byPath: map[string]incur.CommandInfo{}}
	for _, c := range commands {
		h.byPath[pathOf(c.Path)] = c
	}
	h.process.Offered = h.serves
	if opts.MCP != nil {
		h.mcp = opts.MCP(h.process)
	}
	h.document = sync.OnceValues(h.describe)
	return h, nil
}

func (h *handler) ServeHTTP(client http.ResponseWriter, r *http.Request) {
	w := newResponse(client, r, h.opts.IOTimeout)
	defer w.finish()
	if err := h.route(w, r); err != nil {
		w.refuse(err)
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
	if err := h.guard.authenticate(r, w.Header()); err != nil {
		return err
	}
	words := wordsOf(r.URL)
	path := pathOf(words)
	command, found := h.find(words)
	request := incur.Request{Path: words, Transport: "http", Header: r.Header, Process: h.process}
	switch {
	case found:
		if err := checkMethod(w, r, methodsOf(command)); err != nil {
			return err
		}
	case path == openAPIPath:
		return h.serveDocument(w, r)
	case path == mcpPath && h.mcp != nil:
		return h.serveMCP(w, r)
	}
	// If nothing was found, Invoke words the refusal and tells the observers.
	return h.call(w, r, request, command.Streams)
}

// find returns the served command that words name, by its aliases too.
func (h *handler) find(words []string) (incur.CommandInfo, bool) {
	path := pathOf(words)
	if command, found := h.byPath[path]; found || path == openAPIPath || path == mcpPath && h.mcp != nil {
		return command, found
	}
	if command, found := h.app.Find(words...); found && h.serves(command) {
		return command, true
	}
	return incur.CommandInfo{}, false
}

func (h *handler) serves(c incur.CommandInfo) bool {
	_, served := h.byPath[pathOf(c.Path)]
	return served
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
	checked := webguard.Checked(r)
	checked.Body = io.NopCloser(bytes.NewReader(body))
	if r.Header.Get("Origin") != "" {
		w.Header().Set("Access-Control-Expose-Headers", "Mcp-Session-Id")
	}
	h.mcp.ServeHTTP(w, checked)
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
