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

	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

const (
	goldenData = "a message of the protocol"
	padUnit    = 256
)

var (
	goldenInvite = inviteAt("relay.example:7352")
	goldenNonce  = [24]byte([]byte("a nonce of 24 bytes, too"))
	goldenSeat   = seatKey{Seed: [32]byte([]byte("a seat key's seed, of 32 bytes.."))}
)

func inviteAt(address string) Invite {
	return newInvite(Version, []byte("twenty secret bytes!"), []string{address}, pinOf([32]byte{1}))
}

// The golden files pin each version: a change to one needs a new Version. Their first
// lines are the two invites, the table's name and an envelope.
func TestGoldenFormats(t *testing.T) {
	for version := 1; version <= Version; version++ {
		invite := newInvite(version, goldenInvite.material(), goldenInvite.servers, *goldenInvite.pin.Load())
		k := invite.keys()
		got := []string{invite.Reveal(), invite.Watching().Reveal(), k.table, hex.EncodeToString(k.sealWith(goldenNonce, []byte(goldenData)))}
		if version > 1 {
			mark := &Log{keys: k, at: position{7, 8}, copy: logCopy{at: logfile.Cursor{Offset: 9, Records: 7, Sum: 10}}}
			got = append(got, hex.EncodeToString(goldenSeat.encode()), hex.EncodeToString(mark.Bookmark()))
		}
		lines := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("testdata/v%d.txt", version)))))
		if !slices.Equal(got, lines) {
			t.Fatalf("version %d is now\n%s", version, strings.Join(got, "\n"))
		}
		for i, text := range lines[:2] {
			parsed := must(ParseInvite(text))
			data := parsed.keys().open(must(hex.DecodeString(lines[3])))
			if string(data) != goldenData || parsed.CanPlay() != (i == 0) || parsed.Version() != version ||
				parsed.Servers() != "relay.example:7352" || parsed.Table() != lines[2] || parsed.Reveal() != text {
				t.Errorf("invite %d of version %d opens %q", i, version, data)
			}
		}
	}
}

func TestDamagedSeatKeyIsNeverTakenForAnother(t *testing.T) {
	stored := goldenSeat.encode()
	for _, good := range [][]byte{stored, goldenSeat.Seed[:]} {
		if key, ok := parseSeatKey(good); !ok || key != goldenSeat {
			t.Errorf("%x is refused", good)
		}
	}
	wrong := [][]byte{{}, make([]byte, 32), make([]byte, len(stored)), append(slices.Clone(stored), 0), stored[:20]}
	for i := range stored {
		flipped := slices.Clone(stored)
		flipped[i] ^= 2
		wrong = append(wrong, flipped)
	}
	for _, w := range wrong {
		if _, ok := parseSeatKey(w); ok {
			t.Errorf("%x is accepted", w)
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
	_, err := ParseInvite("mp3-anything")
	wantError(t, err, ErrVersion)
	if _, err := ParseInvite(" \n"); err == nil || !strings.Contains(err.Error(), "empty") {
		t.Errorf("with no text: %v", err)
	}
	// A word of neither kind would have no key, whatever its checksum.
	body := []byte("a:1")
	_, err = ParseInvite("mp1-other-" + inviteEncoding.EncodeToString(append(body, inviteChecksum(1, "other", body)...)))
	wantError(t, err, ErrInvite)
	short := append([]byte("ab"), inviteChecksum(1, playWord, []byte("ab"))...)
	_, err = ParseInvite("mp1-play-" + inviteEncoding.EncodeToString(short))
	wantError(t, err, ErrInvite)
}

func TestInviteHoldsOnlyPlainAddresses(t *testing.T) {
	invite := must(NewInvite("a.example, tls://b.example:1/,[::1]:2,https://c.example/poker/,http://d"))
	if got := must(ParseInvite(invite.Reveal())).Servers(); got != "a.example:7352,tls://b.example:1,[::1]:2,tls://c.example:443/poker,d:80" {
		t.Errorf("got %q", got)
	}
	for _, address := range []string{"", "a\x1b[2J:1", "a\u009b2J:1", "ftp://a:1", "nats://a:1", "a:0", "a:65536", "a:1/%1b", "a:1/p?q", "user:password@a:1", strings.Repeat("a:1,", 8) + "a:1"} {
		if _, err := NewInvite(address); err == nil {
			t.Errorf("NewInvite accepts %q", address)
		}
		if _, err := ParseInvite(inviteAt(address).Reveal()); err == nil {
			t.Errorf("ParseInvite accepts %q", address)
		}
	}
}

func TestInviteHasOneSpelling(t *testing.T) {
	for _, address := range []string{"nats://a:1", "user:password@a:1", "a"} {
		_, err := ParseInvite(inviteAt(address).Reveal())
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
	digest := frame.Sum(Version, "envelope", envelope)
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
		if k.open(w) != nil {
			t.Fatalf("envelope %d opens", i)
		}
	}
}

func TestShortMessagesLookAlike(t *testing.T) {
	k := goldenInvite.keys()
	empty, full := k.seal(nil), k.seal(make([]byte, padUnit-frame.EnvelopeLength))
	if len(empty) != len(full) || bytes.Equal(empty, k.seal(nil)) {
		t.Errorf("sizes %d and %d, or a repeated nonce", len(empty), len(full))
	}
}

func FuzzParseInvite(f *testing.F) {
	f.Add(goldenInvite.Reveal(), "a:1")
	f.Add(goldenInvite.Watching().Reveal(), "tls://[::1]:2,b")
	f.Add("<"+goldenInvite.Links()[0]+">", "tls://a:443/poker")
	f.Fuzz(func(t *testing.T, text, address string) {
		// The second gets past the checksum, as a hostile host's invite would.
		for _, text := range []string{text, inviteAt(address).Reveal()} {
			invite, err := ParseInvite(text)
			if err != nil {
				continue
			}
			again, err := ParseInvite(invite.Reveal())
			if err != nil || again.Reveal() != invite.Reveal() || invite.Watching().Table() != invite.Table() ||
				strings.ContainsFunc(invite.Servers(), func(r rune) bool { return !unicode.IsPrint(r) || r == '@' }) {
				t.Fatalf("%q: %v", text, err)
			}
			for _, link := range invite.Links() {
				if linked, err := ParseInvite(link); err != nil || linked.Reveal() != invite.Reveal() {
					t.Fatalf("%q: %v", link, err)
				}
			}
		}
	})
}

func FuzzOpenEnvelope(f *testing.F) {
	k := goldenInvite.keys()
	f.Add(k.sealWith(goldenNonce, []byte(goldenData)))
	for _, start := range []string{"\x00\x00\x00\x01a", "\x00\x00\x00\x01ab", "\xff\xff\xff\xff", "\x00\x00\x00\xfd"} {
		f.Add([]byte(start))
	}
	f.Add(make([]byte, padUnit+1))
	f.Fuzz(func(t *testing.T, b []byte) {
		if data := k.open(k.seal(b)); data == nil || !bytes.Equal(data, b) {
			t.Fatal("no round trip")
		}
		if data := k.open(b); data != nil && string(data) != goldenData {
			t.Fatal("a forgery opens")
		}
		// A hostile player can seal any plaintext, and only the canonical one may open.
		plain := append(slices.Clone(b), make([]byte, -len(b)&(padUnit-1))...)
		envelope := signed(k, k.aead.Seal(append([]byte{Version}, goldenNonce[:]...), goldenNonce[:], plain, []byte(k.table)))
		if data := k.open(envelope); data != nil && !bytes.Equal(k.sealWith(goldenNonce, data), envelope) {
			t.Fatal("a second encoding opens")
		}
	})
}
