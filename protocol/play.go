package protocol

import (
	"context"
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/chain"
	"example.com/mentalpoker/protocol/internal/wire"
)

var (
	// ErrRewound reports a log that does not extend what this seat has signed: it
	// is cut short, forked, or of another table. Playing on could give cards away.
	ErrRewound = chain.ErrRewound
	// ErrClosed reports stored state whose secrets were erased when its table
	// closed or its seat left.
	ErrClosed = chain.ErrClosed
)

// A Store keeps one seat's state, for one table, across restarts. The state holds
// the seat's secret seed. Package logfile has one on disk.
type Store interface {
	// Load returns what was last saved, or nothing if the seat is new.
	Load() ([]byte, error)
	// Save replaces the state, atomically, and returns once that is durable.
	Save(state []byte) error
}

// Finished reports whether a store holds a seat for which [Play] would return ErrClosed.
func Finished(store Store) (bool, error) {
	signer, err := chain.NewSigner(store)
	if errors.Is(err, ErrClosed) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	signer.Forget()
	return false, nil
}

// A Game is the rules of a game, as one function that every participant runs.
//
// It must be deterministic: no map order, clocks, randomness, floats or
// goroutines. It should return any error that it does not handle. A [*Fault] or
// ErrUnrecoverable is the same for everyone, and the table then closes in good
// order; any other error ends this participant's run, which may be resumed.
type Game[R any] func(ctx context.Context, t *Table) (R, error)

// A Seat is one player's side of a table. Every field is optional.
type Seat struct {
	// Name is shown to the others: see [CheckName].
	Name string
	// Player answers the game's questions.
	Player Player
	// Observer follows the game from this seat.
	Observer Observer
	// Store lets the seat be resumed.
	Store Store
	// Poster lets the player post and chat.
	Poster *Poster
	// Bot tells an open table that a program plays this seat, so that the host's powers
	// never pass to it.
	Bot bool
	// After makes the player wait until that many seats are taken.
	After int
	// AllowShowdown lets the player sit at a table from [Find] that is in [Showdown]
	// mode, and so will reveal even the cards that it mucks.
	AllowShowdown bool
}

// An Outcome is how a table ended for one participant.
type Outcome[R any] struct {
	// Result is what the game returned.
	Result R
	// View shows the cards of Result that this participant has seen.
	View View
	Report
}

// CheckName refuses a player's name that has over 64 characters, or any that would
// command a terminal, break the line or turn the direction of text around.
func CheckName(name string) error { return wire.CheckName(name, wire.Version) }

// Play takes a seat and plays the game to its end. A seat that is put out stays
// to watch. Cancelling ctx is not leaving: given the same store and the log from
// its start, Play resumes.
//
// The report covers as much as was read, even if there is an error.
func Play[R any](ctx context.Context, lobby *Lobby, seat Seat, game Game[R]) (outcome Outcome[R], err error) {
	if err := wire.CheckName(seat.Name, lobby.config.Version); err != nil {
		return outcome, err
	}
	if lobby.config.Mode == Showdown && lobby.named == nil && !seat.AllowShowdown {
		return outcome, fmt.Errorf("%w: it is in showdown mode, which reveals every card after each hand", ErrTerms)
	}
	if err := lobby.use(); err != nil {
		return outcome, err
	}
	signer, err := chain.NewSigner(seat.Store)
	if err != nil {
		return outcome, err
	}
	defer signer.Forget()
	if !signer.HasAnswered() {
		err = lobby.checkDealing()
	}
	if err == nil {
		err = lobby.chain.SignAs(signer)
	}
	if err != nil {
		return outcome, err
	}
	return run(ctx, lobby, seat, game)
}

// checkDealing stops a new player from sitting down where it could not deal, or where
// the host has chosen a weaker way than the one that the player's own terms stand for.
func (l *Lobby) checkDealing() error {
	switch holds := l.link.holds(); {
	case l.config.Dealing == Together && !holds:
		return errCannotHold
	case l.config.Dealing == InTurn && holds && l.named != nil && l.named.Dealing != InTurn:
		return fmt.Errorf("%w: it deals in turn, so its last seat can back out of a card; set Config.Dealing to accept that", ErrTerms)
	}
	return nil
}

// Watch verifies a table from its start, and sees only what is public. On a
// recorded log that is an audit. The observer may be nil.
//
// If the log stops before the game ends, the error is ErrTruncated, and the
// report covers what there is.
func Watch[R any](ctx context.Context, lobby *Lobby, observer Observer, game Game[R]) (Outcome[R], error) {
	if lobby.chain.Height() == 0 {
		return Outcome[R]{}, cards.Refuse("a host must take a seat")
	}
	if err := lobby.use(); err != nil {
		return Outcome[R]{}, err
	}
	return run(ctx, lobby, Seat{Observer: observer}, game)
}

func (l *Lobby) use() error {
	if l.used {
		return cards.Refuse("a lobby serves one run")
	}
	l.used = true
	return nil
}

// run is the life of a table: the seats gather and confirm, play the game, and close.
func run[R any](ctx context.Context, lobby *Lobby, seat Seat, game Game[R]) (outcome Outcome[R], err error) {
	gathered := lobby.chain.Gather(ctx, chain.Request{Name: seat.Name, After: seat.After, Terms: lobby.ownTerms, Adopt: lobby.adoptOwn})
	t := newTable(lobby, seat)
	defer t.dealer.Forget()
	r := t.referee
	r.failure = gathered
	if !t.config.Open { // at an open table, a newcomer's request does this job
		r.confirm(ctx)
	}
	if r.failure == nil {
		outcome.Result, err = game(ctx, t)
	}
	if r.failure == nil && !isLocal(err) {
		err = errors.Join(err, t.EndHand(ctx))
	}
	end := ending{cut: true}
	if r.failure == nil && !isLocal(err) {
		end = r.close(ctx)
	}
	if r.failure != nil {
		err = r.failure // even if the game dropped it
	}
	outcome.View, outcome.Report = View{t}, r.report(end)
	return outcome, err
}
