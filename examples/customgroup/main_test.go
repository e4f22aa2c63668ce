package main

import (
	"math/big"
	"strings"
	"testing"

	"example.com/mentalpoker/examples/internal/exampletest"
	"example.com/mentalpoker/group/grouptest"
)

func TestConformance(t *testing.T) { grouptest.Run(t, newGroup()) }

// The suite's random candidates never reach the few values of x from p upwards.
func TestUnreducedCoordinateIsRefused(t *testing.T) {
	decodes := func(x *big.Int) bool {
		_, err := newGroup().Decode(append([]byte{2}, x.FillBytes(make([]byte, 32))...), 1)
		return err == nil
	}
	if one := big.NewInt(1); !decodes(one) || decodes(new(big.Int).Add(p, one)) {
		t.Error("want x = 1 to decode, and x = p + 1 not to")
	}
}

func TestDeals(t *testing.T) {
	output := exampletest.Output(t, main)
	exampletest.WantHands(t, output, 2, 5)
	if !strings.HasSuffix(output, "example-secp256k1 is complete\n") {
		t.Errorf("got:\n%s", output)
	}
}
