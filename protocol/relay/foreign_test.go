package relay

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"example.com/mentalpoker/protocol"
)

// loopbackTLS borrows the certificate that package httptest has for 127.0.0.1.
func loopbackTLS(t *testing.T) (serverSide, clientSide *tls.Config) {
	web := httptest.NewTLSServer(nil)
	t.Cleanup(web.Close)
	roots := x509.NewCertPool()
	roots.AddCert(web.Certificate())
	return &tls.Config{Certificates: web.TLS.Certificates}, &tls.Config{RootCAs: roots}
}

func TestPasswordAndTLS(t *testing.T) {
	t.Parallel()
	serverSide, clientSide := loopbackTLS(t)
	foreign := startForeign(t, &server.Options{JetStream: true, Username: "user", Password: "sesame", TLSConfig: serverSide, TLSTimeout: generous.Seconds()})
	for _, servers := range []string{
		"tls://" + start(t, ServerOptions{TLS: serverSide}).Addr().String(),
		"tls://user:sesame@" + foreign.Addr().String(),
	} {
		invite := must(NewInvite(servers))
		_, err := Create(limited(t), invite, twoSeats, Options{Servers: servers})
		if wantError(t, err, ErrUnreachable); !strings.Contains(err.Error(), "certificate") || strings.Contains(err.Error(), "sesame") {
			t.Errorf("with an unknown certificate: %v", err)
		}
		log, err := Create(limited(t), invite, twoSeats, Options{Servers: servers, TLS: clientSide})
		check(t, err)
		t.Cleanup(log.Close)
		add(t, log, "private")
		wantEntries(t, log, "private")
	}
	_, err := Open(limited(t), must(NewInvite(foreign.Addr().String())), Options{TLS: clientSide})
	wantError(t, err, ErrDenied)
	// A server that asks for TLS gets it, whatever its address says.
	if _, err = Open(limited(t), must(NewInvite(foreign.Addr().String())), Options{}); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("with no roots: %v", err)
	}
}

func TestTLSIsNeverDropped(t *testing.T) {
	t.Parallel()
	_, clientSide := loopbackTLS(t)
	plain := start(t, ServerOptions{}).Addr().String()
	// In the last, the address that answers is not the one that asks for TLS.
	for _, options := range []Options{{TLS: clientSide}, {Servers: "tls://" + plain}, {Servers: plain + ",tls://" + unanswered(t)}} {
		_, err := Create(limited(t), must(NewInvite(plain)), twoSeats, options)
		if wantError(t, err, ErrUnreachable); !strings.Contains(err.Error(), "no TLS") {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

func TestDeniedRequestIsNoOutage(t *testing.T) {
	t.Parallel()
	s := startForeign(t, &server.Options{JetStream: true, Users: []*server.User{{
		Username: "user", Password: "sesame", Permissions: &server.Permissions{Publish: &server.SubjectPermission{Deny: []string{"$JS.>"}}},
	}}})
	servers := "user:sesame@" + s.Addr().String()
	_, err := Create(limited(t), must(NewInvite(servers)), twoSeats, Options{Servers: servers})
	wantError(t, err, ErrDenied)
}

func TestWatcherCannotJoinOnAnOpenServer(t *testing.T) {
	t.Parallel()
	m := newMatch(2, 1, generous)
	invite, logs := m.seat(t, startForeign(t, &server.Options{JetStream: true}).Addr().String())
	impostor := join(t, invite.Watching(), Options{})
	impostor.canPlay = true
	ctx := limited(t)
	refused := make(chan error)
	go func() {
		_, err := m.playSeat(ctx, 1, impostor)
		refused <- err
	}()
	hosted := make(chan outcome)
	go func() {
		o, _ := m.playSeat(ctx, 0, logs[0])
		hosted <- o
	}()
	eventually(t, "the impostor's join is stored", func() bool { return logs[1].probe(ctx) == nil && logs[1].last >= 2 })
	joined, err := m.playSeat(ctx, 1, logs[1])
	check(t, err)
	agree(t, []outcome{joined, <-hosted})
	wantError(t, <-refused, protocol.ErrFull)
}

func TestLogThatLostItsStartIsRefused(t *testing.T) {
	t.Parallel()
	address := startForeign(t, &server.Options{JetStream: true}).Addr().String()
	invite := must(NewInvite(address))
	config := invite.keys().table.config()
	config.MaxMsgs, config.Discard = 2, jetstream.DiscardOld
	must(must(jetstream.New(connect(t, address))).CreateStream(limited(t), config))
	add(t, join(t, invite, Options{}), "evicted", "second", "third")
	_, err := join(t, invite, Options{}).Next(limited(t), 0)
	wantError(t, err, ErrNoTable)
}

func TestClusterLosesItsLeaderMidHand(t *testing.T) {
	if t.Parallel(); testing.Short() {
		t.Skip("waits for elections")
	}
	var nodes []*server.Server
	var addresses []string
	for i := range 3 {
		// The first must name some route, and has none to name yet.
		routes := []*url.URL{{Scheme: "nats", Host: unanswered(t)}}
		if i > 0 {
			routes[0].Host = nodes[0].ClusterAddr().String()
		}
		node := startForeign(t, &server.Options{
			ServerName: fmt.Sprint("node", i), JetStream: true, Routes: routes,
			Cluster: server.ClusterOpts{Name: "cluster", Host: "127.0.0.1", Port: server.RANDOM_PORT},
		})
		nodes, addresses = append(nodes, node), append(addresses, node.Addr().String())
	}
	eventually(t, "the cluster forms", func() bool {
		return slices.ContainsFunc(nodes, func(s *server.Server) bool { return len(s.JetStreamClusterPeers()) == 3 })
	})
	m := newMatch(6, 2, generous/4)
	invite, logs := m.seat(t, strings.Join(addresses, ","))
	var stopped atomic.Int32
	m.observe = atStep(15, func() {
		for _, node := range nodes {
			if node.JetStreamIsStreamLeader(server.DEFAULT_GLOBAL_ACCOUNT, invite.keys().table.stream()) && stopped.Add(1) == 1 {
				node.Shutdown()
			}
		}
	})
	if m.playAndAgree(t, invite, logs); stopped.Load() == 0 {
		t.Error("no leader was stopped")
	}
}

// unanswered returns the address of a listener that never accepts.
func unanswered(t *testing.T) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

func TestCredentialsFile(t *testing.T) {
	t.Parallel()
	resolver, operator := &server.MemAccResolver{}, must(nkeys.CreateOperator())
	newAccount := func(storage int64) nkeys.KeyPair {
		key := must(nkeys.CreateAccount())
		claims := jwt.NewAccountClaims(must(key.PublicKey()))
		claims.Limits.DiskStorage = storage
		check(t, resolver.Store(claims.Subject, must(claims.Encode(operator))))
		return key
	}
	account, user := newAccount(jwt.NoLimit), must(nkeys.CreateUser())
	s := startForeign(t, &server.Options{
		JetStream: true, AccountResolver: resolver, SystemAccount: must(newAccount(0).PublicKey()),
		TrustedOperators: []*jwt.OperatorClaims{jwt.NewOperatorClaims(must(operator.PublicKey()))},
	})
	path := filepath.Join(t.TempDir(), "user.creds")
	token := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	check(t, os.WriteFile(path, must(jwt.FormatUserConfig(token, must(user.Seed()))), 0o600))

	invite := must(NewInvite(s.Addr().String()))
	_, err := Create(limited(t), invite, twoSeats, Options{})
	wantError(t, err, ErrDenied)
	log, err := Create(limited(t), invite, twoSeats, Options{Credentials: path})
	check(t, err)
	defer log.Close()
	add(t, log, "admitted")
	wantEntries(t, log, "admitted")
}
