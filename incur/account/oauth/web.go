package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/oauth2"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
	"github.com/incurgo/incur-go/internal/term/warning"
)

// webFlow is a login by authorization code, with PKCE and a loopback port, as in RFC 8252.
type webFlow struct {
	RedirectURL string `json:"redirectUrl"`
	State       string `json:"state"`
	Verifier    string `json:"verifier"`
	Issuer      string `json:"issuer,omitempty"`
}

func (p provider) beginWeb(c *incur.Call) (signon.Attempt, error) {
	if p.endpoints.Authorization == "" || p.lacksPKCE {
		return signon.Attempt{}, lacksFlow("in a browser with PKCE", "--device")
	}
	redirect, err := url.Parse(p.redirectURL)
	if err != nil || redirect.Scheme != "http" || !isLoopback(redirect) {
		return signon.Attempt{}, &incur.Error{Code: incur.CodeInternal, Message: "oauth.Options.RedirectURL must be an http address on loopback"}
	}
	listener, err := listen(c.Context(), redirect) // to find a port, which await takes again
	if err != nil {
		return signon.Attempt{}, err
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	redirect.Host = net.JoinHostPort(redirect.Hostname(), port)
	if p.client, err = p.registered(c, "authorization_code", redirect.String()); err != nil {
		return signon.Attempt{}, err
	}

	flow := &webFlow{RedirectURL: redirect.String(), State: rand.Text(), Verifier: oauth2.GenerateVerifier(), Issuer: p.issuer}
	form := url.Values{}
	if slices.Contains(p.Scopes, offlineAccess) { // OpenID Connect grants that scope only with consent.
		form.Set("prompt", "consent")
	}
	config := oauth2.Config{ClientID: p.ID, Scopes: p.Scopes, RedirectURL: flow.RedirectURL, Endpoint: oauth2.Endpoint{AuthURL: p.endpoints.Authorization}}
	return signon.Attempt{
		URL:     config.AuthCodeURL(flow.State, append(asOptions(p.withParams(form)), oauth2.S256ChallengeOption(flow.Verifier))...),
		Listens: true, Expires: time.Now().Add(approvalTime).UTC(), State: encode(attempt{Client: p.client, Web: flow}),
	}, nil
}

func listen(ctx context.Context, redirect *url.URL) (net.Listener, error) {
	host := redirect.Hostname()
	if host == "localhost" { // A name could resolve to an address that others can reach.
		host = "127.0.0.1"
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, cmp.Or(redirect.Port(), "0")))
	if err != nil {
		return nil, &incur.Error{Code: account.CodeLoginFailed, Message: "the browser could not return to this tool: " + err.Error(), Hint: "Stop the program that has the port, or log in again.", Cause: err}
	}
	return listener, nil
}

func (f *webFlow) await(c *incur.Call, cl client, page string, request signon.Request, until time.Time) (signon.Grant, error) {
	redact(c, f.Verifier)
	var answer url.Values
	var err error
	if request.Callback != "" {
		answer, err = f.readPasted(request.Callback)
	} else {
		answer, err = f.serve(c, until, func() {
			if request.Attended && (request.Web || c.Env.Kind() == incur.Local) {
				openBrowser(c.Env, page)
			}
		})
	}
	switch {
	case err != nil:
		return signon.Grant{}, err
	case answer.Has("error"):
		return signon.Grant{}, &refusal{cmp.Or(answer.Get("error"), "error"), answer.Get("error_description")}
	}
	redact(c, answer.Get("code"))
	return cl.grant(c, url.Values{"grant_type": {"authorization_code"}, "code": {answer.Get("code")}, "code_verifier": {f.Verifier}, "redirect_uri": {f.RedirectURL}})
}

// check refuses an answer that is not the provider's to this login. Any page can make a browser send one.
func (f *webFlow) check(answer url.Values) error {
	switch {
	case subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(f.State)) != 1:
		return errors.New("its state is not that of this login")
	case answer.Has("iss") && f.Issuer != "" && answer.Get("iss") != f.Issuer: // RFC 9207
		return errors.New("it is from another issuer")
	case answer.Get("code") == "" && !answer.Has("error"):
		return errors.New("it has no code")
	}
	return nil
}

func (f *webFlow) readPasted(address string) (url.Values, error) {
	u, err := url.Parse(address)
	if err != nil {
		u = &url.URL{}
	}
	if err := f.check(u.Query()); err != nil {
		return nil, &incur.Error{Code: incur.CodeValidation, Message: "--callback was refused: " + err.Error(), Hint: "Copy the whole address, which begins with " + f.RedirectURL + "."}
	}
	return u.Query(), nil
}

// serve calls ready once it listens, and returns the query with which the browser comes back. A wrong one does not end the wait.
func (f *webFlow) serve(c *incur.Call, until time.Time, ready func()) (url.Values, error) {
	redirect, err := url.Parse(f.RedirectURL)
	if err != nil {
		return nil, err
	}
	listener, err := listen(c.Context(), redirect)
	if err != nil {
		return nil, err
	}
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: requestTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != cmp.Or(redirect.Path, "/") {
			http.NotFound(w, r)
			return
		}
		if err := f.check(r.URL.Query()); err != nil {
			warning.Print(c.Stderr(), "an answer to the login was refused: "+err.Error())
			http.Error(w, "This answer was refused: "+err.Error()+".", http.StatusBadRequest)
			return
		}
		select {
		case answers <- r.URL.Query():
		default:
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintf(w, "You can close this page. %s has the answer, and shows the result.\n", c.Env.App())
	})}
	go func() { _ = server.Serve(listener) }() // It ends with the shutdown.
	ready()

	var answer url.Values
	select {
	case answer = <-answers:
	case <-time.After(time.Until(until)):
	case <-c.Context().Done():
	}
	stop(server)
	if answer == nil && len(answers) > 0 { // It has come during the shutdown.
		answer = <-answers
	}
	if answer == nil {
		return nil, cmp.Or(c.Context().Err(), signon.ErrPending)
	}
	return answer, nil
}

// stop lets a page be written, but does not wait for the idle connections that browsers open in advance.
func stop(server *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close()
	}
}
