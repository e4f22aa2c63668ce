package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An Account is what one seat has bought in all, and what it has now.
type Account struct {
	Seat   int    `json:"seat"`
	Name   string `json:"name"`
	Bought int64  `json:"bought"`
	Stack  int64  `json:"stack"`
}

// Net returns what the seat has won, which is negative for a loss.
func (a Account) Net() int64 { return a.Stack - a.Bought }

// Accounts is the event with which any game keeps a ledger. It has an account for each
// seat, in order, and needs only their Bought and Stack, which must have equal sums.
type Accounts []Account

// String lists the stacks.
func (a Accounts) String() string {
	stacks := make([]int64, len(a))
	for seat, account := range a {
		stacks[seat] = account.Stack
	}
	return fmt.Sprint("the stacks are ", stacks)
}

// A Payment goes from one seat to another.
type Payment struct {
	From   int   `json:"from"`
	To     int   `json:"to"`
	Amount int64 `json:"amount"`
}

// A Ledger is the accounts as they were between hands, and how to settle them.
type Ledger struct {
	// Accounts are by seat, and include those who have gone.
	Accounts []Account `json:"accounts"`
	// Payments are fewer than the seats that have won or lost.
	Payments []Payment `json:"payments"`
}

// NewLedger names the accounts, and works out the payments.
func NewLedger(accounts Accounts, names []string) *Ledger {
	ledger := &Ledger{Accounts: slices.Clone(accounts[:min(len(accounts), len(names))])}
	for seat := range ledger.Accounts {
		ledger.Accounts[seat].Seat, ledger.Accounts[seat].Name = seat, names[seat]
	}
	ledger.Payments = settle(ledger.Accounts)
	return ledger
}

// settle clears at least one account with each payment, and two whenever it can. The
// very shortest list is as hard to find as a subset with a given sum.
func settle(accounts []Account) []Payment {
	nets := make([]int64, len(accounts))
	for seat, account := range accounts {
		nets[seat] = account.Net()
	}
	payments := []Payment{}
	for len(nets) > 0 && slices.Min(nets) < 0 && slices.Max(nets) > 0 {
		from := slices.IndexFunc(nets, func(net int64) bool { return net < 0 && slices.Contains(nets, -net) })
		if from < 0 {
			from = slices.Index(nets, slices.Min(nets))
		}
		to := slices.Index(nets, -nets[from])
		if to < 0 {
			to = slices.Index(nets, slices.Max(nets))
		}
		amount := min(-nets[from], nets[to])
		nets[from] += amount
		nets[to] -= amount
		payments = append(payments, Payment{from, to, amount})
	}
	return payments
}

// Lines words the ledger as a table, best result first, followed by the payments. The
// names come last in each row, so that their widths cannot upset the columns.
func (l Ledger) Lines() []string {
	width := len("bought")
	for _, a := range l.Accounts {
		width = max(width, len(fmt.Sprint(max(a.Bought, a.Stack)))+1)
	}
	lines := []string{fmt.Sprintf("%*s %*s %*s", width, "bought", width, "has", width, "net")}
	for _, a := range slices.SortedStableFunc(slices.Values(l.Accounts), func(a, b Account) int { return cmp.Compare(b.Net(), a.Net()) }) {
		lines = append(lines, fmt.Sprintf("%*d %*d %+*d  %s", width, a.Bought, width, a.Stack, width, a.Net(), a.Name))
	}
	for _, p := range l.Payments {
		lines = append(lines, fmt.Sprintf("%s pays %d to %s.", l.Accounts[p.From].Name, p.Amount, l.Accounts[p.To].Name))
	}
	if len(l.Payments) == 0 {
		lines = append(lines, "Nobody owes anything.")
	}
	return lines
}

// String returns the lines under a heading.
func (l Ledger) String() string { return "Ledger:\n  " + strings.Join(l.Lines(), "\n  ") }
