package game

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"reflect"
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

func goldenSetup(terms protocol.Config) (protocoltest.Setup, Deal) {
	rules := Deal{Cards: 1, Board: 1, Hands: 1}
	terms.Seats, terms.Cards = 3, 5
	return protocoltest.Setup{Config: must(rules.Config(terms)), Seed: "golden"}, rules
}

func readLog(path string) (log protocoltest.Recording) {
	reader := must(logfile.NewReader(bytes.NewReader(must(os.ReadFile(path)))))
	for {
		entry, err := reader.Next(context.Background(), 0)
		if errors.Is(err, io.EOF) {
			return log
		}
		log = append(log, must(entry, err))
	}
}

// The files in testdata must open in every later release, so never write them again.
func TestGoldenLogs(t *testing.T) {
	vanish := []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: 3}}
	for name, c := range map[string]struct {
		terms  protocol.Config
		faults []protocoltest.Fault
		want   string
	}{
		"proved-v1":   {protocol.Config{Version: 1}, nil, "complete"},
		"showdown-v1": {protocol.Config{Version: 1, Mode: protocol.Showdown}, nil, "complete"},
		"recovery-v1": {protocol.Config{Version: 1}, vanish, "timeouts"},
		"together-v2": {protocol.Config{}, nil, "complete"},
		"in-turn-v2":  {protocol.Config{Dealing: protocol.InTurn}, nil, "complete"},
		"showdown-v2": {protocol.Config{Mode: protocol.Showdown}, nil, "complete"},
		"recovery-v2": {protocol.Config{}, []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: 4}}, "timeouts"},
	} {
		setup, rules := goldenSetup(c.terms)
		golden, fresh := "testdata/"+name+".log", t.TempDir()+"/log"
		if _, err := os.Stat(golden); *update && errors.Is(err, os.ErrNotExist) {
			fresh = golden
		}
		file := must(logfile.Create(fresh))
		setup.Faults, setup.Room.Record = c.faults, file.Record
		played := must(protocoltest.Run(t.Context(), setup, rules.Play))
		stored := readLog(must(golden, file.Close()))
		if !reflect.DeepEqual(readLog(fresh), stored) {
			t.Errorf("the same seed no longer gives %s", golden)
		}
		lobby := must(protocol.Find(t.Context(), stored.Replay(), protocol.Known{}))
		audit := must(protocol.Watch(t.Context(), lobby, nil, must(ParseDeal(lobby.Config())).Play))
		if string(audit.Verdict) != c.want || audit.Head != played.Audit.Head {
			t.Errorf("%s: %s at %x", golden, audit.Verdict, audit.Head)
		}
	}
}

type goldenStore struct{ state []byte }

func (s *goldenStore) Load() ([]byte, error) { return s.state, nil }
func (s *goldenStore) Save([]byte) error     { return nil }

// The state is seat 1's, from just after its shuffle in proved-v1.log. A program that
// names no version must get back to it.
func TestGoldenSeatStateResumes(t *testing.T) {
	setup, rules := goldenSetup(protocol.Config{Version: 1})
	played := must(protocoltest.Run(t.Context(), setup, rules.Play)).Seats[1]
	log, seat := readLog("testdata/proved-v1.log"), protocol.Seat{Store: &goldenStore{must(os.ReadFile("testdata/seat-v1.state"))}}
	today, _ := goldenSetup(protocol.Config{})
	resumed := must(protocol.Play(t.Context(), must(protocol.Join(t.Context(), log.Replay(), today.Config)), seat, rules.Play))
	if got := resumed.View.Faces(resumed.Result.Hands[1]); got[0] == protocol.Unknown || !slices.Equal(got, played.View.Faces(played.Result.Hands[1])) {
		t.Errorf("the resumed seat holds %v", got)
	}
}

// One digest pins the bytes of every group, on every code path and machine.
func TestEveryGroupGivesTheSameBytes(t *testing.T) {
	digest := sha256.New()
	for _, name := range catalog.Names() {
		setup, rules := goldenSetup(protocol.Config{Version: 1, Group: must(catalog.Lookup(name))})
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

func TestInVersion1ASeatThatKeepsItsKeysHasNoHand(t *testing.T) {
	setup := protocoltest.Setup{
		Config: protocol.Config{Seats: 3, Mode: protocol.Showdown, Version: 1},
		Faults: []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: 4}},
	}
	if hand := must(protocoltest.Run(t.Context(), setup, Deal{Cards: 2, Hands: 1}.Play)).Audit.Result; hand.Hands[1] != nil || len(hand.Hands[0]) != 2 {
		t.Errorf("got %v", hand.Hands)
	}
}
