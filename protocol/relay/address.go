package relay

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"example.com/mentalpoker/protocol/relay/internal/frame"
)

const (
	maxServers = 8
	maxAddress = 400
)

// These patterns also keep terminal escapes out of an address that came in an invite.
var (
	hostPattern = regexp.MustCompile(`^[A-Za-z0-9._:-]+$`)
	pathPattern = regexp.MustCompile(`^(/[A-Za-z0-9._~-]+)*$`)
)

// upgradeStep is for whoever has the address of a NATS server, or of a relay of version 1, which was one.
const upgradeStep = "upgrade a relay of version 1, or run 'mentalpoker relay --nats URL' for a NATS server, and give that relay's HOST:PORT"

// schemes are what an address may begin with.
var schemes = map[string]struct {
	secure bool
	port   string
}{
	"": {false, "7352"}, "tls": {true, "7352"},
	"http": {false, "80"}, "ws": {false, "80"}, "https": {true, "443"}, "wss": {true, "443"},
}

// ParseServers reads up to eight addresses of one relay, separated by commas. Each is
// HOST:PORT, tls://HOST:PORT, or a web address such as https://HOST/PATH. It returns
// them as an invite holds them: [tls://]HOST:PORT[/PATH]. Its errors never quote an
// address, which may hold a password.
func ParseServers(list string) ([]string, error) {
	var addresses []string
	for text := range strings.SplitSeq(list, ",") {
		address, err := parseAddress(strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		addresses = append(addresses, address)
	}
	if len(addresses) > maxServers {
		return nil, fmt.Errorf("a relay has at most %d addresses, not %d", maxServers, len(addresses))
	}
	return addresses, nil
}

func parseAddress(text string) (string, error) {
	malformed := errors.New("a relay's address is HOST:PORT, tls://HOST:PORT or https://HOST/PATH")
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	u, err := url.Parse(strings.TrimSuffix(text, "/"))
	if err != nil {
		return "", malformed
	}
	if u.User != nil || u.Scheme == "nats" {
		return "", fmt.Errorf("a relay's address has no password and no nats://, since players do not connect to NATS: %s", upgradeStep)
	}
	scheme, known := schemes[u.Scheme]
	if !known || !hostPattern.MatchString(u.Hostname()) || !pathPattern.MatchString(u.Path) ||
		len(u.Host)+len(u.Path) > maxAddress || u.RawQuery != "" || u.Fragment != "" {
		return "", malformed
	}
	port := cmp.Or(u.Port(), scheme.port)
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return "", errors.New("a relay's port is from 1 to 65535")
	}
	address := net.JoinHostPort(u.Hostname(), port) + u.Path
	if scheme.secure {
		return "tls://" + address, nil
	}
	return address, nil
}

// socketURL returns where the relay at an address takes connections.
func socketURL(address string, secure bool) string {
	rest := strings.TrimPrefix(address, "tls://")
	if secure {
		return "wss://" + rest + frame.Path
	}
	return "ws://" + rest + frame.Path
}
