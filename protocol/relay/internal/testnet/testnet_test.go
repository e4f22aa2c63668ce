package testnet

import (
	"io"
	"testing"
	"testing/synctest"
	"time"
)

// The benchmarks divide by this delay, so it must be exact, and must not limit the rate.
func TestEachWayTakesHalfTheRoundTrip(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &Network{RoundTrip: 80 * time.Millisecond}
		listener := network.Listen("a:1")
		go func() {
			conn, _ := listener.Accept()
			_, _ = io.Copy(conn, conn)
		}()
		conn, err := network.Dial(t.Context(), "tcp", "a:1")
		if err != nil {
			t.Fatal(err)
		}
		start := time.Now()
		for range 10 {
			_, _ = conn.Write([]byte("x"))
		}
		if _, err := io.ReadFull(conn, make([]byte, 10)); err != nil || time.Since(start) != network.RoundTrip {
			t.Errorf("ten bytes came back after %v, with %v", time.Since(start), err)
		}
		network.Cut()
	})
}
