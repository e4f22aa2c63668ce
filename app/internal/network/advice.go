package network

import (
	"errors"
	"fmt"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/app/stdio"
	"example.com/mentalpoker/internal/durable"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/relay"
)

// advice says what to do about each known failure. The first that matches applies.
var advice = []struct {
	err  error
	text string
}{
	{relay.ErrInvite, "copy the whole invite again, or ask the host for it"},
	{relay.ErrVersion, "everyone at a table, and its relay, needs the same version of ${program}"},
	{relay.ErrUnreachable, "check that the host or relay is running, and that its address can be reached from here"},
	{relay.ErrNoTable, "it has ended or expired, so ask the host for a new invite"},
	{relay.ErrDamaged, "nothing stored here was changed, so the same command goes on if whoever runs the relay can restore the table"},
	{relay.ErrDenied, "check that the address is that of the relay on which the table was opened"},
	{relay.ErrKeyFile, "restore it from a backup of the --state folder, since the relay knows the seat by nothing else"},
	{relay.ErrReplaced, "another process has a copy of this --state folder, and only one may play the seat"},
	{relay.ErrLimit, "ask whoever runs the relay to raise it, or use another"},
	{relay.ErrLayout, "an honest seat could be timed out there, so do not play; the host needs the same version of ${program}"},
	{relay.ErrWatchOnly, "use '${program} watch', or ask the host for the player invite"},
	{protocol.ErrFull, "'${program} watch' follows it with the same invite; to return to your seat, give the same --state as before"},
	{protocol.ErrRewound, "the relay has lost or changed entries, and playing on could show your cards"},
	{protocol.ErrStalled, "its players may have gone; if they come back, the same command follows it again and completes the same --log"},
	{session.ErrBusy, "stop that process, or give this one a --state folder of its own"},
	{logfile.ErrDiffers, "a log is never overwritten, so give --log another name"},
	{stdio.ErrEndOfInput, "the seat is kept, so run the same command again before it is timed out"},
	{stdio.ErrNotReading, "run the same command again to go on"},
}

// advised adds what to do about a failure of the storage, the network or the table.
func (f commonFlags) advised(program cli.Program, err error) error {
	if durable.IsDiskFull(err) {
		return fmt.Errorf("%w: nothing is lost: free some space, and run the same command again", err)
	}
	for _, known := range advice {
		if errors.Is(err, known.err) {
			return fmt.Errorf("%w: %s", err, strings.ReplaceAll(known.text, "${program}", program.Name))
		}
	}
	if _, ok := errors.AsType[*session.StorageError](err); ok {
		return fmt.Errorf("--state: %w: choose a folder that can be written", err)
	}
	if refusal, ok := errors.AsType[*session.ConsentError](err); ok {
		var flags []string
		for _, risk := range refusal.Risks {
			flags = append(flags, "--allow-"+string(risk))
		}
		return fmt.Errorf("%w: add %s to sit down all the same", err, strings.Join(flags, " and "))
	}
	return err
}
