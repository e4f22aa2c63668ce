package poker

import (
	"errors"
	"fmt"
	"slices"
)

// MaxChips bounds each amount of a [Setup], and the sum of its stacks. No figure
// in a hand is more than twice that, so none overflows.
const MaxChips Chips = 1e18

// Nobody stands where there is no seat.
const Nobody = -1

// A Status is a seat's standing in a hand.
type Status string

// The statuses.
const (
	Absent    Status = "absent" // not dealt in
	Live      Status = "live"
	Folded    Status = "folded"
	Mucked    Status = "mucked"    // gave up at the showdown
	Forfeited Status = "forfeited" // was put out of the table during the hand
)

// An Account is one seat's chips in a hand.
type Account struct {
	Status Status
	// Stack is what it has left to bet.
	Stack Chips
	// Bet is its bet in this round.
	Bet Chips
	// Staked is all that it has put in, with Bet, the ante and any fine.
	Staked Chips
}

// AllIn reports whether the seat is live and has nothing left to bet.
func (a Account) AllIn() bool { return a.Status == Live && a.Stack == 0 }

// A Stake is what one seat brings to a hand, and must put in unasked. A short
// stack pays the ante first.
type Stake struct {
	// Stack is zero for a seat that is not dealt in.
	Stack Chips
	Ante  Chips
	// Blind is a blind or a straddle. The seat after the largest acts first.
	Blind Chips
	// Post is a newcomer's live bet, which does not change who acts first.
	Post Chips
}

// A Setup is how a hand begins.
type Setup struct {
	// Seats go clockwise.
	Seats  []Stake
	Button int
	MinBet Chips
	// TrimAntes lets a seat that is short of its ante win from each other ante only
	// what it paid. Otherwise it can win them whole.
	TrimAntes bool
}

func (s Setup) check() error {
	var total Chips
	dealt := 0
	for _, seat := range s.Seats {
		amounts := []Chips{seat.Stack, seat.Ante, seat.Blind, seat.Post}
		if slices.Min(amounts) < 0 {
			return errors.New("an amount cannot be negative")
		}
		if total += seat.Stack; slices.Max(amounts) > MaxChips || total > MaxChips {
			return fmt.Errorf("a hand holds at most %d chips", MaxChips)
		}
		if seat.Stack > 0 {
			dealt++
		}
	}
	switch {
	case dealt < 2:
		return errors.New("a hand needs two seats with chips")
	case s.Button < 0 || s.Button >= len(s.Seats):
		return fmt.Errorf("there is no seat %d for the button", s.Button)
	case s.MinBet < 1 || s.MinBet > MaxChips:
		return errors.New("the minimum bet must be at least one chip, and no more than a hand can hold")
	}
	return nil
}

type bettor struct {
	Account
	dead    Chips // the part of Staked that is no bet: the ante, and any fine
	trimmed bool  // it wins no more of an ante than its own
	acted   bool  // in this round
	faced   Chips // the level when it last acted
	behind  Chips // how far it was short of the largest called bet, when it forfeited
	mucked  int   // how many seats had mucked once it had
}

// Betting is the chips of one no-limit hand. It knows nothing of cards.
//
// Call Act until Turn is Nobody, then EndRound, for each round. End with Settle or Void.
type Betting struct {
	seats  []bettor
	button int
	minBet Chips

	turn  int
	level Chips // the bet to match
	step  Chips // the last full bet or raise, which a raise must at least equal
	mucks int
}

// NewBetting takes the antes and blinds, and opens the first round.
func NewBetting(setup Setup) (*Betting, error) {
	if err := setup.check(); err != nil {
		return nil, err
	}
	b := &Betting{seats: make([]bettor, len(setup.Seats)), button: setup.Button, minBet: setup.MinBet}
	for i, stake := range setup.Seats {
		s := &b.seats[i]
		if s.Status = Absent; stake.Stack > 0 {
			s.Account = Account{Status: Live, Stack: stake.Stack}
			s.trimmed = s.payDead(stake.Ante) < stake.Ante && setup.TrimAntes
			s.pay(stake.Blind + stake.Post)
		}
	}
	// A blind counts in full even if its seat is too short to post it.
	last, largest := b.button, Chips(0)
	for _, seat := range BlindOrder(b.Live()) {
		if blind := setup.Seats[seat].Blind; blind > 0 && blind >= largest {
			last, largest = seat, blind
		}
		b.level = max(b.level, largest, b.seats[seat].Bet)
	}
	b.step = max(b.minBet, largest)
	b.passTurn(last + 1)
	return b, nil
}

// BlindOrder takes seats listed from the button's left, and lists them from the
// small blind. Of two, that is the button.
func BlindOrder(seats []int) []int {
	if len(seats) == 2 {
		return []int{seats[1], seats[0]}
	}
	return seats
}

func (s *bettor) pay(amount Chips) {
	amount = min(amount, s.Stack)
	s.Stack, s.Bet, s.Staked = s.Stack-amount, s.Bet+amount, s.Staked+amount
}

func (s *bettor) payDead(amount Chips) (paid Chips) {
	paid = min(amount, s.Stack)
	s.Stack, s.dead, s.Staked = s.Stack-paid, s.dead+paid, s.Staked+paid
	return paid
}

// Account returns a seat's chips.
func (b *Betting) Account(seat int) Account { return b.seats[seat].Account }

// Turn returns the seat that must act, or Nobody if the round is complete.
func (b *Betting) Turn() int { return b.turn }

// Live returns the seats that can still win, from the button's left.
func (b *Betting) Live() []int { return b.having(Live) }

func (b *Betting) having(statuses ...Status) []int {
	seats := make([]int, 0, len(b.seats))
	for i := range b.seats {
		if seat := (b.button + 1 + i) % len(b.seats); slices.Contains(statuses, b.seats[seat].Status) {
			seats = append(seats, seat)
		}
	}
	return seats
}

// opposition is the most that any live opponent has bet in this round, and the
// most that any could.
func (b *Betting) opposition(seat int) (bet, reach Chips, canAct bool) {
	for i := range b.seats {
		if s := &b.seats[i]; i != seat && s.Status == Live {
			bet, reach, canAct = max(bet, s.Bet), max(reach, s.Bet+s.Stack), canAct || s.Stack > 0
		}
	}
	return bet, reach, canAct
}

func (b *Betting) mustAct(seat int) bool {
	s := &b.seats[seat]
	if s.Status != Live || s.Stack == 0 {
		return false
	}
	bet, _, canAct := b.opposition(seat)
	if !canAct {
		return s.Bet < bet
	}
	return !s.acted || s.Bet < b.level
}

func (b *Betting) passTurn(from int) {
	for i := range b.seats {
		if b.turn = (from + i) % len(b.seats); b.mustAct(b.turn) {
			return
		}
	}
	b.turn = Nobody
}

// Options returns what the seat whose turn it is may do. There must be one.
func (b *Betting) Options() Options {
	s := &b.seats[b.turn]
	bet, reach, canAct := b.opposition(b.turn)
	if canAct {
		bet = b.level
	}
	o := Options{Call: min(bet-s.Bet, s.Stack), Opening: b.level == 0}
	switch allIn := s.Bet + s.Stack; {
	case allIn <= b.level:
		o.barred = ErrTooShort
	case reach <= b.level:
		o.barred = ErrNobodyCalls
	case s.acted && b.level-s.faced < b.step:
		o.barred = ErrNotReopened
	default:
		// Whatever exceeds every opponent's reach would only come back uncalled.
		o.MinRaise, o.MaxRaise = min(b.level+b.step, allIn, reach), allIn
	}
	return o
}

// Act plays the turn, or changes nothing and says why the action is illegal.
func (b *Betting) Act(a Action) error {
	if b.turn == Nobody {
		return errors.New("the betting round is complete")
	}
	options := b.Options()
	if err := options.Allow(a); err != nil {
		return err
	}
	s := &b.seats[b.turn]
	switch a.Verb {
	case Fold:
		s.Status = Folded
	case Call:
		s.pay(options.Call)
	case Raise:
		s.pay(a.To - s.Bet)
		b.level, b.step = a.To, max(b.step, a.To-b.level)
	}
	s.acted, s.faced = true, b.level
	b.passTurn(b.turn + 1)
	return nil
}

// Forfeit takes a seat out of the hand at any time. All that it has staked stays
// in, called or not. Going out has cards drawn again, so it must cost more than a
// fold: the seat adds a fine of the minimum bet, as far as its stack goes.
func (b *Betting) Forfeit(seat int) (fine Chips) {
	if s := &b.seats[seat]; s.Status != Absent && s.Status != Forfeited {
		_, _, called := b.largest((*bettor).wagered)
		s.Status, s.behind, fine = Forfeited, max(called-s.wagered(), 0), s.payDead(b.minBet)
	}
	if b.turn != Nobody {
		b.passTurn(b.turn)
	}
	return fine
}

// Muck gives up a live seat's claim at the showdown. If all who contest a pot
// muck, it goes to the last of them.
func (b *Betting) Muck(seat int) {
	if s := &b.seats[seat]; s.Status == Live {
		b.mucks++
		s.Status, s.mucked = Mucked, b.mucks
	}
}

// EndRound gives back the part of a bet that nobody called, gathers the rest, and
// opens the next round. It returns who got how much back, if anyone did.
func (b *Betting) EndRound() (seat int, uncalled Chips) {
	seat, first, second := b.largest(func(s *bettor) Chips { return s.Bet })
	for i := range b.seats {
		b.seats[i].Bet, b.seats[i].acted = 0, false
	}
	if s := &b.seats[seat]; first > second && s.Status != Forfeited {
		uncalled = first - second
		s.Stack, s.Staked = s.Stack+uncalled, s.Staked-uncalled
	} else {
		seat = Nobody
	}
	b.level, b.step = 0, b.minBet
	b.passTurn(b.button + 1)
	return seat, uncalled
}

// largest returns the seat with the largest amount, that amount, and the next largest.
func (b *Betting) largest(amount func(*bettor) Chips) (seat int, first, second Chips) {
	for i := range b.seats {
		chips := amount(&b.seats[i])
		if second = max(second, min(first, chips)); chips > first {
			seat, first = i, chips
		}
	}
	return seat, first, second
}
