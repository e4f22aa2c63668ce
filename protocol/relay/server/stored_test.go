package server

import (
	"archive/zip"
	"bytes"
	"crypto/ed25519"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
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

// Whatever the store holds, as a table's saved state and as its records, the relay neither
// panics nor hangs, and serves its other tables.
func FuzzStoredTable(f *testing.F) {
	receipt := must(binary.Append(nil, binary.BigEndian, depositHead{Keys: 1}))
	f.Add([]byte(`{"version":1,"last":0,"seats":{"a":{}},"held":[{"keys":1,"number":9}]}`), uint8(0), rawEnvelope, "", uint8(2), []byte{})
	f.Add([]byte(`{"version":1,"seats":{"a":null}}`), uint8(1), receipt, "a", uint8(2), binary.BigEndian.AppendUint64(nil, 1))
	f.Add([]byte{}, uint8(1), receipt, "b", uint8(9), []byte{1})
	table, seat := rawTable{newKey(), newKey()}, newKey()
	name := table.request(seat).Table()
	f.Fuzz(func(t *testing.T, note []byte, firstMark uint8, first []byte, replaces string, secondMark uint8, second []byte) {
		simulate(t, func(w *world) {
			w.store.notes[stateNote(name)] = memoryNote{note, time.Now()}
			w.store.tables[name] = &memoryTable{settings: store.Settings{Layout: rawLayout}, records: []store.Record{
				{Number: 1, Seat: "a", Mark: hold.Mark(firstMark), Data: first, Replaces: replaces},
				{Number: 2, Seat: "b", Mark: hold.Mark(secondMark), Data: second, Replaces: replaces},
			}}
			w.start(Options{})
			if c, code := w.logIn(table, table.player, seat); code == frame.OK {
				c.send(&frame.Read{}, nil)
				c.send(&frame.Write{Counter: 1}, rawEnvelope)
				time.Sleep(time.Second)
			}
			if w.rawPlayer(rawTable{newKey(), newKey()}, seat).write(frame.Append, rawEnvelope) != frame.OK {
				w.Error("another table is refused")
			}
		})
	})
}
