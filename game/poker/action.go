package poker

import (
	"errors"
	"fmt"
)

// Chips is an amount, in the smallest chip.
type Chips int64

// A Verb is what a seat does on its turn.
type Verb int

// The verbs.
const (
	Fold  Verb = iota
	Call       // or check
	Raise      // or bet
)

// An Action is one seat's turn of betting.
type Action struct {
	Verb Verb
	// To is, for a Raise, the seat's whole bet in this round.
	To Chips
}

// Options are the legal actions of the seat whose turn it is. It may always fold
// or call.
type Options struct {
	// Call is what a call adds to the seat's bet. At zero it is a check.
	Call Chips
	// MinRaise and MaxRaise bound [Action.To]; MaxRaise is all-in. Both are zero
	// if the seat may not raise.
	MinRaise, MaxRaise Chips
	// Opening says that nobody has bet in this round, so that a raise is called a bet.
	Opening bool

	barred error // why the seat may not raise
}

// CanRaise reports whether the seat may bet or raise.
func (o Options) CanRaise() bool { return o.MaxRaise > 0 }

// The reasons why a seat may not raise.
var (
	ErrTooShort    = errors.New("its stack does not go beyond a call")
	ErrNobodyCalls = errors.New("no opponent has the chips to call a raise")
	ErrNotReopened = errors.New("a short all-in does not reopen the betting for a player who has acted")
)

// A SizeError reports a raise outside its bounds.
type SizeError struct{ To, Min, Max Chips }

// Error is Explain in plain numbers.
func (e *SizeError) Error() string {
	return e.Explain(func(c Chips) string { return fmt.Sprint(int64(c)) })
}

// Explain is Error with the amounts written by format.
func (e *SizeError) Explain(format func(Chips) string) string {
	if e.To > e.Max {
		return fmt.Sprintf("%s is more than the stack allows: all-in is %s", format(e.To), format(e.Max))
	}
	return fmt.Sprintf("%s is below the minimum bet or raise, which is to %s", format(e.To), format(e.Min))
}

// Allow returns why the action is illegal, or nil.
func (o Options) Allow(a Action) error {
	switch {
	case a.Verb < Fold || a.Verb > Raise || a.Verb != Raise && a.To != 0:
		return errors.New("an action is a fold, a call, or a raise to an amount")
	case a.Verb != Raise:
		return nil
	case !o.CanRaise():
		return fmt.Errorf("the player may only call or fold: %w", o.barred)
	case a.To < o.MinRaise || a.To > o.MaxRaise:
		return &SizeError{a.To, o.MinRaise, o.MaxRaise}
	}
	return nil
}

// Describe words a legal action, as in "raises to 30".
func (o Options) Describe(a Action) string {
	switch {
	case a.Verb == Fold:
		return "folds"
	case a.Verb == Call && o.Call == 0:
		return "checks"
	case a.Verb == Call:
		return fmt.Sprint("calls ", o.Call)
	case o.Opening:
		return fmt.Sprint("bets ", a.To)
	}
	return fmt.Sprint("raises to ", a.To)
}
