package game

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/protocoltest"
)

var update = flag.Bool("update", false, "write golden files that are missing")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestEqualFacesAreEachDealtOnce(t *testing.T) {
	for _, deck := range []Deck[Card]{Standard()[:15].Times(2), Standard()[:27].Times(4), Standard().Times(6)} {
		rules := Deal{Cards: len(deck)/3 - 1, Board: 3, Hands: 1}
		seats := must(protocol.Local(t.Context(), must(rules.Config(protocol.Config{Seats: 3, Cards: len(deck)})), protocol.Room{}, rules.Play))
		cards := deck.Cards(seats[0].Result.Board)
		for seat, outcome := range seats {
			cards = append(cards, deck.Cards(outcome.View.Faces(outcome.Result.Hands[seat]))...)
		}
		if slices.Sort(cards); !slices.Equal(cards, slices.Sorted(slices.Values(deck))) {
			t.Errorf("a deck of %d was dealt as %v", len(deck), cards)
		}
	}
}

func TestRulesFromAPeerAreChecked(t *testing.T) {
	rules := Deal{Cards: 2, Board: 5, Hands: 3}
	good := must(rules.Config(protocol.Config{Seats: 4}))
	if got := must(ParseDeal(good)); got != rules {
		t.Errorf("got %+v", got)
	}
	for want, edit := range map[string]func(*protocol.Config){
		`plays "gin"`:     func(c *protocol.Config) { c.Game = "gin" },
		"version 2":       func(c *protocol.Config) { c.GameVersion = 2 },
		"malformed":       func(c *protocol.Config) { c.Rules = append(c.Rules, 0) },
		"are malformed":   func(c *protocol.Config) { c.Rules = nil },
		"too small":       func(c *protocol.Config) { c.Cards = 12 },
		"number of hands": func(c *protocol.Config) { c.Rules = []byte{0, 1, 0, 1, 0, 0, 0, 0} },
		"hands is from 1": func(c *protocol.Config) { c.Rules = []byte{0, 1, 0, 1, 128, 0, 0, 0} },
		"nothing to deal": func(c *protocol.Config) { c.Rules = []byte{0, 0, 0, 0, 0, 0, 0, 1} },
	} {
		config := good
		edit(&config)
		if _, err := ParseDeal(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhichDealsFit(t *testing.T) {
	for rules, fits := range map[Deal]bool{
		{1, 0, 1}: true, {0, 1, 1}: true, {-1, 5, 1}: false, {2, -1, 1}: false, {math.MaxInt/2 + 1, 1, 1}: false,
	} {
		if _, err := rules.Config(protocol.Config{Seats: 4}); (err == nil) != fits {
			t.Errorf("%+v: %v", rules, err)
		}
	}
}

func goldenSetup(group string, mode protocol.Mode) (protocoltest.Setup, Deal) {
	rules := Deal{Cards: 1, Board: 1, Hands: 1}
	config := must(rules.Config(protocol.Config{Seats: 3, Cards: 5, Group: must(catalog.Lookup(group)), Mode: mode}))
	return protocoltest.Setup{Config: config, Seed: "golden"}, rules
}

// The files in testdata are of format version 1. They must open in every later
// release, so never write them again.
func TestGoldenLogs(t *testing.T) {
	for name, c := range map[string]struct {
		mode   protocol.Mode
		faults []protocoltest.Fault
		want   string
	}{
		"proved":   {protocol.Proved, nil, "complete"},
		"showdown": {protocol.Showdown, nil, "complete"},
		"recovery": {protocol.Proved, []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: 3}}, "timeouts"},
	} {
		setup, rules := goldenSetup("ristretto255", c.mode)
		golden, fresh := "testdata/"+name+"-v1.log", t.TempDir()+"/log"
		if _, err := os.Stat(golden); *update && errors.Is(err, os.ErrNotExist) {
			fresh = golden
		}
		file := must(logfile.Create(fresh))
		setup.Faults, setup.Room.Record = c.faults, file.Record
		played := must(protocoltest.Run(t.Context(), setup, rules.Play))
		if must(0, file.Close()); !bytes.Equal(must(os.ReadFile(fresh))[22:], must(os.ReadFile(golden))[22:]) {
			t.Errorf("the same seed no longer gives %s", golden)
		}
		lobby := must(protocol.Find(t.Context(), must(logfile.NewReader(bytes.NewReader(must(os.ReadFile(golden))))), protocol.Known{}))
		audit := must(protocol.Watch(t.Context(), lobby, nil, must(ParseDeal(lobby.Config())).Play))
		if string(audit.Verdict) != c.want || audit.Head != played.Audit.Head {
			t.Errorf("%s: %s at %x", golden, audit.Verdict, audit.Head)
		}
	}
}

type goldenStore struct{ state []byte }

func (s *goldenStore) Load() ([]byte, error) { return s.state, nil }
func (s *goldenStore) Save([]byte) error     { return nil }

// The state is seat 1's, from just after its shuffle in proved-v1.log.
func TestGoldenSeatStateResumes(t *testing.T) {
	setup, rules := goldenSetup("ristretto255", protocol.Proved)
	var log protocoltest.Recording
	setup.Room.Record = log.Record
	played := must(protocoltest.Run(t.Context(), setup, rules.Play)).Seats[1]
	seat := protocol.Seat{Store: &goldenStore{must(os.ReadFile("testdata/seat-v1.state"))}}
	resumed := must(protocol.Play(t.Context(), must(protocol.Find(t.Context(), log.Replay(), protocol.Known{})), seat, rules.Play))
	if got := resumed.View.Faces(resumed.Result.Hands[1]); got[0] == protocol.Unknown || !slices.Equal(got, played.View.Faces(played.Result.Hands[1])) {
		t.Errorf("the resumed seat holds %v", got)
	}
}

// One digest pins the bytes of every group, on every code path and machine.
func TestEveryGroupGivesTheSameBytes(t *testing.T) {
	digest := sha256.New()
	for _, name := range catalog.Names() {
		setup, rules := goldenSetup(name, protocol.Proved)
		setup.Config.Seats, setup.Config.Cards = 2, 3
		head := must(protocoltest.Run(t.Context(), setup, rules.Play)).Audit.Head
		digest.Write(head[:])
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)); got != "679ab71c19bfa6477921166df74263e39caf86f451f74f70d839cad1a69ac1d8" {
		t.Errorf("got %s", got)
	}
}

// BenchmarkReferenceDeal is six seats, two cards each and a board of five. Run it
// with -cpu 1, so that its time is the sum over the seats. The classic unproved
// deal, with each seat's showdown check, takes 726 powers.
func BenchmarkReferenceDeal(b *testing.B) {
	rules := Deal{Cards: 2, Board: 5, Hands: 1}
	for _, g := range catalog.All()[:2] {
		config := must(rules.Config(protocol.Config{Seats: 6, Group: g}))
		b.Run(g.Info().Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(protocol.Local(b.Context(), config, protocol.Room{}, rules.Play))
			}
		})
	}
	b.Run("726×big.Int.Exp", func(b *testing.B) {
		g := must(catalog.Lookup("modp2048"))
		q := g.Field().Order()
		p, m := new(big.Int).SetBit(new(big.Int).Lsh(q, 1), 0, 1), new(big.Int).SetBytes(g.Hash("bench", nil).Append(nil))
		k := new(big.Int).Mod(m, q)
		for b.Loop() {
			for range 726 {
				m.Exp(m, k, p)
			}
		}
	})
}

func TestAVoidHandIsToldAndPlayGoesOn(t *testing.T) {
	var hands []Dealt
	setup := protocoltest.Setup{
		Config: protocol.Config{Seats: 3, Mode: protocol.Showdown},
		Faults: []protocoltest.Fault{{Seat: 1, Kind: protocoltest.DuplicateCard}},
		Auditor: func(_ protocol.View, event protocol.Event) {
			if hand, ok := event.(Dealt); ok {
				hands = append(hands, hand)
			}
		},
	}
	must(protocoltest.Run(t.Context(), setup, Deal{Cards: 2, Hands: 2}.Play))
	if len(hands) != 2 || !strings.HasPrefix(hands[0].String(), "hand 1 is void") || hands[1].Void != nil || len(hands[1].Hands[2]) != 2 {
		t.Errorf("got %v", hands)
	}
}

func TestASeatThatKeepsItsKeysHasNoHand(t *testing.T) {
	setup := protocoltest.Setup{
		Config: protocol.Config{Seats: 3, Mode: protocol.Showdown},
		Faults: []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: 4}},
	}
	if hand := must(protocoltest.Run(t.Context(), setup, Deal{Cards: 2, Hands: 1}.Play)).Audit.Result; hand.Hands[1] != nil || len(hand.Hands[0]) != 2 {
		t.Errorf("got %v", hand.Hands)
	}
}
