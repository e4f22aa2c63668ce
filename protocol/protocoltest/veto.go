package protocoltest

import (
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/protocol/internal/rig"
)

// keepKey notes each of the seat's keys under its lock, for the [Veto] fault and for a [Knowledge].
func (l *link) keepKey(key cipher.Key) cipher.Key {
	if l.keys == nil {
		l.keys = map[string]cipher.Key{}
	}
	l.keys[lockOf(l.setup.Config.Group, key)] = key
	if l.setup.Knowledge != nil {
		l.setup.Knowledge.keep(key)
	}
	return key
}

// vetoes is asked before each of the seat's moves. It tries to read the first card that
// is being turned face up, as the log now has it, with every key that the seat holds.
func (l *link) vetoes(dealing []rig.Card) bool {
	first := slices.IndexFunc(dealing, func(c rig.Card) bool { return c.Public })
	if first < 0 {
		return false
	}
	card := dealing[first].Ciphertext
	for _, lock := range dealing[first].Locks {
		if key, ok := l.keys[string(lock.Append(nil))]; ok {
			card = card.Exp(key.Inverse())
		}
	}
	face := cipher.NewTokens(l.setup.Config.Group, l.setup.Config.Cards).VarTimeFind(card)[0]
	return face >= 0 && l.setup.Dislikes(face) && l.strikes(Veto)
}
