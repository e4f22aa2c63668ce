package logfile

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var sample = []protocol.Entry{
	{Time: time.Unix(1, 2), Data: []byte("one")}, {Time: time.Unix(3, 4), Data: []byte{}}, {Time: time.Unix(5, 6), Data: []byte("two")},
}

func encode(entries []protocol.Entry) []byte {
	file, end := bytes.NewBuffer(header()), cursor{}
	for _, entry := range entries {
		must(0, end.write(file, entry))
	}
	return file.Bytes()
}

func readAll(log protocol.Log) (entries []protocol.Entry, err error) {
	for {
		entry, err := log.Next(context.Background(), 0)
		if err != nil {
			return entries, err
		}
		entries = append(entries, entry)
	}
}

func decode(file []byte) ([]protocol.Entry, error) {
	log, err := NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return readAll(log)
}

func TestAFileRoundTripsAndIsNeverOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	w := must(Create(path))
	for _, entry := range sample {
		must(0, w.Record(entry))
	}
	if err := w.Record(protocol.Entry{Data: make([]byte, protocol.MaxEntry+1)}); err == nil {
		t.Error("wrote an entry that cannot be read")
	}
	must(0, w.Close())
	if _, err := Create(path); !errors.Is(err, os.ErrExist) {
		t.Errorf("creating it again: %v", err)
	}
	if got, err := decode(must(os.ReadFile(path))); !errors.Is(err, io.EOF) || !reflect.DeepEqual(got, sample) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestContinueCompletesTheSameLogOnly(t *testing.T) {
	path, whole := filepath.Join(t.TempDir(), "log"), encode(sample)
	must(0, must(Continue(path)).Close()) // which creates it
	for _, cut := range []int{headerSize, len(encode(sample[:1])), len(whole) - 2, len(whole)} {
		must(0, os.WriteFile(path, whole[:cut], 0o600))
		w := must(Continue(path))
		must(0, errors.Join(w.Record(sample[0]), w.Record(sample[1]), w.Record(sample[2]), w.Close()))
		if !bytes.Equal(must(os.ReadFile(path)), whole) {
			t.Errorf("a file cut at %d was not completed", cut)
		}
	}
	w := must(Continue(path))
	if err := errors.Join(w.Record(sample[2]), w.Close()); !errors.Is(err, ErrDiffers) || !bytes.Equal(must(os.ReadFile(path)), whole) {
		t.Errorf("continuing another log: %v", err)
	}
}

func TestAnyDamageIsFound(t *testing.T) {
	file := encode(sample)
	for bit := range 8 * len(file) {
		flipped := slices.Clone(file)
		flipped[bit/8] ^= 1 << (bit % 8)
		want := protocol.ErrTruncated
		if bit/8 < headerSize {
			want = ErrFormat
		}
		// A changed length must not pass for a torn write, which Shared would cut away.
		got, err := decode(flipped)
		if !errors.Is(err, want) || errors.Is(err, errCutOff) || len(got) > 0 && !reflect.DeepEqual(got, sample[:len(got)]) {
			t.Fatalf("bit %d: got %v, %v", bit, got, err)
		}
	}
	for cut := range file {
		if got, err := decode(file[:cut]); errors.Is(err, io.EOF) != (cut == len(encode(got))) {
			t.Fatalf("cut at %d: got %v, %v", cut, got, err)
		}
	}
	if _, err := decode(slices.Delete(slices.Clone(file), len(encode(sample[:1])), len(encode(sample[:2])))); !errors.Is(err, protocol.ErrTruncated) {
		t.Errorf("a record was dropped: %v", err)
	}
}

func TestUnusableFilesSayWhy(t *testing.T) {
	huge := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(nil, protocol.MaxEntry+1), 0)
	for want, file := range map[string][]byte{
		"is empty":          nil,
		"inside its header": header()[:5],
		"does not begin":    []byte("variant = 'NT'\nantes = [0, 0]\n"),
		"copied as text":    bytes.ReplaceAll(encode(sample), []byte("\r\n"), []byte("\n")),
		"format version 3":  append([]byte(magic), 0, 3),
		"over the limit":    slices.Concat(header(), binary.BigEndian.AppendUint32(huge, checksum(0, huge))),
	} {
		if _, err := decode(file); !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// withChecksums mends a file's checksums, which a fuzzer would never get past.
func withChecksums(file []byte) []byte {
	file = slices.Clone(file)
	var sum uint32
	for rest := file[min(headerSize, len(file)):]; len(rest) >= frameSize; {
		sum = checksum(sum, rest[:12])
		binary.BigEndian.PutUint32(rest[12:], sum)
		end := frameSize + int(binary.BigEndian.Uint32(rest))
		if end+4 > len(rest) {
			break
		}
		sum = checksum(sum, rest[frameSize:end])
		binary.BigEndian.PutUint32(rest[end:], sum)
		rest = rest[end+4:]
	}
	return file
}

func FuzzReader(f *testing.F) {
	f.Add(encode(sample), false)
	f.Add(encode(sample), true)
	f.Add(append([]byte(magic), 0, 1), false)
	f.Fuzz(func(t *testing.T, file []byte, mend bool) {
		if mend {
			file = withChecksums(file)
		}
		// The header may name either version.
		if entries, err := decode(file); errors.Is(err, io.EOF) && !bytes.Equal(encode(entries)[headerSize:], file[headerSize:]) {
			t.Errorf("%v has a second encoding", entries)
		}
	})
}

func TestASharedLogOutlivesATornWrite(t *testing.T) {
	path, whole := filepath.Join(t.TempDir(), "log"), encode([]protocol.Entry{sample[0], {Data: make([]byte, 99)}})
	must(0, os.WriteFile(path, whole[:len(whole)-3], 0o600))
	a, b := must(Share(t.Context(), path)), must(Share(t.Context(), path))
	if got, err := readAll(a); len(got) != 1 || !errors.Is(err, protocol.ErrQuiet) {
		t.Errorf("got %v, %v", got, err)
	}
	must(0, errors.Join(b.Append(t.Context(), []byte("b")), a.Append(t.Context(), []byte("a"))))
	if got, _ := readAll(a); len(got) != 2 || string(got[0].Data)+string(got[1].Data) != "ba" {
		t.Errorf("got %v", got)
	}
	must(0, errors.Join(a.Close(), b.Close()))
	if got, err := decode(must(os.ReadFile(path))); len(got) != 3 || !errors.Is(err, io.EOF) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestState(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "seat")
	state := must(OpenState(path))
	if _, err := OpenState(path); !errors.Is(err, ErrBusy) {
		t.Errorf("a second user: %v", err)
	}
	if got, err := state.Load(); got != nil || err != nil {
		t.Errorf("a new state: %v, %v", got, err)
	}
	must(0, os.WriteFile(path+".next", []byte("left by a crash"), 0o644))
	must(0, errors.Join(state.Save([]byte("first")), state.Save([]byte("second"))))
	if mode := must(os.Stat(path)).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the mode is %v", mode)
	}
	must(0, os.MkdirAll(filepath.Join(path+".next", "in the way"), 0o700))
	if state.Save([]byte("third")) == nil {
		t.Error("a failed save said nothing")
	}
	must(0, state.Close())
	state = must(OpenState(path))
	if got := must(state.Load()); string(got) != "second" {
		t.Errorf("loaded %q", got)
	}
	must(0, os.Truncate(path, 0))
	if _, err := state.Load(); err == nil {
		t.Error("an emptied state passed for a new seat")
	}
	must(0, state.Close())
}
