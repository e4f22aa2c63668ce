// Package rig lets tests fix a seat's luck, or make it cheat.
//
// A rig reaches a table only through its log, and only code under protocol/ can
// name the type. So a table on any real log cannot be rigged.
package rig

import (
	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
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
	Tamper func(*Move)
	// Garble may change the body of a move before it is signed.
	Garble func(body []byte) []byte
	// Accepted sees every statement that this seat accepts.
	Accepted func(Move)
	// Complain makes the seat complain of a card, in showdown mode, when it returns true.
	Complain func() bool
}

// A Move is one statement of a relock or a shuffle.
type Move struct {
	Seat           int
	Shuffle, Strip bool
	Y, In, Out     group.Elements
}
