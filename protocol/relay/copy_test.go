package relay

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	for _, damaged := range [][]byte{whole[:len(whole)-3], flipped, whole[:5], slices.Concat(whole[:len(whole)-3], make([]byte, 100))} {
		check(t, os.WriteFile(path, damaged, 0o600))
		log := join(t, invite, options)
		if kept := log.copy.length(); len(damaged) > len(whole) && kept != 2 {
			t.Errorf("%d entries are kept of the two before the zeros", kept)
		}
		wantEntries(t, log, "first", "third")
		log.Close()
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

func TestCopyIsPrivate(t *testing.T) {
	t.Parallel()
	_, _, _, path := copied(t)
	if mode := must(os.Stat(path)).Mode(); mode.Perm()&0o077 != 0 && os.PathSeparator == '/' {
		t.Errorf("its mode is %v", mode)
	}
}

func TestCopyThatFailsWhileItIsReadYieldsToTheRelay(t *testing.T) {
	t.Parallel()
	_, invite, options, path := copied(t)
	long := slices.Repeat([]string{strings.Repeat("x", 16<<10)}, 6) // more than a reader buffers
	want := append([]string{"first", "third"}, long...)
	log := join(t, invite, options)
	add(t, log, long...)
	wantEntries(t, log, want...)
	add(t, log, "new")
	log.Close()

	log = join(t, invite, options)
	check(t, os.Truncate(path, 0))
	wantEntries(t, log, append(want, "new")...)
}
