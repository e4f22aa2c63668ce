package dice

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"testing"

	"example.com/mentalpoker/internal/domain"
)

func wantUniform(t *testing.T, values []int) {
	t.Helper()
	counts, chiSquare, expected := make([]float64, 6), 0.0, float64(len(values))/6
	for _, value := range values {
		counts[value-1]++
	}
	for _, count := range counts {
		chiSquare += (count - expected) * (count - expected) / expected
	}
	if chiSquare > 20.5 { // which fair dice exceed once in a thousand times
		t.Errorf("the sides come up %v times", counts)
	}
}

func TestPublicDiceAreUniform(t *testing.T) { wantUniform(t, Seed{}.Public(6000, 6)) }

// Of the 2^64 draws, one too many would give the first side of three. That one is zero.
func TestSampleDrawsAgainInsteadOfFavouringASide(t *testing.T) {
	draws := binary.BigEndian.AppendUint64(make([]byte, 8), math.MaxUint64)
	if got := sample(bytes.NewReader(draws), 3); got != 3 {
		t.Errorf("got %d, want 3", got)
	}
}

// roll returns the hidden dice of a cheat whose salts are all zero, against an honest seat.
func roll(t *testing.T, n, honestSeed int) (values []int) {
	cheat, honest := NewPart(0, n, 6), NewPart(1, 0, 6)
	for part, secrets := range map[*Part]Secrets{
		cheat:  func(string, int) io.Reader { return bytes.NewReader(make([]byte, 32)) },
		honest: func(string, int) io.Reader { return domain.Stream("test", domain.Number(honestSeed)) },
	} {
		if err := part.AcceptCommit([32]byte{}, secrets, part.Commit([32]byte{}, secrets)); err != nil {
			t.Fatal(err)
		}
	}
	Finish([]*Part{cheat, honest})
	for _, die := range cheat.Dice {
		values = append(values, die.Known())
	}
	return values
}

func TestAnOwnerCannotSteerItsHiddenDice(t *testing.T) {
	wantUniform(t, roll(t, 1200, 0))
	var differences []int
	for seed := range 1200 {
		pair := roll(t, 2, seed)
		differences = append(differences, (pair[0]-pair[1]+6)%6+1)
	}
	wantUniform(t, differences)
}

// Stored logs depend on these values.
func TestKnownAnswers(t *testing.T) {
	if got := fmt.Sprint(Seed{}.Public(8, 6), roll(t, 8, 0)); got != "[5 6 5 3 5 4 3 1] [2 2 5 4 2 5 3 4]" {
		t.Error(got)
	}
}
