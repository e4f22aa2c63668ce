package main

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/mentalpoker/protocol/relay"
)

// maxAdvertised keeps an invite short on a machine with many interfaces.
const maxAdvertised = 4

// localAddress is where this process reaches its own listener.
func localAddress(listener *net.TCPAddr) string {
	if listener.IP.IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", strconv.Itoa(listener.Port))
	}
	return listener.String()
}

// publicAddresses is where other machines may reach a listener, separated by commas.
func publicAddresses(listener *net.TCPAddr) string {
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
		return localAddress(listener)
	}
	return strings.Join(all[:min(len(all), maxAdvertised)], ",")
}

func onlyLoopback(servers string) bool {
	address, err := netip.ParseAddrPort(servers)
	return err == nil && address.Addr().IsLoopback()
}

// blameFlag says what to change when a relay does not start.
func blameFlag(err error) error {
	if errors.Is(err, relay.ErrListen) {
		return fmt.Errorf("--listen: %w: choose an address of this machine with a free port, or port 0", err)
	}
	return fmt.Errorf("--state: %w: choose a folder that can be written, and that no other relay uses", err)
}

func warnOfRelay(message string) { fmt.Fprintln(os.Stderr, "relay:", message) }
