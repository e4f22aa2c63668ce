package web

import (
	"encoding/binary"
	"slices"
)

// joinSegments returns a WebAssembly module that does the same, with all its data in one
// segment. Go's linker leaves out every run of zeros, which makes 100,000 segments. Their
// addresses cost 170 kB after compression, where the zeros cost next to nothing.
//
// A module that is not laid out as that linker does it is returned as it is.
func joinSegments(module []byte) []byte {
	const headerSize, dataSection = 8, 11
	r := moduleReader{rest: module}
	r.take(headerSize)
	for len(r.rest) > 0 {
		start := len(module) - len(r.rest)
		id, body := r.number(), r.take(r.number())
		if id != dataSection {
			continue
		}
		memory, ok := layOut(body)
		if !ok {
			break
		}
		// This is one active segment, whose address is the constant 0.
		joined := append(binary.AppendUvarint([]byte{1, 0, i32Const, 0, endOfExpression}, uint64(len(memory))), memory...)
		return slices.Concat(module[:start], binary.AppendUvarint([]byte{dataSection}, uint64(len(joined))), joined, r.rest)
	}
	return module
}

const i32Const, endOfExpression = 0x41, 0x0b

// layOut returns the memory as a data section leaves it.
func layOut(section []byte) (memory []byte, ok bool) {
	const mostMemory = 1 << 28
	r := moduleReader{rest: section}
	for range r.number() {
		// An address is signed, but one that is not negative reads the same as unsigned.
		mode, operation, address, end := r.number(), r.number(), r.number(), r.number()
		data := r.take(r.number())
		if r.failed || mode != 0 || operation != i32Const || end != endOfExpression || address > mostMemory {
			return nil, false
		}
		if missing := address + len(data) - len(memory); missing > 0 {
			memory = append(memory, make([]byte, missing)...)
		}
		copy(memory[address:], data)
	}
	return memory, !r.failed
}

// A moduleReader has nothing left once it has failed.
type moduleReader struct {
	rest   []byte
	failed bool
}

func (r *moduleReader) number() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n >= 1<<31 {
		r.rest, r.failed = nil, true
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func (r *moduleReader) take(n int) []byte {
	if n > len(r.rest) {
		r.rest, r.failed = nil, true
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}
