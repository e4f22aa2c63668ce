package protocol

import (
	"errors"
	"testing"

	"example.com/mentalpoker/protocol/internal/wire"
)

func TestASignerNeverGoesBack(t *testing.T) {
	s, _ := newSigner(nil)
	if _, err := s.sign(wire.Move, 0, 5, wire.Head{5}, nil); err != nil {
		t.Fatal(err)
	}
	if _, err := s.sign(wire.Move, 0, 4, wire.Head{4}, nil); !errors.Is(err, ErrRewound) {
		t.Errorf("signing on an earlier head: %v", err)
	}
}
