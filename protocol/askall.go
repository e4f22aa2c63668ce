package protocol

import (
	"context"
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/commitment"
	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/wire"
)

// openingLimit bounds the openings of one round together, well within what a relay holds.
const openingLimit = 4 << 20

// AskAll puts a question to each of some seats, whose players think at the same time.
// No move can be seen until all are fixed. It returns the moves by seat, once their
// effects have taken place.
//
// A seat that is out, or goes out before its move is seen, gets a nil move, and the
// others' moves stand. So AskAll never returns a [*Fault]. A legal move is never nil.
//
// It takes two round trips, or one if every question is a secret [Pick] of a fixed number
// of cards. An early strip, by [Effect.Release], takes one more. At a table that deals in turn,
// the last seat to open its move sees the others first, and can go out instead.
func (t *Table) AskAll(ctx context.Context, seats []int, question func(seat int) Question) ([]Move, error) {
	if err := t.dealer.MayAwaitSeveral(); err != nil {
		return nil, err
	}
	answers, err := newSecretAnswers(t, seats, question)
	if err != nil {
		return nil, err
	}
	var asked []int
	var commits, openings []cards.Task
	for _, a := range answers {
		asked, commits = append(asked, a.seat), append(commits, a.commitTask())
	}
	t.announce(asked...)
	if err := t.dealer.AwaitEach(ctx, commits); err != nil {
		return nil, err
	}
	// If the openings fail, the commitments stand. A seat that was asked afresh could
	// answer knowing what the failed round showed.
	for _, a := range answers {
		if !a.opened {
			openings = append(openings, a.openTask())
		}
	}
	if err := t.dealer.AwaitEach(ctx, openings); err != nil {
		return nil, err
	}
	return carryOut(ctx, t, slices.DeleteFunc(answers, func(a *secretAnswer) bool { return !a.opened }))
}

// carryOut gives the opened answers their effects, and returns their moves.
func carryOut(ctx context.Context, t *Table, answers []*secretAnswer) ([]Move, error) {
	moves := make([]Move, t.Seats())
	for _, a := range answers {
		moves[a.seat] = a.move
		if err := a.commit(ctx); err != nil {
			return nil, err
		}
	}
	for _, a := range answers {
		err := t.Release(ctx, a.seat, a.effect.Release)
		if err != nil && (t.referee.failure != nil || !IsFault(err)) {
			return nil, err
		}
		if a.effect.Withdraw {
			t.Withdraw(a.seat)
		}
	}
	return moves, nil
}

// A secretAnswer is an answer that is first committed to, and then opened.
type secretAnswer struct {
	*answer
	// limit is the longest opening that the round can hold.
	limit int
	// asAtStart runs a function on the table as it was when the question was put.
	asAtStart func(func() error) error

	commitment commitment.Commitment
	opened     bool
}

// newSecretAnswers prepares for the answers of those of the seats that are not out, in seat order.
func newSecretAnswers(t *Table, seats []int, question func(seat int) Question) (answers []*secretAnswer, err error) {
	seats = slices.Sorted(slices.Values(seats))
	asAtStart := t.referee.rememberSeats()
	for i, seat := range seats {
		switch {
		case seat < 0 || seat >= t.Seats():
			return nil, cards.Refuse("there is no seat %d", seat)
		case i > 0 && seat == seats[i-1]:
			return nil, cards.Refuse("seat %d is named twice", seat)
		case t.Out(seat) != nil:
			continue
		}
		a, err := newAnswer(t, seat, question(seat))
		if err != nil {
			return nil, err
		}
		a.apart = true
		answers = append(answers, &secretAnswer{answer: a, limit: openingLimit / len(seats), asAtStart: asAtStart})
	}
	return answers, nil
}

// foregone returns the public move, if that is known beforehand. It is for a secret pick of a
// fixed number of cards, where the move is always 0, 1 and so on. The real choice is in the
// pick's shuffle, which shows nothing, so there is nothing to commit to.
func (a *secretAnswer) foregone() (Move, bool) {
	if a.pick == nil {
		return nil, false
	}
	q, _ := pickIn(a.question)
	least := max(q.Min, 0)
	return firstIndices(least), least == min(q.Max, len(q.From))
}

// salt returns this seat's salt for a commitment on a head.
func (a *secretAnswer) salt(head wire.Head) commitment.Salt {
	return a.table.referee.chain.Signer().SecretBytes(head, "salt")
}

func (a *secretAnswer) commitTask() cards.Task {
	return cards.Task{
		Step:   cards.Step{Seat: a.seat, Action: cards.Committing},
		Think:  a.think,
		Make:   a.makeCommit,
		Accept: a.acceptCommit,
		Plain:  true,
	}
}

// think gets the player's move, and refuses one that would be too long to open.
func (a *secretAnswer) think(ctx context.Context) error {
	return a.table.decider.consult(ctx, View{a.table}, a.question, func(move Move) error {
		if err := a.choose(move); err != nil {
			return err
		}
		size := commitment.Size + len(a.move.append(nil)) + a.strip.Change.Size()
		if a.proof != nil {
			// A shuffle argument does not say how long its proofs are. So make one on the
			// empty head, only to measure it.
			size += len(a.proof.Make(a.table.referee.position(a.seat, wire.Head{})))
		}
		if size > a.limit {
			return fmt.Errorf("opening it takes %d bytes, and the limit with so many seats is %d", size, a.limit)
		}
		return nil
	})
}

// makeCommit returns the commitment, and then any secret pick. The pick cannot wait for the
// opening, or the seat could still change it.
func (a *secretAnswer) makeCommit(at locks.Position) (body []byte) {
	if _, foregone := a.foregone(); !foregone {
		move := a.move.append(nil)
		a.table.referee.chain.Signer().Commit(move)
		body = commitment.Slot{Head: at.Head, Seat: a.seat}.Commit(a.salt(at.Head), move)
	}
	if a.pick != nil {
		body = append(body, a.pick.Make(at)...)
	}
	return body
}

func (a *secretAnswer) acceptCommit(at locks.Position, body []byte) error {
	if move, foregone := a.foregone(); foregone {
		err := a.pick.Accept(at, body)
		if err == nil {
			err = a.acceptMove(move)
		}
		a.opened = err == nil
		return err
	}
	end := len(body)
	if a.pick != nil {
		end = min(end, commitment.Size)
	}
	sums, err := commitment.Split(body[:end], 1)
	if err != nil {
		return err
	}
	a.commitment = commitment.Commitment{Slot: commitment.Slot{Head: at.Head, Seat: a.seat}, Sum: sums[0]}
	if a.pick != nil {
		return a.pick.Accept(at, body[end:])
	}
	return nil
}

func (a *secretAnswer) openTask() cards.Task {
	task := cards.Task{Step: cards.Step{Seat: a.seat, Action: cards.Opening}, Make: a.makeOpening, Accept: a.acceptOpening, Size: a.limit}
	if a.seat == a.table.referee.Seat() {
		// Only the latest move is stored, so recall fails when a resumed seat reads an older
		// round. The log has its opening then. So this is an error only if it has to answer.
		if err := a.asAtStart(a.recall); err != nil {
			task.Think = func(context.Context) error { return err }
		}
	}
	return task
}

// recall takes this seat's move from its stored state, since it may have restarted.
func (a *secretAnswer) recall() error {
	stored := a.table.referee.chain.Signer().Committed()
	move, _, err := parseMove(stored)
	if err != nil || a.commitment.Check(a.salt(a.commitment.Head), stored) != nil {
		return fmt.Errorf("%w: it has a commitment that this seat's stored state cannot open", ErrRewound)
	}
	return a.choose(move)
}

// makeOpening returns the salt, the move and its effect.
func (a *secretAnswer) makeOpening(at locks.Position) []byte {
	salt := a.salt(a.commitment.Head)
	return append(a.move.append(salt[:]), a.makeEffect(at)...)
}

func (a *secretAnswer) acceptOpening(at locks.Position, body []byte) error {
	if len(body) < commitment.Size {
		return commitment.ErrMismatch
	}
	sent, rest, err := parseMove(body[commitment.Size:])
	if err != nil {
		return err
	}
	if err := a.commitment.Check(commitment.Salt(body), sent.append(nil)); err != nil {
		return err
	}
	err = a.asAtStart(func() error {
		if err := a.acceptMove(sent); err != nil {
			return err
		}
		return a.acceptEffect(at, rest)
	})
	a.opened = err == nil
	return err
}
