package relay

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"testing/iotest"
)

func TestOnlyBoundedFramesGetThrough(t *testing.T) {
	const good = "PING\r\nMSG a 1 0\r\n\r\nHMSG a 1 b 2\t9\r\nMSG 9\r\n\n\n\r\n+OK\r\n"
	for _, bad := range []string{
		fmt.Sprintf("MSG a 1 %d\r\n", maxFrame+1), "hmsg a 1 2 99999999999999999\r\n", "MSG a 1 -1\r\n", "MSG a 1 99999999999 \r\n",
		"INFO " + strings.Repeat("x", maxLine) + "\r\n",
		// After these, nats.go would take other bytes for a length than we do.
		"INFO \n", "MSG a 1 99999\r 9\r\n", "\r\n", "MSG a 1 0\r\nPING\r\n",
	} {
		got, err := io.ReadAll(iotest.OneByteReader(&checkedConn{source: bufio.NewReaderSize(strings.NewReader(good+bad), maxLine)}))
		if !errors.Is(err, errFrame) || strings.TrimSuffix(string(got), "MSG a 1 0\r\n") != good {
			t.Errorf("%.40q: %.80q, %v", bad, got, err)
		}
	}
}

// Without the check, nats.go panics at this length, on a goroutine of its own.
func TestRelayCannotCrashAClientWithALength(t *testing.T) {
	t.Parallel()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	hungUp := make(chan struct{})
	go func() {
		defer close(hungUp)
		for range 2 { // the first only hears the greeting
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			fmt.Fprint(conn, "INFO {\"jetstream\":true,\"max_payload\":1048576}\r\n")
			for lines := bufio.NewScanner(conn); lines.Scan(); {
				if lines.Text() == "PING" {
					fmt.Fprint(conn, "PONG\r\nMSG a 1 99999999999999999\r\nx")
				}
			}
			_ = conn.Close()
		}
	}()
	l := must(dial(limited(t), goldenInvite.keys(), newKey(), Options{Servers: listener.Addr().String()}))
	defer l.conn.Close()
	eventually(t, "the client refuses it", func() bool { return errors.Is(l.conn.LastError(), errFrame) || l.conn.IsReconnecting() })
	l.conn.Close()
	<-hungUp
}
