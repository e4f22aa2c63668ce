package poker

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
	// Staked is all that it has put in, with Bet and the ante.
	Staked Chips
}

// AllIn reports whether the seat is live and has nothing left to bet.
func (a Account) AllIn() bool { return a.Status == Live && a.Stack == 0 }

// A bettor is an Account, and what the rules must remember about it.
type bettor struct {
	Account
	position int   // in the order from the button's left
	ante     Chips // the part of Staked that is its ante, and counts towards no bet
	trimmed  bool  // it was short of its ante, and wins only as much of each other one
	acted    bool  // in this round
	faced    Chips // the bet to match when it last acted
	mucked   int   // 1 if it was the first to muck, and so on
}

func (s *bettor) pay(amount Chips) {
	amount = min(amount, s.Stack)
	s.Stack, s.Bet, s.Staked = s.Stack-amount, s.Bet+amount, s.Staked+amount
}

// gathered is what the seat bet in the rounds that have ended.
func (s *bettor) gathered() Chips { return s.Staked - s.Bet - s.ante }

func (s *bettor) clearStake() { s.Bet, s.Staked, s.ante = 0, 0, 0 }
