//go:build !js

package worker

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	"example.com/mentalpoker/app/session"
)

func lockedStorage(t *testing.T, d database) *storage {
	t.Helper()
	s := &storage{database: d, folder: "seats/t"}
	if _, err := s.Lock("state"); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyTheNewestTabCanStore(t *testing.T) {
	d := newDatabase()
	old := lockedStorage(t, d)
	newest := lockedStorage(t, d)
	if err := newest.Save("state", []byte("new")); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{old.Save("state", []byte("old")), old.Remove("state"), old.Clear("")} {
		if !errors.Is(err, errTaken) {
			t.Errorf("the old tab got %v", err)
		}
	}
	if got, _ := newest.Load("state"); string(got) != "new" {
		t.Errorf("the state is %q", got)
	}
	clear(d.values)
	if err := newest.Save("state", nil); !errors.Is(err, errCleared) {
		t.Errorf("after the storage was cleared: %v", err)
	}
}

func TestAReloadFindsTheLogAsItWasAtTheLastSave(t *testing.T) {
	random, d := rand.New(rand.NewPCG(1, 2)), newDatabase()
	var saved []byte
	for range 20 {
		s := lockedStorage(t, d)
		file, err := s.Open("log")
		if err != nil {
			t.Fatal(err)
		}
		model, err := io.ReadAll(io.NewSectionReader(file, 0, 1<<40))
		if err != nil || !bytes.Equal(model, saved) {
			t.Fatalf("read %d bytes, want %d: %v", len(model), len(saved), err)
		}
		model = model[:len(model)-random.IntN(len(model)/4+1)]
		err = file.Truncate(int64(len(model)))
		for range 8 {
			record := bytes.Repeat([]byte{byte(random.Int())}, random.IntN(2*blockSize))
			_, writeErr := file.WriteAt(record, int64(len(model)))
			model, err = append(model, record...), errors.Join(err, writeErr)
			if random.IntN(3) == 0 {
				saved, err = bytes.Clone(model), errors.Join(err, s.Save("state", nil))
			}
		}
		if all, readErr := s.readLog(); errors.Join(err, readErr) != nil || !bytes.Equal(all, model) {
			t.Fatalf("the download has %d bytes, want %d: %v, %v", len(all), len(model), err, readErr)
		}
	}
}

func TestVersion1OfTheStorageOpens(t *testing.T) {
	golden, err := os.ReadFile("testdata/storage-v1.json")
	var records map[string]string
	if err := errors.Join(err, json.Unmarshal(golden, &records)); err != nil {
		t.Fatal(err)
	}
	d := newDatabase()
	for key, value := range records {
		d.values[key] = []byte(value)
	}
	b, err := loadBooking(d, "0123")
	if err != nil || b.Name != "Ada" || b.Invite != "the invite" || b.Accept[0] != session.InTurn || b.Plan.Options["players"] != "3" || b.Plan.Seconds != 60 {
		t.Fatalf("got %+v, %v", b, err)
	}
	s := &storage{database: d, folder: b.Folder}
	state, _ := s.Load("host/booking")
	if log, err := s.readLog(); string(state) != "a record" || string(log) != "a log" {
		t.Errorf("got %q and %q, %v", state, log, err)
	}
	if _, err := loadBooking(d, "later"); !errors.Is(err, errNewer) {
		t.Errorf("a later version gave %v", err)
	}
}
