package cipher_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/group/modp"
	"example.com/mentalpoker/group/ristretto255"
)

func marshal(d cipher.Deck) []byte { return d.Elements().Append(nil) }

func TestLayersComeOffInAnyOrder(t *testing.T) {
	for _, g := range catalog.All() {
		tokens, a, b := cipher.NewTokens(g, 3), cipher.NewKey(g), cipher.NewKey(g)
		sent, _ := b.Shuffle(a.Shuffle(tokens.Deck())).MarshalBinary()
		deck, err := cipher.ParseDeck(g, sent, 3)
		if err != nil {
			t.Fatal(err)
		}
		faces, err := tokens.Verify(deck, b, a)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := tokens.Faces(b.Decrypt(a.Decrypt(deck))); err != nil || !slices.Equal(got, faces) {
			t.Errorf("%s: dealt %v, %v, but the showdown has %v", g.Info().Name, got, err, faces)
		}
		card := b.DecryptCard(deck.Card(2))
		if _, err := tokens.Face(card); !errors.Is(err, cipher.ErrNotToken) {
			t.Errorf("a card under one layer gave %v", err)
		}
		sent, _ = card.MarshalBinary()
		if parsed, err := cipher.ParseCard(g, sent); err != nil || !parsed.Equal(a.EncryptCard(tokens.Deck().Card(faces[2]))) {
			t.Errorf("a card does not round-trip: %v", err)
		}
		if face, err := tokens.Face(a.DecryptCard(card)); err != nil || face != faces[2] {
			t.Errorf("got face %d, %v, want %d", face, err, faces[2])
		}
	}
}

func TestAnyBignumLibraryCanCheckModp(t *testing.T) {
	g := modp.New2048()
	p := g.Field().Order()
	p.Lsh(p, 1).Add(p, big.NewInt(1))
	key, deck := cipher.NewKey(g), cipher.NewTokens(g, 1).Deck()
	m, k := new(big.Int).SetBytes(marshal(deck)), new(big.Int).SetBytes(key.Exponent())
	if k.BitLen() < 1980 || big.Jacobi(m, p) != 1 || !bytes.Equal(m.Exp(m, k, p).FillBytes(make([]byte, 256)), marshal(key.Encrypt(deck))) {
		t.Error("a ciphertext is not m^k mod p, for a residue m and a full-length k")
	}
}

func TestKeyRange(t *testing.T) {
	g := ristretto255.New()
	f := g.Field()
	for _, good := range [][]byte{f.Uint(2).Bytes(), f.Uint(1).Neg().Bytes()} {
		if key, err := cipher.KeyFromExponent(g, good); err != nil || !bytes.Equal(key.Exponent(), good) {
			t.Errorf("%x: %v", good, err)
		}
	}
	for _, bad := range [][]byte{nil, {2}, f.Uint(0).Bytes(), f.Uint(1).Bytes(), f.Order().Bytes()} {
		if _, err := cipher.KeyFromExponent(g, bad); !errors.Is(err, cipher.ErrKey) {
			t.Errorf("%x: got %v", bad, err)
		}
	}
	stream := make([]byte, 3*48) // 0, 1, 2
	stream[2*48-1], stream[3*48-1] = 1, 2
	if !cipher.DrawKey(g, bytes.NewReader(stream)).Scalar().Equal(f.Uint(2)) {
		t.Error("DrawKey did not pass over 0 and 1")
	}
}

func TestSecretsAreNotPrinted(t *testing.T) {
	g := ristretto255.New()
	key, order := cipher.NewKey(g), cipher.DrawPermutation(rand.NewChaCha8([32]byte{}), 52)
	type hidden struct {
		key   cipher.Key
		order cipher.Permutation
	}
	others := hidden{cipher.NewKey(g), cipher.DrawPermutation(rand.NewChaCha8([32]byte{1}), 52)}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%d", "%x", "%q"} {
		if got := fmt.Sprintf(verb+verb+verb, key, &key, order); got != strings.Repeat("[secret]", 3) {
			t.Errorf("%s printed %s", verb, got)
		}
		if got := fmt.Sprintf(verb, hidden{key, order}); got != fmt.Sprintf(verb, others) {
			t.Errorf("%s printed unexported fields as %s", verb, got)
		}
	}
	if b, err := json.Marshal(struct{ Key cipher.Key }{key}); err == nil {
		t.Errorf("a key was saved as %s", b)
	}
	if got := fmt.Sprint(cipher.NewTokens(g, 2).Deck().Card(1)); got != "[1 of ristretto255]" {
		t.Errorf("a decrypted card printed as %s", got)
	}
}

func TestVerifySaysWhatIsWrong(t *testing.T) {
	g := ristretto255.New()
	tokens, key := cipher.NewTokens(g, 4), cipher.NewKey(g)
	five := key.Encrypt(cipher.NewTokens(g, 5).Deck()).Elements()
	for want, indices := range map[string][]int{
		"it has 3 cards, not 4":              {0, 1, 2},
		"positions 1 and 3 both hold card 2": {0, 2, 1, 2},
		"position 2 is not a card":           {0, 1, 4, 3},
		"a key is wrong or missing":          {4, 4, 4, 4},
	} {
		deck, _ := cipher.ParseDeck(g, five.Gather(indices).Append(nil), len(indices))
		if _, err := tokens.Verify(deck, key); !errors.Is(err, cipher.ErrDeck) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := cipher.ParseDeck(g, five.Append(nil), 4); !errors.Is(err, group.ErrEncoding) {
		t.Errorf("five cards parsed as four: %v", err)
	}
}

func TestNoProductOfCardsIsACard(t *testing.T) {
	for _, g := range []group.Group{modp.New2048(), ristretto255.New()} {
		const n = 52
		deck, size := cipher.NewKey(g).Shuffle(cipher.NewTokens(g, n).Deck()).Elements(), g.Info().ElementSize
		inDeck := map[string]bool{}
		for card := range slices.Chunk(deck.Append(nil), size) {
			inDeck[string(card)] = true
		}
		if len(inDeck) != n {
			t.Fatal("a ciphertext repeats")
		}
		for i := range n {
			for product := range slices.Chunk(deck.Mul(deck.Gather(slices.Repeat([]int{i}, n))).Append(nil), size) {
				if inDeck[string(product)] {
					t.Fatalf("a product with card %d is in the deck", i)
				}
			}
		}
	}
}

// With 23 degrees of freedom, a fair shuffle exceeds 100 less than once in 10^10
// runs. Swapping each card with any position, the classic mistake, gives about 200.
func TestOneShuffleIsUnbiased(t *testing.T) {
	const orders, rounds = 24, 6000
	g := ristretto255.New()
	tokens, key := cipher.NewTokens(g, 4), cipher.NewKey(g)
	encrypted := marshal(key.Encrypt(tokens.Deck()))
	counts := map[[4]int]float64{}
	for range rounds {
		var order [4]int
		for i, card := range slices.Collect(slices.Chunk(marshal(key.Shuffle(tokens.Deck())), 32)) {
			order[i] = bytes.Index(encrypted, card)
		}
		counts[order]++
	}
	chiSquare := 0.0
	for _, count := range counts {
		chiSquare += (count - rounds/orders) * (count - rounds/orders) / (rounds / orders)
	}
	if len(counts) != orders || chiSquare > 100 {
		t.Errorf("%d orders, with χ² = %.0f", len(counts), chiSquare)
	}
}

func TestPermutations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	f := group.NewField(big.NewInt(1<<31 - 1))
	for n := range 140 {
		order := random.Perm(n)
		chosen, err := cipher.NewPermutation(order)
		if err != nil {
			t.Fatal(err)
		}
		// Tags whose ranks are the order, with ties in their high halves.
		tags, values := make([]byte, 16*n), make([]uint64, n)
		for i, rank := range order {
			tags[16*i], tags[16*i+15], values[i] = byte(rank/4), byte(rank%4), uint64(i)
		}
		drawn := cipher.DrawPermutation(bytes.NewReader(tags), n)
		indices, scalars := chosen.Indices(), drawn.Scalars(f, f.Uints(values, uint64(n)))
		for i, from := range order {
			if indices[i] != uint64(from) || !scalars.At(i).Equal(f.Uint(uint64(from))) {
				t.Fatalf("%d cards: position %d does not come from %d", n, i, from)
			}
		}
	}
	for _, bad := range [][]int{{1}, {0, 0}, {-1, 0}, {0, 2}} {
		if _, err := cipher.NewPermutation(bad); err == nil {
			t.Errorf("%v was taken for a permutation", bad)
		}
	}
}

func TestPermutationsComposeAndInvert(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, n := range []int{0, 1, 2, 7, 52} {
		p, q := cipher.DrawPermutation(random, n), cipher.DrawPermutation(random, n)
		first, second, both, inverse := p.Indices(), q.Indices(), p.Then(q).Indices(), p.Inverse().Indices()
		for i := range n {
			if both[i] != first[second[i]] || inverse[first[i]] != uint64(i) {
				t.Fatalf("%v then %v is %v, and the first's inverse is %v", first, second, both, inverse)
			}
		}
	}
}

func Example() {
	g := ristretto255.New()
	tokens, alice, bob := cipher.NewTokens(g, 52), cipher.NewKey(g), cipher.NewKey(g)
	deck := bob.Shuffle(alice.Shuffle(tokens.Deck()))

	forAlice := bob.DecryptCard(deck.Card(0))
	face, _ := tokens.Face(alice.DecryptCard(forAlice))

	faces, err := tokens.Verify(deck, alice, bob)
	fmt.Println(faces[0] == face, err)
	// Output: true <nil>
}
