package httpclient

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/textfile"
)

// tlsFiles holds the text of each file. They are read for every call, so a server notices a renewed certificate.
type tlsFiles struct{ ca, cert, key string }

// readTLSFiles returns those that it could read, with an error too.
func readTLSFiles(given flags) (files tlsFiles, err error) {
	var caFault, certFault, keyFault error
	files.ca, caFault = readPEM("ca-file", given.CAFile)
	files.cert, certFault = readPEM("client-cert", given.ClientCert)
	files.key, keyFault = readPEM("client-key", given.ClientKey)
	if given.ClientCert == "" && given.ClientKey != "" {
		keyFault = badFlag("client-key", "needs --client-cert", "Give the certificate too.")
	}
	if certFault != nil || keyFault != nil {
		files.cert, files.key = "", ""
	}
	return files, cmp.Or(caFault, certFault, keyFault)
}

func readPEM(flag, path string) (string, error) {
	const howToGive = "Name a file with a block that begins with -----BEGIN."
	if path == "" {
		return "", nil
	}
	if strings.Contains(path, "-----BEGIN") { // An error would show it.
		return "", badFlag(flag, "takes the name of a file, not its content", howToGive)
	}
	text, err := textfile.Read(context.Background(), path)
	if err != nil {
		return "", badFlag(flag, "cannot be read: "+err.Error(), howToGive)
	}
	if !strings.Contains(string(text), "-----BEGIN") {
		return "", badFlag(flag, "names "+path+", which is not in PEM", howToGive+" openssl converts DER and PKCS #12.")
	}
	return string(text), nil
}

func (f tlsFiles) firstFlag() string {
	if f.ca != "" {
		return "ca-file"
	}
	return "client-cert"
}

// addTo changes t, which must be a fresh clone.
func (f tlsFiles) addTo(t *http.Transport) error {
	if f == (tlsFiles{}) {
		return nil
	}
	config := cmp.Or(t.TLSClientConfig, &tls.Config{})
	// A clone offers HTTP/2 as its original did, but with a TLS config it speaks that only if forced.
	t.TLSClientConfig, t.ForceAttemptHTTP2 = config, t.ForceAttemptHTTP2 || slices.Contains(config.NextProtos, "h2")
	if f.ca != "" {
		roots := rootsOf(config)
		if !roots.AppendCertsFromPEM([]byte(f.ca)) {
			return badFlag("ca-file", "names a file with no certificate", "Name the certificate of the CA, not its key.")
		}
		config.RootCAs = roots
	}
	if f.cert == "" {
		return nil
	}
	pair, err := f.keyPair()
	if err == nil {
		// With Certificates, one from a CA that the server does not list would be left out unsaid.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	}
	return err
}

// rootsOf returns a copy of the certificates that config trusts.
func rootsOf(config *tls.Config) *x509.CertPool {
	if config.RootCAs != nil {
		return config.RootCAs.Clone()
	}
	if system, err := x509.SystemCertPool(); err == nil {
		return system
	}
	return x509.NewCertPool()
}

func (f tlsFiles) keyPair() (tls.Certificate, error) {
	key := cmp.Or(f.key, f.cert)
	pair, err := tls.X509KeyPair([]byte(f.cert), []byte(key))
	switch {
	case err == nil:
		return pair, nil
	case f.key == "" && !strings.Contains(key, "PRIVATE KEY"):
		return pair, badFlag("client-cert", "names a file with no private key", "Give the key with --client-key.")
	case strings.Contains(key, "ENCRYPTED"):
		return pair, badFlag("client-key", "is encrypted", "Write a copy without a passphrase, as with 'openssl pkey'.")
	}
	return pair, badFlag("client-cert", "and its key cannot be used: "+strings.TrimPrefix(err.Error(), "tls: "), "Check that --client-cert and --client-key name a certificate and its own key.")
}

// explainTLS gives a failed handshake a hint at what helps, and returns any other error as it is.
func (f flags) explainTLS(err error) error {
	hint := f.tlsHint(err)
	if hint == "" {
		return err
	}
	return &incur.Error{Code: CodeTLS, Message: err.Error(), Hint: hint, Cause: err, HTTPStatus: http.StatusBadGateway}
}

func (f flags) tlsHint(err error) string {
	if _, isOtherHost := errors.AsType[x509.HostnameError](err); isOtherHost {
		return "Use an address with a name that the server's certificate has."
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "Check this machine's clock. If it is right, the server needs a new certificate."
	}
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isUntrusted && f.CAFile != "":
		return "The CA of this server is not in " + f.CAFile + ". Check --ca-file."
	case isUntrusted && f.areInstalled():
		return "If the server has a private CA, give its certificate with --ca-file."
	case isUntrusted:
		return "If the server has a private CA, add its certificate to those that this machine trusts."
	case !refusesClient(err):
		return ""
	case f.ClientCert != "":
		return "The server did not accept the certificate in " + f.ClientCert + ". Check --client-cert: its CA, and whether it has expired."
	case f.areInstalled():
		return "If the server wants a client certificate, give it with --client-cert and --client-key."
	}
	return "The server may want a client certificate, which this tool cannot give."
}

// refusesClient reports an alert that servers send for a missing or bad client certificate. Alerts have no exported type.
func refusesClient(err error) bool {
	alert, ok := errors.AsType[*net.OpError](err)
	if !ok || alert.Op != "remote error" {
		return false
	}
	return strings.Contains(alert.Err.Error(), "certificate") || strings.HasSuffix(alert.Err.Error(), "handshake failure")
}
