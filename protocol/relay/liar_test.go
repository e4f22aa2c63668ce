package relay

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// A liar answers in JetStream's place, for one table. It has a side for each server
// that it listens on, and stores on each what the test tells it to.
type liar struct {
	mu    sync.Mutex
	table tableID
	sides []*side
	// meddle is given each envelope, after it is acknowledged as if all were well.
	meddle func(from *side, envelope []byte)
}

type side struct {
	conn    *nats.Conn
	table   tableID
	records []record
}

func (l *liar) addSide(t *testing.T) (address string) {
	address = startForeign(t, &server.Options{Cluster: server.ClusterOpts{Name: "liar", Host: "127.0.0.1", Port: server.RANDOM_PORT}}).Addr().String()
	s := &side{conn: connect(t, address), table: l.table}
	l.sides = append(l.sides, s)
	answer := func(subject string, f func(body []byte) reply) {
		must(s.conn.Subscribe(subject, func(m *nats.Msg) {
			l.mu.Lock()
			defer l.mu.Unlock()
			_ = m.Respond(must(json.Marshal(f(m.Data))))
		}))
	}
	answer(l.table.get(), s.get)
	answer(l.table.add(anyPlace), func(envelope []byte) reply {
		ack := reply{Sequence: uint64(len(s.records) + 1)}
		l.meddle(s, envelope)
		return ack
	})
	check(t, s.conn.Flush())
	return address
}

func (s *side) get(body []byte) reply {
	query := getRequest{Sequence: uint64(len(s.records))}
	if json.Unmarshal(body, &query) != nil || query.Sequence == 0 || query.Sequence > uint64(len(s.records)) {
		return reply{Error: &jetstream.APIError{ErrorCode: jetstream.JSErrCodeMessageNotFound}}
	}
	return reply{Record: s.records[query.Sequence-1]}
}

func (s *side) store(envelope []byte) record {
	s.records = append(s.records, record{uint64(len(s.records) + 1), time.Now(), envelope})
	return s.records[len(s.records)-1]
}

func (s *side) announce(r record) {
	_ = s.conn.PublishMsg(&nats.Msg{Subject: s.table.live(), Data: r.Data, Header: nats.Header{
		nats.JSSequence: {strconv.FormatUint(r.Sequence, 10)}, nats.JSTimeStamp: {r.Time.Format(time.RFC3339Nano)},
	}})
}

func TestRelayThatDropsRepeatsAndReorders(t *testing.T) {
	if t.Parallel(); testing.Short() {
		t.Skip("waits for entries to be sent again")
	}
	invite := must(NewInvite("a:1"))
	random := rand.New(rand.NewPCG(1, 2))
	var held []byte
	var n int
	l := &liar{table: invite.keys().table, meddle: func(s *side, envelope []byte) {
		switch n++; n % 12 {
		case 2: // dropped
		case 5: // logged after the next
			held = envelope
		case 6:
			s.announce(s.store(envelope))
			s.announce(s.store(held))
		case 8: // stored, and never delivered live
			s.store(envelope)
		case 10: // delivered in the wrong order, with junk
			first, second := s.store(envelope), s.store(envelope[1:])
			s.announce(second)
			s.announce(first)
		default: // with an old entry logged again, and another delivered again
			s.announce(s.store(envelope))
			s.announce(s.store(s.records[random.IntN(len(s.records))].Data))
			s.announce(s.records[random.IntN(len(s.records))])
		}
	}}
	invite.servers = []string{l.addSide(t)}
	m := newMatch(3, 1, 15*time.Second)
	m.playAndAgree(t, invite, []*Log{join(t, invite, Options{}), join(t, invite, Options{}), join(t, invite, Options{})})
}

// The relay forks the table once the hole cards are dealt, and each side times the
// other out. Even with one side's help, it has only what those seats could see.
func TestForkShowsInTheHeadsAndLeaksNoCard(t *testing.T) {
	if t.Parallel(); testing.Short() {
		t.Skip("waits out time limits")
	}
	const seats = 4
	invite := must(NewInvite("a:1"))
	var forked bool
	l := &liar{table: invite.keys().table}
	l.meddle = func(from *side, envelope []byte) {
		for _, s := range l.sides {
			if s == from || !forked {
				s.announce(s.store(envelope))
			}
		}
	}
	addresses := []string{l.addSide(t), l.addSide(t)}
	var logs []*Log
	for seat := range seats {
		logs = append(logs, join(t, invite, Options{Servers: addresses[seat/2]}))
	}
	m := newMatch(seats, 1, 5*time.Second)
	outcomes := make([]protocol.Outcome[[]protocol.Pile], seats)
	play := func(ctx context.Context, table *protocol.Table) ([]protocol.Pile, error) {
		stock, err := table.Shuffle(ctx, len(game.Standard()))
		if err != nil {
			return nil, err
		}
		hands, err := table.Deal(ctx, stock.Take(2*seats), protocol.RoundRobin)
		if err != nil {
			return nil, err
		}
		l.mu.Lock()
		forked = true
		l.mu.Unlock()
		_, err = table.Open(ctx, stock.Take(5))
		return hands, err
	}
	var running sync.WaitGroup
	ctx := limited(t)
	for seat, log := range logs {
		running.Go(func() {
			outcomes[seat] = must(protocol.Play(ctx, must(m.lobby(ctx, seat, log)), protocol.Seat{After: seat}, play))
		})
	}
	running.Wait()
	for seat, o := range outcomes {
		if o.Verdict != protocol.VerdictTimeouts || o.Head != outcomes[seat^1].Head || o.Head == outcomes[seat^2].Head {
			t.Errorf("seat %d: %s on %x, with %v out", seat, o.Verdict, o.Head, o.Out)
		}
		for holder, hand := range o.Result {
			faces := o.View.Faces(hand)
			if hidden := slices.Equal(faces, []int{protocol.Unknown, protocol.Unknown}); hidden == (holder == seat) {
				t.Errorf("seat %d sees %v of seat %d's hand", seat, faces, holder)
			}
		}
	}
}

func TestRelayThatClaimsAnEndlessLog(t *testing.T) {
	t.Parallel()
	invite := must(NewInvite("a:1"))
	l := &liar{table: invite.keys().table, meddle: func(s *side, envelope []byte) {
		s.announce(record{math.MaxUint64, time.Now(), envelope})
		s.store(envelope)
	}}
	log := join(t, invite, Options{Servers: l.addSide(t)})
	add(t, log, "only")
	wantEntries(t, log, "only")
}
