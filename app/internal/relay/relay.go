// Package relay is the command that runs a relay.
package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/listen"
	"example.com/mentalpoker/app/internal/page"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/server"
)

// Command returns the relay command.
func Command() cli.Command {
	return cli.Command{Name: "relay", Summary: "Run a relay that many tables can share.", Flags: &command{}}
}

type command struct {
	Listen string `placeholder:"ADDR" help:"HOST:PORT. Port 0 is any free one. The default, 127.0.0.1:7352, admits only this machine; 0.0.0.0:7352 admits others."`
	console.StateFlag
	console.CertificateFlags
	domainFlags
	console.TokenFlag
	Proxy []string `placeholder:"NETWORK" help:"Believe X-Forwarded-For from reverse proxies at these addresses or networks, such as 10.0.0.0/8. One on this machine need not be named."`

	natsFlags
	limitFlags
}

func (command) Help() string {
	return `Orders and stores the tables' encrypted logs, and cannot read them. It also serves the page on which browsers play. Anyone who can reach it may open a table, unless it has a token. Tables outlast a restart with the same --state or --nats. Ctrl-C stops it.

Examples:

	${program} relay --listen 0.0.0.0:7352
	${program} relay --listen 0.0.0.0:7352 --tls-cert relay.pem --tls-key relay.key --token-file token.txt
	${program} relay --domain poker.example.com
	${program} relay --nats tls://a.example,tls://b.example,tls://c.example --creds relay.creds
	${program} host ${game} --relay relay.example:7352`
}

func (r command) options(program cli.Program) (options server.Options, err error) {
	options = server.Options{Listen: cmp.Or(r.Listen, "127.0.0.1:7352"), Warn: listen.Warn}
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

// useDomain changes the options to those of --domain, and returns that name if it was given.
func (r command) useDomain(program cli.Program, options *server.Options) (string, error) {
	name, err := r.name()
	if name == "" {
		return "", err
	}
	if options.TLS != nil {
		return "", errors.New("--domain gets a certificate of its own: leave out --tls-cert and --tls-key")
	}
	folder, err := r.Folder(program, "certificates")
	options.Listen, options.TLS = cmp.Or(r.Listen, ":443"), r.certified(name, folder, listen.Warn)
	return name, err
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
	ctx, stop := console.UntilSignal(ctx)
	defer stop()
	options, err := r.options(program)
	if err != nil {
		return err
	}
	domain, err := r.useDomain(program, &options)
	if err != nil {
		return err
	}
	options.Page = page.ForRelay()
	running, err := server.Start(options)
	if errors.Is(err, server.ErrNATS) {
		return fmt.Errorf("--nats: %w: check its address and credentials, and that it runs with JetStream", err)
	}
	if err != nil {
		return listen.BlameFlag(err)
	}
	where, scheme := "on NATS", ""
	if options.Dir != "" {
		where = "in " + console.ShellWord(options.Dir)
	}
	if options.TLS != nil {
		scheme = "tls://"
	}
	addresses := scheme + strings.ReplaceAll(listen.PublicAddresses(running.Addr()), ",", ","+scheme)
	if domain != "" {
		addresses = scheme + domain + ":443"
	}
	first, _, _ := strings.Cut(addresses, ",")
	fmt.Printf("Listening on %s, with %s %s.\nTo open a table here:\n  %s host %s --relay %s\nOr in a browser:\n  %s\n",
		running.Addr(), view.Count(running.Usage().Tables, "table"), where, program.Name, program.FirstGame, addresses, relay.PageAddress(first))
	<-ctx.Done()
	return running.Close()
}
