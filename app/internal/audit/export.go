package audit

import (
	"errors"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// An export is one of the program's formats, with the value of its flag.
type export struct {
	format cli.Export
	path   *cli.Path
	// open is nil unless the file is being written.
	open cli.Exporter
}

// exports acts on all the files that the user asked for.
type exports []*export

func (all exports) create(match game.Match) error {
	for _, e := range all {
		if *e.path == "" {
			continue
		}
		open, err := e.format.Create(*e.path, match)
		if err != nil {
			return err
		}
		e.open = open
	}
	return nil
}

func (all exports) observe(sees protocol.View, event protocol.Event) {
	for _, e := range all {
		if e.open != nil {
			e.open.Observe(sees, event)
		}
	}
}

// finish closes the files, and adds what they hold to the story.
func (all exports) finish(story *story) error {
	for _, e := range all {
		if e.open == nil {
			continue
		}
		summary, warnings, err := e.open.Finish()
		if err != nil {
			return err
		}
		e.open = nil
		story.printf("\n%s\n", summary)
		for _, warning := range warnings {
			story.warn(warning)
		}
	}
	return nil
}

// abandon removes the files that are not finished.
func (all exports) abandon() (err error) {
	for _, e := range all {
		if e.open != nil {
			err = errors.Join(err, e.open.Abandon())
		}
	}
	return err
}
