package wire

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/crypto/cryptobyte"
)

// Version is the version of the protocol and its messages.
const Version = 1

const (
	magic = "mentalpoker"
	// MaxName bounds a name, in bytes.
	MaxName = 64
)

var (
	// ErrNotTerms reports a body that does not even begin like a table's terms.
	ErrNotTerms  = errors.New("not the terms of a table")
	errMalformed = errors.New("malformed message")
)

// CheckName refuses a name that is too long, or unsafe to show in a terminal.
func CheckName(name string) error {
	if len(name) > MaxName {
		return fmt.Errorf("a name has %d bytes; the limit is %d", len(name), MaxName)
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Errorf("the name %q is not printable text", name)
	}
	return nil
}

// A Member is the body of a Join.
type Member struct {
	Key  ed25519.PublicKey
	Name string
}

// Encode returns the body.
func (m Member) Encode() []byte {
	return append(append([]byte(nil), m.Key...), m.Name...)
}

// ParseMember parses and checks a body.
func ParseMember(body []byte) (Member, error) {
	if len(body) < ed25519.PublicKeySize {
		return Member{}, errMalformed
	}
	m := Member{body[:ed25519.PublicKeySize], string(body[ed25519.PublicKeySize:])}
	return m, errors.Join(checkKey(m.Key), CheckName(m.Name))
}

// Terms are the body of a Create.
type Terms struct {
	ID, GroupPrint        [32]byte
	Group, Argument, Game string
	Mode                  uint8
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
	b.AddUint16(Version)
	b.AddBytes(t.ID[:])
	b.AddBytes(t.GroupPrint[:])
	for _, name := range []string{t.Group, t.Argument, t.Game} {
		b.AddUint8LengthPrefixed(func(b *cryptobyte.Builder) { b.AddBytes([]byte(name)) })
	}
	b.AddUint8(t.Mode)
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
	var version uint16
	if !s.ReadBytes(&start, len(magic)) || string(start) != magic || !s.ReadUint16(&version) {
		return t, ErrNotTerms
	}
	if version != Version {
		return t, fmt.Errorf("the table uses protocol version %d, but this program knows version %d", version, Version)
	}
	ok := s.CopyBytes(t.ID[:]) && s.CopyBytes(t.GroupPrint[:])
	for _, name := range []*string{&t.Group, &t.Argument, &t.Game} {
		var field cryptobyte.String
		ok = ok && s.ReadUint8LengthPrefixed(&field)
		*name = string(field)
	}
	if !ok || !s.ReadUint8(&t.Mode) || !s.ReadUint16(&t.Seats) || !s.ReadUint16(&t.Cards) || !s.ReadUint32(&t.GameVersion) ||
		!s.ReadUint64(&t.TimeLimit) || !s.ReadUint16LengthPrefixed((*cryptobyte.String)(&t.Rules)) {
		return t, ErrNotTerms
	}
	if t.Host, err = ParseMember(s); err != nil {
		return t, ErrNotTerms
	}
	return t, nil
}
