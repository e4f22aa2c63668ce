package relay

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxServers = 8
	maxHost    = 260
	natsPort   = "4222"
)

// hostPattern also keeps terminal escapes out of an address that came in an invite.
var hostPattern = regexp.MustCompile(`^[A-Za-z0-9._:-]+$`)

// ParseServers reads up to eight addresses of one relay, separated by commas. Each
// is HOST:PORT, perhaps after nats:// or tls:// and USER:PASSWORD@. Its errors
// never quote an address, which may hold a password.
func ParseServers(list string) ([]*url.URL, error) {
	var urls []*url.URL
	for address := range strings.SplitSeq(list, ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		u, err := url.Parse(strings.TrimSuffix(address, "/"))
		if err != nil || !slices.Contains([]string{"nats", "tls"}, u.Scheme) || !hostPattern.MatchString(u.Hostname()) ||
			len(u.Host) > maxHost || u.Path != "" || u.RawQuery != "" || u.Fragment != "" {
			return nil, errors.New("a relay's address is HOST:PORT, nats://HOST:PORT or tls://HOST:PORT")
		}
		port := u.Port()
		if port == "" {
			port = natsPort
		}
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return nil, errors.New("a relay's port is from 1 to 65535")
		}
		u.Host = net.JoinHostPort(u.Hostname(), port)
		urls = append(urls, u)
	}
	if len(urls) > maxServers {
		return nil, fmt.Errorf("a relay has at most %d addresses, not %d", maxServers, len(urls))
	}
	return urls, nil
}

// publicNames returns addresses in their shortest form, without credentials.
func publicNames(urls []*url.URL) []string {
	names := make([]string, len(urls))
	for i, u := range urls {
		names[i] = strings.TrimPrefix(u.Scheme+"://"+u.Host, "nats://")
	}
	return names
}
