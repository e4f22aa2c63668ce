package wire

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"

	"golang.org/x/crypto/cryptobyte"
)

const (
	stateMagic   = "mentalpoker seat"
	stateVersion = 2
)

// State is what a seat must remember across a restart. The zero State is that of
// a seat whose secrets are erased.
type State struct {
	// Seed is 32 bytes, or empty once erased.
	Seed []byte
	// Message is the seat's latest answer, if any, and Height the number of steps
	// before it. Version 1 also stored ticks and claims here.
	Message []byte
	Height  uint64
	// Counter is that of the seat's latest post or chat, and Checkpoint is where it can
	// resume from, if anywhere but the start. Version 1 has neither.
	Counter    uint64
	Checkpoint []byte
	// Committed is the latest move that the seat committed to in secret, which it must
	// be able to open. Version 1 has none.
	Committed []byte
}

// Encode returns the state behind its version, followed by a checksum.
func (s State) Encode() []byte {
	var b cryptobyte.Builder
	b.AddBytes([]byte(stateMagic))
	b.AddUint16(stateVersion)
	b.AddUint8LengthPrefixed(func(b *cryptobyte.Builder) { b.AddBytes(s.Seed) })
	b.AddUint64(s.Height)
	b.AddUint64(s.Counter)
	b.AddUint32(uint32(len(s.Checkpoint)))
	b.AddBytes(s.Checkpoint)
	b.AddUint32(uint32(len(s.Committed)))
	b.AddBytes(s.Committed)
	b.AddBytes(s.Message)
	sum := sha256.Sum256(b.BytesOrPanic())
	return append(b.BytesOrPanic(), sum[:]...)
}

// ParseState parses what Encode returned.
func ParseState(b []byte) (state State, err error) {
	rest, isState := bytes.CutPrefix(b, []byte(stateMagic))
	s := cryptobyte.String(rest)
	var version uint16
	if !isState || !s.ReadUint16(&version) {
		return state, errors.New("this is not a seat's stored state")
	}
	if version < 1 || version > stateVersion {
		return state, fmt.Errorf("the stored state has version %d, but this program knows only up to version %d", version, stateVersion)
	}
	readField := func(field *[]byte) bool {
		var length uint32
		return s.ReadUint32(&length) && s.ReadBytes(field, int(length))
	}
	ok := s.ReadUint8LengthPrefixed((*cryptobyte.String)(&state.Seed)) && s.ReadUint64(&state.Height) &&
		(version == 1 || s.ReadUint64(&state.Counter) && readField(&state.Checkpoint) && readField(&state.Committed)) &&
		s.ReadBytes(&state.Message, len(s)-sha256.Size) && sha256.Sum256(b[:len(b)-sha256.Size]) == [sha256.Size]byte(s)
	_, whole := Parse(state.Message)
	if !ok || len(state.Seed) != 0 && len(state.Seed) != 32 || len(state.Message) > 0 && !whole {
		return State{}, errors.New("the stored state is damaged")
	}
	return state, nil
}
