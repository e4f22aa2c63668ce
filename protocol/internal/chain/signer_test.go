package chain

import (
	"bytes"
	"errors"
	"testing"

	"example.com/mentalpoker/protocol/internal/wire"
)

type memoryStore struct{ state []byte }

func (s *memoryStore) Load() ([]byte, error) { return s.state, nil }

func (s *memoryStore) Save(state []byte) error {
	s.state = state
	return nil
}

// signedAtFive returns a signer that has answered at height 5, that signer as it is
// after a restart, and the answer.
func signedAtFive(t *testing.T) ([]*Signer, []byte) {
	store := &memoryStore{}
	first, _ := NewSigner(store)
	answer, err := first.signAnswer(wire.Move, 0, 5, wire.Head{5}, []byte("call"))
	if err != nil {
		t.Fatal(err)
	}
	first.signUnstored(wire.Tick, 0, wire.Head{6}, nil)
	restarted, err := NewSigner(store)
	if err != nil {
		t.Fatal(err)
	}
	return []*Signer{first, restarted}, answer
}

func TestASignerNeverGoesBack(t *testing.T) {
	signers, _ := signedAtFive(t)
	for _, s := range signers {
		if _, err := s.signAnswer(wire.Move, 0, 4, wire.Head{4}, nil); !errors.Is(err, ErrRewound) {
			t.Errorf("signing on an earlier head: %v", err)
		}
		s.checkpoint.Height = 9
		if _, err := s.signAnswer(wire.Move, 0, 8, wire.Head{8}, nil); !errors.Is(err, ErrRewound) {
			t.Errorf("signing before its checkpoint: %v", err)
		}
	}
}

func TestASignerHasOneAnswerOnAHead(t *testing.T) {
	signers, answer := signedAtFive(t)
	for _, s := range signers {
		if again, err := s.signAnswer(wire.Leave, 0, 5, wire.Head{5}, nil); err != nil || !bytes.Equal(again, answer) {
			t.Errorf("it signed another: %v", err)
		}
	}
}

// A round of several moves the head by several steps, and so can pass over the answer's.
func TestTheLogMustComeToTheHeadOfTheAnswer(t *testing.T) {
	signers, _ := signedAtFive(t)
	for _, c := range []struct {
		from, to int
		head     wire.Head
		want     error
	}{
		{2, 4, wire.Head{9}, nil},
		{2, 5, wire.Head{5}, nil},
		{5, 6, wire.Head{9}, nil},
		{4, 5, wire.Head{9}, ErrRewound},
		{4, 7, wire.Head{9}, ErrRewound},
	} {
		if err := signers[1].follow(c.from, c.to, c.head); !errors.Is(err, c.want) {
			t.Errorf("from step %d to %d: got %v, want %v", c.from, c.to, err, c.want)
		}
	}
}

func TestEachSecretIsBoundToItsHeadPurposeAndIndex(t *testing.T) {
	s, _ := NewSigner(nil)
	drawn := map[[32]byte]bool{}
	for i := range 8 {
		var secret [32]byte
		_, _ = s.Secret(wire.Head{byte(i & 1)}, []string{"key", "permutation"}[i>>1&1], i>>2).Read(secret[:])
		drawn[secret] = true
	}
	if len(drawn) != 8 {
		t.Errorf("only %d secrets differ", len(drawn))
	}
}
