// Package poker is what the poker games share.
//
// Two parts need no cryptography. [Rank] and [Evaluate] rank five to seven cards,
// and [Betting] keeps the chips of one no-limit hand, from the antes to the payouts.
//
// The third plays them on a [protocol.Table]. A [Variant] says how one [Hand] is
// dealt, and gets a match under some [Rules]; packages holdem and draw are two.
//
// A seat's [protocol.Player] is asked a [Turn] when it must bet, and a [Reveal]
// when it may show or muck. Its [protocol.Observer] hears an [Update] for each
// happening and a [Result] for each hand. All four carry a [State], a copy of
// everything public that may be kept. A seat reads its own cards with
//
//	view.Faces(state.Seats[view.Seat()].Cards)
//
// docs/poker.md states the rules.
package poker
