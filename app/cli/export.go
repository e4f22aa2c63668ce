package cli

import (
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// An Export is a flag of audit that also writes the log's story to a file, in a
// format that the program knows.
type Export struct {
	// Flag is the flag's name, without dashes, and Help its line in the help.
	Flag, Help string
	// Create begins the file for a match, or says why that match cannot be exported.
	Create func(path Path, match game.Match) (Exporter, error)
}

// An Exporter writes one file while an audit runs.
type Exporter interface {
	// Observe is a [protocol.Observer].
	Observe(protocol.View, protocol.Event)
	// Finish closes the file. It returns a sentence on what the file holds, and any warnings.
	Finish() (summary string, warnings []string, err error)
	// Abandon removes the file, because the audit has failed.
	Abandon() error
}
