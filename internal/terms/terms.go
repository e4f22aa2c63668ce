// Package terms keeps a game's rules in a table's terms, as a struct of big-endian integers.
package terms

import (
	"encoding/binary"
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol"
)

// Write returns base, completed, with a game's name, version and rules.
func Write[R any](base protocol.Config, name string, version uint32, rules R) (protocol.Config, error) {
	config, err := base.Complete()
	if err != nil {
		return config, err
	}
	config.Game, config.GameVersion = name, version
	config.Rules, err = binary.Append(nil, binary.BigEndian, rules)
	return config, err
}

// Read returns the rules of a table that plays this version of this game. They come
// from a peer, so the caller must check their values.
func Read[R any](config protocol.Config, name string, version uint32) (rules R, err error) {
	if config.Game != name || config.GameVersion != version {
		return rules, fmt.Errorf("the table plays %q version %d, not %q version %d", config.Game, config.GameVersion, name, version)
	}
	if len(config.Rules) != binary.Size(rules) {
		return rules, errors.New("the table's rules are malformed")
	}
	_, err = binary.Decode(config.Rules, binary.BigEndian, &rules)
	return rules, err
}
