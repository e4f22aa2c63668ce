package network

import (
	"errors"
	"path/filepath"

	"example.com/mentalpoker/app/internal/listen"
	"example.com/mentalpoker/app/internal/page"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/protocol/relay/server"
)

// ownRelay returns the function that starts a host's relay, in its state folder.
func ownRelay(folder string) func(address string) (session.Server, session.Addresses, error) {
	return func(address string) (session.Server, session.Addresses, error) {
		// The host is connected for as long as it runs, so its one table never expires.
		limits := server.Limits{Tables: 1}
		running, err := server.Start(server.Options{
			Dir: filepath.Join(folder, session.RelayFolder), Listen: address, Hosted: true, Warn: listen.Warn, Limits: limits,
			Page: page.ForRelay(),
		})
		if errors.Is(err, server.ErrListen) {
			return nil, session.Addresses{}, err
		} else if err != nil {
			return nil, session.Addresses{}, &session.StorageError{Err: err}
		}
		at := running.Addr()
		return running, session.Addresses{Bound: at.String(), Local: listen.LocalAddress(at), Public: listen.PublicAddresses(at)}, nil
	}
}
