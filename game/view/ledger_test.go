package view_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/game/view"
)

func ledgerOf(nets ...int64) *view.Ledger {
	var accounts view.Accounts
	for _, net := range nets {
		accounts = append(accounts, view.Account{Bought: 1000, Stack: 1000 + net})
	}
	return view.NewLedger(accounts, view.Names(make([]string, len(nets))))
}

func TestThePaymentsSettleEveryAccount(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		nets := make([]int64, 1+dice.IntN(12))
		for range dice.IntN(20) {
			amount := dice.Int64N(50)
			nets[dice.IntN(len(nets))] += amount
			nets[dice.IntN(len(nets))] -= amount
		}
		ledger := ledgerOf(nets...)
		for _, p := range ledger.Payments {
			if p.Amount <= 0 || nets[p.From] > -p.Amount || nets[p.To] < p.Amount {
				t.Fatalf("%v overpays in %v", p, ledger)
			}
			nets[p.From] += p.Amount
			nets[p.To] -= p.Amount
		}
		if slices.Max(nets) != 0 || slices.Min(nets) != 0 || len(ledger.Payments) >= len(nets) {
			t.Fatalf("%v leaves %v", ledger, nets)
		}
	}
}

func TestEqualDebtsAreSettledDirectly(t *testing.T) {
	if got := fmt.Sprint(ledgerOf(-50, -30, 30, 35, 15).Payments); got != "[{1 2 30} {0 3 35} {0 4 15}]" {
		t.Errorf("got %s", got)
	}
}
