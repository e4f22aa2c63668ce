package protocol_test

import (
	"context"
	"crypto/ed25519"
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"golang.org/x/crypto/cryptobyte"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
)

// FuzzPost has the host of an open table, and three strangers, sign any posts, chat and
// requests for seats. The table never deals, so it acts on each post as it comes.
//
// The input is a list of messages. Each is a byte that picks its signer and kind, and then a
// body behind a byte of length. The test adds what the fuzzer could not guess: a post's or a
// chat's counter, and a request's key.
func FuzzPost(f *testing.F) {
	const chairs, players = 3, 4
	kinds := []wire.Kind{wire.Post, wire.Chat, wire.Ask}
	asks := func(player byte) []byte { return []byte{2*players + player, 2, 0, 'x'} }
	posts := func(player, kind byte, move ...byte) []byte {
		body := append([]byte{0, 0, 0, 0, kind, 0, byte(len(move) / 4)}, move...)
		return append([]byte{player, byte(len(body))}, body...)
	}
	for kind := range byte(15) {
		f.Add(slices.Concat(asks(1), posts(1, kind), posts(0, kind), posts(0, kind, 0, 0, 0, 1), []byte{players, 2, 'h', 'i'}))
	}
	f.Add(slices.Concat(asks(1), posts(0, 10, 0, 0, 0, 1), asks(2), asks(3), posts(0, 11, 0, 0, 0, 1), posts(0, 11, 0, 0, 0, 0)))

	_, played := run(f, openTable(chairs, map[string][]Post{"0: hand 1": {{Kind: PostEnd}}}), folding)
	create := message(played[0])
	f.Fuzz(func(t *testing.T, input []byte) {
		log := played[:1]
		var pick uint8
		var body cryptobyte.String
		for s := cryptobyte.String(input); s.ReadUint8(&pick) && s.ReadUint8LengthPrefixed(&body); {
			player, kind := int(pick)%players, kinds[int(pick)/players%len(kinds)]
			seat, whole := player, append(binary.BigEndian.AppendUint64(nil, uint64(len(log))), body...)
			if kind == wire.Ask {
				flag := min(len(body), 1)
				seat, whole = 0, slices.Concat(body[:flag], cryptobyte.String(signingKey(player).Public().(ed25519.PublicKey)), body[flag:])
			}
			log = followedBy(log, Entry{Data: wire.Sign(signingKey(player), kind, seat, create.Next(), whole)})
		}

		var last Attendance
		outcome, err := audit(log, func(ctx context.Context, t *Table) ([]int, error) {
			defer func() { last = t.Attendance() }()
			return t.NextHand(ctx, Break{
				Post:   func(int, Move) error { return nil },
				Choose: func([]int) ([]int, bool) { return nil, false },
			})
		})
		if err != nil && !errors.Is(err, ErrTruncated) || outcome.Verdict == VerdictCheated || len(last.Present()) > chairs {
			t.Errorf("%s, with %v and the attendance %+v", outcome.Verdict, err, last)
		}
	})
}
