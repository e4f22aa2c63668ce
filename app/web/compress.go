package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"sync"
	"sync/atomic"

	"github.com/andybalholm/brotli"
)

func compress(data []byte) []byte {
	// The level is valid, and writing to memory cannot fail.
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestCompression)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func decompress(w io.Writer, compressed []byte) error {
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return err
	}
	_, err = io.Copy(w, r)
	return err
}

// A smallModule is the engine's module in Brotli, which is a quarter smaller than gzip.
// It takes about half a minute to make, and browsers accept it only over HTTPS, so it is
// made in the background once one of them could have used it.
type smallModule struct {
	gzipped []byte
	// keep, if set, stores the result for a later run.
	keep func([]byte)

	started atomic.Bool
	once    sync.Once
	data    atomic.Pointer[[]byte]
}

// ifReady returns nil until the module has been made.
func (m *smallModule) ifReady() []byte {
	if data := m.data.Load(); data != nil {
		return *data
	}
	return nil
}

// start begins to make the module, and returns at once.
func (m *smallModule) start() {
	if m.started.CompareAndSwap(false, true) {
		go m.make()
	}
}

// make returns the module, however long that takes.
func (m *smallModule) make() []byte {
	m.once.Do(func() {
		if m.ifReady() != nil {
			return
		}
		// Lower qualities gain far less, and the highest takes much longer.
		var out bytes.Buffer
		w := brotli.NewWriterOptions(&out, brotli.WriterOptions{Quality: 10, LGWin: 24})
		_ = decompress(w, m.gzipped) // We compressed it, and writing to memory cannot fail.
		_ = w.Close()
		m.data.Store(new(out.Bytes()))
		if m.keep != nil {
			m.keep(out.Bytes())
		}
	})
	return m.ifReady()
}
