package network

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol/relay"
)

// commonFlags are those that host, join and watch all have.
type commonFlags struct {
	Name string `help:"What the others see you as: up to 64 characters, in any script."`
	console.StateFlag
	Relay string   `placeholder:"ADDR" help:"The HOST:PORT or https:// address of a '${program} relay'. For join and watch it replaces the invite's address."`
	TLSCA cli.Path `name:"tls-ca" placeholder:"FILE" help:"Require TLS, and trust these PEM certificates for the relay."`
	console.CertificateFlags

	// Only a relay speaks to NATS. These flags are known so that their error can say so.
	Creds    *string `hidden:""`
	Replicas *string `hidden:""`
}

// relayOptions checks the flags that say how to reach the relay, and reads their files.
func (f commonFlags) relayOptions(program cli.Program) (options relay.Options, err error) {
	if err := f.refuseNATS(program); err != nil {
		return options, err
	}
	options.Servers = f.Relay
	if f.Relay != "" {
		if _, err := relay.ParseServers(f.Relay); err != nil {
			return options, fmt.Errorf("--relay: %w", err)
		}
	}
	options.TLS, err = f.TLS()
	if err != nil || f.TLSCA == "" {
		return options, err
	}
	options.TLS = cmp.Or(options.TLS, &tls.Config{})
	options.TLS.RootCAs = x509.NewCertPool()
	pem, err := os.ReadFile(f.TLSCA.String())
	if err == nil && !options.TLS.RootCAs.AppendCertsFromPEM(pem) {
		err = fmt.Errorf("%q holds no certificate", f.TLSCA)
	}
	if err != nil {
		return options, fmt.Errorf("--tls-ca: %w: name a file of PEM certificates", err)
	}
	return options, nil
}

func (f commonFlags) refuseNATS(program cli.Program) error {
	switch {
	case f.Creds != nil:
		return fmt.Errorf("--creds is a flag of the relay command, since %s", natsStep(program))
	case f.Replicas != nil:
		return fmt.Errorf("--replicas is a flag of the relay command, since %s", natsStep(program))
	}
	return nil
}

func natsStep(program cli.Program) string {
	return fmt.Sprintf("players do not connect to NATS: run '%s relay --nats URL', which keeps the tables already there, "+
		"and give that relay's HOST:PORT as --relay", program.Name)
}
