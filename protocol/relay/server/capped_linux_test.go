package server

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

const (
	// The kernel stops the relay at these, and the test fails sooner, at mostResident.
	memoryCap, processorSeconds = 1 << 30, 60
	mostResident                = 400 << 20
	// quickly allows for a busy machine.
	quickly = 3 * time.Second
)

// A stranger sends frames one by one to a relay's process, on loopback.
type stranger struct {
	*world
	address string
	header  http.Header
}

var largeLayout = frame.Layout{Places: 8, Entry: 1 << 20, TimeLimit: time.Minute}

// connect returns nil if the relay refuses. The client's buffer is small, so what it does
// not read stays with the relay.
func (s stranger) connect() *rawClient {
	transport := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, s.address)
		if err == nil {
			err = conn.(*net.TCPConn).SetReadBuffer(16 << 10)
		}
		return conn, err
	}}
	c, _ := s.dialWith(transport, s.header)
	return c
}

// enter logs in with a new key, and makes the table if it is not there.
func (s stranger) enter(table rawTable, layout frame.Layout) (c *rawClient, request frame.Request, code frame.Code) {
	seat := newKey()
	request = table.request(seat)
	request.Create = layout
	s.promptly("a login", func() {
		c = s.connect()
		code = c.login(request.Sign(c.nonce, table.player, seat))
	})
	return c, request, code
}

func (s stranger) promptly(what string, f func()) {
	if took := timed(f); took > quickly {
		s.Fatalf("%s takes %v", what, took)
	}
}

func (s stranger) sendOversizedFrames() {
	table := rawTable{newKey(), newKey()}
	for range largeLayout.Places {
		c, _, _ := s.enter(table, largeLayout)
		c.write(frame.Append, rawEnvelope)
		for _, c := range []*rawClient{c, s.connect()} {
			c.startFrame(64 << 20)
			s.promptly("refusing a frame", func() { c.hungUp() })
		}
	}
}

func (s stranger) makeTooManyTables() {
	made := 0
	for range 400 {
		c, _, code := s.enter(rawTable{newKey(), newKey()}, rawLayout)
		if code == frame.OK {
			made++
			_ = c.socket.CloseNow()
		}
	}
	if limits := DefaultLimits(); s.header != nil && made != limits.AddressTables || made > limits.Tables {
		s.Errorf("it has made %d tables", made)
	}
}

func (s stranger) makeTooManyConnections() {
	for range 12_000 {
		s.promptly("a connection", func() { s.connect() })
	}
}

// Its other seat is done, so no rate holds it back.
func (s stranger) writeTooManyEntries() {
	table, layout := rawTable{newKey(), newKey()}, largeLayout
	layout.Places = 2
	done, _, _ := s.enter(table, layout)
	done.write(frame.Append, rawEnvelope)
	done.write(frame.Done, nil)
	c, _, _ := s.enter(table, layout)
	const size = 512 << 10
	fit := int(DefaultLimits().PlaceBytes / size)
	for i := range 3 * fit {
		s.promptly("a write", func() {
			if code := c.write(frame.Append, make([]byte, size)); code != map[bool]frame.Code{true: frame.OK, false: frame.OverLimit}[i < fit] {
				s.Fatalf("entry %d gets code %d", i, code)
			}
		})
	}
}

func (s stranger) leaveFramesUnfinished() {
	layout := largeLayout
	layout.Places = protocol.MaxSeats
	table := rawTable{newKey(), newKey()}
	for range layout.Places + 64 {
		c, _, _ := s.enter(table, layout)
		c.startFrame(1 << 20)
	}
}

// Each table has a release of the largest size, which every connection asks for and none reads.
func (s stranger) readSlowly() {
	var tables []rawTable
	for range 2 {
		table, r := rawTable{newKey(), newKey()}, newRound(int(largeLayout.Places))
		r.ticket.Size = 1<<20 - 1024
		for _, key := range r.keys {
			c, request, _ := s.enter(table, largeLayout)
			deposit := hold.NewDeposit(r.ticket, key, make([]byte, r.ticket.Size))
			if code := c.write(frame.Deposit, must(frame.SealDeposit(c.welcome.Key[:], request.Table(), request.Seat[:], deposit))); code != frame.OK {
				s.Fatalf("a deposit gets code %d", code)
			}
		}
		tables = append(tables, table)
	}
	var readers []*rawClient
	for i := range 128 {
		c, _, _ := s.enter(tables[i%len(tables)], largeLayout)
		readers = append(readers, c)
	}
	for _, c := range readers {
		c.send(&frame.Read{Has: c.welcome.Last}, nil)
	}
	time.Sleep(20 * time.Second)
}

// peakResident returns the most memory that a process has had.
func peakResident(pid int) int {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))
	return must(strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]))) << 10
}

// The relay has its default limits, and all its clients come from loopback, as behind a proxy.
func TestStrangerCannotExhaustACappedRelay(t *testing.T) {
	for name, abuse := range map[string]func(stranger){
		"oversized frames": stranger.sendOversizedFrames, "tables": stranger.makeTooManyTables, "connections": stranger.makeTooManyConnections,
		"entries": stranger.writeTooManyEntries, "unfinished frames": stranger.leaveFramesUnfinished, "slow readers": stranger.readSlowly,
	} {
		for naming, header := range map[string]http.Header{"named": {"X-Forwarded-For": {"192.0.2.1"}}, "unnamed": nil} {
			t.Run(name+"/"+naming, func(t *testing.T) {
				w := withProcesses(t)
				running := startChild(t, "relay", "", t.TempDir(), "")
				pid := running.Process.Pid
				check(t, unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryCap, Max: memoryCap}, nil))
				check(t, unix.Prlimit(pid, unix.RLIMIT_CPU, &unix.Rlimit{Cur: processorSeconds, Max: processorSeconds}, nil))
				m := newMatch(3, 1, time.Minute)
				invite, logs := w.seat(m, running.address)
				before := peakResident(pid)
				abuse(stranger{w, running.address, header})
				w.playAndAgree(m, invite, logs)
				after := peakResident(pid)
				t.Logf("the relay had %d MiB, and at most %d", before>>20, after>>20)
				if after > mostResident {
					t.Error("that is too much")
				}
			})
		}
	}
}
