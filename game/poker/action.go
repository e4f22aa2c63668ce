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

// Options are the legal actions of the seat whose turn it is. It may always call, and
// may fold unless it must bring in.
type Options struct {
	// Call is what a call adds to the seat's bet. At zero it is a check.
	Call Chips
	// MinRaise and MaxRaise bound [Action.To]. Both are zero if the seat may not raise.
	MinRaise, MaxRaise Chips
	// FullRaise is what MinRaise would be if an opponent had the chips to call it.
	FullRaise Chips
	// AllIn says that MaxRaise is all the seat's chips. Otherwise it is the Limit's.
	AllIn bool
	Limit Limit
	// Opening says that nobody has bet in this round, so that a raise is called a bet.
	Opening bool
	// BringIn says that the call is the bring-in. Completing says that nobody has bet more
	// than that, so that a raise is called a completion.
	BringIn, Completing bool

	barred error // why the seat may not raise
}

// CanRaise reports whether the seat may bet or raise.
func (o Options) CanRaise() bool { return o.MaxRaise > 0 }

// The reasons why a seat may not raise.
var (
	ErrTooShort    = errors.New("its stack does not go beyond a call")
	ErrNobodyCalls = errors.New("no opponent has the chips to call a raise")
	ErrNotReopened = errors.New("a short all-in does not reopen the betting for a player who has acted")
	ErrCapped      = errors.New("the round has had its four bets and raises")
)

// A SizeError reports a raise outside its bounds.
type SizeError struct {
	To, Min, Max Chips
	// Limit is what sets Max. It is NoLimit if that is the stack.
	Limit Limit
}

// Error is Explain in plain numbers.
func (e *SizeError) Error() string {
	return e.Explain(func(c Chips) string { return fmt.Sprint(int64(c)) })
}

// Explain is Error with the amounts written by format.
func (e *SizeError) Explain(format func(Chips) string) string {
	switch {
	case e.To > e.Max && e.Limit == PotLimit:
		return fmt.Sprintf("%s is more than the pot limit, which is %s", format(e.To), format(e.Max))
	case e.Limit == FixedLimit:
		return fmt.Sprintf("%s is not the fixed limit: the bet or raise is to %s", format(e.To), format(e.Max))
	case e.To > e.Max:
		return fmt.Sprintf("%s is more than the stack allows: all-in is %s", format(e.To), format(e.Max))
	}
	return fmt.Sprintf("%s is below the minimum bet or raise, which is to %s", format(e.To), format(e.Min))
}

// Allow returns why the action is illegal, or nil.
func (o Options) Allow(a Action) error {
	switch {
	case a.Verb < Fold || a.Verb > Raise || a.Verb != Raise && a.To != 0:
		return errors.New("an action is a fold, a call, or a raise to an amount")
	case a.Verb == Fold && o.BringIn:
		return errors.New("the player must bring in or complete, and cannot fold")
	case a.Verb != Raise:
		return nil
	case !o.CanRaise():
		return fmt.Errorf("the player may only call or fold: %w", o.barred)
	case a.To > o.MaxRaise && o.AllIn:
		return &SizeError{a.To, o.MinRaise, o.MaxRaise, NoLimit}
	case a.To < o.MinRaise || a.To > o.MaxRaise:
		return &SizeError{a.To, o.MinRaise, o.MaxRaise, o.Limit}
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
	case a.Verb == Call && o.BringIn:
		return fmt.Sprint("brings in for ", o.Call)
	case a.Verb == Call:
		return fmt.Sprint("calls ", o.Call)
	case o.Completing:
		return fmt.Sprint("completes to ", a.To)
	case o.Opening:
		return fmt.Sprint("bets ", a.To)
	}
	return fmt.Sprint("raises to ", a.To)
}
