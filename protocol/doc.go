// Package protocol lets people who do not trust each other shuffle and deal
// cards with no dealer.
//
// A game is one straight-line function of a [Table]. Every seat, spectator and
// auditor runs it against the same [Log]; at each step the table either makes
// this seat's move or checks another's. So the rules exist once, and no seat can
// be talked into decrypting a card that its own copy of the game did not name.
//
//   - [Local] plays a game with every seat in this process.
//   - [Host] or [Join], then [Play], takes one seat on any log. With a [Store],
//     the same calls resume it.
//   - [Join] or [Find], then [Watch], follows a table or audits a recorded one.
//
// The package does no I/O and reads no clock. See docs/games.md for writing a
// game, and docs/protocol.md for what is computed.
package protocol
