package session

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/relay"
)

// Storage keeps named records across restarts. A name is a path with slashes. The
// records hold a seat's secrets, so whoever reads them can read its cards.
type Storage interface {
	relay.Storage
	// Lock takes sole use of a name until unlock is called or the program ends, so
	// that two runs never sign for one seat. If another has it, Lock returns [ErrBusy].
	Lock(name string) (unlock func() error, err error)
	// Clear removes every record whose name begins with folder and a slash.
	Clear(folder string) error
}

// ErrBusy reports a seat that another process is using.
var ErrBusy = logfile.ErrBusy

// A StorageError reports that a session could not begin because of its [Storage].
type StorageError struct{ Err error }

// Error returns the text of the cause.
func (e *StorageError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *StorageError) Unwrap() error { return e.Err }

// Folder returns storage in the files of a folder, which is made when it is first needed.
func Folder(path string) Storage { return folder{relay.Folder(path)} }

type folder struct{ relay.Folder }

func (f folder) path(name string) string {
	return filepath.Join(string(f.Folder), filepath.FromSlash(name))
}

func (f folder) Lock(name string) (func() error, error) {
	state, err := logfile.OpenState(f.path(name))
	if err != nil {
		return nil, err
	}
	return state.Close, nil
}

func (f folder) Clear(name string) error { return os.RemoveAll(f.path(name)) }

// inside is the part of a storage whose names are in one folder.
type inside struct {
	storage relay.Storage
	folder  string
}

func (i inside) name(name string) string { return path.Join(i.folder, name) }

func (i inside) Load(name string) ([]byte, error)     { return i.storage.Load(i.name(name)) }
func (i inside) Save(name string, data []byte) error  { return i.storage.Save(i.name(name), data) }
func (i inside) Remove(name string) error             { return i.storage.Remove(i.name(name)) }
func (i inside) Open(name string) (relay.File, error) { return i.storage.Open(i.name(name)) }

// These are the names that a session uses. Stored tables have them, so they cannot change.
const (
	guestsFolder = "seats"
	bookingName  = "host/booking"
	hostedFolder = "host/table"
	// RelayFolder is where in its storage a host's own relay must keep its files, so
	// that they are removed with the table.
	RelayFolder = hostedFolder + "/relay"
)

func guestState(invite relay.Invite) string { return path.Join(guestsFolder, invite.Table()) }

// hostedState names the state of the host's own seat, which is 0, or of one of its bots.
func hostedState(seat int) string { return fmt.Sprintf("%s/seat-%d/state", hostedFolder, seat) }
