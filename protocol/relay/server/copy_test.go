package server

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// A seat's folder holds a copy of a table that it has read to the end.
type seatFolder struct {
	invite  relay.Invite
	options relay.Options
	entries []string
	// bookmarks has one for each position, from before the first entry.
	bookmarks [][]byte
}

func (w *world) fillFolder(count, size int) seatFolder {
	f := seatFolder{options: relay.Options{Dir: w.TempDir()}, entries: numbered(count, size)}
	var log *relay.Log
	f.invite, log = w.create(home, twoSeats, f.options)
	defer log.Close()
	w.add(log, f.entries...)
	f.bookmarks = [][]byte{log.Bookmark()}
	for _, data := range f.entries {
		w.reads(log, data)
		f.bookmarks = append(f.bookmarks, log.Bookmark())
	}
	return f
}

func (f seatFolder) path(extension string) string {
	return filepath.Join(f.options.Dir, f.invite.Table()+extension)
}

// downloaded returns how many bytes clients are sent while f runs.
func (w *world) downloaded(f func()) int {
	w.network.Overhear()
	f()
	_, down := w.network.Overhear()
	return len(down)
}

func TestResumingFetchesOnlyWhatIsNew(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		f := w.fillFolder(10, 4000)
		w.add(w.open(f.invite, relay.Options{}), "new")
		var log *relay.Log
		if size := w.downloaded(func() {
			log = w.open(f.invite, f.options)
			w.wantEntries(log, append(f.entries, "new")...)
		}); size > 6000 {
			w.Errorf("it is sent %d bytes", size)
		}
		for _, extension := range []string{".log", ".place"} {
			if mode := must(os.Stat(f.path(extension))).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
				w.Errorf("%s has mode %v", extension, mode)
			}
		}
		log.Done(w.ctx)
		_, err := os.Stat(f.path(".log"))
		wantError(w, err, os.ErrNotExist)
	})
}

func TestDamagedCopyCostsOnlyTime(t *testing.T) {
	for name, change := range map[string]func([]byte) []byte{
		"header": flipAt(0), "middle": flipAt(0.5), "cut": func(b []byte) []byte { return b[:len(b)-9] },
		"empty": func([]byte) []byte { return nil }, "zeros": func(b []byte) []byte { return append(b, make([]byte, 4096)...) },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				w.start(Options{})
				f := w.fillFolder(10, 4000)
				w.add(w.open(f.invite, relay.Options{}), "new")
				edit(t, f.path(".log"), change)
				read := func() {
					log := w.open(f.invite, f.options)
					defer log.Close()
					w.wantEntries(log, append(f.entries, "new")...)
				}
				read()
				if size := w.downloaded(read); size > 2000 {
					w.Errorf("the copy is not mended: %d bytes are sent again", size)
				}
			})
		})
	}
}

// The relay has lost the end of the table, and another entry has been put in its place.
func TestGoodCopyNeverYieldsToTheRelay(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		f := w.fillFolder(3, 10)
		good, running := must(os.ReadFile(f.path(".log"))), w.open(f.invite.Watching(), relay.Options{})
		w.wantEntries(running, f.entries...)
		check(w, s.Close())
		w.store.with(func() {
			w.store.tables[f.invite.Table()].records = w.store.tables[f.invite.Table()].records[:2]
			delete(w.store.notes, stateNote(f.invite.Table()))
		})
		w.start(Options{})
		_, err := running.Next(w.ctx, generous)
		wantError(w, err, relay.ErrDamaged)
		w.add(w.open(f.invite, relay.Options{}), "another", "and more")
		wantError(w, w.readAll(f.invite, f.options), relay.ErrDamaged)
		if !bytes.Equal(must(os.ReadFile(f.path(".log"))), good) {
			w.Error("the copy has changed")
		}
	})
}

func TestTableEmptiedOfItsOnlyEntryIsDamaged(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		f := w.fillFolder(1, 10)
		check(w, s.Close())
		w.store.with(func() {
			w.store.tables[f.invite.Table()].records = nil
			delete(w.store.notes, stateNote(f.invite.Table()))
		})
		w.start(Options{})
		wantError(w, w.readAll(f.invite, f.options), relay.ErrDamaged)
		if w.warned(f.invite.Table()) != 1 {
			w.Errorf("the operator is told %q", w.warnings)
		}
	})
}

// countingStorage counts the bytes that are read from its files.
type countingStorage struct {
	relay.Folder
	read *int
}

type countingFile struct {
	relay.File
	read *int
}

func (s countingStorage) Open(name string) (relay.File, error) {
	file, err := s.Folder.Open(name)
	return countingFile{file, s.read}, err
}

func (f countingFile) ReadAt(b []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(b, offset)
	*f.read += n
	return n, err
}

// noFiles is a storage like a browser's, which keeps no copy.
type noFiles struct{ relay.Folder }

func (noFiles) Open(string) (relay.File, error) { return nil, errors.ErrUnsupported }

func TestComingBackToALongTableReadsOnlyItsEnd(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		const count = 3*saveEvery + 20
		f := w.fillFolder(count, 1000)
		var beforeClosing memoryNote
		w.store.with(func() { beforeClosing = w.store.notes[stateNote(f.invite.Table())] })
		check(w, s.Close())
		w.store.with(func() { w.store.notes[stateNote(f.invite.Table())], w.store.gets = beforeClosing, 0 }) // as after a crash
		w.start(Options{})

		var read int
		for _, storage := range []relay.Storage{countingStorage{relay.Folder(f.options.Dir), &read}, noFiles{relay.Folder(f.options.Dir)}} {
			size := w.downloaded(func() {
				log := w.open(f.invite, relay.Options{Storage: storage})
				defer log.Close()
				w.reads(log, f.entries[0]) // which is how a seat learns the terms
				if !must(log.Seek(w.ctx, f.bookmarks[count-3])) {
					w.Fatal("the bookmark is refused")
				}
				w.wantEntries(log, f.entries[count-3:]...)
			})
			if size > 100<<10 || read > 10<<10 {
				w.Errorf("%T: %d bytes are sent, and %d are read from the copy", storage, size, read)
			}
		}
		w.store.with(func() {
			if w.store.gets > 150 {
				w.Errorf("the relay asks its store %d times", w.store.gets)
			}
		})
	})
}

func TestBookmarkThatCannotBeUsedChangesNothing(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		f, elsewhere := w.fillFolder(6, 10), w.fillFolder(6, 10)
		log := w.open(f.invite, relay.Options{})
		w.reads(log, f.entries[:2]...)
		pastTheEnd := bytes.Clone(f.bookmarks[6])
		pastTheEnd[40]++
		for i, bookmark := range [][]byte{nil, f.bookmarks[1], elsewhere.bookmarks[4], f.bookmarks[4][1:], append(bytes.Clone(f.bookmarks[4]), 0), pastTheEnd} {
			if must(log.Seek(w.ctx, bookmark)) {
				w.Errorf("bookmark %d is used", i)
			}
		}
		w.reads(log, f.entries[2])
		must(log.Seek(w.ctx, f.bookmarks[5])) // to an entry that has come already
		w.wantEntries(log, f.entries[5])

		// The copy has lost its end, as in a power cut. It is passed over, and left as it is.
		edit(t, f.path(".log"), func(b []byte) []byte { return b[:len(b)/2] })
		short := must(os.ReadFile(f.path(".log")))
		log = w.open(f.invite, f.options)
		must(log.Seek(w.ctx, f.bookmarks[5]))
		w.wantEntries(log, f.entries[5])
		if !bytes.Equal(must(os.ReadFile(f.path(".log"))), short) {
			w.Error("the copy has a gap")
		}
	})
}

func TestZeroedKeyFileIsNamedAndNeverReplaced(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		f := w.fillFolder(1, 10)
		for _, size := range []int{0, 32, 38} {
			edit(t, f.path(".place"), func([]byte) []byte { return make([]byte, size) })
			err := w.refuses(f.invite, f.options, relay.ErrKeyFile)
			if errors.Is(err, protocol.ErrFull) || !strings.Contains(err.Error(), f.path(".place")) || len(must(os.ReadFile(f.path(".place")))) != size {
				w.Errorf("with %d zeros: %v", size, err)
			}
		}
	})
}

// Whatever a seat's folder and bookmark hold, it opens or names the key file, and never panics or hangs.
func FuzzSeatFolder(f *testing.F) {
	f.Add([]byte{}, []byte{}, []byte{}, uint8(0))
	f.Add(bytes.Repeat([]byte{1}, 32), []byte("junk"), bytes.Repeat([]byte{0xff}, 20), uint8(200))
	f.Add(make([]byte, 38), make([]byte, 64), []byte{0, 0, 0, 0, 0, 0, 0, 9}, uint8(30))
	f.Fuzz(func(t *testing.T, key, junk, cursor []byte, at uint8) {
		simulate(t, func(w *world) {
			w.start(Options{})
			folder := w.fillFolder(3, 10)
			if len(key) > 0 {
				edit(t, folder.path(".place"), func([]byte) []byte { return key })
			}
			edit(t, folder.path(".log"), func(b []byte) []byte { return append(b[:min(int(at), len(b))], junk...) })
			log, err := w.tryOpen(folder.invite, folder.options)
			if err != nil {
				wantError(w, err, relay.ErrKeyFile)
				return
			}
			const cursorSize = 20
			bookmark := folder.bookmarks[2]
			copy(bookmark[len(bookmark)-cursorSize:], cursor)
			must(log.Seek(w.ctx, bookmark))
			w.wantEntries(log, folder.entries[2])
		})
	})
}
