package cards

import (
	"errors"
	"io"
	"testing"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/protocol/internal/locks"
)

// seatZero is the position of a seat that has secrets.
var seatZero = locks.Position{Secret: func(purpose string, index int) io.Reader {
	return domain.Stream("test", []byte(purpose), domain.Number(index))
}}

// calm is a referee at whose table nobody goes out. It plays no rounds.
type calm struct{ Referee }

func (calm) Failure() error { return nil }
func (calm) Out(int) error  { return nil }
func (calm) HandBegins()    {}

// The seat skips its own check, and makes an honest proof of "none" for a hand that has one.
func TestAFalseCountOfNoneIsFound(t *testing.T) {
	d := New(Terms{Version: 2, Seats: 2, Cards: 6}, locks.NewSuite(ristretto255.New(), proof.BayerGroth{}, 6), calm{})
	deck, _ := d.NewDeck(6)
	hand, copies := deck[:2], copiesOf(deck[:2])
	lock := d.suite.RelockAfresh(0, copies)
	if err := lock.Accept(seatZero, lock.Make(seatZero)); err != nil {
		t.Fatal(err)
	}
	for i, c := range hand {
		c.Ciphertext, c.up, c.holder = *copies[i], false, 0
	}
	errHasOne := errors.New("it has one")
	for face, want := range map[int]error{1: errHasOne, 2: nil} {
		counts := func() ([]Count, error) {
			return []Count{{Cards: hand, Faces: []int{face, 5}, Otherwise: errHasOne}}, nil
		}
		made, _ := d.PlanProof(0, nil, nil, counts)
		read, _ := d.PlanProof(0, nil, nil, counts)
		if err := read.Accept(locks.Position{}, made.Make(seatZero)); err != nil {
			t.Fatal(err)
		}
		if got := read.CheckAccepted(); !errors.Is(got, want) {
			t.Errorf("with face %d: got %v, want %v", face, got, want)
		}
	}
}
