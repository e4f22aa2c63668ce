package main

import (
	"context"
	"errors"
	"fmt"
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

func relayDefaults() kong.Vars {
	d := relay.DefaultLimits()
	return kong.Vars{
		"tables": strconv.Itoa(d.Tables), "places": strconv.Itoa(d.Places), "place_mib": fmt.Sprint(d.PlaceBytes >> 20),
		"payload_kib": strconv.Itoa(d.Payload >> 10), "write_kib": strconv.Itoa(d.WriteRate >> 10),
		"watchers": strconv.Itoa(d.Watchers), "table_watchers": strconv.Itoa(d.TableWatchers), "idle": d.Idle.String(), "linger": d.Linger.String(),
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
		{"--max-tables", r.MaxTables, 1, 1 << 20}, {"--max-places", r.MaxPlaces, 2, 1 << 20}, {"--max-place-mib", r.MaxPlaceMiB, 1, 1 << 20},
		{"--max-payload-kib", r.MaxPayloadKiB, relay.MinPayload >> 10, relay.MaxPayload >> 10},
		{"--max-write-kib", r.MaxWriteKiB, 1, 1 << 18},
		{"--max-watchers", r.MaxWatchers, 1, 1 << 20}, {"--max-table-watchers", r.MaxTableWatchers, 1, 1 << 20},
	} {
		if _, err := within(flag.name, &flag.value, 0, flag.least, flag.most); err != nil {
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
	if err != nil {
		return blameFlag(err)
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

// blameFlag says what to change when a relay does not start.
func blameFlag(err error) error {
	if errors.Is(err, relay.ErrListen) {
		return fmt.Errorf("--listen: %w: choose an address of this machine with a free port, or port 0", err)
	}
	return fmt.Errorf("--state: %w: choose a folder that can be written, and that no other relay uses", err)
}

func warnOfRelay(message string) { fmt.Fprintln(os.Stderr, "relay:", message) }
