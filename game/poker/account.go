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
	// Staked is all that it has put in, with Bet, the ante and any fine.
	Staked Chips
}

// AllIn reports whether the seat is live and has nothing left to bet.
func (a Account) AllIn() bool { return a.Status == Live && a.Stack == 0 }

// A bettor is an Account, and what the rules must remember about it.
type bettor struct {
	Account
	dead    Chips // the part of Staked that is no bet: the ante, and any fine
	trimmed bool  // it wins no more of an ante than its own
	acted   bool  // in this round
	faced   Chips // the level when it last acted
	behind  Chips // how far it was short of the largest called bet, when it forfeited
	mucked  int   // how many seats had mucked once it had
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

// wagered is what the seat has bet in all rounds.
func (s *bettor) wagered() Chips { return s.Staked - s.dead }

// gathered is what the seat bet in the rounds that have ended.
func (s *bettor) gathered() Chips { return s.wagered() - s.Bet }

func (s *bettor) clearStake() { s.Bet, s.Staked, s.dead = 0, 0, 0 }
