// Package loopback gives package bench a real relay to measure, on this machine. It is
// a package of its own because the relay's store is a large dependency.
package loopback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/delay"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/server"
)

// MaxLatency is the longest delay, each way, that [Relay] takes. Much beyond it, a
// client would give the relay up before it had logged in.
const MaxLatency = 500 * time.Millisecond

// Relay is a [bench.Relay]. It starts a relay on the loopback address, which stores its
// table in a temporary folder, and delays each seat's connection as the network says.
func Relay(ctx context.Context, network bench.Network, config protocol.Config) (logs []protocol.Log, stop func() error, err error) {
	if network.Latency > MaxLatency {
		return nil, nil, fmt.Errorf("a real relay can be measured at a latency of up to %v, not %v", MaxLatency, network.Latency)
	}
	t := &table{logs: make([]*relay.Log, config.Seats)}
	err = t.startServer()
	if err == nil {
		err = t.connect(ctx, network, config)
	}
	if err != nil {
		return nil, nil, errors.Join(err, t.stop())
	}
	for _, log := range t.logs {
		logs = append(logs, log)
	}
	return logs, t.stop, nil
}

// A table is a relay and its clients. Any part is missing until it has been started.
type table struct {
	dir    string
	server *server.Server
	logs   []*relay.Log
}

func (t *table) startServer() (err error) {
	t.dir, err = os.MkdirTemp("", "mentalpoker-bench-")
	if err != nil {
		return err
	}
	// Large decks and large groups are measured too.
	limits := server.Limits{Payload: server.MaxPayload, PlaceBytes: 1 << 30}
	t.server, err = server.Start(server.Options{Dir: t.dir, Limits: limits})
	return err
}

func (t *table) connect(ctx context.Context, network bench.Network, config protocol.Config) error {
	invite, err := relay.NewInvite(t.server.Addr().String())
	if err != nil {
		return err
	}
	options := relay.Options{
		Dial:  delay.Link(network).Dial,
		Known: protocol.Known{Groups: []group.Group{config.Group}, Arguments: []proof.Argument{config.Argument}},
	}
	t.logs[0], err = relay.Create(ctx, invite, config, options)
	if err != nil {
		return err
	}
	errs := make([]error, config.Seats)
	var guests sync.WaitGroup
	for seat := 1; seat < config.Seats; seat++ {
		guests.Go(func() { t.logs[seat], errs[seat] = relay.Open(ctx, invite, options) })
	}
	guests.Wait()
	return cmp.Or(errs...)
}

func (t *table) stop() (err error) {
	var closing sync.WaitGroup
	for _, log := range t.logs {
		if log != nil {
			closing.Go(log.Close)
		}
	}
	closing.Wait()
	if t.server != nil {
		err = t.server.Close()
	}
	return errors.Join(err, os.RemoveAll(t.dir))
}
