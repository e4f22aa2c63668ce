package server

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// These tests use the embedded JetStream, and its real files.

func streamFile(dir, table, name string) string {
	return filepath.Join(dir, "jetstream", "$G", "streams", "mentalpoker-"+table, name)
}

func TestSixSeatsAgreeAndTheStoreShowsNothing(t *testing.T) {
	w, dir := inEarnest(t), t.TempDir()
	m := newMatch(6, 2, generous)
	invite, logs := w.seat(m, w.start(Options{Dir: dir}).Addr().String())
	w.playAndAgree(m, invite, logs)

	var stored []byte
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			stored = append(append(stored, path...), must(os.ReadFile(path))...)
		}
		return err
	}))
	secrets := [][]byte{[]byte("Unmistakable"), []byte("ristretto255"), []byte(invite.Reveal()[9:40])}
	size := 0
	for log := w.open(invite, relay.Options{}); log.Behind(); {
		// The relay has to know a receipt's ticket and key, and so the start of a release.
		if entry := w.next(log); len(entry.Data) > 64 {
			secrets = append(secrets, entry.Data[len(entry.Data)-16:])
			size += len(entry.Data)
		}
	}
	for _, secret := range secrets {
		if bytes.Contains(stored, secret) || len(stored) < size {
			t.Fatalf("the store has %d bytes, and holds %q", len(stored), secret)
		}
	}
}

// A copy of the folder, taken while the relay runs, is what a crash would leave.
func TestAcknowledgedEntryAndDepositOutliveACrash(t *testing.T) {
	w, dir, after := inEarnest(t), t.TempDir(), t.TempDir()
	stored, r := relay.Options{Dir: t.TempDir()}, newRound(2)
	invite, log := w.create(w.start(Options{Dir: dir}).Addr().String(), twoSeats, stored)
	w.add(log, "acknowledged")
	w.deposit(log, r.by(0, "a"))
	check(t, os.CopyFS(after, os.DirFS(dir)))

	log = w.open(invite, relay.Options{Servers: w.start(Options{Dir: after}).Addr().String()})
	w.deposit(log, r.by(1, "b"))
	w.reads(log, "acknowledged")
	w.wantReceipts(log, r, 0, 1)
	w.wantRelease(log, r, "a", "b")
}

func edit(t *testing.T, path string, change func([]byte) []byte) {
	check(t, os.WriteFile(path, change(must(os.ReadFile(path))), 0o600))
}

func flipAt(fraction float64) func([]byte) []byte {
	return func(b []byte) []byte {
		b[int(fraction*float64(len(b)))] ^= 1
		return b
	}
}

type damage struct {
	file   string
	change func([]byte) []byte
}

var damages = map[string]damage{
	"a bit of the last entry": {"msgs/1.blk", flipAt(0.995)},
	"a bit in the middle":     {"msgs/1.blk", flipAt(0.45)},
	"cut":                     {"msgs/1.blk", func(b []byte) []byte { return b[:len(b)/2] }},
	"emptied":                 {"msgs/1.blk", func([]byte) []byte { return nil }},
	"metadata":                {"meta.inf", flipAt(0.5)},
}

// readAll returns why a log ends.
func (w *world) readAll(invite relay.Invite, options relay.Options) error {
	log, err := w.tryOpen(invite, options)
	for err == nil {
		_, err = log.Next(w.ctx, 0)
	}
	return err
}

func TestDamagedTableIsNamedAtBothEndsAndTheOthersAreServed(t *testing.T) {
	for name, d := range damages {
		for _, crashed := range []bool{false, true} {
			t.Run(name+map[bool]string{true: ", after a crash"}[crashed], func(t *testing.T) {
				w, dir, after := inEarnest(t), t.TempDir(), t.TempDir()
				s, stored := w.start(Options{Dir: dir}), relay.Options{Dir: t.TempDir()}
				invite, log := w.create(s.Addr().String(), twoSeats, stored)
				sound, soundLog := w.create(s.Addr().String(), twoSeats, relay.Options{})
				w.add(soundLog, "sound")
				w.add(log, numbered(5, 1000)...)
				w.wantEntries(log, numbered(5, 1000)...)
				log.Close()
				copyPath := filepath.Join(stored.Dir, invite.Table()+".log")
				goodCopy := must(os.ReadFile(copyPath))
				if !crashed {
					check(t, s.Close())
				}
				check(t, os.CopyFS(after, os.DirFS(dir)))
				edit(t, streamFile(after, invite.Table(), d.file), d.change)

				stored.Servers = w.start(Options{Dir: after}).Addr().String()
				namedAtStart := w.warned(invite.Table()) > 0
				if name == "a bit in the middle" && !crashed { // that is found when it is first read
					namedAtStart = errors.Is(w.readAll(invite.Watching(), stored), relay.ErrDamaged)
				}
				wantError(t, w.readAll(invite, stored), relay.ErrDamaged)
				if !namedAtStart && !crashed || w.warned(invite.Table()) == 0 || w.warned(sound.Table()) > 0 {
					t.Errorf("the operator is told %q", w.warnings)
				}
				if !bytes.Equal(must(os.ReadFile(copyPath)), goodCopy) {
					t.Error("the seat's copy has changed")
				}
				w.wantEntries(w.open(sound, relay.Options{Servers: stored.Servers}), "sound")
			})
		}
	}
}

func TestDamagedNotesCostNoTable(t *testing.T) {
	for name, d := range damages {
		t.Run(name, func(t *testing.T) {
			w, dir := inEarnest(t), t.TempDir()
			s := w.start(Options{Dir: dir})
			invite, log := w.create(s.Addr().String(), twoSeats, relay.Options{})
			w.add(log, "kept")
			check(t, s.Close())
			edit(t, filepath.Join(dir, "jetstream", "$G", "streams", "mentalpoker", d.file), d.change)
			address := w.start(Options{Dir: dir, Limits: Limits{Tables: 1}}).Addr().String()
			w.wantEntries(w.open(invite, relay.Options{Servers: address}), "kept")
			_, _, err := w.tryCreate(address, twoSeats, relay.Options{})
			wantError(t, err, relay.ErrLimit)
		})
	}
}

// version1 unpacks a relay's folder, a guest's folder and an invite that version 1 stored.
func version1(t *testing.T) (dir string, invite relay.Invite, guest relay.Options) {
	dir = t.TempDir()
	archive := must(zip.OpenReader("../../../app/testdata/shared-v1.zip"))
	check(t, errors.Join(os.CopyFS(dir, archive), archive.Close()))
	invite = must(relay.ParseInvite(string(must(os.ReadFile(filepath.Join(dir, "invite.txt"))))))
	return filepath.Join(dir, "relay", "relay"), invite, relay.Options{Dir: filepath.Join(dir, "guest", "seats")}
}

func TestVersion1FolderKeepsItsSeatsAndCountsAsATable(t *testing.T) {
	w := inEarnest(t)
	dir, invite, guest := version1(t)
	guest.Servers = w.start(Options{Dir: dir, Limits: Limits{Tables: 1}}).Addr().String()
	log, stranger := w.open(invite, guest), w.open(invite, relay.Options{Servers: guest.Servers})
	wantError(t, w.tryAdd(stranger, "x"), protocol.ErrFull)
	for stranger.Behind() {
		if fromCopy, fromRelay := w.next(log), w.next(stranger); !bytes.Equal(fromCopy.Data, fromRelay.Data) {
			t.Fatal("the copy differs")
		}
	}
	w.add(log, "new")
	w.wantEntries(log, "new")
	if invite.Version() != 1 || log.Holds() || !errors.Is(log.Deposit(w.ctx, newRound(2).by(0, "")), relay.ErrVersion) {
		t.Error("it passes for a new table")
	}
	_, _, err := w.tryCreate(guest.Servers, twoSeats, relay.Options{})
	wantError(t, err, relay.ErrLimit)
}

func TestDamagedVersion1FolderIsNamedAtBothEnds(t *testing.T) {
	for name, d := range damages {
		t.Run(name, func(t *testing.T) {
			w := inEarnest(t)
			dir, invite, guest := version1(t)
			edit(t, streamFile(dir, invite.Table(), d.file), d.change)
			guest.Servers = w.start(Options{Dir: dir}).Addr().String()
			wantError(t, w.readAll(invite, guest), relay.ErrDamaged)
			if w.warned(invite.Table()) == 0 {
				t.Errorf("the operator is told %q", w.warnings)
			}
		})
	}
}

// JetStream's store fails for real here, since it answers that otherwise than it does a limit.
func TestFailedDiskIsReportedAndCostsNothing(t *testing.T) {
	const size = 900 << 10
	w, options := inEarnest(t), Options{Dir: t.TempDir(), Limits: Limits{WriteRate: 1 << 28, PlaceBytes: 16 << 20}}
	s := w.start(options)
	options.Listen = s.Addr().String()
	var links []bool
	invite, log := w.create(options.Listen, twoSeats, relay.Options{MaxMessage: size, OnLink: func(up bool) { links = append(links, up) }})
	_, unharmed := w.create(options.Listen, twoSeats, relay.Options{})
	secondFile := streamFile(options.Dir, invite.Table(), "msgs/2.blk")
	check(t, os.Mkdir(secondFile, 0o700))

	for entry := strings.Repeat("x", size); w.warned("Nothing is lost") == 0; {
		w.add(log, entry)
		if w.warned("Nothing is lost") == 0 {
			w.reads(log, entry)
		}
	}
	w.add(log, numbered(6, size)...) // which would nearly fill its quota
	w.add(log, "small enough for the first file")
	w.wantEntries(log)
	if !slices.Equal(links, []bool{false}) || w.warned("Nothing is lost") != 1 || log.NearlyFull() {
		t.Errorf("the player is told %v, and the operator %q", links, w.warnings)
	}
	wantError(t, s.store.Check(w.ctx), store.ErrDisk)
	w.add(unharmed, "unhindered")
	w.wantEntries(unharmed, "unhindered")

	check(t, errors.Join(s.Close(), os.RemoveAll(secondFile)))
	w.start(options)
	w.add(log, "after")
	w.wantEntries(log, "after")
	if !slices.Equal(links, []bool{false, true}) {
		t.Errorf("the player is told %v", links)
	}
}

func TestServerRefusesBadOptions(t *testing.T) {
	w, dir := inEarnest(t), t.TempDir()
	taken := w.start(Options{Dir: dir}).Addr().String()
	for i, each := range []struct {
		options Options
		want    error
	}{
		{Options{}, nil},
		{Options{Dir: t.TempDir(), Limits: Limits{Idle: -1}}, nil},
		{Options{Dir: t.TempDir(), Limits: Limits{Payload: MaxPayload + 1}}, nil},
		{Options{Dir: dir}, ErrBusy},
		{Options{Dir: t.TempDir(), Listen: "7352"}, ErrListen},
		{Options{Dir: t.TempDir(), Listen: taken}, ErrListen},
	} {
		if _, err := Start(each.options); err == nil || each.want != nil && !errors.Is(err, each.want) {
			t.Errorf("case %d gives %v", i, err)
		}
	}
}

func TestExpiredTablesLeaveNoFilesEvenIfDamaged(t *testing.T) {
	w, dir := inEarnest(t), t.TempDir()
	s := w.start(Options{Dir: dir})
	var tables []string
	for range 2 {
		invite, log := w.create(s.Addr().String(), twoSeats, relay.Options{})
		w.add(log, "an entry")
		log.Close()
		tables = append(tables, invite.Table())
	}
	check(t, s.Close())
	edit(t, streamFile(dir, tables[0], "meta.inf"), flipAt(0.5))
	s = w.start(Options{Dir: dir, Limits: Limits{Idle: 100 * time.Millisecond}})
	w.eventually("deleted", func() error {
		if left := slices.Concat(must(s.store.Tables(w.ctx)), must(s.store.Notes(w.ctx, ">"))); len(left) > 0 {
			return fmt.Errorf("%q are left", left)
		}
		return nil
	})
}
