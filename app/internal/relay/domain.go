package relay

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/net/idna"
	"golang.org/x/time/rate"

	"example.com/mentalpoker/game/view"
)

type domainFlags struct {
	Domain string `placeholder:"NAME" help:"Get and renew a certificate for this name from Let's Encrypt, whose terms you thereby accept. The name must lead to this machine's port 443, which becomes the default for --listen."`
	ACME   string `name:"acme" placeholder:"URL" help:"The directory of another certificate authority, for --domain."`
}

// name returns the domain as certificates spell it, or nothing if none was given.
func (f domainFlags) name() (string, error) {
	if f.Domain == "" {
		if f.ACME != "" {
			return "", errors.New("--acme is for a relay that gets its own certificate: add --domain")
		}
		return "", nil
	}
	name, err := idna.Lookup.ToASCII(strings.TrimSuffix(f.Domain, "."))
	_, notAnAddress := netip.ParseAddr(name)
	if err != nil || notAnAddress == nil || !strings.Contains(name, ".") {
		return "", fmt.Errorf("--domain: %q is not a name such as poker.example.com, with no https:// or port", f.Domain)
	}
	return name, nil
}

// certified returns settings that get a certificate when the first client comes, and keep
// it in folder. The authority's challenge is answered in the TLS handshake, so no
// other port is needed.
func (f domainFlags) certified(name, folder string, warn func(string)) *tls.Config {
	manager := &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(name), Cache: autocert.DirCache(folder),
		Client: &acme.Client{DirectoryURL: f.ACME},
	}
	failures := rate.Sometimes{Interval: time.Minute}
	certificate := func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		found, err := manager.GetCertificate(hello)
		if err != nil && hello.ServerName == name {
			failures.Do(func() { warn(fmt.Sprintf("no certificate for %s: %s", name, view.Clean(err.Error()))) })
		}
		return found, err
	}
	// The relay's WebSockets need HTTP/1.1.
	return &tls.Config{GetCertificate: certificate, NextProtos: []string{"http/1.1", acme.ALPNProto}}
}
