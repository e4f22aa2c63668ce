// Package export writes the hands of an audited log as PHH hand histories.
package export

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/variants"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// PHH returns audit's flag --phh.
func PHH() cli.Export {
	return cli.Export{Flag: "phh", Help: "Also write a poker log's hands to this new file, as PHH hand histories.", Create: create}
}

// An export writes a table's hands to a new file as they end.
type export struct {
	variant  poker.Variant
	recorder phh.Recorder
	file     *os.File
	out      *bufio.Writer // keeps its first error for Flush
	// first is held back, since a lone hand in a .phh file has no header.
	first               *phh.History
	written, unfinished int
}

func create(path cli.Path, match game.Match) (cli.Exporter, error) {
	all := variants.All()
	variant := slices.IndexFunc(all, func(v poker.Variant) bool { return v.Name == match.Config.Game })
	if variant < 0 {
		return nil, fmt.Errorf("--phh writes poker hands, but this table plays %q: leave the flag out", match.Config.Game)
	}
	file, err := os.OpenFile(path.String(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%q already exists, and --phh never overwrites: choose another name or remove it", path)
	} else if err != nil {
		return nil, fmt.Errorf("%w: give --phh a new file in a folder that you can write to", err)
	}
	e := &export{file: file, out: bufio.NewWriter(file), variant: all[variant]}
	e.recorder.Hand = e.add
	return e, nil
}

func (e *export) Observe(sees protocol.View, event protocol.Event) { e.recorder.Observe(sees, event) }

func (e *export) add(hand *phh.History, err error) {
	if err != nil {
		e.unfinished++
	}
	e.written++
	if e.written == 1 && e.namedSingle() {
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

func (e *export) Abandon() error {
	_ = e.file.Close() // Its contents no longer matter.
	return os.Remove(e.file.Name())
}

func (e *export) Finish() (summary string, warnings []string, err error) {
	if e.first != nil {
		fmt.Fprint(e.out, e.first.PHH())
	}
	if err := errors.Join(e.out.Flush(), e.file.Close()); err != nil {
		return "", nil, fmt.Errorf("--phh: %w: no hand is kept, so export again where there is room", err)
	}
	name := console.ShellWord(e.file.Name())
	if e.unfinished > 0 {
		warnings = append(warnings, fmt.Sprintf("%s has %s that will not replay: PHH cannot express the forfeit, so the rest is commentary", name, view.Count(e.unfinished, "hand")))
	}
	if e.variant.Code == "" {
		warnings = append(warnings, fmt.Sprintf("PHH has no code for %s, so 'replay' reads %s but other programs will not", e.variant.Name, name))
	}
	if e.written > 1 && e.namedSingle() {
		warnings = append(warnings, name+" holds several hands, so other programs will expect its name to end in .phhs")
	}
	return fmt.Sprintf("Wrote %s to %s.", view.Count(e.written, "hand"), name), warnings, nil
}
