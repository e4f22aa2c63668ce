package relay

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func TestSixSeatsAgreeAndTheStoreShowsNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	m := newMatch(6, 2, generous)
	invite, logs := m.seat(t, start(t, ServerOptions{Dir: dir}).Addr().String())
	m.playAndAgree(t, invite, logs)

	var store []byte
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			store = append(append(store, path...), must(os.ReadFile(path))...)
		}
		return err
	}))
	k, log := invite.keys(), join(t, invite, Options{})
	// The search would find what is there: it finds the envelopes.
	if !bytes.Contains(store, must(log.link.get(t.Context(), 1)).Data) {
		t.Fatal("the first envelope is not on disk")
	}
	secrets := [][]byte{[]byte("Unmistakable"), []byte("ristretto255"), invite.material(), k.watchSecret, []byte(invite.Reveal()[9:40])}
	for log.Behind() {
		data := must(log.Next(t.Context(), 0)).Data
		secrets = append(secrets, data[:16], data[len(data)/2:][:16], data[len(data)-16:])
	}
	for _, secret := range secrets {
		if bytes.Count(secret, []byte{0}) < 8 && bytes.Contains(store, secret) {
			t.Errorf("the store holds %q", secret)
		}
	}
}

func TestBacklogIsNeverQuiet(t *testing.T) {
	t.Parallel()
	invite, writer := create(t, start(t, ServerOptions{Limits: Limits{WriteRate: 1 << 30}}).Addr().String())
	overrun := join(t, invite, Options{})
	const n = liveBuffer + 100
	for i := range n {
		add(t, writer, strconv.Itoa(i))
	}
	check(t, overrun.link.conn.Flush())
	late := join(t, invite.Watching(), Options{})
	var times [3][]time.Time
	for reader, log := range []*Log{writer, overrun, late} {
		for i := range n {
			if !log.Behind() && (log == late || i == 0) {
				t.Fatalf("reader %d is not behind at %d", reader, i)
			}
			entry, err := log.Next(limited(t), 0)
			if err != nil || string(entry.Data) != strconv.Itoa(i) {
				t.Fatalf("reader %d, entry %d: %q, %v", reader, i, entry.Data, err)
			}
			times[reader] = append(times[reader], entry.Time)
		}
		wantEntries(t, log)
		if log.Behind() || !slices.EqualFunc(times[reader], times[0], time.Time.Equal) {
			t.Errorf("reader %d is still behind, or has other times", reader)
		}
	}
}

func TestCancellingLosesNoEntry(t *testing.T) {
	t.Parallel()
	_, log := create(t, start(t, ServerOptions{}).Addr().String())
	add(t, log, "kept")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := log.Next(ctx, protocol.Forever)
	wantError(t, err, context.Canceled)
	wantEntries(t, log, "kept")
}

func TestOutageIsReportedAndNeverQuiet(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := start(t, ServerOptions{Dir: dir})
	address := s.Addr().String()
	invite, impatient := createWith(t, address, protocol.Config{Seats: 3}, Options{})
	add(t, impatient, "before")
	var links []bool
	log := join(t, invite, Options{OnLink: func(up bool) {
		if links = append(links, up); !up {
			start(t, ServerOptions{Dir: dir, Listen: address})
			add(t, join(t, invite, Options{}), "during")
		}
	}})
	wantEntries(t, log, "before")
	wantEntries(t, impatient, "before")
	check(t, s.Close())
	eventually(t, "disconnected", func() bool { return !log.link.conn.IsConnected() && !impatient.link.conn.IsConnected() })

	impatient.giveUp = time.Millisecond
	_, err := impatient.Next(limited(t), 0)
	wantError(t, err, ErrUnreachable)
	check(t, log.Append(t.Context(), []byte("too late, and never sent")))
	if entry, err := log.Next(limited(t), 0); err != nil || string(entry.Data) != "during" {
		t.Fatalf("got %q, %v", entry.Data, err)
	}
	_, err = log.Next(limited(t), time.Hour)
	if wantError(t, err, protocol.ErrQuiet); !slices.Equal(links[:2], []bool{false, true}) {
		t.Errorf("told %v", links)
	}
}

func TestOutageLongerThanTheLimitTimesNobodyOut(t *testing.T) {
	if t.Parallel(); testing.Short() {
		t.Skip("waits out a time limit")
	}
	options := ServerOptions{Dir: t.TempDir()}
	s := start(t, options)
	options.Listen = s.Addr().String()
	m := newMatch(3, 1, 10*time.Second)
	m.observe = atStep(7, func() {
		_ = s.Close()
		time.Sleep(m.config.TimeLimit + time.Second)
		start(t, options)
	})
	invite, logs := m.seat(t, options.Listen)
	m.playAndAgree(t, invite, logs)
}

func TestSeatThatNeverReturnsIsTimedOut(t *testing.T) {
	if t.Parallel(); testing.Short() {
		t.Skip("waits out a time limit")
	}
	m := newMatch(3, 2, 5*time.Second)
	_, logs := m.seat(t, start(t, ServerOptions{}).Addr().String())
	m.observe = atStep(9, logs[2].Close)
	outcomes, err := m.play(limited(t), logs)
	wantError(t, err, ErrUnreachable)
	for _, o := range outcomes[:2] {
		if o.Verdict != protocol.VerdictTimeouts || len(o.Out) != 1 || o.Out[0].Seat != 2 || o.Head != outcomes[0].Head {
			t.Errorf("%s, with %v out", o.Verdict, o.Out)
		}
	}
}

func TestEachFailureToOpenHasItsError(t *testing.T) {
	t.Parallel()
	other := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = other.Close() }()
	go func() {
		if conn, err := other.Accept(); err == nil {
			_, _ = conn.Write([]byte("220 some other service\r\n"))
			_ = conn.Close()
		}
	}()
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = silent.Close() }()
	for address, want := range map[net.Addr]error{
		other.Addr():                     ErrUnreachable,
		silent.Addr():                    ErrUnreachable,
		start(t, ServerOptions{}).Addr(): ErrNoTable,
		startForeign(t, &server.Options{ServerName: namePrefix + "v2-shared"}).Addr(): ErrVersion,
		startForeign(t, &server.Options{}).Addr():                                     ErrDenied,
	} {
		_, err := Open(limited(t), must(NewInvite(address.String())), Options{})
		wantError(t, err, want)
	}
}

func TestPayloadLimit(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{Limits: Limits{Payload: 32 << 10}})
	_, err := Create(limited(t), must(NewInvite(s.Addr().String())), protocol.Config{Seats: 2, Group: must(catalog.Lookup("modp2048"))}, Options{})
	if wantError(t, err, ErrLimit); s.Usage().Tables != 0 {
		t.Error("the table was made")
	}
	// The first is bounded by the table's terms, and the second by the server's payload.
	for size, options := range map[int]Options{17<<10 - lengthSize: {}, 31<<10 - lengthSize: {MaxMessage: 31<<10 - lengthSize}} {
		invite, log := createWith(t, s.Addr().String(), twoSeats, options)
		largest := strings.Repeat("x", size)
		wantError(t, log.Append(t.Context(), []byte(largest+"x")), ErrLimit)
		add(t, log, largest)
		wantEntries(t, log, largest)
		wantEntries(t, join(t, invite, Options{}), largest)
	}
}

func TestLargestMessageBoundsAMatchWithRecovery(t *testing.T) {
	t.Parallel()
	rules := holdem.Rules(poker.Standard(1000, 2))
	config := must(must(rules.Config(protocol.Config{Seats: 4})).Complete())
	largest := 0
	_, err := protocoltest.Run(t.Context(), protocoltest.Setup{
		Config: config, Faults: []protocoltest.Fault{{Seat: 3, Kind: protocoltest.Vanish, After: 4}},
		Room: protocol.Room{Seats: slices.Repeat([]protocol.Seat{{Player: holdem.Bot{}}}, 4), Record: func(entry protocol.Entry) error {
			largest = max(largest, len(entry.Data))
			return nil
		}},
	}, rules.Play)
	if bound := largestMessage(config); err != nil || largest > bound || largest < bound/2 {
		t.Errorf("the largest is %d, and the bound %d: %v", largest, bound, err)
	}
}

func TestServerRefusesBadOptions(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := start(t, ServerOptions{Dir: dir})
	if !s.Addr().IP.IsLoopback() {
		t.Errorf("it listens on %v", s.Addr())
	}
	if _, err := Start(ServerOptions{Dir: dir}); !errors.Is(err, ErrBusy) {
		t.Errorf("a second server in one folder: %v", err)
	}
	for _, options := range []ServerOptions{
		{Listen: s.Addr().String()}, {Listen: "127.0.0.1"}, {Listen: "127.0.0.1:70000"},
		{Limits: Limits{Tables: -1}}, {Limits: Limits{PlaceBytes: -1}}, {Limits: Limits{Linger: -1}}, {Limits: Limits{Payload: MaxPayload + 1}}, {Limits: Limits{Payload: 1}},
	} {
		options.Dir = t.TempDir()
		if _, err := Start(options); err == nil || errors.Is(err, ErrListen) != (options.Listen != "") {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

func TestServerNeedsAFolder(t *testing.T) {
	if _, err := Start(ServerOptions{}); err == nil || !strings.Contains(err.Error(), "Dir is required") {
		t.Errorf("got %v", err)
	}
}

// A seat resends when the entries before its own show that time has passed, as they do
// while its own waits for its rate.
func TestResendOfAnEntryThatIsYetToBeReadCostsNothing(t *testing.T) {
	t.Parallel()
	invite, log := create(t, start(t, ServerOptions{}).Addr().String())
	add(t, join(t, invite, Options{}), "a rival's tick", "another")
	add(t, log, "a move")
	for range 2 {
		must(log.Next(limited(t), protocol.Forever))
		add(t, log, "a move")
	}
	wantEntries(t, log, "a move")
	add(t, log, "a move")
	wantEntries(t, log, "a move")
}
