package httpclient

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/incurgo/incur-go/incur"
)

// askedKey holds, in a request's context, whether its server has asked for a client certificate.
type askedKey struct{}

func withAsked(ctx context.Context, wasAsked *atomic.Bool) context.Context {
	return context.WithValue(ctx, askedKey{}, wasAsked)
}

func noteAsked(ctx context.Context) {
	if wasAsked, ok := ctx.Value(askedKey{}).(*atomic.Bool); ok {
		wasAsked.Store(true)
	}
}

// explainTLS gives a failed handshake a hint at what helps, and returns any other error as it is.
func (f flags) explainTLS(err error, wasAsked bool) error {
	e := &incur.Error{Code: CodeTLS, Message: err.Error(), Cause: err, HTTPStatus: http.StatusBadGateway}
	unverified, isServers := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isServers:
		e.Hint = f.hintForServer(unverified.Err)
	case refusesClient(err):
		e.Hint = f.hintForClient()
	case wasAsked && incur.AsError(err).Code == incur.CodeUnknown:
		// In TLS 1.3 a refusal comes after the handshake, and a closed connection may hide it. It has no code, since it is not certain.
		e.Code, e.Hint = "", f.hintForClient()
	default:
		return err
	}
	return e
}

func (f flags) hintForServer(fault error) string {
	_, isOtherHost := errors.AsType[x509.HostnameError](fault)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](fault)
	switch {
	case isOtherHost:
		return "Use an address with a name that the server's certificate has."
	case isInvalid && invalid.Reason == x509.Expired:
		return "Check this machine's clock. If it is right, the server needs a new certificate."
	case f.CAFile != "":
		return "No CA in " + f.CAFile + " vouches for this server. Check --ca-file."
	case f.areInstalled():
		return "If the server has a private CA, give its certificate with --ca-file."
	}
	return "If the server has a private CA, add its certificate to those that this machine trusts."
}

func (f flags) hintForClient() string {
	switch {
	case f.ClientCert != "":
		return "The server may have refused " + f.ClientCert + ". Check --client-cert: its CA, and whether it has expired."
	case f.areInstalled():
		return "If the server wants a client certificate, give it with --client-cert and --client-key."
	}
	return "The server may want a client certificate."
}

// refusesClient reports an alert that servers send for a missing or bad client certificate. Alerts have no exported type.
func refusesClient(err error) bool {
	alert, ok := errors.AsType[*net.OpError](err)
	if !ok || alert.Op != "remote error" {
		return false
	}
	return strings.Contains(alert.Err.Error(), "certificate") || strings.HasSuffix(alert.Err.Error(), "handshake failure")
}
