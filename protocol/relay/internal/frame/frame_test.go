package frame

import (
	"bytes"
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/hpke"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"example.com/mentalpoker/protocol/hold"
)

var (
	goldenKey      = ed25519.NewKeyFromSeed([]byte("a key's seed, which has 32 bytes"))
	goldenPublic   = goldenKey.Public().(ed25519.PublicKey)
	goldenRelay, _ = ecdh.X25519().NewPrivateKey([]byte("the relay's own key, of 32 bytes"))
	goldenLayout   = Layout{Places: 6, Entry: 16745, TimeLimit: 60e9, Open: true}
	goldenDeposit  = hold.NewDeposit(hold.Ticket{Tag: [32]byte{1}, Keys: []ed25519.PublicKey{goldenPublic}, Size: 9}, goldenKey, []byte("envelope"))
)

func goldenFrames() []Head {
	key := [32]byte(goldenPublic)
	request := Request{Version: Version, Player: key, Watcher: [32]byte{2}, Seat: key, Run: 3, Create: goldenLayout}
	request.Token = request.TokenProof([32]byte{4}, "token")
	return []Head{
		&Hello{Version, true, [32]byte{4}, 5, 6, 7}, request.Sign([32]byte{4}, goldenKey, goldenKey),
		&Welcome{goldenLayout, [32]byte{8}, true, false, 9, Pong{10, 11}}, &Refusal{Damaged}, &Read{12}, &Entry{13, 14, hold.MarkRelease},
		&Taken{15}, &Write{16, Deposit, 17, 18}, &Ack{19, NotStored, 20, 21}, &Ping{}, &Pong{22, 23},
	}
}

// The golden file has one frame of each kind, a release, and an encrypted deposit. A
// change to it needs a new Version.
func TestGoldenFrames(t *testing.T) {
	file, err := os.ReadFile("testdata/v2.txt")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, head := range goldenFrames() {
		message := Encode(head, []byte("body"))
		got = append(got, hex.EncodeToString(message))
		if decoded, body, err := Decode(message); err != nil || !reflect.DeepEqual(decoded, head) || string(body) != "body" {
			t.Errorf("%T comes back as %v, %q, %v", head, decoded, body, err)
		}
		if _, _, err := Decode(message[:len(message)-5]); !errors.Is(err, ErrMalformed) {
			t.Errorf("%T, cut short, gives %v", head, err)
		}
	}
	got = append(got, hex.EncodeToString(EncodeRelease(9, hold.Release{Ticket: hold.ID{1}, Deposits: [][]byte{{2}, nil}})))
	want := strings.Fields(string(file))
	if len(want) != len(got)+1 || !reflect.DeepEqual(got, want[:len(got)]) {
		sealed, _ := SealDeposit(goldenRelay.PublicKey().Bytes(), "table", goldenPublic, goldenDeposit)
		t.Fatalf("they are now\n%s\n%x", strings.Join(got, "\n"), sealed)
	}
	sealed, _ := hex.DecodeString(want[len(got)])
	if d, err := OpenDeposit(goldenRelay, "table", goldenPublic, sealed); err != nil || fmt.Sprint(d) != fmt.Sprint(goldenDeposit) {
		t.Errorf("the deposit opens as %v, %v", d, err)
	}
}

func TestDepositShowsNothingOnItsWay(t *testing.T) {
	sealed, err := SealDeposit(goldenRelay.PublicKey().Bytes(), "table", goldenPublic, goldenDeposit)
	if err != nil || bytes.Contains(sealed, goldenDeposit.Data) || bytes.Contains(sealed, goldenDeposit.Signature[:8]) {
		t.Errorf("got %x, %v", sealed, err)
	}
	if _, err := SealDeposit(make([]byte, 32), "table", goldenPublic, goldenDeposit); err == nil {
		t.Error("it is encrypted to a key that anyone has")
	}
}

func FuzzDecode(f *testing.F) {
	for _, head := range goldenFrames() {
		f.Add(Encode(head, []byte("body")))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		_, _, _ = ParseRelease(message)
		head, body, err := Decode(message)
		if err != nil {
			return
		}
		if again, rest, err := Decode(Encode(head, body)); err != nil || !reflect.DeepEqual(again, head) || !bytes.Equal(rest, body) {
			t.Fatalf("%v comes back as %v, %v", head, again, err)
		}
		if login, ok := head.(*Login); ok {
			if _, err := login.Verify([32]byte{5}); err == nil && login.Seat == [32]byte(goldenPublic) {
				t.Fatal("a login for another nonce is accepted")
			}
		}
	})
}

// A hostile player can encrypt anything to the relay.
func FuzzOpenDeposit(f *testing.F) {
	ticket := goldenDeposit.Ticket.Encode()
	f.Add(bytes.Join([][]byte{goldenPublic, goldenDeposit.Signature, {0, byte(len(ticket))}, ticket}, nil))
	f.Add([]byte{})
	key, _ := hpke.NewDHKEMPublicKey(goldenRelay.PublicKey())
	f.Fuzz(func(t *testing.T, plain []byte) {
		sealed, _ := hpke.Seal(key, hpke.HKDFSHA256(), hpke.ChaCha20Poly1305(), depositContext("table", nil), plain)
		d, err := OpenDeposit(goldenRelay, "table", nil, sealed)
		if err == nil && d.Key.Equal(goldenPublic) && d.Ticket.ID() != goldenDeposit.Ticket.ID() {
			t.Fatal("a signature serves for another ticket")
		}
	})
}
