package circl_test

import (
	"fmt"

	"example.com/mentalpoker/group/circl"
)

func ExampleP256() {
	fmt.Printf("%x\n", circl.P256().Generator().Append(nil))
	// Output: 036b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296
}
