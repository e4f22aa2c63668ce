package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
)

// A Path is a flag or argument that names a file or folder. A leading ~ stands for
// the home folder, since a shell does not expand it in --flag=~/name.
type Path string

// UnmarshalText expands ~ and ~USER as a shell would, and changes nothing else.
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path(text)
	first, _, _ := strings.Cut(filepath.ToSlash(string(text)), "/")
	rest := string(text[len(first):])
	name, hasTilde := strings.CutPrefix(first, "~")
	if !hasTilde {
		return nil
	}
	if name == "" {
		home, err := os.UserHomeDir()
		*p = Path(home + rest)
		return err
	}
	if account, err := user.Lookup(name); err == nil {
		*p = Path(account.HomeDir + rest)
	}
	return nil
}

// String returns the path.
func (p Path) String() string { return string(p) }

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
	State Path `placeholder:"DIR" help:"Keep what is needed to resume in this folder. The default is ${program} in your state folder."`
}

// Folder returns the path of a folder inside the state folder. It creates nothing.
func (f StateFlag) Folder(program Program, name string) (string, error) {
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
	TLSCert Path `name:"tls-cert" placeholder:"FILE" and:"certificate" help:"A TLS certificate to present, in PEM."`
	TLSKey  Path `name:"tls-key" placeholder:"FILE" and:"certificate" help:"That certificate's private key."`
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
