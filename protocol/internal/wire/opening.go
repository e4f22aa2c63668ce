package wire

import (
	"crypto/ed25519"
	"errors"
	"fmt"

	"golang.org/x/crypto/cryptobyte"

	"example.com/mentalpoker/internal/signature"
)

// Version is the latest version of the protocol. Every earlier one is still read.
const Version = 2

const magic = "mentalpoker"

var (
	// ErrNotTerms reports a body that does not even begin like a table's terms.
	ErrNotTerms  = errors.New("not the terms of a table")
	errMalformed = errors.New("malformed message")
)

// A Member is the body of a Join.
type Member struct {
	Key  ed25519.PublicKey
	Name string
	// Verifier checks signatures under Key. It is set by parsing, which has to decode the key anyway.
	Verifier *signature.Key
}

// Encode returns the body.
func (m Member) Encode() []byte {
	return append(append([]byte(nil), m.Key...), m.Name...)
}

// ParseMember parses and checks a body, at a table of the given version.
func ParseMember(body []byte, version int) (Member, error) {
	if len(body) < ed25519.PublicKeySize {
		return Member{}, errMalformed
	}
	key, name := body[:ed25519.PublicKeySize], string(body[ed25519.PublicKeySize:])
	verifier, err := signature.ParseKey(key)
	return Member{key, name, verifier}, errors.Join(err, CheckName(name, version))
}

// Terms are the body of a Create.
type Terms struct {
	Version               uint16
	ID, GroupPrint        [32]byte
	Group, Argument, Game string
	Mode                  uint8
	Dealing               uint8 // from version 2
	Open                  uint8 // 0 or 1, from version 2
	Seats, Cards          uint16
	GameVersion           uint32
	TimeLimit             uint64 // nanoseconds
	Rules                 []byte
	Host                  Member
}

// Encode returns the body. The caller has checked the lengths.
func (t Terms) Encode() []byte {
	var b cryptobyte.Builder
	b.AddBytes([]byte(magic))
	b.AddUint16(t.Version)
	b.AddBytes(t.ID[:])
	b.AddBytes(t.GroupPrint[:])
	for _, name := range []string{t.Group, t.Argument, t.Game} {
		b.AddUint8LengthPrefixed(func(b *cryptobyte.Builder) { b.AddBytes([]byte(name)) })
	}
	b.AddUint8(t.Mode)
	if t.Version > 1 {
		b.AddUint8(t.Dealing)
		b.AddUint8(t.Open)
	}
	b.AddUint16(t.Seats)
	b.AddUint16(t.Cards)
	b.AddUint32(t.GameVersion)
	b.AddUint64(t.TimeLimit)
	b.AddUint16LengthPrefixed(func(b *cryptobyte.Builder) { b.AddBytes(t.Rules) })
	b.AddBytes(t.Host.Encode())
	return b.BytesOrPanic()
}

// ParseTerms parses a body. The caller checks the ranges.
func ParseTerms(body []byte) (t Terms, err error) {
	s := cryptobyte.String(body)
	var start []byte
	if !s.ReadBytes(&start, len(magic)) || string(start) != magic || !s.ReadUint16(&t.Version) {
		return t, ErrNotTerms
	}
	if t.Version < 1 || t.Version > Version {
		return t, fmt.Errorf("the table uses protocol version %d, but this program knows only up to version %d", t.Version, Version)
	}
	ok := s.CopyBytes(t.ID[:]) && s.CopyBytes(t.GroupPrint[:])
	for _, name := range []*string{&t.Group, &t.Argument, &t.Game} {
		var field cryptobyte.String
		ok = ok && s.ReadUint8LengthPrefixed(&field)
		*name = string(field)
	}
	ok = ok && s.ReadUint8(&t.Mode) && (t.Version == 1 || s.ReadUint8(&t.Dealing) && s.ReadUint8(&t.Open) && t.Open <= 1)
	if !ok || !s.ReadUint16(&t.Seats) || !s.ReadUint16(&t.Cards) || !s.ReadUint32(&t.GameVersion) ||
		!s.ReadUint64(&t.TimeLimit) || !s.ReadUint16LengthPrefixed((*cryptobyte.String)(&t.Rules)) {
		return t, ErrNotTerms
	}
	if t.Host, err = ParseMember(s, int(t.Version)); err != nil {
		return t, ErrNotTerms
	}
	return t, nil
}

// A Request is the body of an Ask: a member, and whether a program plays for it.
type Request struct {
	Bot bool
	Member
}

// Encode returns the body.
func (r Request) Encode() []byte {
	flags := byte(0)
	if r.Bot {
		flags = 1
	}
	return append([]byte{flags}, r.Member.Encode()...)
}

// ParseRequest parses and checks a body.
func ParseRequest(body []byte) (Request, error) {
	if len(body) == 0 || body[0] > 1 {
		return Request{}, errMalformed
	}
	member, err := ParseMember(body[1:], Version)
	return Request{body[0] == 1, member}, err
}
