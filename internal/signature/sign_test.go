package signature

import (
	"bytes"
	"crypto/ed25519"
	"math/rand/v2"
	"testing"
)

func TestSignGivesTheStandardLibrarysBytes(t *testing.T) {
	random, rounds := rand.NewChaCha8([32]byte{7}), 2000
	if testing.Short() {
		rounds = 150
	}
	for n := range rounds {
		key, message := ed25519.NewKeyFromSeed(draw(random, ed25519.SeedSize)), draw(random, n%300)
		before := bytes.Clone(key)
		if got, want := Sign(key, message), ed25519.Sign(key, message); !bytes.Equal(got, want) || !bytes.Equal(key, before) {
			t.Fatalf("key %x, message %x: got %x, want %x", before, message, got, want)
		}
	}
}

func TestSignRefusesAKeyOfAnotherLength(t *testing.T) {
	for _, length := range []int{32, 63, 65} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("signed with a key of %d bytes", length)
				}
			}()
			Sign(make([]byte, length, 128), nil)
		}()
	}
}

func BenchmarkSign(b *testing.B) {
	key, message := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), make([]byte, 32)
	for name, sign := range map[string]func(ed25519.PrivateKey, []byte) []byte{"ours": Sign, "crypto/ed25519": ed25519.Sign} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				sign(key, message)
			}
		})
	}
}
