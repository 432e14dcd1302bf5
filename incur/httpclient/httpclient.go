// Package httpclient gives a tool one HTTP client, which its user can trace, point at
// a private CA, and give headers, a client certificate and a time limit.
//
// Typed commands get it from [For]. Mounted APIs and MCP servers use it by themselves.
package httpclient

import (
	"cmp"
	"net/http"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/transport/origin"
	"github.com/incurgo/incur-go/output"
)

// CodeTLS is the code of a typed command's failure to make a secure connection.
const CodeTLS = "TLS_ERROR"

// Options configures [Install]. Every field may be left out.
type Options struct {
	// Timeout is the default of --request-timeout: how long a request waits for its answer to begin. Zero means no limit.
	Timeout time.Duration
}

type flags struct {
	Debug          bool           `group:"HTTP requests" help:"Show each HTTP request and its answer on stderr, without secrets."`
	Header         []string       `group:"HTTP requests" short:"H" sep:"none" placeholder:"'name: value'" help:"Send this header with each request."`
	RequestTimeout *time.Duration `group:"HTTP requests" placeholder:"time" help:"Wait this long for an answer to begin; 0 means no limit."`
	CAFile         string         `group:"HTTP requests" name:"ca-file" type:"path" placeholder:"file" help:"Also trust the certificates in this PEM file."`
	ClientCert     string         `group:"HTTP requests" type:"path" placeholder:"file" help:"Present the certificate in this PEM file."`
	ClientKey      string         `group:"HTTP requests" type:"path" placeholder:"file" help:"The key of --client-cert, if it has a file of its own."`
}

// areInstalled reports whether the app has the flags, so that a hint may name them. Only then is there a default.
func (f flags) areInstalled() bool { return f.RequestTimeout != nil }

// Install gives every command the flags --debug, --header, --request-timeout, --ca-file,
// --client-cert and --client-key. They are [incur.Extension.Flags] under the name "http".
func Install(app *incur.App, opts Options) {
	app.Extend(incur.Extension{Name: "http", Flags: flags{RequestTimeout: new(max(opts.Timeout, 0))}})
	app.Use(func(c *incur.Call, next incur.Next) (any, error) {
		given, _ := incur.FlagsOf[flags](c.Env) // For reports the faults.
		_, _ = readHeaders(c.Env, given.Header) // A suggested command must not repeat a secret, even if no request is made.
		return next(c)
	})
}

// For returns a client that follows the call's flags and proxy variables. It also works
// in an app without [Install], which has no such flags. Its error says which flag is wrong.
//
// The client is the caller's to change, and calls with the same settings share their
// connections. Give each request the call's context, so that an interrupt ends it.
func For(c *incur.Call) (*http.Client, error) { return Adapt(c, nil) }

// Adapt is [For] on top of a client of the author's, which is not changed. Its
// redirect policy, cookies, time limit and transport, with its proxy, still apply.
// The flags for TLS are refused unless that transport is nil or an [*http.Transport].
func Adapt(c *incur.Call, own *http.Client) (*http.Client, error) {
	client, err := build(c.Env, own, origin.IsAnonymous(c.Context()))
	if err != nil {
		return nil, err
	}
	return client, nil
}

// ForLoad is [Adapt] for the Load of an [incur.Lazy]; own may be nil.
//
// The command is not known yet, and a flag such as --client-key may turn out to be its own.
// So a flag that is wrong is left out, and is reported only by a request that gets no answer.
func ForLoad(env incur.Env, own *http.Client) *http.Client {
	client, _ := build(env, own, false) // The transport keeps the fault.
	return client
}

// build returns a client even with an error. That client lacks the settings that are at fault.
func build(env incur.Env, own *http.Client, isAnonymous bool) (*http.Client, error) {
	given, flagsFault := incur.FlagsOf[flags](env)
	if isAnonymous {
		given.Header, given.ClientCert, given.ClientKey = nil, "", ""
	}
	header, headerFault := readHeaders(env, given.Header)
	client := *cmp.Or(own, http.DefaultClient)
	if earlier, isOurs := client.Transport.(*transport); isOurs { // This call's flags replace the ones that it was made with.
		client.Transport = earlier.own
	}
	next, tlsFault := connections(env, client.Transport, given)
	if given.Debug {
		next = newTracer(next, env.Stderr(), header)
	}
	t := &transport{own: client.Transport, next: next, flags: given, header: header, fault: cmp.Or(flagsFault, headerFault, tlsFault)}
	if given.areInstalled() && *given.RequestTimeout < 0 {
		t.fault = badFlag("request-timeout", "cannot be negative", "Give 0 for no limit.")
	}
	client.Transport = t
	return &client, t.fault
}

func badFlag(name, problem, hint string) error {
	message := "--" + name + " " + problem
	return &incur.Error{
		Code: incur.CodeValidation, Message: message, Hint: hint,
		FieldErrors: []output.FieldError{{Path: names.Camel(name), Message: message}},
	}
}
