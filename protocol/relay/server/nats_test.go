package server

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// startNATS runs a NATS server that knows nothing of tables.
func startNATS(t testing.TB, options *natsserver.Options) *natsserver.Server {
	t.Helper()
	options.Host, options.Port, options.NoSigs, options.NoLog = "127.0.0.1", natsserver.RANDOM_PORT, true, true
	options.StoreDir = t.TempDir()
	s := must(natsserver.NewServer(options))
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	if !s.ReadyForConnections(generous) {
		t.Fatal("the server did not start")
	}
	return s
}

// loopbackTLS borrows the certificate that package httptest has for 127.0.0.1.
func loopbackTLS(t *testing.T) (serverSide, clientSide *tls.Config) {
	web := httptest.NewTLSServer(nil)
	t.Cleanup(web.Close)
	roots := x509.NewCertPool()
	roots.AddCert(web.Certificate())
	return &tls.Config{Certificates: web.TLS.Certificates}, &tls.Config{RootCAs: roots}
}

// unanswered returns the address of a listener that never accepts.
func unanswered(t *testing.T) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

func (w *world) startOnNATS(options NATS) string {
	w.Helper()
	return w.start(Options{NATS: options}).Addr().String()
}

func wantNATSError(t *testing.T, options NATS, says string) {
	t.Helper()
	_, err := Start(Options{NATS: options})
	if wantError(t, err, ErrNATS); !strings.Contains(strings.ToLower(err.Error()), says) || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v, want it to say %q", err, says)
	}
}

func TestTLSIsUsedAndNeverDropped(t *testing.T) {
	w := inEarnest(t)
	serverSide, clientSide := loopbackTLS(t)
	secure, plain := w.start(Options{Dir: t.TempDir(), TLS: serverSide}).Addr().String(), w.start(Options{Dir: t.TempDir()}).Addr().String()
	// A relay that asks for TLS gets it, whatever its address says.
	for _, address := range []string{"tls://" + secure, "https://" + secure + "/path", secure} {
		_, _, err := w.tryCreate(address, twoSeats, relay.Options{})
		if wantError(t, err, relay.ErrUnreachable); !strings.Contains(err.Error(), "certificate") {
			t.Errorf("with an unknown certificate: %v", err)
		}
		_, log := w.create(address, twoSeats, relay.Options{TLS: clientSide})
		w.add(log, "private")
	}
	// In the last, the address that answers is not the one that asks for TLS.
	for _, options := range []relay.Options{{TLS: clientSide}, {Servers: "tls://" + plain}, {Servers: plain + ",tls://" + secure}} {
		_, _, err := w.tryCreate(plain, twoSeats, options)
		wantError(t, err, relay.ErrUnreachable)
	}
	w.create(unanswered(t)+","+plain, twoSeats, relay.Options{})
}

func TestClientThatFindsNATSIsToldWhatToDo(t *testing.T) {
	w := inEarnest(t)
	address := startNATS(t, &natsserver.Options{}).Addr().String()
	for _, scheme := range []string{"", "tls://"} {
		_, _, err := w.tryCreate(scheme+address, twoSeats, relay.Options{})
		if wantError(t, err, relay.ErrVersion); !strings.Contains(err.Error(), "relay --nats") {
			t.Errorf("%q: %v", scheme, err)
		}
	}
	if _, err := relay.NewInvite("NATS://" + address); err == nil || !strings.Contains(err.Error(), "relay --nats") {
		t.Errorf("nats://: %v", err)
	}
	wantNATSError(t, NATS{URL: address}, "without jetstream")
}

func TestTwoRelaysShareATableOnNATSWithAPasswordAndTLS(t *testing.T) {
	w := inEarnest(t)
	serverSide, clientSide := loopbackTLS(t)
	address := startNATS(t, &natsserver.Options{JetStream: true, Username: "user", Password: "sesame", TLSConfig: serverSide, TLSTimeout: generous.Seconds()}).Addr().String()
	wantNATSError(t, NATS{URL: "tls://user:sesame@" + address}, "certificate")
	wantNATSError(t, NATS{URL: "tls://user:sesame2@" + address, TLS: clientSide}, "authorization")
	wantNATSError(t, NATS{URL: "tls://user:sesame@" + address + "x"}, "address")
	options := NATS{URL: "tls://user:sesame@" + address, TLS: clientSide}
	m := newMatch(4, 2, generous)
	invite, logs := w.seat(m, w.startOnNATS(options), w.startOnNATS(options))
	w.playAndAgree(m, invite, logs)
}

func TestAccountsOwnLimitsAreKept(t *testing.T) {
	w := inEarnest(t)
	resolver, operator := &natsserver.MemAccResolver{}, must(nkeys.CreateOperator())
	newAccount := func(storage int64) nkeys.KeyPair {
		key := must(nkeys.CreateAccount())
		claims := jwt.NewAccountClaims(must(key.PublicKey()))
		if storage > 0 {
			claims.Limits.DiskStorage, claims.Limits.Streams, claims.Limits.Payload, claims.Limits.Conn = storage, 2, 32<<10, 1
		}
		check(t, resolver.Store(claims.Subject, must(claims.Encode(operator))))
		return key
	}
	account, user := newAccount(100<<10), must(nkeys.CreateUser())
	address := startNATS(t, &natsserver.Options{
		JetStream: true, AccountResolver: resolver, SystemAccount: must(newAccount(0).PublicKey()),
		TrustedOperators: []*jwt.OperatorClaims{jwt.NewOperatorClaims(must(operator.PublicKey()))},
	}).Addr().String()
	options := NATS{URL: address, Credentials: filepath.Join(t.TempDir(), "user.creds")}
	token := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	check(t, os.WriteFile(options.Credentials, must(jwt.FormatUserConfig(token, must(user.Seed()))), 0o600))

	wantNATSError(t, NATS{URL: address}, "authorization")
	at := w.startOnNATS(options)
	wantNATSError(t, options, "maximum account active connections")
	_, _, err := w.tryCreate(at, protocol.Config{Seats: 2, Group: must(catalog.Lookup("modp2048"))}, relay.Options{})
	if wantError(t, err, relay.ErrLimit); !strings.Contains(err.Error(), "payload") {
		t.Errorf("over the account's payload: %v", err)
	}
	invite, log := w.create(at, twoSeats, relay.Options{})
	_, _, err = w.tryCreate(at, twoSeats, relay.Options{})
	wantError(t, err, relay.ErrLimit)
	wantError(t, w.tryAdd(log, numbered(8, 16<<10)...), relay.ErrLimit)
	// The store is now nearly full, and the table must still open for its host.
	_, err = w.keep(relay.Create(w.ctx, invite, twoSeats, relay.Options{}))
	check(t, err)
}

// Such a server has a cluster's name, and cannot keep replicas.
func TestLoneLeafNodeKeepsOneCopy(t *testing.T) {
	w := inEarnest(t)
	hub := &url.URL{Scheme: "nats", Host: unanswered(t)}
	leaf := startNATS(t, &natsserver.Options{
		JetStream: true, JetStreamDomain: "leaf", ServerName: "leaf",
		LeafNode: natsserver.LeafNodeOpts{Remotes: []*natsserver.RemoteLeafOpts{{URLs: []*url.URL{hub}}}},
	})
	wantNATSError(t, NATS{URL: leaf.ClientURL(), Replicas: 3}, "replicas")
	_, log := w.create(w.startOnNATS(NATS{URL: leaf.ClientURL()}), twoSeats, relay.Options{})
	w.add(log, "stored")
}

// plainVersion1 makes the stream that a version 1 host made on a plain NATS server, with
// that many copies of the golden envelope, each from another key.
func plainVersion1(w *world, address string, entries int, maxMsgs int64) relay.Invite {
	golden := strings.Fields(string(must(os.ReadFile("../testdata/v1.txt"))))
	conn := must(nats.Connect(address))
	defer conn.Close()
	streams, subject := must(jetstream.New(conn)), "mentalpoker."+golden[2]
	config := jetstream.StreamConfig{
		Name: "mentalpoker-" + golden[2], Subjects: []string{subject + ".add.*"},
		RePublish: &jetstream.RePublish{Source: subject + ".add.*", Destination: subject + ".live"},
		Storage:   jetstream.FileStorage, Discard: jetstream.DiscardNew, DenyDelete: true, DenyPurge: true,
		MaxBytes: 256 << 20, MaxAge: 30 * 24 * time.Hour,
	}
	if maxMsgs > 0 {
		config.MaxMsgs, config.Discard = maxMsgs, jetstream.DiscardOld
	}
	must(streams.CreateStream(w.ctx, config))
	for range entries {
		must(streams.Publish(w.ctx, fmt.Sprintf("%s.add.%x", subject, public(newKey())), must(hex.DecodeString(golden[3]))))
	}
	return must(relay.ParseInvite(golden[0]))
}

func TestTableOnAPlainNATSServerIsAdoptedAndNeverDeleted(t *testing.T) {
	w := inEarnest(t)
	address := startNATS(t, &natsserver.Options{JetStream: true}).Addr().String()
	invite := plainVersion1(w, address, 3, 0)
	s := w.start(Options{NATS: NATS{URL: address}, Limits: Limits{Idle: time.Millisecond}})
	time.Sleep(20 * time.Millisecond)
	log := w.open(invite, relay.Options{Servers: s.Addr().String()})
	w.add(log, "new")
	const old = "a message of the protocol"
	w.wantEntries(log, old, old, old, "new")
	if usage := s.Usage(); usage.Tables != 1 {
		t.Errorf("%+v", usage)
	}
}

func TestLogThatLostItsStartIsRefused(t *testing.T) {
	w := inEarnest(t)
	address := startNATS(t, &natsserver.Options{JetStream: true}).Addr().String()
	invite := plainVersion1(w, address, 3, 2)
	_ = w.refuses(invite, relay.Options{Servers: w.startOnNATS(NATS{URL: address})}, relay.ErrDamaged)
}
