package logfile

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
)

// A listLog gives the sample's entries, and its bookmark is one byte.
type listLog struct {
	protocol.Log
	next, reads int
	declines    bool
}

func (l *listLog) Next(context.Context, time.Duration) (protocol.Entry, error) {
	if l.next == len(sample) {
		return protocol.Entry{}, protocol.ErrQuiet
	}
	l.next++
	l.reads++
	return sample[l.next-1], nil
}

func (l *listLog) Bookmark() []byte { return []byte{byte(l.next)} }

func (l *listLog) Seek(_ context.Context, bookmark []byte) (bool, error) {
	if !l.declines {
		l.next = int(bookmark[0])
	}
	return !l.declines, nil
}

// bookmarkAfterTwo returns the bookmark of a run that recorded two entries, of which
// the first is known to be on disk.
func bookmarkAfterTwo(t *testing.T) []byte {
	w := must(Create(filepath.Join(t.TempDir(), "log")))
	log := w.Recording(&listLog{})
	must(log.Next(t.Context(), 0))
	log.Bookmark()
	w.syncing.Lock() // This waits for the sync, and keeps the next from starting.
	must(log.Next(t.Context(), 0))
	bookmark := log.Bookmark()
	w.syncing.Unlock()
	must(0, w.Close())
	return bookmark
}

func TestARecorderSeeksOnlyIfItsFileAndItsLogBothCan(t *testing.T) {
	whole, two, bookmark := encode(sample), encode(sample[:2]), bookmarkAfterTwo(t)
	retimed := encode([]protocol.Entry{sample[0], {Time: time.Unix(9, 9), Data: []byte{}}})
	holed := slices.Clone(two)
	clear(holed[len(encode(sample[:1])):][:frameSize])
	for name, c := range map[string]struct {
		file, bookmark  []byte
		declines, seeks bool
	}{
		"the file ends at the bookmark": {file: two, bookmark: bookmark, seeks: true},
		"the file goes on":              {file: whole, bookmark: bookmark, seeks: true},
		"zeros follow":                  {file: slices.Concat(two, make([]byte, 4096)), bookmark: bookmark, seeks: true},
		"the file is missing":           {bookmark: bookmark},
		"the file is shorter":           {file: two[:len(two)-1], bookmark: bookmark},
		"the file is different":         {file: retimed, bookmark: bookmark},
		"what was not synced is lost":   {file: holed, bookmark: bookmark},
		"the inner log declines":        {file: two, bookmark: bookmark, declines: true},
		"the last run kept no file":     {file: two, bookmark: []byte{2}},
	} {
		path := filepath.Join(t.TempDir(), "log")
		if c.file != nil {
			must(0, os.WriteFile(path, c.file, 0o600))
		}
		w, inner := must(Continue(path)), &listLog{declines: c.declines}
		var log protocol.BookmarkLog = w.Recording(inner)
		seeks := must(log.Seek(t.Context(), c.bookmark))
		_, _ = readAll(log) // The file shows what was read.
		must(0, w.Close())
		wantReads := len(sample)
		if c.seeks {
			wantReads = 1
		}
		if got, _ := decode(must(os.ReadFile(path))); seeks != c.seeks || inner.reads != wantReads || len(got) != len(sample) {
			t.Errorf("%s: Seek gave %v, %d entries were read, and the file has %v", name, seeks, inner.reads, got)
		}
	}
}

// Junk in place of the earlier records would stop a Recorder that read them.
func TestARecorderNeverReadsWhatItSkips(t *testing.T) {
	path, file := filepath.Join(t.TempDir(), "log"), encode(sample[:2])
	copy(file[headerSize:], "junk")
	must(0, os.WriteFile(path, file, 0o600))
	w, inner := must(Continue(path)), &listLog{}
	log := w.Recording(inner)
	if !must(log.Seek(t.Context(), bookmarkAfterTwo(t))) || log.Unwrap() != inner {
		t.Fatal("it did not seek, or hides its log")
	}
	must(log.Next(t.Context(), 0))
	must(0, w.Close())
	if got := must(os.ReadFile(path)); !bytes.Equal(got[len(file):], encode(sample)[len(file):]) {
		t.Errorf("the file has %x", got)
	}
}
