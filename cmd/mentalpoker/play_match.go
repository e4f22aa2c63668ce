package main

import (
	"context"
	"fmt"

	"example.com/mentalpoker/cmd/mentalpoker/internal/screen"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/games"
	"example.com/mentalpoker/protocol"
)

// A match is what the play command needs of a game.
type match struct {
	config protocol.Config
	// play drops the game's result, which its events tell as well.
	play  protocol.Game[struct{}]
	bot   protocol.Player
	board screen.Board
	// hands is the most that a match of poker lasts.
	hands int
}

// playable is the rules of any of the games.
type playable[R any] interface {
	Config(base protocol.Config) (protocol.Config, error)
	Play(context.Context, *protocol.Table) (R, error)
}

func newMatch[R any](base protocol.Config, rules playable[R], bot protocol.Player, board screen.Board) (match, error) {
	config, err := rules.Config(base)
	return match{config: config, bot: bot, board: board, play: func(ctx context.Context, t *protocol.Table) (struct{}, error) {
		_, err := rules.Play(ctx, t)
		return struct{}{}, err
	}}, err
}

// rules names the game, and words its rules.
func (m match) rules() string {
	known, _ := games.Find(m.config) // every match is of a built-in game
	text := m.config.Game + ", " + known.Summary
	if m.hands > 0 && m.hands < poker.MaxHands {
		text += ", for at most " + view.Count(m.hands, "hand")
	}
	return text
}

// botSeat is a bot that, once dismissed, leaves when it is next asked.
func (m match) botSeat(seat int, dismissed func() bool) protocol.Seat {
	bot := protocol.PlayerFunc(func(ctx context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
		if dismissed() {
			return nil, protocol.ErrLeave
		}
		return m.bot.Move(ctx, view, question)
	})
	return protocol.Seat{Name: fmt.Sprint("Bot ", seat), Player: bot}
}

// room seats a bot everywhere.
func (m match) room(record func(protocol.Entry) error, dismissed func() bool) protocol.Room {
	room := protocol.Room{Record: record}
	for seat := range m.config.Seats {
		room.Seats = append(room.Seats, m.botSeat(seat, dismissed))
	}
	return room
}

// run outlives ctx, because only seats that leave can close the log.
func (m match) run(ctx context.Context, room protocol.Room, game protocol.Game[struct{}]) (protocol.Report, error) {
	outcomes, err := protocol.Local(context.WithoutCancel(ctx), m.config, room, game)
	if err != nil {
		return protocol.Report{}, err
	}
	return outcomes[userSeat].Report, nil
}
