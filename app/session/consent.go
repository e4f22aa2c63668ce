package session

import (
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/protocol"
)

// A Risk is a way in which a table's terms protect a player less than the default
// ones do. A host chooses the terms, so each guest must accept a risk for itself.
type Risk string

// The risks.
const (
	// Showdown is a table in [protocol.Showdown] mode.
	Showdown Risk = "showdown"
	// VariableTime is a table whose group's arithmetic is not constant-time.
	VariableTime Risk = "variable-time"
	// InTurn is a table whose dealing is [protocol.InTurn].
	InTurn Risk = "in-turn"
)

// Explain says what a player stands to lose, as a clause that follows "this table".
func (r Risk) Explain() string {
	switch r {
	case Showdown:
		return "is in showdown mode, which shows everyone all cards after each hand, folded ones too, " +
			"finds cheats only then, and lets a seat back out of a card that it has seen"
	case VariableTime:
		return "uses a group that is not constant-time, so whoever can time this machine's moves may learn its keys, and so its cards"
	default:
		return "deals in turn, so the last seat sees a card first, and can leave to have it drawn again"
	}
}

// RisksOf returns the risks of a table with these terms.
func RisksOf(config protocol.Config) []Risk {
	var risks []Risk
	// Showdown mode always deals in turn, so consent to the one covers the other.
	if config.Mode == protocol.Showdown {
		risks = append(risks, Showdown)
	} else if config.Dealing == protocol.InTurn {
		risks = append(risks, InTurn)
	}
	if !config.Group.Info().ConstantTime {
		risks = append(risks, VariableTime)
	}
	return risks
}

// A ConsentError reports risks that a guest has not accepted. No seat was taken.
type ConsentError struct{ Risks []Risk }

// Error explains each risk.
func (e *ConsentError) Error() string {
	clauses := make([]string, len(e.Risks))
	for i, risk := range e.Risks {
		clauses[i] = risk.Explain()
	}
	return fmt.Sprintf("this table %s", strings.Join(clauses, "; it also "))
}

// NeedsConsent returns the risks that [Table.Play] must be given in [Seat.Accept].
// There are none for a spectator, who has no cards; for a host, who chose the terms;
// or for a seat that is resuming, which agreed when it sat down and may have a stake.
func (t *Table) NeedsConsent() []Risk {
	if t.stage != arriving || t.host != nil {
		return nil
	}
	risks := RisksOf(t.Match.Config)
	if t.invite.Version() == 1 {
		// Such an invite opens only a stored table, from when there was no other dealing.
		return slices.DeleteFunc(risks, func(risk Risk) bool { return risk == InTurn })
	}
	return risks
}

func (t *Table) checkConsent(accepted []Risk) error {
	missing := slices.DeleteFunc(t.NeedsConsent(), func(risk Risk) bool { return slices.Contains(accepted, risk) })
	if len(missing) > 0 {
		return &ConsentError{missing}
	}
	return nil
}

// Trust says who runs the table's relay, and what that party can and cannot do.
func (t *Table) Trust() string {
	const timeOut = "It cannot read your cards or forge a move, but whoever runs it can time a player out of a pot.\n"
	if t.connection.Hosted() {
		return fmt.Sprintf("Relay: %s, run by the host, who also has a seat.\n", t.connection.Address()) + timeOut +
			"The host could also see a card first and back out of it. A relay that no player runs prevents that."
	}
	return fmt.Sprintf("Relay: %s, a shared relay by its own account, run by whoever has that address.\n", t.connection.Address()) + timeOut +
		"If the host runs it, or it sides with a player, that player could see a card first and back out of it."
}
