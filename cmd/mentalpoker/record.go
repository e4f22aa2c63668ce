package main

import (
	"errors"
	"fmt"
	"io/fs"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// recording runs a table that writes its log to path, unless that is empty.
func recording(path string, table func(record func(protocol.Entry) error) error) error {
	if path == "" {
		return table(nil)
	}
	file, err := logfile.Create(path)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("--log: %q exists, and a log is never overwritten: choose another name or remove it", path)
	} else if err != nil {
		return fmt.Errorf("--log: %w: choose a file in a folder that exists and can be written", err)
	}
	return errors.Join(table(recorder(file)), file.Close())
}

func recorder(file *logfile.Writer) func(protocol.Entry) error {
	return func(entry protocol.Entry) error {
		if err := file.Record(entry); err != nil {
			return fmt.Errorf("--log: %w; what it holds so far can still be audited", err)
		}
		return nil
	}
}
