package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/protocol"
)

// An export writes a table's hands to a new file as they end.
type export struct {
	recorder phh.Recorder
	file     *os.File
	out      *bufio.Writer // keeps its first error for Flush
	// first is held back, since a lone hand in a .phh file has no header.
	first               *phh.History
	written, unfinished int
}

func newExport(path string, config protocol.Config) (*export, error) {
	if config.Game != holdem.Name {
		return nil, fmt.Errorf("--phh writes hold'em hands, but this table plays %q: leave the flag out", config.Game)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%q already exists, and --phh never overwrites: choose another name or remove it", path)
	} else if err != nil {
		return nil, fmt.Errorf("%w: give --phh a new file in a folder that you can write to", err)
	}
	e := &export{file: file, out: bufio.NewWriter(file)}
	e.recorder.Hand = e.add
	return e, nil
}

func (e *export) add(hand *phh.History, err error) {
	if err != nil {
		e.unfinished++
	}
	if e.written++; e.written == 1 && e.namedSingle() {
		e.first = hand
		return
	}
	if e.first != nil {
		fmt.Fprint(e.out, e.first.PHHS())
		e.first = nil
	}
	fmt.Fprint(e.out, hand.PHHS())
}

func (e *export) namedSingle() bool { return strings.EqualFold(filepath.Ext(e.file.Name()), ".phh") }

func (e *export) abandon() error {
	_ = e.file.Close() // its contents no longer matter
	return os.Remove(e.file.Name())
}

// finish closes the file and says what it holds.
func (e *export) finish(story *story) error {
	if e.first != nil {
		fmt.Fprint(e.out, e.first.PHH())
	}
	if err := errors.Join(e.out.Flush(), e.file.Close()); err != nil {
		return errors.Join(fmt.Errorf("--phh: %w: no hand is kept, so export again where there is room", err), e.abandon())
	}
	name := cli.ShellWord(e.file.Name())
	story.printf("\nWrote %s to %s.\n", cli.Count(e.written, "hand"), name)
	warn := func(format string, args ...any) {
		if story.out == io.Discard {
			story.progress.Clear()
			fmt.Fprintf(os.Stderr, "mentalpoker: "+format, args...)
		}
		story.printf("! "+format, args...)
	}
	if e.unfinished > 0 {
		warn("%s has %s that will not replay: PHH cannot express the forfeit, so the rest is commentary\n", name, cli.Count(e.unfinished, "hand"))
	}
	if e.written > 1 && e.namedSingle() {
		warn("%s holds several hands, so other programs will expect its name to end in .phhs\n", name)
	}
	return nil
}
