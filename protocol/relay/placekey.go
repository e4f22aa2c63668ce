package relay

import (
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol/logfile"
)

// loadPlaceKey returns the key that is stored at path, which it first makes if need
// be. With no path, it returns a new one.
func loadPlaceKey(path string) (_ ed25519.PrivateKey, err error) {
	seed := make([]byte, ed25519.SeedSize)
	rand.Read(seed)
	if path == "" {
		return ed25519.NewKeyFromSeed(seed), nil
	}
	state, err := logfile.OpenState(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, state.Close()) }()
	switch stored, err := state.Load(); {
	case err != nil:
		return nil, err
	case stored == nil:
		return ed25519.NewKeyFromSeed(seed), state.Save(seed)
	case len(stored) != len(seed):
		return nil, fmt.Errorf("%s is damaged", path)
	default:
		return ed25519.NewKeyFromSeed(stored), nil
	}
}
