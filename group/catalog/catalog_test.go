package catalog

import (
	"errors"
	"strings"
	"testing"
)

func TestEachNameFindsItsGroup(t *testing.T) {
	for i, name := range Names() {
		g, err := Lookup(name)
		if err != nil || g.Info().Name != name || All()[i].Info().Name != name {
			t.Errorf("%s: got %v, %v", name, g, err)
		}
	}
	if _, err := Lookup("modp14"); !errors.Is(err, ErrUnknown) || !strings.Contains(err.Error(), "modp2048") {
		t.Errorf("an unknown name gave %v", err)
	}
}
