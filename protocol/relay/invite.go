package relay

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base32"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"example.com/mentalpoker/internal/secret"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

const (
	playWord, watchWord = "play", "watch"
	checksumSize        = 4
)

var (
	inviteEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)
	inviteStart    = regexp.MustCompile(`^mp([1-9][0-9]{0,5})-`)
)

// A pin is the hash of the key to which a relay has a table's deposits encrypted.
// It is zero if that key is not known.
type pin [16]byte

func pinOf(key [32]byte) pin {
	sum := frame.Sum(Version, "relay key", key[:])
	return pin(sum[:])
}

// An Invite is the address and keys of one table. Whoever has a player invite can
// take a free seat; whoever has a watch invite can only read. It prints as
// "[secret]": only Reveal gives its text. The zero Invite is not usable.
type Invite struct {
	secret.Redacted
	version int
	// material is the player secret, or else the watch secret and the players' public key.
	material secret.Box[[]byte]
	servers  []string
	// pin is shared by the copies of an invite, so that Create can fill it in.
	pin *atomic.Pointer[pin]
}

func newInvite(version int, material []byte, servers []string, p pin) Invite {
	invite := Invite{version: version, material: secret.Hide(material), servers: servers, pin: new(atomic.Pointer[pin])}
	invite.pin.Store(&p)
	return invite
}

// NewInvite returns the player invite of a new table on the given servers, which are
// as for [ParseServers]. Pass it to [Create] before you reveal it: that adds the
// relay's key, without which a guest must take the relay's word for what its key is.
func NewInvite(servers string) (Invite, error) {
	addresses, err := ParseServers(servers)
	if err != nil {
		return Invite{}, err
	}
	material := make([]byte, secretSize)
	rand.Read(material)
	return newInvite(Version, material, addresses, pin{}), nil
}

// Version returns the [Version] that made the invite. An invite of version 1 opens
// only a table that version 1 stored, because no relay makes such tables any more.
func (i Invite) Version() int { return i.version }

// CanPlay reports whether this is a player invite.
func (i Invite) CanPlay() bool { return len(i.material()) == secretSize }

// Watching returns the table's watch invite. It has no pin, as a spectator makes no deposits.
func (i Invite) Watching() Invite {
	k := i.keys()
	return newInvite(i.version, slices.Concat(k.watchSecret, []byte(k.player)), i.servers, pin{})
}

// Servers returns the relay's addresses, separated by commas.
func (i Invite) Servers() string { return strings.Join(i.servers, ",") }

// Table returns the name by which the relay knows the table. It is no secret.
func (i Invite) Table() string { return i.keys().table }

func (i Invite) keys() keys {
	if i.CanPlay() {
		return playerKeys(i.version, i.material())
	}
	return watcherKeys(i.version, i.material()[:secretSize], i.material()[secretSize:])
}

// Reveal returns the text to hand to those who are invited.
func (i Invite) Reveal() string {
	word := watchWord
	if i.CanPlay() {
		word = playWord
	}
	body := slices.Concat(i.material(), i.pin.Load()[:pinSize(i.version, word)], []byte(i.Servers()))
	body = append(body, inviteChecksum(i.version, word, body)...)
	return fmt.Sprintf("mp%d-%s-%s", i.version, word, inviteEncoding.EncodeToString(body))
}

func pinSize(version int, word string) int {
	if version == 1 || word != playWord {
		return 0
	}
	return len(pin{})
}

func inviteChecksum(version int, word string, body []byte) []byte {
	sum := frame.Sum(version, "invite", []byte(word), body)
	return sum[:checksumSize]
}

// ParseInvite reads an invite or a link as people paste it: case, spaces, line breaks and
// quotes around it do not matter. Its errors never quote the text.
func ParseInvite(text string) (Invite, error) {
	text = strings.ToLower(strings.TrimFunc(strings.Map(dropBlank, withoutPage(text)), isWrapping))
	if text == "" {
		return Invite{}, fmt.Errorf("%w: it is empty", ErrInvite)
	}
	start := inviteStart.FindStringSubmatch(text)
	if start == nil {
		return Invite{}, fmt.Errorf("%w: it should begin with mp%d-", ErrInvite, Version)
	}
	version, _ := strconv.Atoi(start[1]) // the pattern allows only a few digits
	if version > Version {
		return Invite{}, fmt.Errorf("%w: the invite has version %d, and this program knows version %d", ErrVersion, version, Version)
	}

	word, digits, _ := strings.Cut(text[len(start[0]):], "-")
	size := map[string]int{playWord: secretSize, watchWord: secretSize + ed25519.PublicKeySize}[word]
	b, err := inviteEncoding.DecodeString(digits)
	pinEnd, end := size+pinSize(version, word), len(b)-checksumSize
	if err != nil || size == 0 || end < pinEnd || !bytes.Equal(b[end:], inviteChecksum(version, word, b[:end])) ||
		inviteEncoding.EncodeToString(b) != digits {
		return Invite{}, fmt.Errorf("%w: it is cut off or mistyped", ErrInvite)
	}
	servers, err := ParseServers(string(b[pinEnd:end]))
	if err != nil || strings.Join(servers, ",") != string(b[pinEnd:end]) {
		return Invite{}, fmt.Errorf("%w: its relay has no valid address", ErrInvite)
	}
	var p pin
	copy(p[:], b[size:pinEnd])
	return newInvite(version, b[:size:size], servers, p), nil
}

// dropBlank removes spaces, and invisible marks such as a byte order mark.
func dropBlank(r rune) rune {
	if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

func isWrapping(r rune) bool {
	return unicode.Is(unicode.Quotation_Mark, r) || strings.ContainsRune("`<>.", r)
}
