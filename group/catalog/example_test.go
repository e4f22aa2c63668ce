package catalog_test

import (
	"fmt"

	"example.com/mentalpoker/group/catalog"
)

func ExampleLookup() {
	g, err := catalog.Lookup("circl-p384")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(g.Info().SecurityBits, "bits, in elements of", g.Info().ElementSize, "bytes")
	// Output: 192 bits, in elements of 49 bytes
}
