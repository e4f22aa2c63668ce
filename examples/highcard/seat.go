package main

import (
	"context"
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

const gameName = "high card"

// A place is where one seat plays.
type place struct {
	logPath, statePath string
	host               bool
}

// sit plays one seat. Called again with the same files, it resumes.
func (p place) sit(ctx context.Context, player protocol.Player) (outcome protocol.Outcome[int], err error) {
	state, err := logfile.OpenState(p.statePath)
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, state.Close()) }()
	log, err := logfile.Share(ctx, p.logPath)
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, log.Close()) }()

	var lobby *protocol.Lobby
	if p.host {
		lobby, err = protocol.Host(log, protocol.Config{Seats: 2, Game: gameName})
	} else {
		lobby, err = protocol.Find(ctx, log, protocol.Known{})
	}
	if err != nil {
		return outcome, err
	}
	if c := lobby.Config(); c.Game != gameName || c.Mode != protocol.Proved || c.Seats != 2 {
		return outcome, fmt.Errorf("the table plays %q for %d in %v mode", c.Game, c.Seats, c.Mode)
	}
	return protocol.Play(ctx, lobby, protocol.Seat{Player: player, Store: state}, highCard)
}
