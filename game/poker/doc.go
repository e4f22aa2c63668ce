// Package poker plays any variant of poker from a short description, a [Variant].
// Package variants has the usual ones.
//
// Three parts need no cryptography. A [Ranking] says how good a hand is, [Betting] keeps
// the chips of one hand from the antes to the payouts, and an [Engine] joins the two with
// a variant's rounds.
//
// The rest plays a match under some [Rules] on a [protocol.Table]. A seat's
// [protocol.Player] is asked a [Turn] when it must bet, a [Discard] when it may draw, and a
// [Reveal] when it may show or muck; [Bot] answers them all. Its [protocol.Observer] hears
// an [Update] for each happening and a [Result] for each hand. All of these carry a [State],
// a copy of everything public that may be kept. A seat reads its own cards with
//
//	state.Own(view)
//
// docs/poker.md states the rules.
package poker
