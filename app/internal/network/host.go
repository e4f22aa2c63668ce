package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/listen"
	"example.com/mentalpoker/app/internal/match"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/server"
)

// Host returns the host command for these games.
func Host(games game.Registry) cli.Command {
	return cli.Command{Name: "host", Summary: "Make a table for players on other machines, and play at it.", Flags: &hostCommand{Flags: match.NewFlags(games)}}
}

type hostCommand struct {
	match.Flags
	Bots       int           `placeholder:"N" help:"Seats that bots in this process take."`
	Timeout    time.Duration `default:"1m" placeholder:"D" help:"How long a seat may take to move, or to come back (default ${default})."`
	Listen     string        `placeholder:"ADDR" help:"HOST:PORT for the built-in relay. Port 0 is any free one. The default, 127.0.0.1:0, admits only this machine; 0.0.0.0:7352 admits others."`
	Advertise  string        `placeholder:"ADDR" help:"The address to put in the invites, if others reach this machine by another one, as through a router or a tunnel."`
	InviteFile cli.Path      `placeholder:"FILE" help:"Also write the player invite, alone, to this file."`
	New        bool          `help:"Abandon an unfinished table in --state, instead of resuming it."`
	match.OutputFlags
	commonFlags
	console.TokenFlag
}

func (*hostCommand) Help() string {
	return `Prints an invite for players and one for spectators, and begins when every chair is taken. In a game that has --start you can begin sooner, and latecomers are dealt in at the next hand. You are seat 0. After Ctrl-C or a crash, the same command with the same --state resumes the table at the same address, and completes the same --log.

Examples:

	${program} host ${game} --listen 0.0.0.0:7352 --name NAME
	${program} host ${game} --bots 1 --invite-file invite.txt
	${program} host ${game} --relay relay.example:7352 --timeout 5m`
}

func (c *hostCommand) Run(ctx context.Context, program cli.Program) error {
	ctx, stop := console.UntilSignal(ctx)
	defer stop()
	plan, err := c.plan()
	if err != nil {
		return err
	}
	r, err := c.newRun(program)
	if err != nil {
		return err
	}
	if c.Relay == "" {
		plan.Own = &session.OwnRelay{Listen: c.Listen, Advertise: c.Advertise, Start: ownRelay(r.folder)}
	}
	plan.BeforeNew = func() error { return r.log.requireEmpty() }
	guests := c.guestsAwaited()
	plan.OnInvite = func(invite relay.Invite) error { return c.giveOut(r.output, invite, guests) }

	err = seatStatus(r.attend(ctx, func(ctx context.Context, options session.Options) (*session.Table, error) {
		table, err := session.Host(ctx, plan, options)
		if err == nil && table.Resumed() {
			guests = 0 // The list of seats will show who is still awaited.
			r.output.say(fmt.Sprintf("Resuming the unfinished table in %s. To start another instead, add --new.", console.ShellWord(r.folder)))
		}
		return table, err
	}))
	return c.advised(program, r.folder, err)
}

// plan reads the flags that describe the table.
func (c *hostCommand) plan() (plan session.Plan, err error) {
	base, err := c.Base()
	if err != nil {
		return plan, err
	}
	if c.Timeout == 0 {
		return plan, errors.New("--timeout cannot be 0: a table needs a limit, such as 5m or 24h")
	}
	if _, err := (protocol.Config{Seats: 2, TimeLimit: c.Timeout}).Complete(); err != nil {
		return plan, fmt.Errorf("--timeout: %w", err)
	}
	base.TimeLimit, base.Open = c.Timeout, c.Game().Open
	chosen, err := c.Game().New(base, c.Given())
	if err != nil {
		return plan, err
	}
	plan = session.Plan{Game: c.Game(), Base: base, Options: c.Given(), Bots: c.Bots, New: c.New}
	return plan, console.Within("--bots", c.Bots, 0, chosen.Config.Seats-1)
}

// newRun checks every other flag, so that a mistake is found before a table is opened
// or an unfinished one is abandoned.
func (c *hostCommand) newRun(program cli.Program) (*run, error) {
	r, err := newRun(program, c.commonFlags, c.OutputFlags)
	switch {
	case err != nil:
		return nil, err
	case c.Relay != "" && c.Listen+c.Advertise != "":
		return nil, errors.New("--listen and --advertise are for the built-in relay: leave them out with --relay")
	case c.Relay == "" && c.TokenFile+c.TLSCA+c.TLSCert != "":
		return nil, errors.New("--token-file and the TLS flags are for another relay: name it with --relay")
	}
	if c.Advertise != "" {
		if _, err := relay.ParseServers(c.Advertise); err != nil {
			return nil, fmt.Errorf("--advertise: %w", err)
		}
	}
	if err := c.Check("host", console.IsTerminal(os.Stdin)); err != nil {
		return nil, err
	}
	if err := c.checkInviteFile(); err != nil {
		return nil, err
	}
	if c.Relay != "" {
		r.options.Relay.Token, err = c.Token()
	}
	if err != nil {
		return nil, err
	}
	return r, r.asPlayer(c.commonFlags)
}

func (c *hostCommand) checkInviteFile() error {
	switch {
	case c.InviteFile == "":
		return nil
	case filepath.Clean(c.InviteFile.String()) == filepath.Clean(c.Log.String()):
		return errors.New("--invite-file and --log name the same file: choose one for each")
	}
	return inviteFileError(checkInviteFile(c.InviteFile.String()))
}

func inviteFileError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--invite-file: %w: choose a new file in a folder that exists and can be written", err)
}

// guestsAwaited returns how many must join before play begins by itself. It is 0 on the
// screen of an open table, which keeps its own count.
func (c *hostCommand) guestsAwaited() int {
	if c.Game().Open && !c.Auto && !c.Stdio {
		return 0
	}
	values, _ := c.Game().Values(c.Given()) // The plan has checked them.
	return int(cmp.Or(values["start"], values["players"])) - 1 - c.Bots
}

// giveOut shows the invites, and says how many guests are awaited.
func (c *hostCommand) giveOut(out output, invite relay.Invite, guests int) error {
	if c.InviteFile != "" {
		if err := writeInviteFile(c.InviteFile.String(), invite); err != nil {
			return inviteFileError(err)
		}
	}
	out.invite(invitation{Invite: invite, local: c.Relay == "" && listen.OnlyLoopback(invite.Servers()), awaited: guests})
	return nil
}

// advised adds what to do about a failure that only a host can meet, or else about any other.
func (c *hostCommand) advised(program cli.Program, folder string, err error) error {
	const abandon = "add --new to abandon it, or host under another --state"
	if unfinished, ok := errors.AsType[*session.UnfinishedError](err); ok {
		return fmt.Errorf("%q holds an unfinished table (%s): repeat its flags to resume it, %s", folder, asFlags(program, unfinished.Choices), abandon)
	}
	_, resuming := errors.AsType[*session.ResumeError](err)
	switch {
	case errors.Is(err, session.ErrBooking):
		return fmt.Errorf("%q: %w: %s", folder, err, abandon)
	case resuming && errors.Is(err, server.ErrListen):
		return fmt.Errorf("%w: free that address, %s", err, abandon)
	case errors.Is(err, relay.ErrNoTable), errors.Is(err, relay.ErrDamaged):
		return fmt.Errorf("%w: have the relay's store restored, %s", err, abandon)
	case resuming:
		return fmt.Errorf("%w\nIf it cannot be resumed, %s", c.commonFlags.advised(program, err), abandon)
	case errors.Is(err, server.ErrListen):
		return listen.BlameFlag(err)
	case errors.Is(err, relay.ErrDenied) && c.Relay != "":
		return fmt.Errorf("%w: ask whoever runs it for its token, and give that with --token-file or in $%s", err, console.TokenVariable)
	}
	return c.commonFlags.advised(program, err)
}

// asFlags words a stored table's choices as the command line that resumes it.
func asFlags(program cli.Program, choices session.Choices) string {
	words := []string{view.Clean(choices.Game)}
	definition, _ := program.Games.Lookup(choices.Game)
	for _, option := range definition.AllOptions() {
		// A default need not be typed, and may be a value that cannot be.
		if !option.IsDefault(choices.Options) {
			words = append(words, "--"+option.Words(choices.Options))
		}
	}
	words = append(words, fmt.Sprintf("--bots %d --group %s --timeout %v", choices.Bots, console.ShellWord(choices.Group), choices.TimeLimit))
	if !choices.OwnRelay {
		words = append(words, "--relay ADDR")
	}
	if choices.Listen != "" {
		words = append(words, "--listen "+view.Clean(choices.Listen))
	}
	if choices.Advertise != "" {
		words = append(words, "--advertise "+view.Clean(choices.Advertise))
	}
	return strings.Join(words, " ")
}
