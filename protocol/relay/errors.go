package relay

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

var (
	// ErrInvite reports text that is not a whole invite.
	ErrInvite = errors.New("not a usable invite")
	// ErrVersion reports an invite or a relay of a [Version] that this one cannot use.
	ErrVersion = frame.ErrVersion
	// ErrUnreachable reports a relay that does not answer.
	ErrUnreachable = errors.New("cannot reach the relay")
	// ErrDenied reports a wrong token, a request that the relay does not allow, or a
	// relay that does not have the key that the invite names.
	ErrDenied = errors.New("the relay refuses access")
	// ErrNoTable reports a table that the relay does not have.
	ErrNoTable = errors.New("the relay has no such table")
	// ErrDamaged reports a relay that has lost or changed some of a table's entries.
	ErrDamaged = errors.New("the relay's copy of this table is damaged")
	// ErrLimit reports a relay with no room for a table, a connection or an entry.
	ErrLimit = errors.New("over a limit of the relay")
	// ErrLayout reports a host who told the relay other terms than it told the players.
	ErrLayout = errors.New("the table's room on the relay does not match its terms")
	// ErrWatchOnly reports an attempt to write with a watch invite.
	ErrWatchOnly = errors.New("a watch invite cannot take a seat or write")
	// ErrKeyFile reports that the stored key, by which the relay knows a seat, is damaged.
	ErrKeyFile = errors.New("the file with this seat's key to the relay is damaged")
	// ErrReplaced reports that another process has connected with this seat's key.
	ErrReplaced = errors.New("this seat has been opened somewhere else")
)

var refusals = map[frame.Code]error{
	frame.Denied: ErrDenied, frame.NoTable: ErrNoTable, frame.Damaged: ErrDamaged,
	frame.OverLimit: ErrLimit, frame.Full: protocol.ErrFull, frame.Replaced: ErrReplaced,
}

// refusal turns a relay's code and reason into an error. Any code that is not listed
// above stands for trouble that may pass.
func refusal(code frame.Code, reason []byte) error {
	kind, known := refusals[code]
	if !known {
		kind = ErrUnreachable
	}
	return fmt.Errorf("%w: %s", kind, printable(string(reason)))
}

// printable makes a relay's words safe to show in a terminal.
func printable(text string) string {
	const longest = 300
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text[:min(len(text), longest)])
}
