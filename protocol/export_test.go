package protocol

import "example.com/mentalpoker/protocol/internal/cards"

// Ciphertext returns the encoding behind a handle, or "" if it has been let go.
func Ciphertext(c Card) string { return string(cards.Encoding(c.card)) }
