// Package exampletest runs an example's main function for its test.
package exampletest

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"example.com/mentalpoker/game"
)

// Output returns what main prints. It swaps os.Stdout, so the test must not be parallel.
func Output(t *testing.T, main func()) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "stdout")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = file
	main()
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
	output, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

// WantHands checks that the output shows so many hands of that size, each as in
// "holds [As Kd]", and no card twice.
func WantHands(t *testing.T, output string, hands, size int) {
	t.Helper()
	found := regexp.MustCompile(`holds +\[(.*)\]`).FindAllStringSubmatch(output, -1)
	var all string
	for _, hand := range found {
		if cards, err := game.ParseCards(hand[1]); err != nil || len(cards) != size {
			t.Errorf("%q is not a hand of %d (%v)", hand[1], size, err)
		}
		all += hand[1] + " "
	}
	if _, err := game.ParseCards(all); err != nil || len(found) != hands {
		t.Errorf("want %d hands with no card in common (%v), got:\n%s", hands, err, output)
	}
}
