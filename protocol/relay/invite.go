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
	"unicode"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/internal/secret"
)

const (
	playWord, watchWord = "play", "watch"
	checksumSize        = 4
)

var (
	inviteEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)
	inviteStart    = regexp.MustCompile(`^mp([1-9][0-9]{0,5})-`)
)

// An Invite is the address and keys of one table. Whoever has a player invite can
// take a free seat; whoever has a watch invite can only read. It prints as
// "[secret]": only Reveal gives its text. The zero Invite is not usable.
type Invite struct {
	secret.Redacted
	// material is the player secret, or else the watch secret and the players' public key.
	material secret.Box[[]byte]
	servers  []string
}

// NewInvite returns the player invite of a new table on the given servers, which
// are as for [ParseServers]. It leaves out any user name and password.
func NewInvite(servers string) (Invite, error) {
	urls, err := ParseServers(servers)
	if err != nil {
		return Invite{}, err
	}
	material := make([]byte, secretSize)
	rand.Read(material)
	return Invite{material: secret.Hide(material), servers: publicNames(urls)}, nil
}

// CanPlay reports whether this is a player invite.
func (i Invite) CanPlay() bool { return len(i.material()) == secretSize }

// Watching returns the table's watch invite.
func (i Invite) Watching() Invite {
	k := i.keys()
	return Invite{material: secret.Hide(slices.Concat(k.watchSecret, []byte(k.player))), servers: i.servers}
}

// Servers returns the relay's addresses, separated by commas.
func (i Invite) Servers() string { return strings.Join(i.servers, ",") }

// Table returns the name by which the relay knows the table. It is no secret.
func (i Invite) Table() string { return string(i.keys().table) }

func (i Invite) keys() keys {
	if i.CanPlay() {
		return playerKeys(i.material())
	}
	return watcherKeys(i.material()[:secretSize], i.material()[secretSize:])
}

// Reveal returns the text to hand to those who are invited.
func (i Invite) Reveal() string {
	word := watchWord
	if i.CanPlay() {
		word = playWord
	}
	body := append(slices.Clone(i.material()), i.Servers()...)
	return fmt.Sprintf("mp%d-%s-%s", Version, word, inviteEncoding.EncodeToString(append(body, inviteChecksum(word, body)...)))
}

func inviteChecksum(word string, body []byte) []byte {
	sum := domain.Sum(labelInvite, []byte(word), body)
	return sum[:checksumSize]
}

// ParseInvite reads an invite as people paste it: case, spaces, line breaks and
// quotes around it do not matter. Its errors never quote the text.
func ParseInvite(text string) (Invite, error) {
	text = strings.ToLower(strings.TrimFunc(strings.Map(dropBlank, text), isWrapping))
	start := inviteStart.FindStringSubmatch(text)
	switch {
	case text == "":
		return Invite{}, fmt.Errorf("%w: it is empty", ErrInvite)
	case start == nil:
		return Invite{}, fmt.Errorf("%w: it should begin with mp%d-", ErrInvite, Version)
	case start[1] != strconv.Itoa(Version):
		return Invite{}, fmt.Errorf("%w: the invite has version %s, and this program knows version %d", ErrVersion, start[1], Version)
	}
	word, digits, _ := strings.Cut(text[len(start[0]):], "-")
	size := map[string]int{playWord: secretSize, watchWord: secretSize + ed25519.PublicKeySize}[word]
	b, err := inviteEncoding.DecodeString(digits)
	end := len(b) - checksumSize
	if err != nil || size == 0 || end < size || !bytes.Equal(b[end:], inviteChecksum(word, b[:end])) ||
		inviteEncoding.EncodeToString(b) != digits {
		return Invite{}, fmt.Errorf("%w: it is cut off or mistyped", ErrInvite)
	}
	urls, err := ParseServers(string(b[size:end]))
	invite := Invite{material: secret.Hide(b[:size:size]), servers: publicNames(urls)}
	if err != nil || invite.Servers() != string(b[size:end]) {
		return Invite{}, fmt.Errorf("%w: its relay has no valid address", ErrInvite)
	}
	return invite, nil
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
