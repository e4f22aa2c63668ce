// Package relay is the command that runs a relay.
package relay

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/listen"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol/relay/server"
)

// Command returns the relay command.
func Command() cli.Command {
	return cli.Command{Name: "relay", Summary: "Run a relay that many tables can share.", Flags: &command{}}
}

type command struct {
	Listen string `default:"127.0.0.1:7352" placeholder:"ADDR" help:"HOST:PORT. Port 0 is any free one. The default, ${default}, admits only this machine; 0.0.0.0:7352 admits others."`
	cli.StateFlag
	cli.CertificateFlags
	cli.TokenFlag
	Proxy []string `placeholder:"NETWORK" help:"Believe X-Forwarded-For from reverse proxies at these addresses or networks, such as 10.0.0.0/8. One on this machine need not be named."`

	natsFlags
	limitFlags
}

func (command) Help() string {
	return `Orders and stores the tables' encrypted logs, and cannot read them. Anyone who can reach it may open a table, unless it has a token. Tables outlast a restart with the same --state or --nats. Ctrl-C stops it.

Examples:

	${program} relay --listen 0.0.0.0:7352
	${program} relay --listen 0.0.0.0:7352 --tls-cert relay.pem --tls-key relay.key --token-file token.txt
	${program} relay --nats tls://a.example,tls://b.example,tls://c.example --creds relay.creds
	${program} host ${game} --relay relay.example:7352`
}

func (r command) options(program cli.Program) (options server.Options, err error) {
	options = server.Options{Listen: r.Listen, Warn: listen.Warn}
	options.Limits, err = r.limits()
	if err == nil {
		options.TLS, err = r.TLS()
	}
	if err == nil {
		options.Token, err = r.Token()
	}
	if err == nil {
		options.Proxies, err = parseNetworks(r.Proxy)
	}
	if err == nil {
		options.NATS, err = r.nats()
	}
	if err == nil && r.NATS == "" {
		options.Dir, err = r.Folder(program, "relay")
	}
	return options, err
}

func parseNetworks(texts []string) (networks []netip.Prefix, err error) {
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if ip, err := netip.ParseAddr(text); err == nil {
			text = fmt.Sprintf("%s/%d", ip, ip.BitLen())
		}
		network, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, fmt.Errorf("--proxy: %q is not an IP address, or a network such as 10.0.0.0/8", text)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

func (r command) Run(ctx context.Context, program cli.Program) error {
	ctx, stop := cli.UntilSignal(ctx)
	defer stop()
	options, err := r.options(program)
	if err != nil {
		return err
	}
	relay, err := server.Start(options)
	if errors.Is(err, server.ErrNATS) {
		return fmt.Errorf("--nats: %w: check its address and credentials, and that it runs with JetStream", err)
	}
	if err != nil {
		return listen.BlameFlag(err)
	}
	where, scheme := "on NATS", ""
	if options.Dir != "" {
		where = "in " + cli.ShellWord(options.Dir)
	}
	if options.TLS != nil {
		scheme = "tls://"
	}
	fmt.Printf("Listening on %s, with %s %s.\nTo open a table here:\n  %s host %s --relay %s\n",
		relay.Addr(), view.Count(relay.Usage().Tables, "table"), where, program.Name, program.FirstGame,
		scheme+strings.ReplaceAll(listen.PublicAddresses(relay.Addr()), ",", ","+scheme))
	<-ctx.Done()
	return relay.Close()
}
