package poker_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/variants"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func TestDescriptionsAreChecked(t *testing.T) {
	for want, change := range map[string]func(*poker.Variant){
		"needs a Ranking":        func(v *poker.Variant) { v.Ranking = nil },
		"Rounds or Streets":      func(v *poker.Variant) { v.Rounds = nil },
		"none of the constants":  func(v *poker.Variant) { v.Limit = 3 },
		"exactly one card up":    func(v *poker.Variant) { v.Opening = poker.ByLowCards },
		"impossible number":      func(v *poker.Variant) { v.Rounds[1].Board = -1 },
		"must deal cards down":   func(v *poker.Variant) { v.Rounds[0].Board = 1 },
		"is a draw":              func(v *poker.Variant) { v.Rounds[1].Draw = "draw" },
		"neither deals":          func(v *poker.Variant) { v.Rounds[2].Board = 0 },
		"a MaxSeats of 12":       func(v *poker.Variant) { v.MaxSeats = 12 },
		"a deck of 36":           func(v *poker.Variant) { v.Lowest = game.Six },
		"makes no hand of 4 car": func(v *poker.Variant) { v.Rounds = v.Rounds[:1] },
	} {
		v := variants.Omaha()
		change(&v)
		if _, err := v.Config(poker.Standard(100, 1), protocol.Config{Seats: 2}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// fourCards deals four cards each and a whole board, with one round of betting before it.
func fourCards(ranking poker.Ranking) poker.Variant {
	return poker.Variant{Name: "four", Version: 1, MaxSeats: 2, Ranking: ranking, Streets: func(ctx context.Context, h *poker.Hand) error {
		stock, err := h.Deal(ctx, "deal", 4, 5)
		if err != nil || !h.Contested() {
			return err
		}
		board := stock.Take(5)
		if err := h.Bet(ctx, protocol.Effect{Release: board, Withdraw: true}); err != nil {
			return err
		}
		if err := h.ShowIfAllIn(ctx, board...); err != nil {
			return err
		}
		return h.Turn(ctx, "board", board)
	}}
}

func TestAVariantIsRankedOnlyAsItChose(t *testing.T) {
	setup := protocoltest.Setup{Stack: [][]int{pokertest.Deck(t, "2h7h9hJhKc", "Ah3c4d8s", "2c3d5s6s")}}
	for ranking, want := range map[poker.Ranking]string{poker.High{}: "flush, ace high", poker.TwoAndThree{Ranking: poker.High{}}: "ace high"} {
		r := pokertest.Play(t, pokertest.Of(fourCards(ranking), poker.Standard(100, 1)), setup, pokertest.Scripts("", "all")...)
		if got := r.Results[0].Shown[0].Rank; got != want {
			t.Errorf("%T: got %s", ranking, got)
		}
	}

	withABoard := fourCards(nil)
	withABoard.Streets = func(ctx context.Context, h *poker.Hand) error {
		stock, err := h.Deal(ctx, "deal", 5)
		if err != nil {
			return err
		}
		return h.Turn(ctx, "board", stock.Take(1))
	}
	for _, unranked := range []poker.Variant{fourCards(nil), withABoard} {
		match := pokertest.Of(unranked, poker.Standard(100, 1))
		config, err := match.Config(protocol.Config{Seats: 2})
		pokertest.Must(t, err)
		_, err = protocol.Local(t.Context(), config, protocol.Room{Player: poker.Bot{}}, match.Play)
		if !errors.Is(err, protocol.ErrRefused) || !strings.Contains(err.Error(), "needs a Ranking") {
			t.Errorf("got %v", err)
		}
	}
}

// No built-in variant deals to the seats after a board, draws before one, or has upcards with blinds.
func TestUnusualDescriptions(t *testing.T) {
	for i, rounds := range [][]poker.Round{
		{{Down: 2}, {Board: 3}, {Down: 1, Up: 1, Board: 1}, {Board: 1}},
		{{Down: 5}, {Board: 2}, {Draw: "draw"}, {Board: 1}},
	} {
		variant := poker.Variant{Name: "odd", MaxSeats: 6, Rounds: rounds, Ranking: poker.High{}, Low: poker.AceToFive{}, Limit: poker.PotLimit}
		shown := 0
		for _, r := range pokertest.RandomMatches(t, variant, uint64(i), pokertest.Scale[uint64](1, 10)) {
			shown += strings.Count(r.Story(), " shows ")
		}
		if shown == 0 {
			t.Errorf("variant %d never came to a showdown", i)
		}
	}
}
