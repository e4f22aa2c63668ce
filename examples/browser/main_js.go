package main

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"example.com/mentalpoker/app/web/bridge"
	"example.com/mentalpoker/app/web/worker"
	"example.com/mentalpoker/examples/browser/demo"
	"example.com/mentalpoker/game/builtin"
	"example.com/mentalpoker/group/catalog"
)

// A command is what the page asks for: "groups", "deal" or "audit".
type command struct {
	Do string `json:"do"`
	demo.Request
}

// A message is the list of groups, an event of a deal, or the deal's failure.
type message struct {
	Groups []string `json:"groups,omitempty"`
	demo.Event
	// Milliseconds is how long the deal has taken so far.
	Milliseconds int64  `json:"milliseconds"`
	Error        string `json:"error,omitempty"`
}

// In a browser the program is the demonstration's engine.
func main() { bridge.Serve(handle) }

func handle(text []byte, file *io.SectionReader) {
	var c command
	err := json.Unmarshal(text, &c)
	switch {
	case err != nil:
	case c.Do == "audit":
		worker.AuditFile(context.Background(), file, builtin.Games(), func(m worker.Message) { bridge.Post(m, nil) })
	case c.Do == "deal":
		start := time.Now()
		err = demo.Deal(context.Background(), c.Request, func(e demo.Event) {
			bridge.Post(message{Event: e, Milliseconds: time.Since(start).Milliseconds()}, nil)
		})
	default:
		bridge.Post(message{Groups: catalog.Names()}, nil)
	}
	if err != nil {
		bridge.Post(message{Error: err.Error()}, nil)
	}
}
