package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
)

// attempt is what a pending login must remember. It has one of the two flows.
type attempt struct {
	Client client      `json:"client"`
	Device *deviceFlow `json:"device,omitempty"`
	Web    *webFlow    `json:"web,omitempty"`
}

// approvalTime is how long a person has, unless the provider says otherwise.
const approvalTime = 15 * time.Minute

func (*method) Await(c *incur.Call, pending *signon.Attempt, request signon.Request, until time.Time) (grant signon.Grant, err error) {
	var a attempt
	if err := a.Client.decode(c, pending.State, &a); err != nil {
		return grant, err
	}
	if pending.Expires.Before(until) {
		until = pending.Expires
	}
	switch {
	case a.Web != nil:
		grant, err = a.Web.await(c, a.Client, pending.URL, request, until)
	case a.Device == nil || request.Callback != "":
		err = &incur.Error{Code: incur.CodeValidation, Message: "the pending login has a code, so it takes no --callback"}
	default:
		grant, err = a.Device.await(c, a.Client, until)
	}
	if pending.State = encode(a); errors.Is(err, signon.ErrPending) && !time.Now().Before(pending.Expires) {
		err = &refusal{code: "expired_token"}
	}
	return grant, failLogin(err)
}

// deviceFlow is a login by RFC 8628.
type deviceFlow struct {
	Code string `json:"code"`
	// Interval is the seconds between polls, and NextPoll the earliest time for one. Both outlast a process.
	Interval int64     `json:"interval"`
	NextPoll time.Time `json:"nextPoll,omitzero"`
}

const deviceGrant = "urn:ietf:params:oauth:grant-type:device_code"

// intervalStep is the RFC's default interval, and what slow_down adds to it, in seconds.
const intervalStep = 5

func (p provider) beginDevice(c *incur.Call) (signon.Attempt, error) {
	if p.endpoints.Device == "" {
		return signon.Attempt{}, lacksFlow("with a code", "--web")
	}
	var err error
	if p.client, err = p.registered(c, deviceGrant); err != nil {
		return signon.Attempt{}, err
	}
	form := p.withParams(url.Values{})
	config := oauth2.Config{ClientID: p.ID, Scopes: p.Scopes, Endpoint: oauth2.Endpoint{DeviceAuthURL: p.endpoints.Device}}
	answer, err := exchange(c, p.endpoints.Device, p.authenticate(form), func(ctx context.Context, _ *http.Client) (*oauth2.DeviceAuthResponse, error) {
		return config.DeviceAuth(ctx, asOptions(form)...)
	})
	if err != nil {
		return signon.Attempt{}, failLogin(err)
	}
	if answer == nil || answer.DeviceCode == "" || answer.UserCode == "" {
		return signon.Attempt{}, unreachable(c, p.endpoints.Device, errors.New("it has no code"))
	}
	redact(c, answer.DeviceCode)
	flow := &deviceFlow{Code: answer.DeviceCode, Interval: cmp.Or(max(answer.Interval, 0), intervalStep)}
	pending := signon.Attempt{
		URL: cmp.Or(answer.VerificationURIComplete, answer.VerificationURI), Code: answer.UserCode,
		Expires: cmp.Or(answer.Expiry, time.Now().Add(approvalTime)).UTC(), State: encode(attempt{Client: p.client, Device: flow}),
	}
	return pending, checkSecure("the provider's page", pending.URL)
}

func asOptions(form url.Values) (options []oauth2.AuthCodeOption) {
	for name := range form {
		options = append(options, oauth2.SetAuthURLParam(name, form.Get(name)))
	}
	return options
}

// await polls. Package oauth2's loop cannot serve, as it would forget the interval between
// processes, and could drop an answer that is under way when the time is up.
func (f *deviceFlow) await(c *incur.Call, cl client, until time.Time) (signon.Grant, error) {
	redact(c, f.Code)
	outcome := signon.ErrPending
	for {
		isInTime, next := !f.NextPoll.After(until), f.NextPoll
		if !isInTime {
			next = until
		}
		select {
		case <-time.After(time.Until(next)):
		case <-c.Context().Done():
			return signon.Grant{}, c.Context().Err()
		}
		if !isInTime {
			return signon.Grant{}, outcome
		}

		grant, err := cl.grant(c, url.Values{"grant_type": {deviceGrant}, "device_code": {f.Code}})
		switch outcome = signon.ErrPending; {
		case codeOf(err) == "authorization_pending":
		case codeOf(err) == "slow_down":
			f.Interval += intervalStep
		case err != nil && incur.AsError(err).Code == CodeUnreachable: // The network may come back.
			outcome = err
		default:
			return grant, err
		}
		f.NextPoll = time.Now().Add(time.Duration(f.Interval) * time.Second).UTC()
	}
}
