package protocoltest

import (
	"slices"
	"sync"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/seats"
)

// Knowledge says which hidden cards a seat could name, or several that pool what they
// know. A seat's View shows only what it was dealt or shown. A cheat also remembers the
// handles that it has held, follows cards through its own shuffles, uses its keys on
// the whole log, and reasons from counts and from the cards that are left.
//
// Give a new Knowledge to one run, in [Setup]. Ask it from Setup.Auditor, for what is
// known at that event, or after the run. It takes any participant's handles, even dead ones.
//
// Whatever it reports can really be deduced. It does not try every argument, knows nothing
// of the game's rules or of how players choose, and leaves out the end of a hand in showdown mode.
type Knowledge struct {
	mu     sync.Mutex
	config protocol.Config
	tokens *cipher.Tokens
	// keys are every seat's, by the encoding of their locks. They give the true faces.
	keys map[string]cipher.Key

	// spans has each card from one shuffle to the next, and latest the last span of each handle.
	spans    []*span
	latest   map[string]*span
	shuffles []shuffle
	counts   []count
}

// A span is one card between two shuffles.
type span struct {
	index int
	// deck is the index of the first span of its deck, which has size cards.
	deck, size int
	face       int
	// from and until are how many shuffles there had been when it was made, and when it
	// was shuffled away. Two spans of a deck that overlap have different faces.
	from, until int
	// readers are the sets of seats that have been able to read it together.
	readers []seats.Set
}

type shuffle struct {
	from, to []*span
	by       seats.Set
}

type count struct {
	spans []*span
	faces []int
	n     int
}

// CouldName returns those of the cards whose faces the seats could tell together. With no
// seats, that is what a spectator could tell.
func (k *Knowledge) CouldName(cards []protocol.Card, coalition ...int) (named protocol.Pile) {
	for i, faces := range k.Possible(cards, coalition...) {
		if len(faces) == 1 {
			named = append(named, cards[i])
		}
	}
	return named
}

// Possible returns for each card the faces that it could have, as far as the seats can tell
// together. It panics on a handle that the auditor has not met.
func (k *Knowledge) Possible(cards []protocol.Card, coalition ...int) [][]int {
	k.mu.Lock()
	defer k.mu.Unlock()
	deduced := k.deduce(seats.Of(coalition...))
	possible := make([][]int, len(cards))
	for i, card := range cards {
		s := k.latest[card.String()]
		if s == nil {
			panic("protocoltest: this Knowledge has not seen " + card.String() + "; is it in the Setup?")
		}
		possible[i] = deduced.facesOf(s)
	}
	return possible
}

func (k *Knowledge) begin(config protocol.Config) {
	*k = Knowledge{
		config: config, tokens: cipher.NewTokens(config.Group, config.Cards),
		keys: map[string]cipher.Key{}, latest: map[string]*span{},
	}
}

func lockOf(g group.Group, key cipher.Key) string {
	return string(g.Generator().Exp(key.Scalar()).Append(nil))
}

func (k *Knowledge) keep(key cipher.Key) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.keys[lockOf(k.config.Group, key)] = key
}

// trueFace reads a card with all the keys. It is −1 if a cheat has changed the card.
func (k *Knowledge) trueFace(card rig.Card) int {
	product := k.config.Group.Field().Uint(1)
	for _, lock := range card.Locks {
		key, ok := k.keys[string(lock.Append(nil))]
		if !ok {
			return -1
		}
		product = product.Mul(key.Scalar())
	}
	return k.tokens.VarTimeFind(card.Ciphertext.Exp(product.Inverse()))[0]
}

func (k *Knowledge) add(name string, s span) *span {
	s.index, s.from, s.until = len(k.spans), len(k.shuffles), forever
	k.spans = append(k.spans, &s)
	k.latest[name] = &s
	return &s
}

func (k *Knowledge) spansOf(names []string) (spans []*span) {
	for _, name := range names {
		spans = append(spans, k.latest[name])
	}
	return spans
}

// A tracedLog is the auditor's log, through which its table tells a Knowledge of the cards.
// It implements rig.Tracer.
type tracedLog struct {
	protocol.Holder
	k *Knowledge
}

func (l tracedLog) Unwrap() protocol.Log { return l.Holder }
func (l tracedLog) Rig() rig.Rig         { return rig.Rig{Tracer: l} }

func (l tracedLog) NewDeck(cards []string) {
	l.k.mu.Lock()
	defer l.k.mu.Unlock()
	deck := len(l.k.spans)
	for face, name := range cards {
		l.k.add(name, span{deck: deck, size: len(cards), face: face, readers: []seats.Set{{}}})
	}
}

func (l tracedLog) Shuffled(from, to []string, ciphertexts []rig.Card, by seats.Set) {
	k := l.k
	k.mu.Lock()
	defer k.mu.Unlock()
	old := k.spansOf(from)
	k.shuffles = append(k.shuffles, shuffle{from: old, by: by})
	made := &k.shuffles[len(k.shuffles)-1]
	for i, s := range old {
		s.until = len(k.shuffles)
		made.to = append(made.to, k.add(to[i], span{deck: s.deck, size: s.size, face: k.trueFace(ciphertexts[i])}))
	}
}

func (l tracedLog) Locked(card string, by seats.Set) {
	l.k.mu.Lock()
	defer l.k.mu.Unlock()
	if s := l.k.latest[card]; !slices.Contains(s.readers, by) {
		s.readers = append(s.readers, by)
	}
}

func (l tracedLog) Looked(cards []string, copied rig.Card, viewer int) {
	l.k.mu.Lock()
	defer l.k.mu.Unlock()
	face := l.k.trueFace(copied)
	for _, s := range l.k.spansOf(cards) {
		if s.face == face {
			s.readers = append(s.readers, seats.Of(viewer))
		}
	}
}

func (l tracedLog) Counted(cards []string, faces []int, n int) {
	l.k.mu.Lock()
	defer l.k.mu.Unlock()
	l.k.counts = append(l.k.counts, count{l.k.spansOf(cards), faces, n})
}
