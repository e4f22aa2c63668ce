//go:build js && wasm

// Command wasm is the engine as web/worker.js runs it. It gives the worker two
// functions, deal and audit, each of which posts events and then an ending.
package main

import (
	"context"
	"encoding/json"
	"io"
	"syscall/js"
	"time"

	"example.com/mentalpoker/examples/browser/demo"
)

type job func(ctx context.Context, input js.Value, tell func(demo.Event)) error

// A message is an event of the running job, or its end.
type message struct {
	Event *demo.Event `json:"event,omitempty"`
	End   *ending     `json:"end,omitempty"`
}

type ending struct {
	Error        string `json:"error,omitempty"`
	Milliseconds int64  `json:"milliseconds"`
}

func main() {
	export("deal", deal)
	export("audit", audit)
	select {}
}

func export(name string, run job) {
	js.Global().Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		// A callback must not block, and the seats wait for each other.
		go func() {
			start := time.Now()
			err := run(context.Background(), args[0], func(e demo.Event) { post(message{Event: &e}) })
			end := ending{Milliseconds: time.Since(start).Milliseconds()}
			if err != nil {
				end.Error = err.Error()
			}
			post(message{End: &end})
		}()
		return nil
	}))
}

func post(m message) {
	text, err := json.Marshal(m)
	if err != nil {
		panic(err)
	}
	js.Global().Call("postMessage", string(text))
}

func deal(ctx context.Context, input js.Value, tell func(demo.Event)) error {
	var request demo.Request
	if err := json.Unmarshal([]byte(input.String()), &request); err != nil {
		return err
	}
	return demo.Deal(ctx, request, tell)
}

func audit(ctx context.Context, input js.Value, tell func(demo.Event)) error {
	return demo.Audit(ctx, io.NewSectionReader(file{input}, 0, int64(input.Get("size").Float())), tell)
}
