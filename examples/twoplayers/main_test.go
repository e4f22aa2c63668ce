package main

import (
	"strings"
	"testing"

	"example.com/mentalpoker/examples/internal/exampletest"
)

func TestDealsAndVerifies(t *testing.T) {
	output := exampletest.Output(t, main)
	exampletest.WantHands(t, output, 2, 5)
	if !strings.Contains(output, "each of the 52 cards once") {
		t.Errorf("no showdown check in:\n%s", output)
	}
}
