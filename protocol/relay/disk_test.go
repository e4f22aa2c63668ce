package relay

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/mentalpoker/protocol"
)

// JetStream's store fails for real here, since it answers that otherwise than it does a limit.
func TestFailedDiskIsReportedAndCostsNothing(t *testing.T) {
	t.Parallel()
	const size = 900 << 10
	var warnings atomic.Int32
	options := ServerOptions{Dir: t.TempDir(), Limits: Limits{WriteRate: 1 << 30}, Warn: func(message string) {
		warnings.Add(int32(strings.Count(message, "Nothing is lost")))
	}}
	s := start(t, options)
	options.Listen = s.Addr().String()
	var links []bool
	invite, log := createWith(t, options.Listen, twoSeats, Options{MaxMessage: size, OnLink: func(up bool) { links = append(links, up) }})
	_, other := create(t, options.Listen)
	secondFile := filepath.Join(options.Dir, "jetstream", "$G", "streams", invite.keys().table.stream(), "msgs", "2.blk")
	check(t, os.Mkdir(secondFile, 0o700))

	var stored []string
	for entry := strings.Repeat("x", size); !log.refusing; stored = append(stored, entry) {
		check(t, appendPatiently(t, log, entry))
		if log.unanswered {
			t.Fatal("the relay did not answer")
		}
	}
	stored = stored[:len(stored)-1]
	wantEntries(t, log, stored...)
	links = nil
	add(t, log, "small enough for the first file")
	wantEntries(t, log)
	if !slices.Contains(links, false) || links[len(links)-1] || warnings.Load() != 1 {
		t.Errorf("the player is told %v, and the operator is warned %d times", links, warnings.Load())
	}
	if written := must(log.link.request(t.Context(), opAllowance, nil)).Written; written != int64(len(stored)*envelopeSize(size)) {
		t.Errorf("%d entries are charged as %d bytes", len(stored), written)
	}
	add(t, other, "unhindered")
	wantEntries(t, other, "unhindered")

	check(t, s.Close())
	check(t, os.RemoveAll(secondFile))
	start(t, options)
	eventually(t, "the player is back", func() bool { return log.probe(t.Context()) == nil })
	add(t, log, "after")
	if entry := must(log.Next(limited(t), protocol.Forever)); string(entry.Data) != "after" || !links[len(links)-1] {
		t.Errorf("got %.40q, and the player is told %v", entry.Data, links)
	}
}
