package group_test

import (
	"crypto/rand"
	"fmt"

	"example.com/mentalpoker/group/catalog"
)

// Powers commute, which is all that the cipher needs of a group.
func Example() {
	g, err := catalog.Lookup("modp2048")
	if err != nil {
		fmt.Println(err)
		return
	}
	cards := g.Hash("example", []byte("ace"), []byte("king"))
	keys := g.Field().Draw(rand.Reader, 2)
	a, b := keys.At(0), keys.At(1)

	sent := cards.Exp(a).Exp(b).Append(nil)
	received, err := g.Decode(sent, 2)
	fmt.Println(len(sent), "bytes:", err)
	fmt.Println(received.Exp(a.Inverse()).Equal(cards.Exp(b)), a)
	// Output:
	// 512 bytes: <nil>
	// true [secret]
}
