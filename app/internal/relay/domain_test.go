package relay

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/crypto/acme"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/protocol/relay/server"
)

const testDomain = "poker.test"

// An authority is just enough of ACME to certify one name. It checks the challenge at a
// relay on this machine, and looks up no name.
type authority struct {
	t     *testing.T
	key   *ecdsa.PrivateKey
	root  *x509.Certificate
	relay atomic.Pointer[server.Server]

	proved atomic.Bool
	leaf   atomic.Pointer[[]byte]
}

func newAuthority(t *testing.T) *authority {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader) // A mistake here fails the handshake.
	template := &x509.Certificate{IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign, NotAfter: time.Now().AddDate(1, 0, 0)}
	der, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	root, _ := x509.ParseCertificate(der)
	return &authority{t: t, key: key, root: root}
}

func (a *authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply := func(status int, body string) {
		w.WriteHeader(status)
		fmt.Fprint(w, strings.ReplaceAll(body, "@", "http://"+r.Host))
	}
	w.Header().Set("Replay-Nonce", rand.Text())
	w.Header().Set("Location", "http://"+r.Host+"/order")
	status := map[bool]string{false: "pending", true: "valid"}[a.proved.Load()]
	switch r.URL.Path {
	case "/":
		reply(http.StatusOK, `{"newNonce":"@/nonce","newAccount":"@/account","newOrder":"@/new-order"}`)
	case "/account":
		reply(http.StatusCreated, `{"status":"valid"}`)
	case "/new-order":
		reply(http.StatusCreated, `{"status":"pending","authorizations":["@/authorization"],"finalize":"@/finalize"}`)
	case "/authorization":
		reply(http.StatusOK, `{"status":"`+status+`","challenges":[{"type":"tls-alpn-01","url":"@/challenge","token":"token"}]}`)
	case "/challenge":
		a.challenge()
		reply(http.StatusOK, `{}`)
	case "/order":
		reply(http.StatusOK, `{"status":"ready","finalize":"@/finalize"}`)
	case "/finalize":
		a.issue(r)
		reply(http.StatusOK, `{"status":"valid","certificate":"@/certificate"}`)
	case "/certificate":
		_ = pem.Encode(w, &pem.Block{Type: "CERTIFICATE", Bytes: *a.leaf.Load()})
	}
}

func (a *authority) challenge() {
	// The answer to a challenge is a certificate that has signed itself.
	settings := &tls.Config{ServerName: testDomain, NextProtos: []string{acme.ALPNProto}, InsecureSkipVerify: true}
	connection, err := tls.Dial("tcp", a.relay.Load().Addr().String(), settings)
	if err != nil {
		a.t.Errorf("the challenge: %v", err)
		return
	}
	a.proved.Store(connection.ConnectionState().NegotiatedProtocol == acme.ALPNProto)
	_ = connection.Close()
}

func (a *authority) issue(r *http.Request) {
	var signed struct{ Payload string }
	var order struct{ CSR string }
	err := json.NewDecoder(r.Body).Decode(&signed)
	payload, _ := base64.RawURLEncoding.DecodeString(signed.Payload) // Damage shows at the next step.
	err = errors.Join(err, json.Unmarshal(payload, &order))
	der, _ := base64.RawURLEncoding.DecodeString(order.CSR)
	request, parseErr := x509.ParseCertificateRequest(der)
	if err := errors.Join(err, parseErr); err != nil {
		a.t.Error(err)
		return
	}
	template := &x509.Certificate{DNSNames: request.DNSNames, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 3, 0)}
	leaf, _ := x509.CreateCertificate(rand.Reader, template, a.root, request.PublicKey, a.key)
	a.leaf.Store(&leaf)
}

func TestARelayGetsACertificateAndKeepsIt(t *testing.T) {
	ca := newAuthority(t)
	directory := httptest.NewServer(ca)
	defer directory.Close()
	flags := command{Listen: "127.0.0.1:0", domainFlags: domainFlags{Domain: "Poker.Test.", ACME: directory.URL + "/"}}
	flags.State = cli.Path(t.TempDir())
	roots := x509.NewCertPool()
	roots.AddCert(ca.root)

	for _, run := range []string{"first", "with the authority gone"} {
		options := server.Options{Dir: t.TempDir()}
		_, err := flags.useDomain(cli.Program{}, &options)
		relay, startErr := server.Start(options)
		if err := errors.Join(err, startErr); err != nil {
			t.Fatal(err)
		}
		ca.relay.Store(relay)
		visit := func(name string) (string, error) {
			transport := &http.Transport{TLSClientConfig: &tls.Config{ServerName: name, RootCAs: roots}, DisableKeepAlives: true}
			response, err := (&http.Client{Transport: transport}).Get("https://" + relay.Addr().String() + "/healthz")
			if err != nil {
				return "", err
			}
			body, err := io.ReadAll(response.Body)
			return string(body), errors.Join(err, response.Body.Close())
		}
		if body, err := visit(testDomain); body != "ok\n" || !ca.proved.Load() {
			t.Errorf("%s: got %q, %v", run, body, err)
		}
		if _, err := visit("other.test"); err == nil {
			t.Errorf("%s: it got a certificate for a name that a client chose", run)
		}
		directory.Close()
		_ = relay.Close()
	}
}

func TestADomainMustBeAName(t *testing.T) {
	for _, flags := range []domainFlags{
		{Domain: "https://poker.test"}, {Domain: "poker.test:443"}, {Domain: "127.0.0.1"}, {Domain: "localhost"}, {ACME: "http://127.0.0.1/"},
	} {
		if name, err := flags.name(); err == nil {
			t.Errorf("%+v gave %q", flags, name)
		}
	}
}
