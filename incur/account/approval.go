package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

type signOnArgs struct {
	Own      ownLoginArgs  `embed:""`
	Web      bool          `xor:"way" help:"Approve it in a browser on this machine."`
	Device   bool          `xor:"way" help:"Approve it with a code, on any device."`
	Scope    []string      `sep:"none" help:"A scope to ask for beside the usual ones."`
	Resume   bool          `xor:"way" help:"Wait for the approval of a login that is pending."`
	Wait     time.Duration `default:"1m" placeholder:"time" help:"How long --resume waits when no person is at the terminal."`
	Callback string        `placeholder:"url" help:"With --resume: the address at which the browser ended, if it could not reach this machine."`
}

// Validate refuses flags that would be passed over.
func (a signOnArgs) Validate() error {
	switch {
	case a.Own.WithToken && (a.Web || a.Device || a.Resume):
		return errors.New("--with-token cannot be used with --web, --device or --resume")
	case len(a.Scope) > 0 && (a.Own.WithToken || a.Resume):
		return errors.New("--scope cannot be used with --with-token or --resume")
	case a.Callback != "" && !a.Resume:
		return errors.New("--callback needs --resume")
	case a.Wait < 0:
		return errors.New("--wait cannot be negative")
	}
	return nil
}

// pending is a login that awaits its approval. The credentials' file has one for a profile, under "pending".
type pending struct {
	signon.Attempt
	Variable  string    `json:"variable"`
	Addresses addresses `json:"addresses"`
	Resource  string    `json:"resource,omitempty"`
	// Flags are the global flags of the line that began it, under their keys.
	Flags map[string]any `json:"flags,omitempty"`
	// Failure is why it has ended, so that another --resume gives the same answer.
	Failure string `json:"failure,omitempty"`
}

func signOn(c *incur.Context[signOnArgs]) (status, error) {
	args := c.Args
	request := signon.Request{Web: args.Web, Device: args.Device, Scopes: args.Scope, Callback: args.Callback, Attended: incur.CanAsk(c.Call)}
	w, err := open(c.Call, store.creatable)
	if err != nil {
		return status{}, err
	}
	if args.Resume {
		return w.resume(request, args.Wait)
	}
	named, isAskedFor := args.Own.Paste.Variables, args.Web || args.Device || len(args.Scope) > 0
	login, found := w.loginFor(cmp.Or(named...))
	switch isPossible := found && len(named) <= 1; {
	case isAskedFor && !isPossible:
		return status{}, &incur.Error{Code: incur.CodeValidation, Message: "--web, --device and --scope need one variable that has single sign-on", Hint: "'auth status' lists the variables."}
	case args.Own.WithToken || !isPossible || !isAskedFor && len(named) == 0 && w.options().Login != nil:
		return loginBy(c.Call, args.Own.get)
	}

	flags, err := w.flagsOnLine()
	if err != nil {
		return status{}, err
	}
	bound, err := w.withoutSecrets()
	if err != nil {
		return status{}, err
	}
	if _, mark := login.ClientIn(c.Env, login.Variable); mark != "" && !isAskedFor {
		return loginBy(c.Call, func(w workspace) (entries, error) {
			grant, err := login.AsClient(w.call, login.Variable, "")
			e := entryOf(grant)
			e.Client = mark
			return entries{login.Variable: e}, err
		})
	}
	// A script that pipes a token keeps working when its tool gains single sign-on.
	pasted := func(head []byte) (status, error) {
		return loginBy(c.Call, func(w workspace) (entries, error) { return w.paste(named, head) })
	}
	if !isAskedFor {
		if head := peekPipe(c.Call); head != nil {
			return pasted(head)
		}
	}
	p, err := bound.begin(login, request, flags)
	switch {
	case errors.Is(err, signon.ErrNoClient) && !isAskedFor:
		return pasted(nil)
	case err != nil:
		return status{}, err
	case !request.Attended:
		return status{}, w.stillPending(p, "a person must approve this login")
	}
	return w.resume(request, 0)
}

// begin starts a login, and stores it as pending.
func (w workspace) begin(login signon.Login, request signon.Request, flags []incur.Setting) (p pending, err error) {
	p = pending{Variable: login.Variable, Resource: login.Resource, Flags: map[string]any{}}
	for _, flag := range flags {
		p.Flags[flag.Key] = flag.Value
	}
	if p.Addresses, err = w.addressesIn(w.settings().Globals(), nil); err != nil {
		return p, err
	}
	if p.Attempt, err = login.Begin(w.call, request); err != nil {
		return p, err
	}
	return p, w.credentialsFile.edit(w.call.Context(), func(content jsonx.Value) (changes []change) {
		for name, other := range content.Get("pending").Members() {
			if name != w.name && time.Now().After(decode[pending](other).Expires) {
				changes = append(changes, change{path: []string{"pending", name}})
			}
		}
		return append(changes, change{[]string{"pending", w.name}, encode(p)})
	})
}

func (w workspace) stillPending(p pending, message string) error {
	e := &incur.Error{
		Code: CodeLoginPending, Message: message, Hint: "Ask your user to open " + p.URL,
		Details: map[string]any{"url": p.URL, "expires": p.Expires},
	}
	if p.Code != "" {
		e.Details["code"], e.Hint = p.Code, e.Hint+" and to enter or confirm the code "+p.Code
	}
	resume := w.commandLine(w.name, "auth", "login", "--resume")
	if p.Listens {
		e.Hint += " on this machine, while you run " + resume + ". If their browser cannot connect at the end, add --callback with its address."
	} else {
		e.Hint += ". Then run " + resume + "."
	}
	w.call.Suggest("Wait for the approval", "auth", "login", "--resume")
	return e
}

// resume waits for the approval of the profile's pending login, and stores it. A person waits until it expires.
func (w workspace) resume(request signon.Request, wait time.Duration) (status, error) {
	if err := w.reload(); err != nil {
		return status{}, err
	}
	p, until := w.pending(), time.Now().Add(wait)
	if p.URL == "" {
		return w.nothingPending()
	}
	if request.Attended {
		until = p.Expires
	}
	timedOut := fmt.Sprintf("the login was not approved within %v, but still can be", wait)

	// An approval can be collected only once, so two callers take turns.
	const grace = 100 * time.Millisecond
	ctx, cancel := context.WithDeadline(w.call.Context(), until.Add(grace))
	defer cancel()
	if p.isOpen() {
		release, err := w.lock(ctx, "approval-"+p.id())
		if err != nil {
			return status{}, cmp.Or(w.call.Context().Err(), w.stillPending(p, timedOut))
		}
		defer release()
		if err := w.reload(); err != nil {
			return status{}, err
		}
		if p = w.pending(); p.URL == "" {
			return w.nothingPending()
		}
	}
	switch err := w.collect(p, request, until); {
	case errors.Is(err, signon.ErrPending):
		return status{}, w.stillPending(p, timedOut)
	case errors.Is(err, signon.ErrEnded):
		again := []string{"auth", "login"}
		if w.isExtra(p.Variable) {
			again = append(again, p.Variable)
		}
		w.call.Suggest("Begin again", again...)
		return status{}, err
	case err != nil:
		return status{}, err
	}
	return statusOf(w.call)
}

// id tells attempts apart, so that one that is given up holds up no other.
func (p pending) id() string { return fmt.Sprint(p.Expires.UnixNano()) }

// isOpen reports whether the login can still be approved. The zero value cannot.
func (p pending) isOpen() bool { return p.Failure == "" && time.Now().Before(p.Expires) }

func (w workspace) pending() pending {
	return decode[pending](valueAt(w.credentials, "pending", w.name))
}

// nothingPending answers a --resume that is repeated after it has succeeded.
func (w workspace) nothingPending() (status, error) {
	if result, err := statusOf(w.call); err == nil && result.LoggedIn && w.secrets(w.name).Len() > 0 {
		return result, nil
	}
	return status{}, &incur.Error{Code: CodeLoginRequired, Message: "no login is pending", Hint: "Begin one with " + w.loginLine() + "."}
}

// collect awaits the grant, under the flags with which p began, and stores it.
func (w workspace) collect(p pending, request signon.Request, until time.Time) error {
	login, found := w.loginFor(p.Variable)
	if !p.isOpen() || !found {
		return ended(cmp.Or(p.Failure, "the login has expired before it was approved"))
	}
	flags, err := w.flagsOnLine()
	if err != nil {
		return err
	}
	for _, s := range w.settings().Globals() {
		if value, isSet := p.Flags[s.Key]; isSet && !slices.Contains(keysOf(flags), s.Key) {
			s.Value = []byte(encode(value))
			flags = append(flags, s)
		}
	}
	w.unsaved = flags
	bound, err := w.withoutSecrets()
	if err == nil {
		err = cmp.Or(bound.checkAddresses("the pending login", p.Addresses), bound.checkResource(p.Variable, p.Resource))
	}
	if err != nil {
		return err
	}

	if request.Attended {
		announce(w.call, p.Attempt)
	}
	began := p
	grant, err := login.Await(bound.call, &p.Attempt, request, until)
	if err == nil {
		err = bound.saveLogin(entries{p.Variable: entryOf(grant)}, flags)
		if err == nil {
			return nil
		}
		p.Failure = err.Error() // The approval is used up.
	} else if errors.Is(err, signon.ErrEnded) {
		p.Failure = err.Error()
	}
	// Without this note the next --resume asks the provider again, which does no harm.
	_ = w.credentialsFile.edit(context.WithoutCancel(w.call.Context()), func(content jsonx.Value) []change {
		if decode[pending](valueAt(content, "pending", w.name)).id() != began.id() {
			return nil
		}
		return []change{{[]string{"pending", w.name}, encode(p)}}
	})
	return err
}

func ended(message string) error {
	return &incur.Error{Code: CodeLoginFailed, Message: message, Hint: "Nothing stored has changed. Log in again.", Cause: signon.ErrEnded}
}

// announce writes to stderr itself, because a person needs this even under --quiet.
func announce(c *incur.Call, attempt signon.Attempt) {
	var v output.View
	v.Line("To log in, open %s", attempt.URL)
	if attempt.Code != "" {
		v.Line("Your code is %s", attempt.Code)
	}
	v.Line("Waiting for the approval…")
	text, _ := v.Bytes()
	_, _ = c.Stderr().Write(text)
}
