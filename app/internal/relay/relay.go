// Package relay is the command that runs a relay.
package relay

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/listen"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol/relay"
)

// Command returns the relay command.
func Command() cli.Command {
	return cli.Command{Name: "relay", Summary: "Run a relay that many tables can share.", Flags: &command{}}
}

type command struct {
	Listen string `default:"127.0.0.1:7352" placeholder:"ADDR" help:"HOST:PORT. Port 0 is any free one. The default, ${default}, admits only this machine; 0.0.0.0:7352 admits others."`
	cli.StateFlag
	cli.CertificateFlags

	MaxTables        int           `default:"${tables}" help:"Tables stored at once."`
	MaxPlaces        int           `default:"${places}" help:"Seats at those tables, in all."`
	MaxPlaceMiB      int           `name:"max-place-mib" default:"${place_mib}" help:"What one seat may ever write, in MiB."`
	MaxPayloadKiB    int           `name:"max-payload-kib" default:"${payload_kib}" help:"Size of one message, in KiB."`
	MaxWriteKiB      int           `name:"max-write-kib" default:"${write_kib}" help:"What one table takes in a second, in KiB, split evenly among its seats."`
	MaxWatchers      int           `default:"${watchers}" help:"Connections that have no seat, in all."`
	MaxTableWatchers int           `default:"${table_watchers}" help:"Such connections to one table."`
	Idle             time.Duration `default:"${idle}" help:"Delete a table once no player has been connected for this long."`
	Linger           time.Duration `default:"${linger}" help:"Delete a finished table once nobody has been connected for this long."`
}

// Defaults are the variables that the flags' tags name.
func Defaults() kong.Vars {
	d := relay.DefaultLimits()
	return kong.Vars{
		"tables": strconv.Itoa(d.Tables), "places": strconv.Itoa(d.Places), "place_mib": fmt.Sprint(d.PlaceBytes >> 20),
		"payload_kib": strconv.Itoa(d.Payload >> 10), "write_kib": strconv.Itoa(d.WriteRate >> 10),
		"watchers": strconv.Itoa(d.Watchers), "table_watchers": strconv.Itoa(d.TableWatchers), "idle": d.Idle.String(), "linger": d.Linger.String(),
	}
}

func (command) Help() string {
	return `Orders and stores the tables' encrypted logs, and cannot read them. Anyone who can reach it may open a table. Tables outlast a restart with the same --state. Ctrl-C stops it.

Examples:

	${program} relay --listen 0.0.0.0:7352
	${program} relay --listen 0.0.0.0:7352 --tls-cert relay.pem --tls-key relay.key --max-tables 20 --idle 2h
	${program} host ${game} --relay relay.example:7352`
}

func (r command) limits() (relay.Limits, error) {
	for _, flag := range []struct {
		name               string
		value, least, most int
	}{
		{"--max-tables", r.MaxTables, 1, 1 << 20}, {"--max-places", r.MaxPlaces, 2, 1 << 20}, {"--max-place-mib", r.MaxPlaceMiB, 1, 1 << 20},
		{"--max-payload-kib", r.MaxPayloadKiB, relay.MinPayload >> 10, relay.MaxPayload >> 10},
		{"--max-write-kib", r.MaxWriteKiB, 1, 1 << 18},
		{"--max-watchers", r.MaxWatchers, 1, 1 << 20}, {"--max-table-watchers", r.MaxTableWatchers, 1, 1 << 20},
	} {
		if err := cli.Within(flag.name, flag.value, flag.least, flag.most); err != nil {
			return relay.Limits{}, err
		}
	}
	for name, value := range map[string]time.Duration{"--idle": r.Idle, "--linger": r.Linger} {
		if value < time.Second {
			return relay.Limits{}, fmt.Errorf("%s must be at least 1s, not %v", name, value)
		}
	}
	return relay.Limits{
		Tables: r.MaxTables, Places: r.MaxPlaces, PlaceBytes: int64(r.MaxPlaceMiB) << 20, Payload: r.MaxPayloadKiB << 10,
		WriteRate: r.MaxWriteKiB << 10, Watchers: r.MaxWatchers, TableWatchers: r.MaxTableWatchers, Idle: r.Idle, Linger: r.Linger,
	}, nil
}

func (r command) Run(ctx context.Context, program cli.Program) (err error) {
	ctx, stop := cli.UntilSignal(ctx)
	defer stop()
	options := relay.ServerOptions{Listen: r.Listen, Warn: listen.Warn}
	if options.Limits, err = r.limits(); err != nil {
		return err
	}
	if options.TLS, err = r.TLS(); err != nil {
		return err
	}
	if options.Dir, err = r.Folder(program, "relay"); err != nil {
		return err
	}
	server, err := relay.Start(options)
	if err != nil {
		return listen.BlameFlag(err)
	}
	scheme := "nats://"
	if options.TLS != nil {
		scheme = "tls://"
	}
	fmt.Printf("Listening on %s, with %s in %s.\nTo open a table here:\n  %s host %s --relay %s\n",
		server.Addr(), view.Count(server.Usage().Tables, "table"), cli.ShellWord(options.Dir), program.Name, program.FirstGame,
		scheme+strings.ReplaceAll(listen.PublicAddresses(server.Addr()), ",", ","+scheme))
	<-ctx.Done()
	return server.Close()
}
