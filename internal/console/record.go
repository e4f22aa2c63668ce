package console

import (
	"errors"
	"fmt"
	"io/fs"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// Recording runs a table in this process, and writes its log to the new file that
// --log names. With no path, the table is given a nil function.
func Recording(path cli.Path, table func(record func(protocol.Entry) error) error) error {
	if path == "" {
		return table(nil)
	}
	file, err := logfile.Create(path.String())
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("--log: %q exists, and a log is never overwritten: choose another name or remove it", path)
	} else if err != nil {
		return fmt.Errorf("--log: %w: choose a file in a folder that exists and can be written", err)
	}
	err = table(func(entry protocol.Entry) error {
		if err := file.Record(entry); err != nil {
			return fmt.Errorf("--log: %w; what it holds so far can still be audited", err)
		}
		return nil
	})
	return errors.Join(err, file.Close())
}
