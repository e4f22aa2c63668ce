// Package listen has what the relay and host commands both need to run a relay.
package listen

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/mentalpoker/protocol/relay/server"
)

// maxAdvertised keeps an invite short on a machine with many interfaces.
const maxAdvertised = 4

// LocalAddress is where this process reaches its own listener.
func LocalAddress(listener *net.TCPAddr) string {
	if listener.IP.IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", strconv.Itoa(listener.Port))
	}
	return listener.String()
}

// PublicAddresses is where other machines may reach a listener, separated by commas.
func PublicAddresses(listener *net.TCPAddr) string {
	var own []net.IP
	interfaces, _ := net.Interfaces() // with none, only the local address is left
	for _, each := range interfaces {
		addresses, _ := each.Addrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && each.Flags&net.FlagRunning != 0 {
				own = append(own, network.IP)
			}
		}
	}
	return addressesAmong(own, listener)
}

// addressesAmong puts IPv4 first. A joiner tries them all at once.
func addressesAmong(own []net.IP, listener *net.TCPAddr) string {
	var four, six []string
	for _, ip := range own {
		switch address := net.JoinHostPort(ip.String(), strconv.Itoa(listener.Port)); {
		case !ip.IsGlobalUnicast():
		case ip.To4() != nil:
			four = append(four, address)
		default:
			six = append(six, address)
		}
	}
	all := slices.Concat(four, six)
	if !listener.IP.IsUnspecified() || len(all) == 0 {
		return LocalAddress(listener)
	}
	return strings.Join(all[:min(len(all), maxAdvertised)], ",")
}

// OnlyLoopback reports whether an invite's addresses reach only this machine.
func OnlyLoopback(servers string) bool {
	address, err := netip.ParseAddrPort(servers)
	return err == nil && address.Addr().IsLoopback()
}

// BlameFlag says what to change when a relay does not start.
func BlameFlag(err error) error {
	if errors.Is(err, server.ErrListen) {
		return fmt.Errorf("--listen: %w: choose an address of this machine with a free port, or port 0", err)
	}
	return fmt.Errorf("--state: %w: choose a folder that can be written, and that no other relay uses", err)
}

// Warn prints a relay's warning.
func Warn(message string) { fmt.Fprintln(os.Stderr, "relay:", message) }
