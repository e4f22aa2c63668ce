package relay

import (
	"fmt"
	"time"

	"github.com/alecthomas/kong"

	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol/relay/server"
)

type limitFlags struct {
	MaxTables        int `default:"${tables}" help:"Tables stored at once."`
	MaxPlaces        int `default:"${places}" help:"Places for players at those tables, in all."`
	MaxPlaceMiB      int `name:"max-place-mib" default:"${place_mib}" help:"What one place may ever write, in MiB."`
	MaxWaitMiB       int `name:"max-wait-mib" default:"${wait_mib}" help:"What it may write besides, in the ticks with which it waits, in MiB."`
	MaxPayloadKiB    int `name:"max-payload-kib" default:"${payload_kib}" help:"Size of one message, in KiB."`
	MaxWriteKiB      int `name:"max-write-kib" default:"${write_kib}" help:"What one table takes in a second while a player is behind, in KiB, split evenly among its places."`
	MaxWatchers      int `default:"${watchers}" help:"Connections that have no place, in all."`
	MaxTableWatchers int `default:"${table_watchers}" help:"Such connections to one table."`

	MaxAddressTables   int `default:"${address_tables}" help:"Stored tables that one network address has opened."`
	MaxAddressPlaces   int `default:"${address_places}" help:"Places at those tables."`
	MaxAddressWatchers int `default:"${address_watchers}" help:"Connections from one address that have no place."`
	MaxAddressKiB      int `name:"max-address-kib" default:"${address_kib}" help:"What one address may send and receive in a second, in KiB."`

	Idle   time.Duration `default:"${idle}" help:"Delete a table once no player has been connected for this long."`
	Linger time.Duration `default:"${linger}" help:"Delete a finished table once nobody has been connected for this long."`
}

// Defaults are the variables that the flags' tags name.
func Defaults() kong.Vars {
	d, vars := server.DefaultLimits(), kong.Vars{}
	for name, value := range map[string]any{
		"tables": d.Tables, "places": d.Places, "place_mib": d.PlaceBytes >> 20, "wait_mib": d.WaitBytes >> 20,
		"payload_kib": d.Payload >> 10, "write_kib": d.WriteRate >> 10, "watchers": d.Watchers, "table_watchers": d.TableWatchers,
		"address_tables": d.AddressTables, "address_places": d.AddressPlaces, "address_watchers": d.AddressWatchers,
		"address_kib": d.AddressRate >> 10, "idle": d.Idle, "linger": d.Linger,
	} {
		vars[name] = fmt.Sprint(value)
	}
	return vars
}

func (f limitFlags) limits() (server.Limits, error) {
	const many = 1 << 20
	for _, flag := range []struct {
		name               string
		value, least, most int
	}{
		{"--max-tables", f.MaxTables, 1, many}, {"--max-places", f.MaxPlaces, 2, many},
		{"--max-place-mib", f.MaxPlaceMiB, 1, many}, {"--max-wait-mib", f.MaxWaitMiB, 1, many},
		{"--max-payload-kib", f.MaxPayloadKiB, server.MinPayload >> 10, server.MaxPayload >> 10},
		{"--max-write-kib", f.MaxWriteKiB, 1, 1 << 18},
		{"--max-watchers", f.MaxWatchers, 1, many}, {"--max-table-watchers", f.MaxTableWatchers, 1, many},
		{"--max-address-tables", f.MaxAddressTables, 1, many}, {"--max-address-places", f.MaxAddressPlaces, 2, many},
		{"--max-address-watchers", f.MaxAddressWatchers, 1, many}, {"--max-address-kib", f.MaxAddressKiB, 256, 1 << 18},
	} {
		if err := console.Within(flag.name, flag.value, flag.least, flag.most); err != nil {
			return server.Limits{}, err
		}
	}
	for name, value := range map[string]time.Duration{"--idle": f.Idle, "--linger": f.Linger} {
		if value < time.Second {
			return server.Limits{}, fmt.Errorf("%s must be at least 1s, not %v", name, value)
		}
	}
	return server.Limits{
		Tables: f.MaxTables, Places: f.MaxPlaces, PlaceBytes: int64(f.MaxPlaceMiB) << 20, WaitBytes: int64(f.MaxWaitMiB) << 20,
		Payload: f.MaxPayloadKiB << 10, WriteRate: f.MaxWriteKiB << 10, Watchers: f.MaxWatchers, TableWatchers: f.MaxTableWatchers,
		AddressTables: f.MaxAddressTables, AddressPlaces: f.MaxAddressPlaces, AddressWatchers: f.MaxAddressWatchers,
		AddressRate: f.MaxAddressKiB << 10, ReadRate: server.DefaultLimits().ReadRate, Idle: f.Idle, Linger: f.Linger,
	}, nil
}
