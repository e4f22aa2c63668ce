package main

import (
	"context"
	"errors"
	"path/filepath"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/protocol/relay"
)

type joinCommand struct {
	inviteFlags
	outputFlags
	networkFlags
	AllowShowdown bool `help:"Sit down even in showdown mode, which reveals every card after each hand."`
}

func (joinCommand) Help() string {
	return `Shows the game, its rules, who runs the relay and who is seated, and takes a free seat. q leaves the table for good. After Ctrl-C, a crash or a lost connection, the same command with the same --state returns to the seat and completes the same --log.

Examples:

	mentalpoker join mp1-play-... --name NAME
	mentalpoker join --invite-file invite.txt --log table.log
	mentalpoker join --auto --state ./second-seat < invite.txt`
}

func (j joinCommand) Run(ctx context.Context) error {
	ctx, stop := cli.UntilSignal(ctx)
	defer stop()
	v, err := j.visit(ctx, j.inviteFlags, j.outputFlags)
	if err == nil && !v.invite.CanPlay() {
		err = relay.ErrWatchOnly
	}
	if err == nil {
		// The screen finds the keyboard even if standard input brought the invite.
		err = j.check("join", true)
	}
	if err != nil {
		return advised(err)
	}
	path, err := j.folder("seats", v.invite.Table())
	if err != nil {
		return err
	}
	state, err := openState(path)
	if err != nil {
		return err
	}
	v.store, v.name, v.allowShowdown, v.options.Dir = state, j.Name, j.AllowShowdown, filepath.Dir(path)
	return errors.Join(cheatFails(v.run(ctx)), state.Close())
}

// visit returns a guest's visit, as a watcher.
func (f networkFlags) visit(ctx context.Context, source inviteFlags, output outputFlags) (v *visit, err error) {
	v = &visit{outputFlags: output}
	if v.options, err = f.options(); err == nil {
		v.invite, err = source.read(ctx)
	}
	return v, err
}
