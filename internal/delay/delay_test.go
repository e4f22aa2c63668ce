package delay

import (
	"bytes"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run on a virtual clock, so their times are exact. They also fail if a
// goroutine outlives its connection.

func TestMessagesOverlapOnTheirWayThereAndBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := net.Pipe()
		go func() { _, _ = io.Copy(server, server) }()
		conn := Link{Latency: 40 * time.Millisecond}.Wrap(client)
		start := time.Now()
		for _, word := range []string{"one", "two", "six"} {
			if _, err := io.WriteString(conn, word); err != nil {
				t.Fatal(err)
			}
		}
		echo := make([]byte, 9)
		_, err := io.ReadFull(conn, echo)
		if took := time.Since(start); err != nil || string(echo) != "onetwosix" || took != 80*time.Millisecond {
			t.Errorf("%q after %v: %v", echo, took, err)
		}
		_ = conn.Close()
	})
}

func TestANarrowLinkDeliversAllBeforeItCloses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := net.Pipe()
		conn := Link{Latency: time.Second, Bandwidth: 8e6}.Wrap(client)
		sent := bytes.Repeat([]byte("0123456789"), 100_000)
		start := time.Now()
		go func() {
			_, _ = conn.Write(sent)
			_ = conn.Close()
		}()
		got, err := io.ReadAll(server)
		if took := time.Since(start); err != nil || !bytes.Equal(got, sent) || took != 2*time.Second {
			t.Errorf("%d bytes after %v: %v", len(got), took, err)
		}
	})
}
