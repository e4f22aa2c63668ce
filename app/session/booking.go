package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"example.com/mentalpoker/game"
)

// bookingVersion numbers the format of a booking. testdata has one of each version.
const bookingVersion = 2

// ErrBooking reports a host's record of its table that cannot be read.
var ErrBooking = errors.New("the host's record of its unfinished table cannot be read")

var errDamagedBooking = fmt.Errorf("%w: it is damaged", ErrBooking)

// A booking is what a host stores in order to resume its table. It is saved once
// the table is ready for guests, so whatever fails before that leaves nothing to resume.
type booking struct {
	Version int    `json:"version"`
	Invite  string `json:"invite"`
	// Address is where the host's own relay listens, with the port that it was given.
	Address string  `json:"address,omitempty"`
	Choices Choices `json:"choices"`
}

// Choices are what a host asked for, which must be the same for it to resume the
// table. They are plain values, not the table's encoded terms or their wording,
// either of which a later release may change.
type Choices struct {
	Game string `json:"game"`
	// Options has the value of each of the game's options, "players" among them.
	Options   game.Values   `json:"options"`
	Group     string        `json:"group"`
	TimeLimit time.Duration `json:"timeLimit"`
	Bots      int           `json:"bots"`
	// OwnRelay says that the relay runs in the host's process. Listen and Advertise
	// are as in [OwnRelay].
	OwnRelay  bool   `json:"ownRelay"`
	Listen    string `json:"listen,omitempty"`
	Advertise string `json:"advertise,omitempty"`
}

// sameAs reports whether wanted asks for the table that was stored with c. An option
// that the game has gained since then must be left at its default.
func (c Choices) sameAs(wanted Choices, definition game.Definition) bool {
	for _, option := range definition.AllOptions() {
		for _, number := range option.Numbers() {
			stored, found := c.Options[number.Name]
			if !found {
				stored = option.Default
			}
			if stored != wanted.Options[number.Name] {
				return false
			}
		}
	}
	return c.Game == wanted.Game && c.Group == wanted.Group && c.TimeLimit == wanted.TimeLimit && c.Bots == wanted.Bots &&
		c.OwnRelay == wanted.OwnRelay && c.Listen == wanted.Listen && c.Advertise == wanted.Advertise
}

// An UnfinishedError reports that the storage holds a table other than the one that
// the host asked for.
type UnfinishedError struct {
	// Choices are those that would resume it.
	Choices Choices
}

// Error names the unfinished table's game.
func (e *UnfinishedError) Error() string {
	return fmt.Sprintf("an unfinished table of %q is stored, with other terms", e.Choices.Game)
}

func parseBooking(stored []byte) (b booking, err error) {
	// The version is read alone, since a later one may give the other fields new types.
	var head struct{ Version int }
	switch {
	case json.Unmarshal(stored, &head) != nil:
		return b, errDamagedBooking
	case head.Version == 1:
		return migrateBooking(stored)
	case head.Version != bookingVersion:
		return b, fmt.Errorf("%w: it has version %d, and this program reads up to version %d", ErrBooking, head.Version, bookingVersion)
	case json.Unmarshal(stored, &b) != nil:
		return b, errDamagedBooking
	}
	return b, nil
}
