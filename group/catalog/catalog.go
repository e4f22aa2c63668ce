// Package catalog finds the built-in groups by name.
package catalog

import (
	"errors"
	"fmt"
	"strings"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/circl"
	"example.com/mentalpoker/group/modp"
	"example.com/mentalpoker/group/ristretto255"
)

// ErrUnknown reports a name that is not in the catalog.
var ErrUnknown = errors.New("unknown group")

type entry struct {
	name string
	make func() group.Group
}

func entries() []entry {
	return []entry{
		{"ristretto255", ristretto255.New},
		{"modp2048", modp.New2048},
		{"modp3072", modp.New3072},
		{"modp4096", modp.New4096},
		{"circl-ristretto255", circl.Ristretto255},
		{"circl-p256", circl.P256},
		{"circl-p384", circl.P384},
		{"circl-p521", circl.P521},
	}
}

// Names lists the groups, with the recommended one first.
func Names() (names []string) {
	for _, e := range entries() {
		names = append(names, e.name)
	}
	return names
}

// All returns the groups in the order of [Names].
func All() (groups []group.Group) {
	for _, e := range entries() {
		groups = append(groups, e.make())
	}
	return groups
}

// Lookup returns the named group, or ErrUnknown with the choices.
func Lookup(name string) (group.Group, error) {
	for _, e := range entries() {
		if e.name == name {
			return e.make(), nil
		}
	}
	return nil, fmt.Errorf("%w %q: choose one of %s", ErrUnknown, name, strings.Join(Names(), ", "))
}
