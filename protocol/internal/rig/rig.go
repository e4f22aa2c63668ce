// Package rig lets tests fix a seat's luck, or make it cheat.
//
// A rig reaches a table only through its log, and only code under protocol/ can
// name the type. So a table on any real log cannot be rigged.
package rig

import (
	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol/internal/seats"
)

// A Log carries a rig.
type Log interface{ Rig() Rig }

// A Rig is hooks into one seat, each of them optional.
type Rig struct {
	// Stack returns the order that this seat gives to the table's nth new deck.
	Stack func(n, cards int) []int
	// Key sees, and may replace, each fresh key.
	Key func(cipher.Key) cipher.Key
	// Tamper may change a statement before it is proved.
	Tamper func(*Change)
	// Garble may change the body of an answer before it is signed.
	Garble func(body []byte) []byte
	// Accepted sees every statement that this seat accepts.
	Accepted func(Change)
	// Published sees every key of a seal that this seat accepts.
	Published func(cipher.Key)
	// Complain makes the seat complain of a card, in showdown mode, when it returns true.
	Complain func() bool
	// Leave is called before the seat makes each answer, with the cards that are on their
	// way to someone. It makes the seat leave instead when it returns true.
	Leave func(dealing []Card) bool
	// Resumed is told how many events came before the checkpoint that the seat jumps to.
	Resumed func(events int)
	// Tracer follows the cards.
	Tracer Tracer
}

// A Tracer is told all that is public about who could know which card. Cards are named as
// their handles print.
type Tracer interface {
	// NewDeck is told face-up cards, in order of face.
	NewDeck(cards []string)
	// Shuffled is told that some cards have become others, which may have the same names.
	// Only those seats together know in which order.
	Shuffled(from, to []string, ciphertexts []Card, by seats.Set)
	// Locked is told that the log has a copy of a card with only these seats' locks on it.
	Locked(card string, by seats.Set)
	// Looked is told that a seat has read a copy of one of the cards, and knows which.
	Looked(cards []string, copied Card, viewer int)
	// Counted is told that n of the cards have one of the faces.
	Counted(cards []string, faces []int, n int)
}

// A Change is one statement of a relock or a shuffle.
type Change struct {
	Seat           int
	Shuffle, Strip bool
	Y, In, Out     group.Elements
}

// A Card is all that the log shows of a card in the middle of a deal.
type Card struct {
	// Public says that the card is being turned face up.
	Public     bool
	Ciphertext group.Elements
	Locks      []group.Elements
}
