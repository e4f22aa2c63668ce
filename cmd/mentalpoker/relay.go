package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"example.com/mentalpoker/internal/games"
	"example.com/mentalpoker/protocol/relay"
)

type relayCommand struct {
	Listen string `default:"127.0.0.1:7352" placeholder:"ADDR" help:"HOST:PORT. Port 0 is any free one. The default, ${default}, admits only this machine; 0.0.0.0:7352 admits others."`
	stateFlag
	certificateFlags

	MaxTables      int           `default:"${tables}" help:"Tables stored at once."`
	MaxTableMiB    int           `name:"max-table-mib" default:"${table_mib}" help:"Size of one table's log, in MiB."`
	MaxPayloadKiB  int           `name:"max-payload-kib" default:"${payload_kib}" help:"Size of one message, in KiB."`
	MaxConnections int           `default:"${connections}" help:"Connections in all."`
	MaxPlayers     int           `default:"${players}" help:"Connections to one table with its player invite."`
	MaxWatchers    int           `default:"${watchers}" help:"Connections to one table with its watch invite."`
	Idle           time.Duration `default:"${idle}" help:"Delete a table once no player has been connected for this long."`
}

func relayDefaults() kong.Vars {
	d := relay.DefaultLimits()
	return kong.Vars{
		"tables": strconv.Itoa(d.Tables), "table_mib": fmt.Sprint(d.TableBytes >> 20), "payload_kib": strconv.Itoa(d.Payload >> 10),
		"connections": strconv.Itoa(d.Connections), "players": strconv.Itoa(d.Players), "watchers": strconv.Itoa(d.Watchers), "idle": d.Idle.String(),
	}
}

func (relayCommand) Help() string {
	return `Orders and stores the tables' encrypted logs, and cannot read them. Anyone who can reach it may open a table. Tables outlast a restart with the same --state. Ctrl-C stops it.

Examples:

	mentalpoker relay --listen 0.0.0.0:7352
	mentalpoker relay --listen 0.0.0.0:7352 --tls-cert relay.pem --tls-key relay.key --max-tables 20 --idle 2h
	mentalpoker host holdem --relay relay.example:7352`
}

func (r relayCommand) limits() (relay.Limits, error) {
	for _, flag := range []struct {
		name               string
		value, least, most int
	}{
		{"--max-tables", r.MaxTables, 1, 1 << 20}, {"--max-table-mib", r.MaxTableMiB, 1, 1 << 20},
		{"--max-payload-kib", r.MaxPayloadKiB, relay.MinPayload >> 10, relay.MaxPayload >> 10},
		{"--max-connections", r.MaxConnections, 2, 1 << 20}, {"--max-players", r.MaxPlayers, 2, 1 << 20}, {"--max-watchers", r.MaxWatchers, 1, 1 << 20},
	} {
		if _, err := within(flag.name, &flag.value, 0, flag.least, flag.most); err != nil {
			return relay.Limits{}, err
		}
	}
	if r.Idle < time.Second {
		return relay.Limits{}, fmt.Errorf("--idle must be at least 1s, not %v", r.Idle)
	}
	return relay.Limits{
		Tables: r.MaxTables, TableBytes: int64(r.MaxTableMiB) << 20, Payload: r.MaxPayloadKiB << 10,
		Connections: r.MaxConnections, Players: r.MaxPlayers, Watchers: r.MaxWatchers, Idle: r.Idle,
	}, nil
}

func (r relayCommand) Run(ctx context.Context) (err error) {
	ctx, stop := untilSignal(ctx)
	defer stop()
	options := relay.ServerOptions{Listen: r.Listen, Warn: warnOfRelay}
	if options.Limits, err = r.limits(); err != nil {
		return err
	}
	if options.TLS, err = r.config(); err != nil {
		return err
	}
	if options.Dir, err = r.folder("relay"); err != nil {
		return err
	}
	server, err := relay.Start(options)
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk || errors.Is(err, relay.ErrBusy) {
		return fmt.Errorf("--state: %w: choose a folder that can be written, and that no other relay uses", err)
	} else if err != nil {
		return fmt.Errorf("--listen: %w: %s", err, listenAdvice)
	}
	scheme := "nats://"
	if options.TLS != nil {
		scheme = "tls://"
	}
	fmt.Printf("Listening on %s, with %s in %s.\nTo open a table here:\n  mentalpoker host holdem --relay %s\n",
		server.Addr(), games.Count(server.Usage().Tables, "table"), shellWord(options.Dir),
		scheme+strings.ReplaceAll(publicAddresses(server.Addr()), ",", ","+scheme))
	<-ctx.Done()
	return server.Close()
}

const listenAdvice = "choose an address of this machine with a free port, or port 0"

func warnOfRelay(message string) { fmt.Fprintln(os.Stderr, "relay:", message) }
