package worker

import (
	"crypto/rand"
	"errors"
	"maps"
	"sync"

	"example.com/mentalpoker/protocol/relay"
)

var (
	errTaken   = errors.New("another tab has taken over this seat")
	errCleared = errors.New("the browser's storage was cleared")
	errRefused = errors.New("the browser will not store anything")
)

// A database is what all the tabs of one site share.
type database interface {
	// get returns nil if there is no such key.
	get(key string) ([]byte, error)
	// list returns the values of the keys that have a prefix, in the order of the keys.
	list(prefix string) ([][]byte, error)
	// commit makes a change whole or not at all, and returns once it is durable.
	commit(change) error
}

// A change removes the keys that have certain prefixes, and then sets some values.
type change struct {
	// If guard is set, the change is made only if that key's value is owner. The error is
	// otherwise errTaken, or errCleared if there is no such key.
	guard, owner string
	clear        []string
	// A nil value removes its key.
	values map[string][]byte
}

// A storage is the [session.Storage] of one table, under a folder of the database.
//
// A lock that is held until released would not do. A phone freezes a hidden tab, which
// would hold it for ever, and plain HTTP has no Web Locks. So the newest tab always takes
// the seat, by writing a random name as the folder's owner, and each write checks that
// name in its own transaction. A seat stores a move before it sends it, so once a new
// tab has read the seat's state, the old tab can send no move that the state lacks.
type storage struct {
	database database
	folder   string

	// mu makes the commits follow each other, and guards the rest.
	mu    sync.Mutex
	owner string
	log   *logCopy
}

func (s *storage) ownerKey() string          { return s.folder + "/owner" }
func (s *storage) recordKey(n string) string { return s.folder + "/records/" + n }

// Lock takes the whole folder from whichever tab had it.
func (s *storage) Lock(string) (unlock func() error, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.owner, s.log = rand.Text(), nil
	err = s.database.commit(change{values: map[string][]byte{s.ownerKey(): []byte(s.owner)}})
	return func() error { return nil }, err
}

// check returns an error unless this tab still has the seat.
func (s *storage) check() error { return s.commit(change{}) }

// commit also stores what the log's copy has gained. The copy thus never lags behind
// a checkpoint, and costs no transaction of its own.
func (s *storage) commit(c change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	values := map[string][]byte{}
	stored := func() {}
	if s.log != nil {
		stored = s.log.addUnsaved(values)
	}
	maps.Copy(values, c.values)
	c.guard, c.owner, c.values = s.ownerKey(), s.owner, values
	if err := s.database.commit(c); err != nil {
		return err
	}
	stored()
	return nil
}

func (s *storage) Load(name string) ([]byte, error) { return s.database.get(s.recordKey(name)) }

func (s *storage) Save(name string, data []byte) error {
	return s.commit(change{values: map[string][]byte{s.recordKey(name): append([]byte{}, data...)}})
}

// Remove leaves the log's copy alone, so that it can be downloaded after the match.
func (s *storage) Remove(name string) error {
	return s.commit(change{values: map[string][]byte{s.recordKey(name): nil}})
}

func (s *storage) Clear(folder string) error {
	return s.commit(change{clear: []string{s.recordKey(folder + "/")}})
}

// Open gives a copy of the log only to the first who asks, which is the person's own
// seat. A host's bots do without.
func (s *storage) Open(string) (relay.File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.log != nil {
		return nil, errors.ErrUnsupported
	}
	log, err := openLogCopy(s.database, s.folder, s.check)
	if err != nil {
		return nil, err
	}
	s.log = log
	return log, nil
}

// readLog returns the whole copy of the log. It works for a seat that another tab has too.
func (s *storage) readLog() ([]byte, error) {
	s.mu.Lock()
	log := s.log
	s.mu.Unlock()
	if log == nil {
		var err error
		log, err = openLogCopy(s.database, s.folder, nil)
		if err != nil {
			return nil, err
		}
	}
	return log.readAll()
}
