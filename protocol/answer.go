package protocol

import (
	"context"
	"errors"
	"slices"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/locks"
)

// An answer is a seat's legal move, and what goes with it in the same message: a strip,
// and then a proof of counts or a secret pick.
type answer struct {
	table    *Table
	seat     int
	question Question
	// pick is set if the question is a Pick whose answer must stay secret.
	pick *cards.Pick
	// apart says that other seats answer in the same round. Two strips of one card cannot
	// share a round, so the effect's early strip is then left out of the message.
	apart bool

	move   Move
	effect Effect
	strip  *cards.Effect // nil until there is a move
	// proof is nil unless the effect has Prove. It is planned for the faces in shown.
	proof *cards.Proof
	shown []int
}

// newAnswer prepares for a seat's answer, or says why the question cannot be put.
func newAnswer(t *Table, seat int, question Question) (*answer, error) {
	if err := t.dealer.MayAsk(seat); err != nil {
		return nil, err
	}
	if err := checkAskable(question); err != nil {
		return nil, err
	}
	a := &answer{table: t, seat: seat, question: question}
	return a, a.hidePick()
}

// hidePick makes the answer a secret pick, if a public one would give the seat's choice away.
func (a *answer) hidePick() error {
	dealer := a.table.dealer
	q, picks := pickIn(a.question)
	if !picks || a.table.config.Version == 1 || q.Show || q.Public || !dealer.Exposed(a.seat, unwrap(q.From)) {
		return nil
	}
	// Another question's Check may depend on which cards are picked, and the others could
	// not run it on a secret.
	switch a.question.(type) {
	case Pick, *Pick:
		if a.pick = dealer.PlanPick(a.seat, unwrap(q.From)); a.pick != nil {
			return nil
		}
	}
	return cards.Refuse("this pick would tell the cards' earlier holders what seat %d chose; "+
		"to hide that, ask a plain Pick of its own cards of one deck, or else set Pick.Public", a.seat)
}

// firstIndices returns the public move of a secret pick of n cards.
func firstIndices(n int) Move {
	move := make(Move, n)
	for i := range move {
		move[i] = i
	}
	return move
}

// choose takes the move of this seat's own player, or says why it is illegal.
func (a *answer) choose(move Move) error {
	if a.pick != nil {
		if _, err := a.question.Check(slices.Clone(move)); err != nil {
			return err
		}
		a.pick.Picked, move = slices.Clone(move), firstIndices(len(move))
	}
	if err := a.set(move); err != nil || a.effect.Prove == nil {
		return err
	}
	err := a.planProof(View{a.table}.Faces(a.effect.Show))
	if err != nil {
		return err
	}
	return a.proof.CheckOwn()
}

// set makes move the answer, or says why it is illegal whatever the hidden cards are.
func (a *answer) set(move Move) error {
	if !move.fits(MaxCards) {
		return errMoveSize
	}
	if a.pick != nil && !slices.Equal(move, firstIndices(len(move))) {
		return errors.New("a secret pick names only the first cards")
	}
	effect, err := a.question.Check(slices.Clone(move))
	if err != nil {
		return err
	}
	strip, err := a.table.dealer.PlanEffect(a.seat, unwrap(effect.Show), unwrap(effect.Release))
	if err == nil && a.apart {
		strip, err = a.table.dealer.PlanEffect(a.seat, unwrap(effect.Show), nil)
	}
	if err != nil {
		return err
	}
	a.move, a.effect, a.strip, a.proof = append(Move{}, move...), effect, strip, nil
	return nil
}

func (a *answer) planProof(shown []int) (err error) {
	a.shown = shown
	a.proof, err = a.table.dealer.PlanProof(a.seat, unwrap(a.effect.Show), shown, func() ([]cards.Count, error) {
		counts, err := a.effect.Prove(slices.Clone(shown))
		unwrapped := make([]cards.Count, len(counts))
		for i, c := range counts {
			unwrapped[i] = cards.Count{Cards: unwrap(c.Cards), Faces: c.Faces, Is: c.Is, Otherwise: c.Otherwise}
		}
		return unwrapped, err
	})
	return err
}

// make returns the body of this seat's answer to [Table.Ask].
func (a *answer) make(at locks.Position) []byte {
	if a.pick != nil {
		return append(a.move.append(nil), a.pick.Make(at)...)
	}
	return append(a.move.append(nil), a.makeEffect(at)...)
}

func (a *answer) makeEffect(at locks.Position) []byte {
	body := a.strip.Change.Make(at)
	if a.proof != nil {
		body = append(body, a.proof.Make(at)...)
	}
	return body
}

// accept checks the body of an answer to [Table.Ask].
func (a *answer) accept(at locks.Position, body []byte) error {
	sent, rest, err := parseMove(body)
	if err == nil {
		err = a.acceptMove(sent)
	}
	switch {
	case err != nil:
		return err
	case a.pick != nil:
		return a.pick.Accept(at, rest)
	}
	return a.acceptEffect(at, rest)
}

// acceptMove judges a move from the log. If this seat's own player has just made that very
// move, it keeps the strip and the proof that were made for it.
func (a *answer) acceptMove(sent Move) error {
	if a.strip != nil && slices.Equal(sent, a.move) {
		return nil
	}
	if err := a.set(sent); err != nil {
		return illegal(err)
	}
	return nil
}

func (a *answer) acceptEffect(at locks.Position, body []byte) error {
	if a.effect.Prove == nil {
		return a.strip.Change.Accept(at, body)
	}
	// What there is to prove depends on the faces that the strip shows.
	end := min(a.strip.Change.Size(), len(body))
	if err := a.strip.Change.Accept(at, body[:end]); err != nil {
		return err
	}
	shown := a.table.dealer.ShownBy(a.strip, len(a.effect.Show))
	if a.proof == nil || !slices.Equal(shown, a.shown) {
		if err := a.planProof(shown); err != nil {
			return illegal(err)
		}
	}
	if err := a.proof.Accept(at, body[end:]); err != nil {
		return err
	}
	if err := a.proof.CheckAccepted(); err != nil {
		return illegal(err)
	}
	return nil
}

// commit changes the cards as an accepted answer says.
func (a *answer) commit(ctx context.Context) error {
	if a.pick != nil {
		return a.pick.Commit(ctx)
	}
	if a.proof != nil {
		a.proof.Commit()
	}
	return a.table.dealer.CommitEffect(ctx, a.strip)
}

// Check says why the table would refuse a move from this seat, or returns nil. Unlike the
// question's own Check it knows the seat's hidden cards, and so applies [Effect.Prove] too.
// It does that only for a [Player], while it decides.
func (v View) Check(question Question, move Move) error {
	if v.table == nil || !v.table.decider.thinking {
		_, err := question.Check(slices.Clone(move))
		return err
	}
	return (&answer{table: v.table, seat: v.Seat(), question: question}).choose(move)
}
