package httpclient_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

// identity is a certificate and its key.
type identity struct {
	t               *testing.T
	cert            *x509.Certificate
	key             *ecdsa.PrivateKey
	certPEM, keyPEM string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newAuthority(t *testing.T) identity {
	return identity{t: t}.issue(x509.Certificate{Subject: pkix.Name{CommonName: rand.Text()}, IsCA: true, BasicConstraintsValid: true})
}

func (id identity) issue(template x509.Certificate) identity {
	ca := id
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	if template.NotAfter.IsZero() {
		template.NotAfter = time.Now().Add(time.Hour)
	}
	if ca.cert == nil {
		ca.cert, ca.key = &template, key
	}
	der := must(x509.CreateCertificate(rand.Reader, &template, ca.cert, key.Public(), ca.key))
	return identity{
		t: ca.t, cert: must(x509.ParseCertificate(der)), key: key,
		certPEM: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		keyPEM:  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})),
	}
}

var loopback = []net.IP{net.IPv4(127, 0, 0, 1)}

// server returns one that has yet to be started.
func (id identity) server(handler http.HandlerFunc) *httptest.Server {
	return id.issue(x509.Certificate{IPAddresses: loopback}).serving(handler)
}

func (id identity) serving(handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair([]byte(id.certPEM), []byte(id.keyPEM)))}}
	server.Config.ErrorLog, server.EnableHTTP2 = log.New(io.Discard, "", 0), true
	id.t.Cleanup(server.Close)
	return server
}

func TestAServersCertificateThatFailsNamesWhatHelps(t *testing.T) {
	ca, sh := newAuthority(t), incurtest.New(t, newApp())
	start := func(template x509.Certificate) string {
		server := ca.issue(template).serving(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto) })
		server.StartTLS()
		return server.URL
	}
	sh.WriteFile("ca.pem", ca.certPEM)
	sh.WriteFile("other.pem", newAuthority(t).certPEM)
	good := start(x509.Certificate{IPAddresses: loopback})
	wantData(t, sh.Agent("ping", good, "--ca-file", "ca.pem"), "HTTP/2.0")
	wantFailure(t, sh.Agent("ping", good), httpclient.CodeTLS, "with --ca-file")
	wantFailure(t, sh.Agent("ping", good, "--ca-file", "other.pem"), httpclient.CodeTLS, "other.pem", "Check --ca-file")
	wantFailure(t, sh.Agent("ping", start(x509.Certificate{DNSNames: []string{"a.test"}}), "--ca-file", "ca.pem"), httpclient.CodeTLS, "a name that")
	expired := start(x509.Certificate{IPAddresses: loopback, NotAfter: time.Now().Add(-time.Hour)})
	wantFailure(t, sh.Agent("ping", expired, "--ca-file", "ca.pem"), httpclient.CodeTLS, "clock")

	withoutFlags := incurtest.New(t, bareApp()).Agent("ping", good)
	wantFailure(t, withoutFlags, httpclient.CodeTLS, "private CA")
	e2e.Lacks(t, withoutFlags.Stdout, "--ca-file")
}

func TestClientCertificates(t *testing.T) {
	ca, sh := newAuthority(t), incurtest.New(t, newApp())
	ada, stranger := ca.issue(x509.Certificate{Subject: pkix.Name{CommonName: "ada"}}), newAuthority(t)
	for name, text := range map[string]string{
		"ca.pem": ca.certPEM, "ada.crt": ada.certPEM, "ada.key": ada.keyPEM, "ada.pem": ada.keyPEM + ada.certPEM, "ada.der": string(ada.cert.Raw[:1]),
		"stranger.pem": stranger.certPEM + stranger.keyPEM, "locked.key": "-----BEGIN ENCRYPTED PRIVATE KEY-----\nAAAA\n-----END ENCRYPTED PRIVATE KEY-----\n",
	} {
		sh.WriteFile(name, text)
	}
	sh.Env["ACME_CA_FILE"] = "ca.pem"
	var address string
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		for _, http2 := range []bool{false, true} {
			server := ca.server(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.TLS.PeerCertificates[0].Subject) })
			server.TLS.ClientAuth, server.TLS.ClientCAs, server.TLS.MaxVersion, server.EnableHTTP2 = tls.RequireAndVerifyClientCert, x509.NewCertPool(), version, http2
			server.TLS.ClientCAs.AddCert(ca.cert)
			server.StartTLS()
			address = server.URL
			wantData(t, sh.Agent("ping", address, "--client-cert", "ada.crt", "--client-key", "ada.key"), "CN=ada")
			wantData(t, sh.Agent("ping", address, "--client-cert", "ada.pem"), "CN=ada")
			e2e.Contains(t, sh.Agent("ping", address).Stdout, "with --client-cert and --client-key")
			e2e.Contains(t, sh.Agent("ping", address, "--client-cert", "stranger.pem").Stdout, "stranger.pem. Check --client-cert")
		}
	}
	wantFailure(t, sh.Agent("ping", address, "--client-cert", "ada.crt"), incur.CodeValidation, "Give the key with --client-key")
	wantFailure(t, sh.Agent("ping", address, "--client-key", "ada.key"), incur.CodeValidation, "needs --client-cert")
	wantFailure(t, sh.Agent("ping", address, "--client-cert", "ada.crt", "--client-key", "stranger.pem"), incur.CodeValidation, "does not match")
	wantFailure(t, sh.Agent("ping", address, "--client-cert", "ada.crt", "--client-key", "locked.key"), incur.CodeValidation, "is encrypted")
	wantFailure(t, sh.Agent("ping", address, "--client-cert", "ada.der"), incur.CodeValidation, "not in PEM")
	wantFailure(t, sh.Agent("ping", address, "--ca-file", "ada.key"), incur.CodeValidation, "no certificate")

	sh.WriteFile("stranger.pem", ada.keyPEM+ada.certPEM)
	wantData(t, sh.Agent("ping", address, "--client-cert", "stranger.pem"), "CN=ada") // The file was renewed.
}
