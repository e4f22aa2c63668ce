package relay

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/internal/secret"
)

const goldenData = "a message of the protocol"

var (
	goldenInvite = Invite{material: secret.Hide([]byte("twenty secret bytes!")), servers: []string{"relay.example:7352"}}
	goldenNonce  = [24]byte([]byte("a nonce of 24 bytes, too"))
	goldenPlace  = ed25519.NewKeyFromSeed([]byte("a place key's seed of 32 bytes.."))
)

// The golden file pins version 1: a change to it needs a new Version.
func TestGoldenFormats(t *testing.T) {
	k := goldenInvite.keys()
	login := newLogin(k, goldenPlace)
	got := fmt.Sprintf("%s\n%s\n%s\n%x\n%s\n%x\n", goldenInvite.Reveal(), goldenInvite.Watching().Reveal(), k.table, k.sealWith(goldenNonce, []byte(goldenData)),
		login.encode(), login.sign([]byte("a nonce"), k.own, goldenPlace))
	want := string(must(os.ReadFile("testdata/v1.txt")))
	if !slices.Equal(strings.Fields(got), strings.Fields(want)) {
		t.Fatalf("got\n%s", got)
	}
	lines := strings.Fields(want)
	for i, text := range lines[:2] {
		invite := must(ParseInvite(text))
		data, ok := invite.keys().open(must(hex.DecodeString(lines[3])))
		if !ok || string(data) != goldenData || invite.CanPlay() != (i == 0) || invite.Servers() != "relay.example:7352" || invite.Table() != lines[2] {
			t.Errorf("invite %d opens %q, %v", i, data, ok)
		}
	}
}

func TestInviteSurvivesPasting(t *testing.T) {
	text := goldenInvite.Reveal()
	for _, pasted := range []string{
		"  " + text + " \r\n", "\ufeff" + text, text[:30] + "\n  " + text[30:], strings.ToUpper(text),
		`"` + text + `"`, "“" + text + "”.", "`" + text + "`", "\u00a0" + text + "\u200b",
	} {
		if invite, err := ParseInvite(pasted); err != nil || invite.Reveal() != text {
			t.Errorf("%q: %v", pasted, err)
		}
	}
}

func TestDamagedInvitesAreRefusedUnquoted(t *testing.T) {
	for _, text := range []string{goldenInvite.Reveal(), goldenInvite.Watching().Reveal()} {
		wrong := []string{text + "a", text + text, strings.NewReplacer("play", "watch", "watch", "play").Replace(text)}
		for i := range text {
			other := map[bool]string{true: "b", false: "a"}[text[i] == 'a']
			wrong = append(wrong, text[:i], text[:i]+other+text[i+1:])
		}
		for _, w := range wrong {
			if _, err := ParseInvite(w); !errors.Is(err, ErrInvite) || strings.Contains(err.Error(), text[12:20]) {
				t.Errorf("%q: %v", w, err)
			}
		}
	}
	_, err := ParseInvite("mp2-anything")
	wantError(t, err, ErrVersion)
	if _, err := ParseInvite(" \n"); err == nil || !strings.Contains(err.Error(), "empty") {
		t.Errorf("with no text: %v", err)
	}
	// A word of neither kind would have no key, whatever its checksum.
	body := []byte("a:1")
	_, err = ParseInvite("mp1-other-" + inviteEncoding.EncodeToString(append(body, inviteChecksum("other", body)...)))
	wantError(t, err, ErrInvite)
	short := append([]byte("ab"), inviteChecksum(playWord, []byte("ab"))...)
	_, err = ParseInvite("mp1-play-" + inviteEncoding.EncodeToString(short))
	wantError(t, err, ErrInvite)
}

func TestInviteHoldsOnlyPlainAddresses(t *testing.T) {
	invite := must(NewInvite("nats://user:password@a.example, tls://b.example:1/,[::1]:2"))
	if got := must(ParseInvite(invite.Reveal())).Servers(); got != "a.example:4222,tls://b.example:1,[::1]:2" {
		t.Errorf("got %q", got)
	}
	for _, address := range []string{"", "a\x1b[2J:1", "a\u009b2J:1", "http://a:1", "a:0", "a:65536", "a:1/path", strings.Repeat("a:1,", 8) + "a:1"} {
		if _, err := NewInvite(address); err == nil {
			t.Errorf("NewInvite accepts %q", address)
		}
		if _, err := ParseInvite(Invite{material: goldenInvite.material, servers: []string{address}}.Reveal()); err == nil {
			t.Errorf("ParseInvite accepts %q", address)
		}
	}
}

func TestInviteHasOneSpelling(t *testing.T) {
	for _, address := range []string{"nats://a:1", "user:password@a:1", "a"} {
		_, err := ParseInvite(Invite{material: goldenInvite.material, servers: []string{address}}.Reveal())
		wantError(t, err, ErrInvite)
	}
}

func TestInviteIsNotPrintedByAccident(t *testing.T) {
	hidden := struct{ invite Invite }{goldenInvite}
	if got := fmt.Sprintf("%v %+v %s", goldenInvite, hidden, hidden); !strings.HasPrefix(got, "[secret]") || strings.Contains(got, "twenty") || strings.Contains(got, "116 119") {
		t.Errorf("got %s", got)
	}
	if _, err := json.Marshal(goldenInvite); err == nil {
		t.Error("it marshals")
	}
}

// signed completes an envelope as a hostile player could.
func signed(k keys, envelope []byte) []byte {
	digest := domain.Sum(labelEnvelope, envelope)
	return append(envelope, ed25519.Sign(k.own, digest[:])...)
}

func TestOnlyAPlayersEnvelopeOpens(t *testing.T) {
	k := goldenInvite.keys()
	envelope := k.seal([]byte(goldenData))
	wrong := [][]byte{goldenInvite.Watching().keys().seal(nil), must(NewInvite("a:1")).keys().seal(nil), append(envelope[:len(envelope):len(envelope)], 0)}
	otherVersion := append([]byte{Version + 1}, envelope[1:len(envelope)-ed25519.SignatureSize]...)
	wrong = append(wrong, signed(k, otherVersion))
	for i := range envelope {
		flipped := slices.Clone(envelope)
		flipped[i] ^= 1
		wrong = append(wrong, flipped, envelope[:i])
	}
	for i, w := range wrong {
		if _, ok := k.open(w); ok {
			t.Fatalf("envelope %d opens", i)
		}
	}
}

func TestShortMessagesLookAlike(t *testing.T) {
	k := goldenInvite.keys()
	empty, full := k.seal(nil), k.seal(make([]byte, padUnit-lengthSize))
	if len(empty) != len(full) || bytes.Equal(empty, k.seal(nil)) {
		t.Errorf("sizes %d and %d, or a repeated nonce", len(empty), len(full))
	}
}

func FuzzParseInvite(f *testing.F) {
	f.Add(goldenInvite.Reveal(), "a:1")
	f.Add(goldenInvite.Watching().Reveal(), "tls://[::1]:2,b")
	f.Fuzz(func(t *testing.T, text, address string) {
		// The second gets past the checksum, as a hostile host's invite would.
		for _, text := range []string{text, Invite{material: goldenInvite.material, servers: []string{address}}.Reveal()} {
			invite, err := ParseInvite(text)
			if err != nil {
				continue
			}
			again, err := ParseInvite(invite.Reveal())
			if err != nil || again.Reveal() != invite.Reveal() || invite.Watching().Table() != invite.Table() ||
				strings.ContainsFunc(invite.Servers(), func(r rune) bool { return !unicode.IsPrint(r) || r == '@' }) {
				t.Fatalf("%q: %v", text, err)
			}
		}
	})
}

func FuzzOpenEnvelope(f *testing.F) {
	k := goldenInvite.keys()
	f.Add(k.sealWith(goldenNonce, []byte(goldenData)))
	for _, start := range []string{"\x00\x00\x00\x01a", "\x00\x00\x00\x01ab", "\xff\xff\xff\xff", "\x00\x00\x03\xfd"} {
		f.Add([]byte(start))
	}
	f.Add(make([]byte, padUnit+1))
	f.Fuzz(func(t *testing.T, b []byte) {
		if data, ok := k.open(k.seal(b)); !ok || !bytes.Equal(data, b) {
			t.Fatal("no round trip")
		}
		if data, ok := k.open(b); ok && string(data) != goldenData {
			t.Fatal("a forgery opens")
		}
		// A hostile player can seal any plaintext, and only the canonical one may open.
		plain := append(slices.Clone(b), make([]byte, -len(b)&(padUnit-1))...)
		envelope := signed(k, k.aead.Seal(append([]byte{Version}, goldenNonce[:]...), goldenNonce[:], plain, []byte(k.table)))
		if data, ok := k.open(envelope); ok && !bytes.Equal(k.sealWith(goldenNonce, data), envelope) {
			t.Fatal("a second encoding opens")
		}
	})
}
