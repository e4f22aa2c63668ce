package server

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// These tests run other processes. They take a while, so they run only if CI is "true".

const childVariable = "RELAY_TEST_CHILD"

// TestMain lets the test binary stand in for a relay or a NATS server. That prints its
// address, and runs until it is killed or its input ends.
func TestMain(m *testing.M) {
	switch words := strings.Split(os.Getenv(childVariable), "\n"); words[0] {
	case "relay":
		options := Options{NATS: NATS{URL: words[1]}, Dir: words[2], Listen: words[3], Warn: func(message string) { fmt.Fprintln(os.Stderr, message) }}
		fmt.Println(must(Start(options)).Addr())
	case "nats":
		own := must(net.ResolveTCPAddr("tcp", words[1]))
		s := must(natsserver.NewServer(&natsserver.Options{
			ServerName: words[1], Host: "127.0.0.1", Port: natsserver.RANDOM_PORT, JetStream: true, StoreDir: words[2],
			Cluster: natsserver.ClusterOpts{Name: "cluster", Host: "127.0.0.1", Port: own.Port}, Routes: natsserver.RoutesFromStr(words[3]),
		}))
		s.Start()
		s.ReadyForConnections(generous)
		fmt.Println(s.Addr())
	default:
		m.Run()
		return
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func withProcesses(t *testing.T) *world {
	if os.Getenv("CI") != "true" {
		t.Skip("it runs other processes; set CI=true")
	}
	return inEarnest(t)
}

type child struct {
	*exec.Cmd
	address string
}

func startChild(t testing.TB, words ...string) child {
	c := child{Cmd: exec.Command(os.Args[0])}
	c.Env, c.Stderr = append(os.Environ(), childVariable+"="+strings.Join(words, "\n")), os.Stderr
	must(c.StdinPipe())
	output := must(c.StdoutPipe())
	check(t, c.Start())
	t.Cleanup(c.kill)
	c.address = strings.TrimSpace(must(bufio.NewReader(output).ReadString('\n')))
	return c
}

func (c child) kill() {
	_ = c.Process.Kill() // it may be dead already
	_, _ = c.Process.Wait()
}

// freeAddress returns one on which nothing listened a moment ago.
func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

func (w *world) eventually(what string, try func() error) {
	w.Helper()
	for err := try(); err != nil; err = try() {
		if pause(w.ctx, 50*time.Millisecond) != nil {
			w.Fatalf("never %s: %v", what, err)
		}
	}
}

func TestKilledRelayComesBackInMidHand(t *testing.T) {
	w, dir := withProcesses(t), t.TempDir()
	running := startChild(t, "relay", "", dir, "")
	m := newMatch(4, 3, generous)
	kills := 0
	m.observe = func(seat int, event protocol.Event) {
		if step, ok := event.(protocol.Step); ok && seat == 0 && step.Number%9 == 8 {
			kills++
			running.kill()
			running = startChild(t, "relay", "", dir, running.address)
		}
	}
	invite, logs := w.seat(m, running.address)
	w.playAndAgree(m, invite, logs)
	if kills < 3 {
		t.Errorf("it was killed only %d times", kills)
	}
}

func TestClusterLosesARelayAndItsLeaderInMidHand(t *testing.T) {
	w := withProcesses(t)
	names := []string{freeAddress(), freeAddress(), freeAddress()}
	nodes, addresses := map[string]child{}, []string{}
	for _, name := range names {
		nodes[name] = startChild(t, "nats", name, t.TempDir(), "nats://"+strings.Join(names, ",nats://"))
		addresses = append(addresses, nodes[name].address)
	}
	cluster := strings.Join(addresses, ",")
	conn := must(nats.Connect(cluster))
	defer conn.Close()
	streams := must(jetstream.New(conn, jetstream.WithDefaultTimeout(time.Second)))
	w.eventually("a cluster", func() error {
		_, err := streams.CreateStream(context.WithoutCancel(w.ctx), jetstream.StreamConfig{Name: "probe", Replicas: 3})
		return err
	})
	relays := []child{startChild(t, "relay", cluster, "", ""), startChild(t, "relay", cluster, "", ""), startChild(t, "relay", cluster, "", "")}

	// Each seat is sure to begin at its own relay, since the others answer it more slowly.
	m, all := newMatch(6, 4, 30*time.Second), relays[0].address+","+relays[1].address+","+relays[2].address
	preferring := func(seat int) relay.Options {
		return relay.Options{Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != relays[seat%3].address {
				_ = pause(ctx, time.Second)
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		}}
	}
	invite, host := w.create(all, m.config, preferring(0))
	logs := []*relay.Log{host}
	for seat := 1; seat < 6; seat++ {
		logs = append(logs, w.open(invite, preferring(seat)))
	}
	var killed []string
	killRelay := atStep(0, 27, func() {
		relays[1].kill()
		killed = append(killed, logs[1].Address())
	})
	killLeader := atStep(0, 45, func() {
		info := must(streams.Stream(w.ctx, "mentalpoker-"+invite.Table())).CachedInfo()
		nodes[info.Cluster.Leader].kill()
		killed = append(killed, fmt.Sprint("the leader of ", info.Config.Replicas))
	})
	m.observe = func(seat int, event protocol.Event) {
		killRelay(seat, event)
		killLeader(seat, event)
	}
	took := timed(func() { w.playAndAgree(m, invite, logs) })
	if want := relays[1].address + ", the leader of 3"; strings.Join(killed, ", ") != want {
		t.Errorf("%q were killed", killed)
	}
	t.Log("the match took", took)
}

// nginxConfig has the location that docs/relay.md shows.
const nginxConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen %s ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location /poker/ {
            proxy_pass http://%s/;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }
    }
}`

func TestBehindNginxWithTLSAndUnderAPath(t *testing.T) {
	w, dir, front := withProcesses(t), t.TempDir(), freeAddress()
	s := w.start(Options{Dir: t.TempDir()})
	serverSide, clientSide := loopbackTLS(t)
	pair := serverSide.Certificates[0]
	for name, content := range map[string][]byte{
		"cert.pem":   pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		"key.pem":    pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))}),
		"nginx.conf": fmt.Appendf(nil, nginxConfig, front, s.Addr()),
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	nginx := child{Cmd: exec.Command("nginx", "-e", "stderr", "-p", dir, "-c", "nginx.conf")}
	nginx.Stderr = os.Stderr
	check(t, nginx.Start())
	t.Cleanup(nginx.kill)
	address := (&url.URL{Scheme: "https", Host: front, Path: "/poker"}).String()
	web := &http.Client{Transport: &http.Transport{TLSClientConfig: clientSide}}
	w.eventually("healthy", func() error {
		response, err := web.Get(address + "/healthz")
		if err == nil && response.StatusCode != http.StatusOK {
			t.Fatal(response.Status)
		}
		return err
	})

	m, options := newMatch(2, 2, generous), relay.Options{TLS: clientSide}
	invite, host := w.create(address, m.config, options)
	reports := w.play(m, []*relay.Log{host, w.open(must(relay.ParseInvite(invite.Reveal())), options)})
	if reports[0].Verdict != protocol.VerdictComplete || reports[0].Head != reports[1].Head {
		t.Errorf("it ends as %+v", reports)
	}
}

func TestClientInWebAssemblyPlaysAndReconnects(t *testing.T) {
	w, program := withProcesses(t), filepath.Join(t.TempDir(), "seat.wasm")
	goTool := func(arguments ...string) string {
		command := exec.Command("go", arguments...)
		command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return strings.TrimSpace(string(output))
	}
	if strings.Contains(goTool("list", "-deps", ".."), "nats") {
		t.Error("the client links NATS")
	}
	goTool("build", "-o", program, "./testdata/wasmseat")

	options := Options{Dir: t.TempDir()}
	s, m := w.start(options), newMatch(2, 2, generous)
	options.Listen = s.Addr().String()
	m.observe = atStep(0, 7, func() {
		_ = s.Close()
		w.start(options)
	})
	invite, host := w.create(options.Listen, m.config, relay.Options{})
	var output strings.Builder
	node := exec.CommandContext(w.ctx, "node", filepath.Join(goTool("env", "GOROOT"), "lib/wasm/wasm_exec_node.js"), program, invite.Reveal())
	// Node before version 22 has WebSocket only with this option. A long environment overflows Go's.
	node.Env, node.Stdout, node.Stderr = []string{"NODE_OPTIONS=--experimental-websocket --no-warnings"}, &output, os.Stderr
	check(t, node.Start())
	report := must(m.playSeat(w.ctx, 0, host, nil))
	check(t, node.Wait())
	if want := fmt.Sprintf("complete %x\n", report.Head); output.String() != want {
		t.Errorf("it prints %q, not %q", output.String(), want)
	}
}
