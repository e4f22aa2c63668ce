package main

import (
	"context"
	"errors"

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
	if config := (protocol.Config{Seats: 2, Game: gameName}); p.host {
		lobby, err = protocol.Host(log, config)
	} else {
		lobby, err = protocol.Join(ctx, log, config)
	}
	if err != nil {
		return outcome, err
	}
	return protocol.Play(ctx, lobby, protocol.Seat{Player: player, Store: state}, highCard)
}
