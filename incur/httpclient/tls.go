package httpclient

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"slices"
	"strings"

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
	config := cmp.Or(t.TLSClientConfig, &tls.Config{})
	// A clone offers HTTP/2 if its original did, but with a TLS config it speaks that only if forced.
	t.TLSClientConfig, t.ForceAttemptHTTP2 = config, t.ForceAttemptHTTP2 || slices.Contains(config.NextProtos, "h2")
	if f.ca != "" {
		roots := rootsOf(config)
		if !roots.AppendCertsFromPEM([]byte(f.ca)) {
			return badFlag("ca-file", "names a file with no certificate", "Name the certificate of the CA, not its key.")
		}
		config.RootCAs = roots
	}
	if f.cert == "" && (config.GetClientCertificate != nil || len(config.Certificates) > 0) {
		return nil // The author's own stands.
	}
	pair, err := f.keyPair()
	// With Certificates, one from a CA that the server does not list would be left out unsaid.
	config.GetClientCertificate = func(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
		noteAsked(request.Context())
		return &pair, nil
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

// keyPair returns an empty one, which presents nothing, if none is given.
func (f tlsFiles) keyPair() (tls.Certificate, error) {
	if f.cert == "" {
		return tls.Certificate{}, nil
	}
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
