package server

import (
	"archive/zip"
	"bytes"
	"crypto/ed25519"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay"
)

// storedRound returns one of the two rounds of the stored table.
func storedRound(tag byte) round {
	r := round{ticket: hold.Ticket{Tag: [32]byte{tag}, Size: 200}}
	for seat := range byte(2) {
		key := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seat}, ed25519.SeedSize))
		r.keys, r.ticket.Keys = append(r.keys, key), append(r.ticket.Keys, key.Public().(ed25519.PublicKey))
	}
	return r
}

// testdata/v2.zip has a relay's folder and two seats' folders, as version 2 stored them.
// The table has an entry, a round that was released, and half of another. It must open in
// every release, so it is never written again.
func TestVersion2FolderOpensAndItsRoundIsReleased(t *testing.T) {
	w, dir := inEarnest(t), t.TempDir()
	archive := must(zip.OpenReader("testdata/v2.zip"))
	check(t, errors.Join(os.CopyFS(dir, archive), archive.Close()))
	invite := must(relay.ParseInvite(string(must(os.ReadFile(filepath.Join(dir, "invite.txt"))))))
	address := w.start(Options{Dir: filepath.Join(dir, "relay")}).Addr().String()
	seat := func(name string) *relay.Log {
		return w.open(invite, relay.Options{Dir: filepath.Join(dir, name), Servers: address})
	}
	first, second, stranger := seat("first"), seat("second"), seat("stranger")
	wantError(t, w.tryAdd(stranger, "x"), protocol.ErrFull)
	w.deposit(first, storedRound(1).by(0, "again"))
	w.deposit(second, storedRound(2).by(1, "d"))
	for _, log := range []*relay.Log{first, stranger} {
		w.reads(log, "an entry")
		w.wantReceipts(log, storedRound(1), 0, 1)
		w.wantRelease(log, storedRound(1), "a", "b")
		w.wantReceipts(log, storedRound(2), 0, 1)
		w.wantRelease(log, storedRound(2), "c", "d")
		w.wantEntries(log)
	}
}
