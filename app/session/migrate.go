package session

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"time"

	"example.com/mentalpoker/game"
)

// sentenceV1 matches the one sentence in which a version 1 booking has its host's
// choices. Only three games could be hosted then, and this is how they were worded.
const sentenceV1 = `^(?P<game>holdem|draw|gin), ` +
	`(?:stacks of (?P<stack>\d+), blinds \d+/\d+|a match to \d+)` +
	`(?:(?:, for at most| that stops after hand) (?P<hands>\d+)(?: hands?)?)?; ` +
	`(?P<players>\d+) seats with (?P<bots>\d+) bots?; (?P<group>\S+); (?P<limit>\S+) a move; ` +
	`(?:another relay|the built-in relay on (?P<listen>\S+)(?: as (?P<advertise>.+))?)$`

// migrateBooking reads a booking of version 1.
func migrateBooking(stored []byte) (booking, error) {
	var old struct{ Invite, Listen, Terms string }
	err := json.Unmarshal(stored, &old)
	sentence := regexp.MustCompile(sentenceV1) // here, so that no start-up pays for it
	found := sentence.FindStringSubmatch(old.Terms)
	if err != nil || found == nil {
		return booking{}, errDamagedBooking
	}
	part := func(name string) string { return found[sentence.SubexpIndex(name)] }
	// A number that is missing or damaged becomes 0, and the choices are then compared as usual.
	number := func(name string) int64 {
		n, _ := strconv.ParseInt(cmp.Or(part(name), "0"), 10, 64)
		return n
	}
	limit, _ := time.ParseDuration(part("limit"))
	choices := Choices{
		Game: part("game"), Options: game.Values{"players": number("players"), "hands": number("hands")},
		Group: part("group"), TimeLimit: limit, Bots: int(number("bots")),
		OwnRelay: part("listen") != "", Advertise: part("advertise"),
	}
	if part("stack") != "" {
		choices.Options["stack"] = number("stack")
	}
	if part("listen") != "loopback" {
		choices.Listen = part("listen")
	}
	return booking{Version: 1, Invite: old.Invite, Address: old.Listen, Choices: choices}, nil
}
