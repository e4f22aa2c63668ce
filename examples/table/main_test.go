package main

import (
	"testing"

	"example.com/mentalpoker/examples/internal/exampletest"
)

func TestDealsSixHands(t *testing.T) {
	exampletest.WantHands(t, exampletest.Output(t, main), 6, 2)
}
