package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/relay"
)

type stateFlag struct {
	State string `placeholder:"DIR" help:"Keep what is needed to resume in this folder. The default is mentalpoker in your state folder."`
}

// folder returns a place in the state folder.
func (f stateFlag) folder(names ...string) (string, error) {
	dir := f.State
	if dir == "" {
		base, err := userStateDir()
		if err != nil {
			return "", fmt.Errorf("%w: name a folder with --state", err)
		}
		dir = filepath.Join(base, "mentalpoker")
	}
	return filepath.Join(dir, filepath.Join(names...)), nil
}

func userStateDir() (string, error) {
	switch dir := os.Getenv("XDG_STATE_HOME"); {
	case filepath.IsAbs(dir):
		return dir, nil
	case runtime.GOOS == "windows":
		return os.UserCacheDir() // the local application data, which does not roam
	case runtime.GOOS == "darwin":
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

func openState(path string) (*logfile.State, error) {
	state, err := logfile.OpenState(path)
	if errors.Is(err, logfile.ErrBusy) {
		return nil, fmt.Errorf("%w: stop that process, or give this one a --state folder of its own", err)
	} else if err != nil {
		return nil, fmt.Errorf("--state: %w: choose a folder that can be written", err)
	}
	return state, nil
}

type certificateFlags struct {
	TLSCert string `name:"tls-cert" placeholder:"FILE" and:"certificate" help:"A TLS certificate to present, in PEM."`
	TLSKey  string `name:"tls-key" placeholder:"FILE" and:"certificate" help:"That certificate's private key."`
}

// config is nil if there is no certificate.
func (f certificateFlags) config() (*tls.Config, error) {
	if f.TLSCert == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w: name a PEM certificate and its key", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

// networkFlags are what host, join and watch have in common.
type networkFlags struct {
	Name string `help:"What the others see you as: up to 64 bytes of printable text."`
	stateFlag
	Relay string `placeholder:"URL" help:"A 'mentalpoker relay', or NATS servers separated by commas, with any USER:PASSWORD@. For join and watch it replaces the invite's address."`
	Creds string `placeholder:"FILE" type:"existingfile" help:"Credentials for a NATS server."`
	TLSCA string `name:"tls-ca" placeholder:"FILE" help:"Require TLS, and trust these PEM certificates for the relay."`
	certificateFlags
}

func (f networkFlags) options() (options relay.Options, err error) {
	options = relay.Options{Servers: f.Relay, Credentials: f.Creds}
	if f.Relay != "" {
		if _, err := relay.ParseServers(f.Relay); err != nil {
			return options, fmt.Errorf("--relay: %w", err)
		}
	}
	if options.TLS, err = f.config(); err != nil || f.TLSCA == "" {
		return options, err
	}
	options.TLS = cmp.Or(options.TLS, &tls.Config{})
	options.TLS.RootCAs = x509.NewCertPool()
	pem, err := os.ReadFile(f.TLSCA)
	if err == nil && !options.TLS.RootCAs.AppendCertsFromPEM(pem) {
		err = fmt.Errorf("%q holds no certificate", f.TLSCA)
	}
	if err != nil {
		return options, fmt.Errorf("--tls-ca: %w: name a file of PEM certificates", err)
	}
	return options, nil
}

// advised adds what to do about a failure of the network or the table.
func advised(err error) error {
	for _, known := range []struct {
		err    error
		advice string
	}{
		{relay.ErrInvite, "copy the whole invite again, or ask the host for it"},
		{relay.ErrVersion, "everyone at a table, and its relay, needs the same version of mentalpoker"},
		{relay.ErrUnreachable, "check that the host or relay is running, and that its address can be reached from here"},
		{relay.ErrNoTable, "it has ended or expired, so ask the host for a new invite"},
		{relay.ErrDenied, "ask whoever runs it what to give as --creds, or as --relay USER:PASSWORD@HOST:PORT"},
		{relay.ErrLimit, "ask whoever runs the relay to raise it, or use another"},
		{relay.ErrLayout, "an honest seat could be timed out there, so do not play; the host needs the same version of mentalpoker"},
		{relay.ErrWatchOnly, "use 'mentalpoker watch', or ask the host for the player invite"},
		{protocol.ErrFull, "'mentalpoker watch' follows it with the same invite; to return to your seat, give the same --state as before"},
		{protocol.ErrRewound, "the relay has lost or changed entries, and playing on could show your cards"},
		{syscall.ENOSPC, "nothing is lost: free some space, and run the same command again"},
		{logfile.ErrDiffers, "a log is never overwritten, so give --log another name"},
	} {
		if errors.Is(err, known.err) {
			return fmt.Errorf("%w: %s", err, known.advice)
		}
	}
	return err
}
