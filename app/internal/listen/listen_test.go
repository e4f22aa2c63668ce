package listen

import (
	"net"
	"testing"
)

func TestInviteAddresses(t *testing.T) {
	var own []net.IP
	for _, ip := range []string{"127.0.0.1", "::1", "fe80::1", "2001:db8::1", "192.0.2.7"} {
		own = append(own, net.ParseIP(ip))
	}
	for _, c := range []struct {
		own          []net.IP
		listen, want string
	}{
		{own, "0.0.0.0", "192.0.2.7:9,[2001:db8::1]:9"}, {own, "::", "192.0.2.7:9,[2001:db8::1]:9"},
		{own, "192.0.2.7", "192.0.2.7:9"}, {own, "127.0.0.1", "127.0.0.1:9"}, {own[:3], "0.0.0.0", "127.0.0.1:9"},
	} {
		if got := addressesAmong(c.own, &net.TCPAddr{IP: net.ParseIP(c.listen), Port: 9}); got != c.want {
			t.Errorf("on %s: got %s, want %s", c.listen, got, c.want)
		}
	}
}
