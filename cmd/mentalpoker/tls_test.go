package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"example.com/mentalpoker/protocol"
)

// certify writes NAME.pem, a self-signed certificate for 127.0.0.1, and NAME.key.
func (s scenario) certify(name string) tls.Certificate {
	public, private, err := ed25519.GenerateKey(nil)
	noError(s.T, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	noError(s.T, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	noError(s.T, err)
	noError(s.T, os.WriteFile(s.path(name+".pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	noError(s.T, os.WriteFile(s.path(name+".key"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	pair, err := tls.LoadX509KeyPair(s.path(name+".pem"), s.path(name+".key"))
	noError(s.T, err)
	return pair
}

// Behind the relay is a NATS server, and before it a proxy that asks for client certificates.
func TestClientCertificatesAndARelayOnNATS(t *testing.T) {
	onlyInCI(t)
	s := newScenario(t)
	store, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: s.path("nats")})
	noError(t, err)
	store.Start()
	t.Cleanup(func() {
		store.Shutdown()
		store.WaitForShutdown()
	})
	if !store.ReadyForConnections(generous) {
		t.Fatal("the server did not start")
	}
	s.as("direct", "host gin --relay "+store.ClientURL()).exits(2).says("relay --nats URL")

	s.certify("unknown")
	members := x509.NewCertPool()
	members.AddCert(s.certify("member").Leaf)
	proxy := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.startRelay("--nats " + store.ClientURL())}))
	proxy.TLS = &tls.Config{Certificates: []tls.Certificate{s.certify("server")}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: members}
	proxy.Config.ErrorLog = log.New(io.Discard, "", 0)
	proxy.StartTLS()
	t.Cleanup(proxy.Close)

	const trust, member = " --tls-ca server.pem", " --tls-cert member.pem --tls-key member.key"
	host := s.host("gin --hands 1 --relay " + proxy.URL + trust + member)
	s.as("without", "join invite"+trust).exits(2).says("cannot reach the relay")
	s.as("unknown", "join invite --tls-cert unknown.pem --tls-key unknown.key"+trust).exits(2).says("cannot reach the relay")
	s.as("distrustful", "join invite"+member).exits(2).says("certificate")
	s.as("guest", "join invite"+trust+member).exits(0)
	host.exits(0)
	s.agree(protocol.VerdictComplete, "host", "guest")
}

func TestSharedRelayWithTLS(t *testing.T) {
	s := newScenario(t)
	s.certify("relay")
	address := s.start("relay --listen 127.0.0.1:0 --state relay --tls-cert relay.pem --tls-key relay.key").says(`--relay (tls:\S+)\n`)
	s.as("host", "host gin --bots 1 --hands 1 --tls-ca relay.pem --relay "+address).exits(0).says("Verdict: complete")
}
