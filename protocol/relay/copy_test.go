package relay

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// copied returns a table of three entries, which a player with those options has read.
func copied(t *testing.T) (s *Server, invite Invite, options Options, path string) {
	s, options = start(t, ServerOptions{}), Options{Dir: t.TempDir()}
	invite, log := createWith(t, s.Addr().String(), twoSeats, options)
	add(t, log, "first", "", "third")
	wantEntries(t, log, "first", "third")
	log.Close()
	return s, invite, options, filepath.Join(options.Dir, invite.Table()+".log")
}

func TestResumingFetchesOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	_, invite, options, path := copied(t)
	add(t, join(t, invite, Options{}), "new")
	for _, fetchedFrom := range []uint64{3, 4} {
		log := join(t, invite, options)
		if from := log.position.Load(); from != fetchedFrom || !log.Behind() {
			t.Errorf("it fetches after entry %d; behind: %v", from, log.Behind())
		}
		wantEntries(t, log, "first", "third", "new")
		log.Close()
	}
	join(t, invite, options).Done(t.Context())
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the copy stays after Done: %v", err)
	}
}

func TestDamagedCopyCostsOnlyTime(t *testing.T) {
	t.Parallel()
	_, invite, options, path := copied(t)
	whole := must(os.ReadFile(path))
	flipped := append([]byte{}, whole...)
	flipped[len(whole)/2] ^= 1
	for _, damaged := range [][]byte{whole[:len(whole)-3], flipped, whole[:5]} {
		check(t, os.WriteFile(path, damaged, 0o600))
		for range 2 {
			log := join(t, invite, options)
			wantEntries(t, log, "first", "third")
			log.Close()
		}
		if got := must(os.ReadFile(path)); string(got) != string(whole) {
			t.Errorf("the copy has %d bytes, not %d", len(got), len(whole))
		}
	}
}

func TestCopyYieldsToTheRelay(t *testing.T) {
	t.Parallel()
	_, invite, options, _ := copied(t)
	for _, entries := range [][]string{{"a", "b", "c", "d"}, {"shorter"}} {
		options.Servers = start(t, ServerOptions{}).Addr().String()
		other := must(Create(limited(t), invite, twoSeats, Options{Servers: options.Servers}))
		add(t, other, entries...)
		other.Close()
		log := join(t, invite, options)
		wantEntries(t, log, entries...)
		log.Close()
	}
}
