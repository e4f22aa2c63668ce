package demo

import (
	"bytes"
	"encoding/hex"
	"io"
	"slices"
	"sync"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol"
)

// shownBytes of a card tell it from the rest. They follow its first byte, which is biased.
const shownBytes = 8

// A deckTap is the default shuffle argument, which also notes each shuffled deck so
// that the page can draw it. It keeps only what the log publishes, and changes no
// proof and no check.
type deckTap struct {
	proof.BayerGroth

	mu       sync.Mutex
	cardSize int
	proved   []byte // the latest deck that a seat shuffled
	logged   []byte // that deck, from its entry in the log until it is taken
}

func (d *deckTap) Setup(g group.Group, maxCards int) proof.Scheme {
	return tappedScheme{d.BayerGroth.Setup(g, maxCards), d}
}

type tappedScheme struct {
	proof.Scheme
	tap *deckTap
}

func (s tappedScheme) Prove(t *proof.Transcript, statement proof.Statement, w proof.Witness, nonces io.Reader) []byte {
	deck := statement.Out.Append(nil)
	s.tap.mu.Lock()
	s.tap.proved, s.tap.cardSize = deck, len(deck)/statement.Out.Len()
	s.tap.mu.Unlock()
	return s.Scheme.Prove(t, statement, w, nonces)
}

// record is given each entry before any seat reads it. The next seat may shuffle
// before the narrator has judged this one, so the deck is set aside here.
func (d *deckTap) record(entry protocol.Entry) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.proved != nil && bytes.Contains(entry.Data, d.proved) {
		d.logged, d.proved = d.proved, nil
	}
	return nil
}

// take returns the [Step.Deck] of the entry that was just judged.
func (d *deckTap) take() (cards []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.logged == nil {
		return nil
	}
	for card := range slices.Chunk(d.logged, d.cardSize) {
		cards = append(cards, hex.EncodeToString(card[1:1+shownBytes]))
	}
	d.logged = nil
	return cards
}
