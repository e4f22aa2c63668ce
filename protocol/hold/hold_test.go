package hold_test

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"slices"
	"testing"

	"example.com/mentalpoker/protocol/hold"
)

func key(i int) ed25519.PrivateKey { return ed25519.NewKeyFromSeed(fmt.Appendf(nil, "%32d", i)) }

// ticket awaits keys 0 to n−1.
func ticket(n int) hold.Ticket {
	t := hold.Ticket{Tag: [32]byte{7}, Size: 4}
	for i := range n {
		t.Keys = append(t.Keys, key(i).Public().(ed25519.PublicKey))
	}
	return t
}

func TestTheReleaseComesWithTheLastReceipt(t *testing.T) {
	var escrow hold.Escrow
	round, other := ticket(3), ticket(3)
	other.Size++
	for i, c := range []struct {
		ticket  hold.Ticket
		seat    int
		data    string
		receipt bool
		release string
	}{
		{round, 2, "junk", true, ""},
		{round, 2, "call", false, ""}, // the first deposit stands
		{other, 1, "false", true, ""}, // under a false ticket, which spoils nothing
		{round, 0, "", true, ""},
		{round, 0, "fold", false, ""},
		{round, 1, "call", true, `["" "call" "junk"]`},
		{round, 1, "call", false, ""},
	} {
		receipt, release, err := escrow.Take(hold.NewDeposit(c.ticket, key(c.seat), []byte(c.data)))
		if err != nil || (receipt != nil) != c.receipt || (release != nil) != (c.release != "") {
			t.Fatalf("deposit %d: %x and %x, with %v", i, receipt, release, err)
		}
		if r, ok := hold.ParseReceipt(receipt); ok != c.receipt || ok && (r.Ticket != c.ticket.ID() || c.ticket.Index(r.Key) != c.seat) {
			t.Errorf("deposit %d has the receipt %v", i, r)
		}
		if r, ok := hold.ParseRelease(release); ok && (r.Ticket != round.ID() || fmt.Sprintf("%q", r.Deposits) != c.release) {
			t.Errorf("deposit %d has the release %q", i, r.Deposits)
		}
	}
}

func TestBadDepositsAreRefusedAndTakeNoPlace(t *testing.T) {
	var escrow hold.Escrow
	good := hold.NewDeposit(ticket(2), key(0), []byte("call"))
	under := func(edit func(*hold.Ticket)) hold.Deposit {
		t := ticket(2)
		edit(&t)
		return hold.NewDeposit(t, key(0), nil)
	}
	edited := func(edit func(*hold.Deposit)) hold.Deposit {
		d := good
		edit(&d)
		return d
	}
	for name, d := range map[string]hold.Deposit{
		"too much data":       edited(func(d *hold.Deposit) { d.Data = []byte("raise") }),
		"another's signature": edited(func(d *hold.Deposit) { d.Key = d.Ticket.Keys[1] }),
		"another tag":         edited(func(d *hold.Deposit) { d.Ticket.Tag[0]++ }),
		"another size":        edited(func(d *hold.Deposit) { d.Ticket.Size++ }),
		"other keys":          edited(func(d *hold.Deposit) { d.Ticket = ticket(3) }),
		"a stranger":          hold.NewDeposit(ticket(2), key(2), nil),
		"no keys":             under(func(t *hold.Ticket) { t.Keys = nil }),
		"too many keys":       under(func(t *hold.Ticket) { *t = ticket(hold.MaxKeys + 1) }),
		"a key twice":         under(func(t *hold.Ticket) { t.Keys[1] = t.Keys[0] }),
		"a short key":         under(func(t *hold.Ticket) { t.Keys[1] = t.Keys[1][:31] }),
		"no size":             under(func(t *hold.Ticket) { t.Size = 0 }),
		"too large a size":    under(func(t *hold.Ticket) { t.Size = hold.MaxTotal/2 + 1 }),
	} {
		if receipt, _, err := escrow.Take(d); err == nil || receipt != nil {
			t.Errorf("%s was taken", name)
		}
	}
	if receipt, _, err := escrow.Take(good); receipt == nil {
		t.Errorf("the good deposit was refused: %v", err)
	}
}

func FuzzTicket(f *testing.F) {
	good := ticket(2).Encode()
	for _, seed := range [][]byte{good, good[:9], good[:34], good[:36], good[:len(good)-1], slices.Concat(good, good[36:])} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		parsed, err := hold.ParseTicket(b)
		if err != nil && bytes.Equal(b, good) {
			t.Fatal(err)
		}
		if err != nil {
			return
		}
		for i, key := range parsed.Keys {
			if len(key) != ed25519.PublicKeySize || parsed.Index(key) != i {
				t.Errorf("key %d is %x", i, key)
			}
		}
		if total := parsed.Size * len(parsed.Keys); !bytes.Equal(parsed.Encode(), b) || total < 1 || total > hold.MaxTotal {
			t.Errorf("%x was read as %v", b, parsed)
		}
	})
}

func FuzzReleaseAndReceipt(f *testing.F) {
	good := hold.Release{Deposits: [][]byte{[]byte("call"), nil}}.Encode()
	crowded := hold.Release{Deposits: make([][]byte, hold.MaxKeys+1)}.Encode()
	for _, seed := range [][]byte{good, good[:9], good[:34], good[:36], good[:38], crowded, make([]byte, 64), make([]byte, 65)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		if r, ok := hold.ParseRelease(b); ok && (!bytes.Equal(r.Encode(), b) || len(r.Deposits) > hold.MaxKeys) {
			t.Errorf("%x was read as the release %v", b, r)
		}
		if r, ok := hold.ParseReceipt(b); ok && (!bytes.Equal(r.Encode(), b) || len(r.Key) != ed25519.PublicKeySize) {
			t.Errorf("%x was read as the receipt %v", b, r)
		}
	})
}
