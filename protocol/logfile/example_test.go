package logfile_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

func ExampleAudit() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	ctx, path := context.Background(), filepath.Join(dir, "table.log")
	config, rules := protocol.Config{Seats: 3, Game: "mine"}, game.Deal{Cards: 5, Hands: 2}.Play

	file, err := logfile.Create(path)
	if err != nil {
		log.Fatal(err)
	}
	_, err = protocol.Local(ctx, config, protocol.Room{Record: file.Record}, rules)
	if err = errors.Join(err, file.Close()); err != nil {
		log.Fatal(err)
	}
	audit, err := logfile.Audit(ctx, path, config, nil, rules)
	fmt.Println(audit.Verdict, err)

	config.Game = "another"
	_, err = logfile.Audit(ctx, path, config, nil, rules)
	fmt.Println(errors.Join(err, os.RemoveAll(dir)))
	// Output:
	// complete <nil>
	// the table has other terms: its game is "mine", not "another"
}
