package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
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

func TestClientCertificates(t *testing.T) {
	s := newScenario(t)
	s.certify("unknown")
	members := x509.NewCertPool()
	members.AddCert(s.certify("member").Leaf)
	foreign, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: s.path("nats"), TLSTimeout: generous.Seconds(),
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{s.certify("server")}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: members},
	})
	noError(t, err)
	foreign.Start()
	defer foreign.WaitForShutdown()
	defer foreign.Shutdown()
	if !foreign.ReadyForConnections(generous) {
		t.Fatal("the server did not start")
	}
	const trust, member = " --tls-ca server.pem", " --tls-cert member.pem --tls-key member.key"
	host := s.host("gin --hands 1 --relay tls://" + foreign.Addr().String() + trust + member)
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
