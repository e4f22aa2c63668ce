package bridge

import (
	"encoding/json"
	"errors"
	"io"
	"syscall/js"
)

// Glue is the object through which glue/worker.js offers what the browser can do.
func Glue() js.Value { return js.Global().Get("glue") }

// Serve passes each of the page's commands to handle, one at a time and in order.
// The file is nil unless one came with the command. Serve never returns.
func Serve(handle func(command []byte, file *io.SectionReader)) {
	for {
		next, err := Await(Glue().Call("next"))
		if err != nil {
			panic(err) // The glue never rejects that promise.
		}
		var attached *io.SectionReader
		if f := next.Get("file"); f.Truthy() {
			attached = io.NewSectionReader(file{f}, 0, int64(f.Get("size").Float()))
		}
		handle([]byte(next.Get("command").String()), attached)
	}
}

// Post sends the page a message as JSON, with some bytes unless those are nil.
func Post(message any, attachment []byte) {
	text, err := json.Marshal(message)
	if err != nil {
		panic(err) // Only a mistake in the message's type can cause this.
	}
	if attachment == nil {
		Glue().Call("post", string(text))
		return
	}
	Glue().Call("post", string(text), ToJS(attachment))
}

// Await waits for a promise. Other goroutines run meanwhile.
func Await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(js.Global().Call("String", args[0]).String())
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return value, err
}

// ToJS copies bytes into a new Uint8Array.
func ToJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// FromJS copies the bytes of a Uint8Array.
func FromJS(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// A file reads a JavaScript File a piece at a time, so a long log takes no more
// memory than a short one.
type file struct{ js.Value }

func (f file) ReadAt(p []byte, offset int64) (int, error) {
	piece, err := Await(Glue().Call("readSlice", f.Value, offset, offset+int64(len(p))))
	if err != nil {
		return 0, errors.New("the browser cannot read it: choose a file, not a folder, that has not been moved or changed since")
	}
	n := js.CopyBytesToGo(p, piece)
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}
