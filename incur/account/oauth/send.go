package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/transport/origin"
)

const (
	// requestTimeout bounds each exchange with a provider.
	requestTimeout = 30 * time.Second
	maxAnswer      = 1 << 20
	maxQuoted      = 300
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// providerClient returns the call's client for one exchange. It follows no redirect to another
// origin, and gives each request ctx, which package oauth2 does not always do. prepare may be nil.
func providerClient(ctx context.Context, c *incur.Call, prepare func(*http.Request)) (*http.Client, error) {
	client, err := httpclient.For(c)
	if err != nil {
		return nil, err
	}
	next := client.Transport
	client.Transport = transportFunc(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(ctx)
		r.Header.Set("Accept", "application/json")
		r.Header.Set("User-Agent", c.Env.App())
		if prepare != nil {
			prepare(r)
		}
		return next.RoundTrip(r)
	})
	return origin.Confine(client), nil
}

// exchange runs one request of package oauth2 to address. A provider's own error is returned as a [*refusal].
func exchange[T any](c *incur.Call, address string, prepare func(*http.Request), do func(context.Context, *http.Client) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(c.Context(), requestTimeout)
	defer cancel()
	client, err := providerClient(ctx, c, prepare)
	if err != nil {
		return result, err
	}
	if result, err = do(context.WithValue(ctx, oauth2.HTTPClient, client), client); err == nil {
		return result, nil
	}
	switch answer, isAnswer := errors.AsType[*oauth2.RetrieveError](err); {
	case !isAnswer:
		return result, unreachable(c, address, err)
	case answer.ErrorCode == "" || answer.ErrorCode == "temporarily_unavailable" || isPassing(answer.Response.StatusCode) && answer.ErrorCode != "slow_down":
		return result, unreachable(c, address, fmt.Errorf("its status was %d", answer.Response.StatusCode)) // The body may be a page, or hold a token.
	default:
		return result, &refusal{answer.ErrorCode, answer.ErrorDescription}
	}
}

// send makes a request that package oauth2 has no function for.
func send(c *incur.Call, method, address string, form url.Values, prepare func(*http.Request)) (body []byte, status int, err error) {
	body, err = exchange(c, address, prepare, func(ctx context.Context, client *http.Client) ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(form.Encode()))
		if err != nil {
			return nil, err
		}
		if form != nil {
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		}
		response, err := client.Do(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		status = response.StatusCode
		return io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	})
	return body, status, err
}

// isPassing reports a status that says nothing about the request.
func isPassing(status int) bool { return status/100 == 5 || status == http.StatusTooManyRequests }

func unreachable(c *incur.Call, address string, cause error) error {
	if own, ok := errors.AsType[*incur.Error](cause); ok { // such as one that names a flag for TLS
		return own
	}
	if wrapper, ok := errors.AsType[*url.Error](cause); ok {
		cause = wrapper.Err
	}
	return cmp.Or[error](c.Context().Err(), &incur.Error{
		Code: CodeUnreachable, Message: fmt.Sprintf("the provider at %s gave no usable answer: %s", address, excerpt.UpTo(maxQuoted, cause.Error())),
		Hint: "Check the network, and try again.", Retryable: true, HTTPStatus: http.StatusBadGateway,
	})
}

// refusal is an error that a provider has stated, by RFC 6749.
type refusal struct{ code, description string }

func (r *refusal) Error() string {
	said := excerpt.UpTo(maxQuoted, strings.TrimSuffix(r.code+": "+r.description, ": "))
	switch r.code {
	case "access_denied":
		return "the login was denied (" + said + ")"
	case "expired_token":
		return "the login has expired before it was approved (" + said + ")"
	}
	return "the provider has refused it (" + said + ")"
}

// codeOf returns the provider's code for err, or "" if err is no refusal.
func codeOf(err error) string {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.code
	}
	return ""
}

// failLogin makes a refusal the end of a login, and leaves any other error as it is.
func failLogin(err error) error {
	if codeOf(err) == "" {
		return err
	}
	return &incur.Error{
		Code: account.CodeLoginFailed, Message: err.Error(), Hint: "Nothing stored has changed. Log in again.",
		Details: map[string]any{"reason": codeOf(err)}, Cause: signon.ErrEnded,
	}
}
