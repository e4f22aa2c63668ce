package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/protocol"
)

type playCommand struct {
	matchFlags
	outputFlags
}

// matchFlags choose a game and its rules.
type matchFlags struct {
	Game    string `arg:"" name:"holdem|draw|gin" enum:"holdem,draw,gin" help:"The game."`
	Players *int   `placeholder:"N" help:"Seats, yours included: 2 to 10 at holdem (default 6), 2 to 6 at draw (default 4), 2 at gin."`
	Hands   *int   `placeholder:"N" help:"Stop after this many hands. The default is to play until the match is won."`
	Stack   *int64 `placeholder:"N" help:"Chips for each seat at holdem and draw (default 1000). The big blind is about a hundredth of it, and at least 2."`
	Group   string `default:"ristretto255" help:"One of ${groups}."`
}

// outputFlags say who plays the user's seat, and what is shown and kept.
type outputFlags struct {
	Log  string `placeholder:"FILE" help:"Write the table's log to a file, for audit. None is ever overwritten."`
	Auto bool   `help:"Give your seat to a bot, and print each hand's result. Needs no terminal."`
	JSON bool   `help:"With --auto, print a line of JSON for each hand."`
}

func (playCommand) Help() string {
	return `You are seat 0. Each bot is a separate seat with its own secrets, and cannot see your cards. The screen shows the keys. q or Ctrl-C leaves the table, and closes its log.

Examples:

	mentalpoker play holdem
	mentalpoker play draw --players 3 --stack 200
	mentalpoker play gin --log gin.log
	mentalpoker play holdem --auto --hands 100 --json`
}

const userSeat = 0

func (p playCommand) Run(ctx context.Context) error {
	m, err := p.match()
	if err == nil {
		err = p.check("play", cli.IsTerminal(os.Stdin))
	}
	if err != nil {
		return err
	}
	// A signal asks the seats to leave, so that the log is closed and signed.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return cli.Recording(cli.Path(p.Log), func(record func(protocol.Entry) error) error {
		if p.Auto {
			return p.playAuto(ctx, m, record)
		}
		return p.playOnScreen(ctx, m, record)
	})
}

func (p outputFlags) check(command string, hasKeyboard bool) error {
	switch {
	case p.JSON && !p.Auto:
		return errors.New("--json is for a match among bots: add --auto")
	case !p.Auto && (!hasKeyboard || !cli.IsTerminal(os.Stdout)):
		return fmt.Errorf("%s needs a terminal for its screen and keys: run it in one, or add --auto to let a bot take your seat", command)
	}
	return nil
}

func (p outputFlags) epilogue(m match, report protocol.Report) string {
	text := fmt.Sprintf("Every step was proved, on %s.\n", cli.DescribeGroup(m.config))
	if m.config.Mode == protocol.Showdown {
		text = fmt.Sprintf("Each hand was checked by revealing its keys, on %s.\n", cli.DescribeGroup(m.config))
	}
	if p.Log != "" {
		text += fmt.Sprintf("Anyone can check the log (%s) with: mentalpoker audit %s\n", cli.ByteSize(report.Bytes), cli.ShellWord(p.Log))
	}
	return text
}
