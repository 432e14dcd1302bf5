//go:build unix

package mount

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// cluster is a Kubernetes API server on loopback, with its own certificate.
type cluster struct {
	url, token string
	// caFile holds what a client must trust, and documentFile the server's own OpenAPI document.
	caFile, documentFile string
	// clientFile holds an administrator's certificate and its key.
	clientFile string
	client     *http.Client
}

func freePort() int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func writeFile(t *testing.T, path string, content []byte) string {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// clientCertificate returns an administrator's certificate and key in PEM.
func clientCertificate(ca *x509.Certificate, caKey *ecdsa.PrivateKey) []byte {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: ca.NotAfter, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
	template.Subject.CommonName, template.Subject.Organization = "ada", []string{"system:masters"}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, ca, key.Public(), caKey))})
	return append(certificate, pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: must(x509.MarshalECPrivateKey(key))})...)
}

// startCluster runs etcd and kube-apiserver until the test ends.
func startCluster(t *testing.T) cluster {
	dir, port := t.TempDir(), freePort()
	start := func(program string, args ...string) {
		cmd := exec.Command(filepath.Join(os.Getenv("KUBERNETES_PREFIX"), "bin", program), args...)
		log := must(os.Create(filepath.Join(dir, program+".log")))
		cmd.Dir, cmd.Env, cmd.Stderr = dir, []string{"HOME=" + dir}, log
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
			log.Close()
		})
	}

	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"localhost"}, NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	template.Subject.CommonName = "test cluster"
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))})
	keyFile := writeFile(t, filepath.Join(dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: must(x509.MarshalECPrivateKey(key))}))
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificate)
	c := cluster{
		url: fmt.Sprint("https://127.0.0.1:", port), token: rand.Text(), caFile: writeFile(t, filepath.Join(dir, "ca.pem"), certificate),
		client: &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}},
	}
	c.clientFile = writeFile(t, filepath.Join(dir, "client.pem"), clientCertificate(template, key))

	etcd := fmt.Sprint("http://127.0.0.1:", freePort())
	start("etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd, fmt.Sprint("--listen-peer-urls=http://127.0.0.1:", freePort()), "--unsafe-no-fsync")
	start("kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", fmt.Sprint("--secure-port=", port),
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24", "--authorization-mode=RBAC",
		"--tls-cert-file="+c.caFile, "--tls-private-key-file="+keyFile, "--client-ca-file="+c.caFile,
		"--service-account-issuer="+c.url, "--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile,
		"--token-auth-file="+writeFile(t, filepath.Join(dir, "tokens.csv"), []byte(c.token+",admin,1,system:masters\n")))

	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if c.get("/readyz") != nil && c.get("/api/v1/namespaces/default") != nil {
			c.documentFile = writeFile(t, filepath.Join(dir, "openapi.json"), c.get("/openapi/v2"))
			return c
		}
	}
	t.Fatalf("the API server did not start:\n%s", must(os.ReadFile(filepath.Join(dir, "kube-apiserver.log"))))
	return c
}

// get reads from the server without our code. It returns nil after any failure.
func (c cluster) get(path string) []byte {
	request := must(http.NewRequest(http.MethodGet, c.url+path, nil))
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := c.client.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil
	}
	return must(io.ReadAll(response.Body))
}
