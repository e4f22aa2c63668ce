//go:build js && wasm

package main

import (
	"errors"
	"io"
	"syscall/js"
)

// A file reads a JavaScript File a piece at a time, so a long log takes no more
// memory than a short one.
type file struct{ js.Value }

func (f file) ReadAt(p []byte, offset int64) (int, error) {
	piece := js.Global().Call("readSlice", f.Value, offset, offset+int64(len(p)))
	if piece.Type() == js.TypeString {
		return 0, errors.New(piece.String())
	}
	n := js.CopyBytesToGo(p, piece)
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}
