package console

import (
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"example.com/mentalpoker/app/cli"
)

// CheckWritable returns an error unless a plain file could be put at path. It leaves
// no trace, so a command can find a wrong path before it does any work.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%q is not a plain file", path)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".probe")
	if err != nil {
		return fmt.Errorf("%q: %w", path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// Within returns an error unless a flag's value is from least to most.
func Within[N int | int64](flag string, value, least, most N) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %d to %d, not %d", flag, least, most, value)
	}
	return nil
}

// StateFlag is --state, for a command that can be resumed.
type StateFlag struct {
	State cli.Path `placeholder:"DIR" help:"Keep what is needed to resume in this folder. The default is ${program} in your state folder."`
}

// Folder returns the path of a folder inside the state folder. It creates nothing.
func (f StateFlag) Folder(program cli.Program, name string) (string, error) {
	if f.State != "" {
		return filepath.Join(f.State.String(), name), nil
	}
	base, err := userStateFolder()
	if err != nil {
		return "", fmt.Errorf("%w: name a folder with --state", err)
	}
	return filepath.Join(base, program.Name, name), nil
}

func userStateFolder() (string, error) {
	switch folder := os.Getenv("XDG_STATE_HOME"); {
	case filepath.IsAbs(folder):
		return folder, nil
	case runtime.GOOS == "windows":
		return os.UserCacheDir() // This is the local application data, which does not roam.
	case runtime.GOOS == "darwin":
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// CertificateFlags are --tls-cert and --tls-key.
type CertificateFlags struct {
	TLSCert cli.Path `name:"tls-cert" placeholder:"FILE" and:"certificate" help:"A TLS certificate to present, in PEM."`
	TLSKey  cli.Path `name:"tls-key" placeholder:"FILE" and:"certificate" help:"That certificate's private key."`
}

// TLS returns settings that present the certificate, or nil if none was given.
func (f CertificateFlags) TLS() (*tls.Config, error) {
	if f.TLSCert == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(f.TLSCert.String(), f.TLSKey.String())
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w: name a PEM certificate and its key", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}
