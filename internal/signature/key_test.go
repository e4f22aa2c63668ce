package signature

import (
	"bytes"
	"crypto/ed25519"
	"strings"
	"testing"
)

func TestAKeyHasOneEncoding(t *testing.T) {
	checkKey := func(public []byte) error {
		_, err := ParseKey(public)
		return err
	}
	// y = 3 is on the curve and not of small order; this is 3 + p.
	alias := append(append([]byte{0xf0}, bytes.Repeat([]byte{0xff}, 30)...), 0x7f)
	if canonical := append([]byte{3}, make([]byte, 31)...); checkKey(canonical) != nil || checkKey(alias) == nil {
		t.Errorf("got %v and %v", checkKey(canonical), checkKey(alias))
	}
	negative := append(append([]byte{3}, make([]byte, 30)...), 0x80)
	negativeZero := append(append([]byte{1}, make([]byte, 30)...), 0x80)
	if checkKey(negative) != nil || checkKey(negativeZero) == nil {
		t.Errorf("got %v and %v", checkKey(negative), checkKey(negativeZero))
	}
}

func TestAParsedKeyIsACopy(t *testing.T) {
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public := private.Public().(ed25519.PublicKey)
	key, err := ParseKey(public)
	clear(public)
	if err != nil || !key.Verify(nil, Sign(private, nil)) {
		t.Errorf("the key refuses its signature: %v", err)
	}
}

func TestAKeyIsAPoint(t *testing.T) {
	for _, public := range [][]byte{nil, make([]byte, 31), append([]byte{2}, make([]byte, 31)...)} { // no point has y = 2
		if _, err := ParseKey(public); err == nil || !strings.Contains(err.Error(), "not a canonical point") {
			t.Errorf("%x: got %v", public, err)
		}
	}
}
