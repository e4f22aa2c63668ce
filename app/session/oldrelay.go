package session

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/mentalpoker/internal/durable"
	"example.com/mentalpoker/protocol"
)

// This file bridges to a relay client that takes a folder and no Storage.

type records interface {
	Load(name string) ([]byte, error)
	Save(name string, data []byte) error
	Remove(name string) error
}

func (f folder) Load(name string) ([]byte, error) {
	data, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func (f folder) Save(name string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(f.path(name)), 0o700), durable.Replace(f.path(name), data, 0o600))
}

func (f folder) Remove(name string) error { return os.RemoveAll(f.path(name)) }

type store struct {
	records
	name string
}

func (s store) Load() ([]byte, error)  { return s.records.Load(s.name) }
func (s store) Save(data []byte) error { return s.records.Save(s.name, data) }

func seatStore(storage records, name string) protocol.Store { return store{storage, name} }
