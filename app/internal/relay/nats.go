package relay

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol/relay/server"
)

type natsFlags struct {
	NATS     string   `name:"nats" placeholder:"URL" env:"MENTALPOKER_NATS" help:"Keep the tables on NATS servers with JetStream, not in --state. Separate them by commas, with any USER:PASSWORD@. Several relays can share them."`
	Creds    cli.Path `placeholder:"FILE" help:"Credentials for NATS."`
	NATSCA   cli.Path `name:"nats-ca" aliases:"tls-ca" placeholder:"FILE" help:"Require TLS to NATS, and trust these PEM certificates for it."`
	NATSCert cli.Path `name:"nats-cert" placeholder:"FILE" and:"nats-certificate" help:"A TLS certificate to present to NATS, in PEM."`
	NATSKey  cli.Path `name:"nats-key" placeholder:"FILE" and:"nats-certificate" help:"That certificate's private key."`
	Replicas int      `placeholder:"N" help:"How many copies of a new table NATS keeps. The default is 3 in a cluster."`
}

func (f natsFlags) nats() (options server.NATS, err error) {
	if f.NATS == "" && f != (natsFlags{}) {
		return options, errors.New("--creds, --replicas, --nats-ca, --nats-cert and --nats-key need --nats")
	}
	if f.Replicas != 0 {
		if err := console.Within("--replicas", f.Replicas, 1, 5); err != nil {
			return options, err
		}
	}
	options = server.NATS{URL: f.NATS, Credentials: f.Creds.String(), Replicas: f.Replicas}
	if f.NATSCA != "" || f.NATSCert != "" {
		options.TLS = &tls.Config{}
	}
	if f.NATSCert != "" {
		pair, err := tls.LoadX509KeyPair(f.NATSCert.String(), f.NATSKey.String())
		if err != nil {
			return options, fmt.Errorf("--nats-cert and --nats-key: %w: name a PEM certificate and its key", err)
		}
		options.TLS.Certificates = []tls.Certificate{pair}
	}
	if f.NATSCA != "" {
		options.TLS.RootCAs = x509.NewCertPool()
		pem, err := os.ReadFile(f.NATSCA.String())
		if err == nil && !options.TLS.RootCAs.AppendCertsFromPEM(pem) {
			err = fmt.Errorf("%q holds no certificate", f.NATSCA)
		}
		if err != nil {
			return options, fmt.Errorf("--nats-ca: %w: name a file of PEM certificates", err)
		}
	}
	return options, nil
}
