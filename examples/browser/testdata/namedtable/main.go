// Command namedtable takes a name and a path, and writes there the log of a hold'em
// table at which a seat has that name.
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

func main() {
	rules := holdem.Rules{Stack: 100, SmallBlind: 1, BigBlind: 2, Hands: 1}
	config, err := rules.Config(protocol.Config{Seats: 2})
	if err != nil {
		log.Fatal(err)
	}
	file, err := logfile.Create(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	leave := protocol.PlayerFunc(func(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
		return nil, protocol.ErrLeave
	})
	room := protocol.Room{Seats: []protocol.Seat{{Name: os.Args[1], Player: leave}, {Player: leave}}, Record: file.Record}
	_, err = protocol.Local(context.Background(), config, room, rules.Play)
	if err = errors.Join(err, file.Close()); err != nil {
		log.Fatal(err)
	}
}
