package wire

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"errors"
	"strings"
	"testing"

	"example.com/mentalpoker/internal/signature"
)

var key = ed25519.NewKeyFromSeed(make([]byte, 32))

func FuzzTerms(f *testing.F) {
	f.Add(Terms{Version: 2, Group: "g", Argument: "a", Game: "deal", Seats: 2, Rules: []byte{1}, Host: Member{Key: key.Public().(ed25519.PublicKey), Name: "é"}}.Encode())
	f.Fuzz(func(t *testing.T, b []byte) {
		if terms, err := ParseTerms(b); err == nil && !bytes.Equal(terms.Encode(), b) {
			t.Errorf("%+v has a second encoding", terms)
		}
	})
}

func FuzzMessage(f *testing.F) {
	genuine := Sign(key, Move, 3, Head{1}, []byte("body"))
	f.Add(genuine)
	f.Fuzz(func(t *testing.T, b []byte) {
		m, ok := Parse(b)
		if valid := ok && signature.Verify(key.Public().(ed25519.PublicKey), m.Digest(), m.Signature()); valid != bytes.Equal(b, genuine) {
			t.Errorf("valid: %v", valid)
		}
	})
}

func FuzzState(f *testing.F) {
	for _, s := range []State{{}, {Seed: make([]byte, 32), Height: 7, Message: Sign(key, Move, 0, Head{}, nil)}, {Seed: []byte{1}}, {Checkpoint: []byte("{}")}, {Message: []byte{1}}} {
		f.Add(s.Encode()[:len(s.Encode())-sha256.Size])
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		sum := sha256.Sum256(b) // or the checksum would hide the parser
		b = append(b[:len(b):len(b)], sum[:]...)
		state, err := ParseState(b)
		_, whole := Parse(state.Message)
		if err == nil && (b[len(stateMagic)+1] == stateVersion && !bytes.Equal(state.Encode(), b) || len(state.Seed)%32 != 0 || whole != (len(state.Message) > 0)) {
			t.Errorf("accepted %+v", state)
		}
	})
}

func TestOtherFormatsAndVersionsAreRefused(t *testing.T) {
	terms := Terms{Version: 2, Game: "deal", Rules: []byte{1}, Host: Member{Key: key.Public().(ed25519.PublicKey)}}.Encode()
	for cut := range terms {
		if _, err := ParseTerms(terms[:cut]); !errors.Is(err, ErrNotTerms) {
			t.Errorf("terms cut at %d: %v", cut, err)
		}
	}
	if terms[0] = 'M'; !errors.Is(second(ParseTerms(terms)), ErrNotTerms) {
		t.Error("terms with another magic were taken")
	}
	for at, want := range map[int]string{0: "not a seat's", len(stateMagic) + 1: "has version 3"} {
		b := State{}.Encode()
		b = b[:len(b)-sha256.Size]
		b[at] ^= 1
		sum := sha256.Sum256(b)
		if _, err := ParseState(append(b, sum[:]...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A failed read leaves the rest of the body, which must not be taken for the next field.
func TestALengthPastTheEndIsRefused(t *testing.T) {
	host := Member{Key: key.Public().(ed25519.PublicKey)}
	names := len(magic) + 2 + 64
	for what, at := range map[string]int{"the game's name": names + 2, "the rules": names + 3 + 17} {
		terms := Terms{Version: 1, Host: host}.Encode()
		if terms[at] = 0xff; !errors.Is(second(ParseTerms(terms)), ErrNotTerms) {
			t.Errorf("the length of %s is not checked", what)
		}
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string][2]bool{
		"Wren": {true, true}, "": {true, true}, strings.Repeat("x", 64): {true, true}, strings.Repeat("x", 65): {false, false},
		"山田\u3000太郎": {false, true}, "علی\u200cرضا": {false, true}, "ශ්\u200dරී": {false, true}, strings.Repeat("ก", 64): {false, true},
		"\x1b[2J": {}, "a\nb": {}, "\u009b2J": {}, "\u202eabc": {}, "a\u2028b": {}, "\u2067a": {}, "\xff": {},
	} {
		if got := [2]bool{CheckName(name, 1) == nil, CheckName(name, 2) == nil}; got != want {
			t.Errorf("%q is taken by the two versions: %v", name, got)
		}
	}
}

func second(_ Terms, err error) error { return err }
