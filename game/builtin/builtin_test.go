package builtin_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/builtin"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/protocoltest"
)

func newMatch(t testing.TB, name string, given map[string]string) game.Match {
	t.Helper()
	definition, _ := builtin.Games().Lookup(name)
	match, err := definition.New(protocol.Config{}, given)
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func TestTheDefaultsAndTheirWords(t *testing.T) {
	if err := builtin.Games().Check(); err != nil || len(builtin.Games().Playable()) != 13 {
		t.Errorf("%d are playable, %v", len(builtin.Games().Playable()), err)
	}
	for _, test := range []struct {
		name  string
		given map[string]string
		want  string
	}{
		{"holdem", nil, "6: holdem, stacks of 1000, blinds 5/10"},
		{"draw", map[string]string{"stack": "0100", "hands": "1"}, "4: draw, stacks of 100, blinds 1/2, for at most 1 hand"},
		{"gin", nil, "2: gin, a match to 100"},
		{"deal", nil, "4: deal, 1 hand of 2 cards each and a board of 5, from a deck of 52"},
	} {
		match := newMatch(t, test.name, test.given)
		if got := fmt.Sprint(match.Config.Seats, ": ", match); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
		match.Config.Rules = append(match.Config.Rules, 0)
		if _, err := builtin.Games().Find(match.Config); err == nil {
			t.Errorf("%s: malformed rules were accepted", test.name)
		}
	}
}

// A participant answers at random from nothing but its views, and checks each of them.
type participant struct {
	t        *testing.T
	random   *rand.Rand
	follower *view.Follower
	// seen has every card that its views named, by hand, and largest their size.
	seen    map[int]map[view.Card]bool
	largest []int
	story   []string
	records []string
}

var cardInJSON = regexp.MustCompile(`\b[2-9TJQKA][cdhs]\b`)

func (p *participant) Show(v view.View) {
	encoded, err := json.Marshal(v)
	var decoded view.View
	err = errors.Join(err, json.Unmarshal(encoded, &decoded))
	if again, _ := json.Marshal(decoded); err != nil || !bytes.Equal(again, encoded) {
		p.t.Errorf("a view is not plain data (%v): %s", err, encoded)
	}
	if p.seen[v.Hand] == nil {
		p.seen[v.Hand] = map[view.Card]bool{}
		p.largest = append(p.largest, 0)
	}
	for _, card := range cardInJSON.FindAllString(view.Plain(string(encoded)), -1) {
		p.seen[v.Hand][view.Card(card)] = true
	}
	p.largest[len(p.largest)-1] = max(p.largest[len(p.largest)-1], len(encoded))
	for _, line := range v.News {
		p.story = append(p.story, line.String())
	}
	if v.Record != nil {
		p.records = append(p.records, v.Record.String())
	}
}

func (p *participant) Ask(_ context.Context, v view.View) (view.Answer, error) {
	p.Show(v)
	if v.Question.Problem != "" {
		p.t.Errorf("an option was offered and then refused: %s", v.Question.Problem)
	}
	options := v.Question.Options
	option := options[p.random.IntN(len(options))]
	if option.Name == "fold" { // a second throw lets more hands reach a showdown
		option = options[p.random.IntN(len(options))]
	}
	answer := view.Answer{Choose: option.Name}
	if option.Amount != nil {
		answer.Amount = &option.Amount.Min
	}
	if pick := option.Pick; pick != nil {
		for _, i := range p.random.Perm(len(pick.From))[:pick.Min+p.random.IntN(pick.Max-pick.Min+1)] {
			answer.Cards = append(answer.Cards, pick.From[i])
		}
	}
	return answer, nil
}

// playAtRandom returns the seats, and then a spectator. Each is also given to observe.
func playAtRandom(t *testing.T, match game.Match, observe func(protocol.View, protocol.Event)) []*participant {
	t.Helper()
	setup := protocoltest.Setup{Config: match.Config, Seed: t.Name()}
	var all []*participant
	for i := range match.Config.Seats + 1 {
		p := &participant{t: t, random: rand.New(rand.NewPCG(uint64(i), 1)), seen: map[int]map[view.Card]bool{}}
		p.follower, all = match.Follow(p), append(all, p)
		setup.Auditor = func(sees protocol.View, event protocol.Event) {
			p.follower.Observe(sees, event)
			observe(sees, event)
		}
		if i < match.Config.Seats {
			setup.Room.Seats = append(setup.Room.Seats, protocol.Seat{Name: "Wren", Player: p.follower, Observer: setup.Auditor})
		}
	}
	result, err := protocoltest.Run(t.Context(), setup, match.Play)
	if err != nil || result.Audit.Verdict != protocol.VerdictComplete || len(result.Audit.Out) > 0 {
		t.Fatalf("%+v, %v", result.Audit.Report, err)
	}
	return all
}

// The cards that a participant may know are taken from the engine, and not from any
// view: those that are face up, and those that it holds.
func TestNoViewHasAHiddenCard(t *testing.T) {
	for name, hands := range map[string]string{"holdem": "3", "draw": "4", "gin": "1", "deal": "2"} {
		t.Run(name, func(t *testing.T) {
			match := newMatch(t, name, map[string]string{"hands": hands})
			deck := game.Standard()[52-match.Config.Cards:]
			// Each participant writes only its own element. The spectator's is the first.
			type handAndCard struct {
				hand int
				card view.Card
			}
			known, hand := make([]map[handAndCard]bool, match.Config.Seats+1), make([]int, match.Config.Seats+1)
			for i := range known {
				known[i] = map[handAndCard]bool{}
			}
			all := playAtRandom(t, match, func(sees protocol.View, event protocol.Event) {
				me := sees.Seat() + 1
				var cards protocol.Pile
				switch event := event.(type) {
				case poker.Update:
					hand[me] = event.State.Hand
				case gin.Began:
					hand[me] = event.Played + 1
				case gin.Scored:
					for _, layout := range event.Layouts {
						for _, card := range cardInJSON.FindAllString(layout.String(), -1) {
							known[me][handAndCard{hand[me], view.Card(card)}] = true
						}
					}
				case game.Dealt:
					hand[me] = event.Number
					for _, face := range event.Board {
						known[me][handAndCard{hand[me], view.Card(game.Card(face).String())}] = true
					}
					if me > 0 {
						cards = event.Hands[me-1]
					}
				case protocol.Step:
					return // a deck is face up until it is shuffled
				}
				for _, holding := range sees.Cards() {
					if holding.Holder == protocol.Everyone || holding.Holder == sees.Seat() {
						cards = slices.Concat(cards, holding.Cards)
					}
				}
				for _, face := range sees.Faces(cards) {
					known[me][handAndCard{hand[me], view.Card(deck[face].String())}] = true
				}
			})
			for i, p := range all {
				me, count := (i+1)%len(all), 0
				for number, cards := range p.seen {
					for card := range cards {
						count++
						if !known[me][handAndCard{number, card}] {
							t.Errorf("seat %d was shown %s in hand %d", me-1, card, number)
						}
					}
				}
				if count == 0 || len(known[me]) == len(deck)*len(p.records) {
					t.Errorf("seat %d saw %d cards, so this tests nothing", me-1, count)
				}
			}
		})
	}
}

func TestViewsDoNotGrowWithTheMatch(t *testing.T) {
	match := newMatch(t, "holdem", map[string]string{"players": "2", "hands": "30"})
	seat := playAtRandom(t, match, func(protocol.View, protocol.Event) {})[0]
	early, late := slices.Max(seat.largest[:15]), slices.Max(seat.largest[15:])
	if len(seat.records) != 30 || late > early*3/2 {
		t.Errorf("in %d hands the largest view grew from %d bytes to %d", len(seat.records), early, late)
	}
	if !strings.Contains(seat.records[0], "Wren (seat ") {
		t.Errorf("a hand's record does not tell the seats apart: %s", seat.records[0])
	}
}

// A resumed seat may hear nothing of the hands before the one that it stored.
func TestAStoryCanBeginAtALaterHand(t *testing.T) {
	for _, name := range []string{"holdem", "gin"} {
		match := newMatch(t, name, map[string]string{"players": "2", "hands": "2"})
		whole, late := &participant{t: t, seen: map[int]map[view.Card]bool{}}, &participant{t: t, seen: map[int]map[view.Card]bool{}}
		whole.follower, late.follower = match.Follow(whole), match.Follow(late)
		observe := func(sees protocol.View, event protocol.Event) {
			if len(whole.records) > 0 {
				late.follower.Observe(sees, event)
			}
			whole.follower.Observe(sees, event)
		}
		setup := protocoltest.Setup{Config: match.Config, Seed: "later", Room: protocol.Room{Player: match.Bot, Seats: []protocol.Seat{{Observer: observe}}}}
		_, err := protocoltest.Run(t.Context(), setup, match.Play)
		want, _ := json.Marshal(whole.follower.Last())
		got, _ := json.Marshal(late.follower.Last())
		if err != nil || len(late.records) != 1 || string(got) != string(want) {
			t.Errorf("%s: %v\n got %s\nwant %s", name, err, got, want)
		}
	}
}

func TestAStoryCanBeginAfterTheLastHand(t *testing.T) {
	match := newMatch(t, "holdem", map[string]string{"players": "2", "hands": "1"})
	follower := match.Follow(view.ShowFunc(func(view.View) {}))
	observe := func(sees protocol.View, event protocol.Event) {
		if _, last := event.(view.Ended); last {
			follower.Observe(sees, event)
		}
	}
	outcomes, err := protocol.Local(t.Context(), match.Config, protocol.Room{Player: match.Bot, Seats: []protocol.Seat{{Observer: observe}}}, match.Play)
	if err != nil {
		t.Fatal(err)
	}
	stacks, last := outcomes[0].Result.(poker.Standings).Stacks, follower.Last()
	if !last.Done || last.Standing != fmt.Sprint("Stacks by seat: ", stacks) || !strings.Contains(last.Verdict, fmt.Sprint("you have ", stacks[0])) {
		t.Errorf("with the stacks %v: %+v", stacks, last.Progress)
	}
}

func TestStoredLogsAreToldFromTheirTermsAlone(t *testing.T) {
	for path, want := range map[string]string{
		"../holdem/testdata/v1.log": `(?s)Hand 1: .* has the button\.\n  [^\n]* posts \d+\.\n.* wins \d+.*\n  Stacks: \d+ \d+`,
		"../draw/testdata/v1.log":   `(?s) draws \d\.\n.* wins \d+`,
		"../gin/testdata/v1.log":    `(?s)Hand 1: Seat 1 deals\.\n  The upcard is \w\w\.\n.* draws from the stock\.\n.*deadwood.*\nSeat \d wins the match`,
		"../testdata/proved-v1.log": `Hand 1:\n  \d seats got \d cards? each, face down\.\n  Board: \w+`,
	} {
		lobby, err := protocol.Find(t.Context(), openLog(t, path), protocol.Known{})
		if err != nil {
			t.Fatal(err)
		}
		match, err := builtin.Games().Find(lobby.Config())
		if err != nil {
			t.Fatal(err)
		}
		auditor := &participant{t: t, seen: map[int]map[view.Card]bool{}}
		_, err = protocol.Watch(t.Context(), lobby, match.Follow(auditor).Observe, match.Play)
		if story := strings.Join(auditor.story, "\n"); err != nil || !regexp.MustCompile(want).MatchString(story) {
			t.Errorf("%s: %v\n%s", path, err, story)
		}
	}
}

func openLog(t *testing.T, path string) protocol.Log {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	log, err := logfile.NewReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

// BenchmarkViews compares a match whose every seat follows views with one that has none.
func BenchmarkViews(b *testing.B) {
	match := newMatch(b, "holdem", map[string]string{"hands": "10"})
	for _, followed := range []bool{false, true} {
		b.Run(fmt.Sprint("followed=", followed), func(b *testing.B) {
			for b.Loop() {
				room := protocol.Room{Player: match.Bot, Seats: make([]protocol.Seat, match.Config.Seats)}
				for seat := range room.Seats {
					if followed {
						room.Seats[seat].Observer = match.Follow(view.ShowFunc(func(view.View) {})).Observe
					}
				}
				if _, err := protocol.Local(b.Context(), match.Config, room, match.Play); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
